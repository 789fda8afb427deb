package sched

import (
	"context"
	"errors"
	"runtime/pprof"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

func TestRangesCoverEachIndexOnceWithExclusiveWorkers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		threads, n := rapid.IntRange(1, 130).Draw(t, "threads"), rapid.IntRange(0, 3000).Draw(t, "n")
		visits, busy := make([]atomic.Int32, n), make([]atomic.Bool, threads)
		var clashed atomic.Bool
		err := Ranges(context.Background(), threads, n, rapid.IntRange(1, 50).Draw(t, "size"), func(worker, lo, hi int) {
			if busy[worker].Swap(true) {
				clashed.Store(true)
			}
			for i := lo; i < hi; i++ {
				visits[i].Add(1)
			}
			busy[worker].Store(false)
		})
		if err != nil || clashed.Load() {
			t.Fatalf("error %v, a worker ran twice at once: %v", err, clashed.Load())
		}
		for i := range visits {
			if visits[i].Load() != 1 {
				t.Fatalf("index %d visited %d times", i, visits[i].Load())
			}
		}
	})
}

func TestForStopsWithTheCause(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause, calls := errors.New("enough"), 0
	err := For(ctx, 1, 100, func(_, item int) {
		if calls++; item == 4 {
			cancel(cause)
		}
	})
	if !errors.Is(err, cause) || calls != 5 {
		t.Errorf("got %v after %d calls, want the cause after 5", err, calls)
	}
}

func TestPhaseLabelsAndReportsItsPasses(t *testing.T) {
	var progress Progress
	var seconds float64
	err := Phase(WithProgress(t.Context(), &progress), "sample", &seconds, func(ctx context.Context) error {
		if label, _ := pprof.Label(ctx, "phase"); label != "sample" {
			t.Errorf("label %q", label)
		}
		return Pass(ctx, 1, 4, func(_, item int) {
			if got, want := progress.Status(), (Status{"sample", 1, float64(item+1) / 4}); got != want {
				t.Errorf("status %v, want %v", got, want)
			}
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}

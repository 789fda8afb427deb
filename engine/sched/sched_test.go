package sched

import (
	"context"
	"errors"
	"runtime/pprof"
	"strings"
	"sync"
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

// Each item waits for all the others, so every worker must come, whether it is new or left from the call before.
func TestWorkersRunSideBySideUnderTheLabelsOfTheirOwnCall(t *testing.T) {
	const threads = 3
	for _, phase := range []string{"first", "second"} {
		var arrived, seen sync.WaitGroup
		arrived.Add(threads)
		seen.Add(1)
		var profile strings.Builder
		if err := Phase(t.Context(), phase, new(float64), func(ctx context.Context) error {
			return For(ctx, threads, threads, func(worker, _ int) {
				arrived.Done()
				arrived.Wait()
				if worker == 0 {
					if err := pprof.Lookup("goroutine").WriteTo(&profile, 1); err != nil {
						t.Error(err)
					}
					seen.Done()
				}
				seen.Wait()
			})
		}); err != nil {
			t.Fatal(err)
		}
		for stack := range strings.SplitSeq(profile.String(), "\n\n") {
			if strings.Contains(stack, "sched.run") && !strings.Contains(stack, `"phase":"`+phase+`"`) {
				t.Errorf("a worker of the phase %s runs as:\n%s", phase, stack)
			}
		}
	}
}

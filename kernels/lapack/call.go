package lapack

import (
	"context"
	"fmt"
	"runtime/pprof"
)

// Up to smallOrder a solve takes milliseconds. It runs on the caller's goroutine and on one
// thread, so that its last bits do not depend on the number of threads.
const smallOrder = 256

// solve runs work with the library set to that many threads, and abandons it if ctx ends first.
func solve[T any](ctx context.Context, n, threads int, work func(context.Context) (T, error)) (T, error) {
	var none T
	if n <= smallOrder {
		threads = 1
	}
	release, err := acquire(ctx, threads)
	if err != nil {
		return none, context.Cause(ctx)
	}
	var result T
	done := make(chan error, 1)
	run := func() {
		var err error
		result, err = work(ctx)
		release()
		done <- err
	}
	if n <= smallOrder {
		run()
	} else {
		go run()
	}
	select {
	case err := <-done:
		if err != nil {
			return none, err
		}
		return result, nil
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// A step is one routine, which reports whether it succeeded.
type step struct {
	routine string
	run     func() bool
}

// call runs the steps in turn, each under its pprof label, until one fails or ctx ends.
func call(ctx context.Context, steps ...step) error {
	for _, s := range steps {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		var ok bool
		pprof.Do(ctx, pprof.Labels("lapack", s.routine), func(context.Context) { ok = s.run() })
		if !ok {
			return fmt.Errorf("lapack: %s failed", s.routine)
		}
	}
	return nil
}

// withWork is a step that first asks the routine, by lwork = −1, for the size of its workspace.
func withWork(routine string, run func(work []float64, lwork int) bool) step {
	return step{routine, func() bool {
		size := make([]float64, 1)
		run(size, -1) // Gonum answers the query with false
		work := make([]float64, max(1, int(size[0])))
		return run(work, len(work))
	}}
}

// columns copies the columns lo to hi−1 of a row-major matrix of n rows.
func columns(z []float64, n, lo, hi int) [][]float64 {
	stride := len(z) / n
	vectors := make([][]float64, hi-lo)
	for k := range vectors {
		vectors[k] = make([]float64, n)
		for i := range n {
			vectors[k][i] = z[i*stride+lo+k]
		}
	}
	return vectors
}

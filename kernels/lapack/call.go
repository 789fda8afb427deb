package lapack

import (
	"context"
	"errors"
	"fmt"
	"runtime/pprof"
)

const (
	// Up to smallOrder a routine takes milliseconds, and runs on the caller's goroutine.
	smallOrder = 256
	// Below threadedOrder it takes one thread, so its last bits do not depend on their number. More
	// would gain little, and on a busy machine lose seconds: they spin for each other at every column.
	threadedOrder = 1500
)

var errFailed = errors.New("did not converge")

// A routine is a named call, which reports whether it succeeded.
type routine struct {
	name string
	run  func() bool
}

// call runs a routine for a matrix of order n, under its pprof label and on that many threads.
// It abandons the routine if ctx ends first, so after an error nothing that it writes may be read.
func call(ctx context.Context, n, threads int, r routine) error {
	if n < threadedOrder {
		threads = 1
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	release, err := acquire(ctx, threads)
	if err != nil {
		return context.Cause(ctx)
	}
	done := make(chan bool, 1)
	run := func() {
		var ok bool
		pprof.Do(ctx, pprof.Labels("lapack", r.name), func(context.Context) { ok = r.run() })
		release()
		done <- ok
	}
	if n <= smallOrder {
		run()
	} else {
		go run()
	}
	select {
	case ok := <-done:
		if !ok && ctx.Err() != nil { // the routine saw it first
			return context.Cause(ctx)
		} else if !ok {
			return fmt.Errorf("lapack: %s %w", r.name, errFailed)
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// withWork is a routine that is first asked, by lwork = −1, for the size of its workspace.
func withWork(name string, run func(work []float64, lwork int) bool) routine {
	return routine{name, func() bool {
		size := make([]float64, 1)
		run(size, -1) // Gonum answers the query with false
		work := make([]float64, max(1, int(size[0])))
		return run(work, len(work))
	}}
}

// columns copies the columns lo to hi−1 of a row-major matrix of n rows.
func columns(z []float64, n, lo, hi int) [][]float64 {
	stride := len(z) / n
	var vectors [][]float64
	for k := lo; k < hi; k++ {
		v := make([]float64, n)
		for i := range v {
			v[i] = z[i*stride+k]
		}
		vectors = append(vectors, v)
	}
	return vectors
}

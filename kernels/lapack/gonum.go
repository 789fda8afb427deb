//go:build !openblas || !cgo

package lapack

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

const driver = "dsyev"

var impl gonum.Implementation

// Backend describes the library that does the work.
func Backend() Info { return Info{Name: "Gonum"} }

// UseBestCore does nothing without OpenBLAS.
func UseBestCore() error { return nil }

func libraryBytes(int) int64 { return 0 }

func acquire(context.Context, int) (release func(), err error) { return func() {}, nil }

// drive returns the pairs lo to hi−1 in ascending order, or all eigenvalues if lo == hi.
func drive(ctx context.Context, a []float64, n, lo, hi int) (Eigen, error) {
	job := lapack.EVCompute
	if lo == hi {
		job = lapack.EVNone
	}
	w := make([]float64, n)
	err := call(ctx, withWork(driver, func(work []float64, lwork int) bool {
		return impl.Dsyev(job, blas.Upper, n, a, n, w, work, lwork)
	}))
	if lo == hi {
		return Eigen{Values: w, Routine: driver}, err
	}
	return Eigen{w[lo:hi], columns(a, n, lo, hi), driver}, err
}

type reduction struct {
	a, d, e, tau []float64
	solved       bool
}

func reduce(ctx context.Context, a []float64, n int) (*reduction, []float64, error) {
	r := &reduction{a: a, d: make([]float64, n), e: make([]float64, n), tau: make([]float64, n)}
	var w []float64
	err := call(ctx,
		withWork("dsytrd", func(work []float64, lwork int) bool {
			impl.Dsytrd(blas.Upper, n, a, n, r.d, r.e, r.tau, work, lwork)
			return true
		}),
		step{"dsterf", func() bool {
			w = slices.Clone(r.d)
			return impl.Dsterf(n, w, slices.Clone(r.e))
		}})
	return r, w, err
}

func (r *reduction) vectors(ctx context.Context, lo, hi int) ([][]float64, error) {
	n := len(r.d)
	if !r.solved {
		err := call(ctx,
			withWork("dorgtr", func(work []float64, lwork int) bool {
				impl.Dorgtr(blas.Upper, n, r.a, n, r.tau, work, lwork)
				return true
			}),
			step{"dsteqr", func() bool {
				return impl.Dsteqr(lapack.EVOrig, n, r.d, r.e, r.a, n, make([]float64, 2*n))
			}})
		if err != nil {
			return nil, err
		}
		r.solved = true
	}
	return columns(r.a, n, lo, hi), nil
}

//go:build openblas && cgo

package lapack

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/netlib/lapack/lapacke"
)

const (
	driver = "dsyevr"
	// From twoStageOrder on, reducing to a band first is faster. It gives no vectors.
	twoStageOrder = 3000
)

// libraryBytes covers OpenBLAS's packing buffers, and netlib's copy of a small matrix.
func libraryBytes(n int) int64 { return min(32<<20, 32*int64(n)*int64(n)) }

// drive returns the pairs lo to hi−1 in ascending order, or all eigenvalues if lo == hi.
func drive(ctx context.Context, a []float64, n, lo, hi int) (Eigen, error) {
	job, which, k := byte('V'), byte('I'), hi-lo
	if k == 0 {
		job, which = 'N', 'A'
	}
	routine := driver
	if k == 0 && n >= twoStageOrder {
		routine = "dsyevr_2stage"
	}
	w, z := make([]float64, n), make([]float64, n*max(k, 1))
	found, support, iwork := make([]int32, 1), make([]int32, 2*n), make([]int32, 10*n)
	rowMajor := n <= smallOrder && k > 0
	err := call(ctx, withWork(routine, func(work []float64, lwork int) (ok bool) {
		switch {
		case rowMajor:
			ok = lapacke.Dsyevr(job, which, 'U', n, a, n, 0, 0, lo+1, hi, 0, found, w, z, k, support, work, lwork, iwork, len(iwork))
		case routine == driver:
			ok = dsyevr(job, which, n, a, lo+1, hi, found, w, z, support, work, lwork, iwork)
		default:
			ok = dsyevr2Stage(n, a, found, w, z, support, work, lwork, iwork)
		}
		return ok && int(found[0]) == cmp.Or(k, n)
	}))
	switch {
	case k == 0:
		return Eigen{Values: w, Routine: routine}, err
	case rowMajor:
		return Eigen{w[:k], columns(z, n, 0, k), routine}, err
	default:
		return Eigen{w[:k], slices.Collect(slices.Chunk(z, n)), routine}, err
	}
}

// A reduction is A = Q T Qᵀ, with T in d and e, and Q as reflectors in a and tau.
type reduction struct{ a, d, e, tau []float64 }

// reduce also returns the eigenvalues, in ascending order.
func reduce(ctx context.Context, a []float64, n int) (*reduction, []float64, error) {
	r := &reduction{a, make([]float64, n), make([]float64, n), make([]float64, n)}
	var w []float64
	err := call(ctx,
		withWork("dsytrd", func(work []float64, lwork int) bool { return dsytrd(n, a, r.d, r.e, r.tau, work, lwork) }),
		step{"dsterf", func() bool {
			w = slices.Clone(r.d)
			return lapacke.Dsterf(n, w, slices.Clone(r.e))
		}})
	return r, w, err
}

// vectors returns the eigenvectors lo to hi−1 in ascending order.
func (r *reduction) vectors(ctx context.Context, lo, hi int) ([][]float64, error) {
	n, k := len(r.d), hi-lo
	w, z, work := make([]float64, n), make([]float64, n*k), make([]float64, 5*n)
	found, blocks := make([]int32, 1), make([]int32, 1)
	block, split, iwork := make([]int32, n), make([]int32, n), make([]int32, 3*n)
	err := call(ctx,
		step{"dstebz", func() bool {
			return lapacke.Dstebz('I', 'B', n, 0, 0, lo+1, hi, 0, r.d, r.e, found, blocks, w, block, split, work, iwork) && int(found[0]) == k
		}},
		step{"dstein", func() bool {
			ok := lapacke.Dstein(n, r.d, r.e, k, w, block, split, z, k, work, iwork, make([]int32, k))
			z = slices.Concat(columns(z, n, 0, k)...)
			return ok
		}},
		withWork("dormtr", func(work []float64, lwork int) bool { return dormtr(n, r.a, r.tau, z, work, lwork) }))

	// dstebz has ordered the eigenvalues within each diagonal block of T only.
	order := make([]int, k)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(w[i], w[j]) })
	vectors := make([][]float64, k)
	for i, column := range order {
		vectors[i] = z[column*n : (column+1)*n : (column+1)*n]
	}
	return vectors, err
}

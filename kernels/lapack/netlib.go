//go:build openblas && cgo

package lapack

import (
	"cmp"

	"gonum.org/v1/netlib/lapack/lapacke"
)

const (
	driver = "dsyevr"
	// From stagedOrder on the driver's stages are called one by one, on the matrix in place.
	stagedOrder = 1000
)

var dsterf = lapacke.Dsterf

// bisect finds the eigenvalues lo to hi−1, in ascending order, of a tridiagonal matrix. It gives nil if
// dsterf would find them all sooner, or if it fails, as it can where the range ends among copies.
func bisect(d, e []float64, lo, hi int) []float64 {
	n := len(d)
	if hi-lo > n/50 {
		return nil
	}
	w, found, splits := make([]float64, n), make([]int32, 1), make([]int32, 1)
	ok := lapacke.Dstebz('I', 'E', n, 0, 0, lo+1, hi, 0, d, e, found, splits, w,
		make([]int32, n), make([]int32, n), make([]float64, 4*n), make([]int32, 3*n))
	if !ok || int(found[0]) != hi-lo {
		return nil
	}
	return w[:hi-lo]
}

// drive finds the pairs lo to hi−1 in ascending order, or all eigenvalues if lo == hi.
func drive(a []float64, n, lo, hi int, values *[]float64, vectors *[][]float64) func([]float64, int) bool {
	job, which, k := byte('V'), byte('I'), hi-lo
	if k == 0 {
		job, which = 'N', 'A'
	}
	w, z := make([]float64, n), make([]float64, n*k)
	found, support, iwork := make([]int32, 1), make([]int32, 2*n), make([]int32, 10*n)
	*values = w[:cmp.Or(k, n)]
	return func(work []float64, lwork int) bool {
		ldz := k
		if k == 0 {
			ldz = n // LAPACKE wants it although there are no vectors
		}
		ok := lapacke.Dsyevr(job, which, 'U', n, a, n, 0, 0, lo+1, hi, 0, found, w, z, ldz, support, work, lwork, iwork, len(iwork))
		if !ok || int(found[0]) != len(*values) {
			return false
		}
		*vectors = columns(z, n, 0, k)
		return true
	}
}

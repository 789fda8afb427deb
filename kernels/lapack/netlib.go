//go:build openblas && cgo

package lapack

import (
	"cmp"

	"gonum.org/v1/netlib/lapack/lapacke"
)

const (
	driver = "dsyevr"
	// From stagedOrder on the matrix is reduced to a band first. That takes matrix products
	// alone, where dsyevr reads the whole matrix once a column.
	stagedOrder = 2000
)

var dsterf = lapacke.Dsterf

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

package lapack

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// Tridiagonal is a matrix reduced once, of which all eigenvalues are known and any eigenvectors
// are cheap. It serves one goroutine at a time.
//
// A = Q B Qᵀ, where B is a band matrix that is tridiagonal already, or is reduced again for its
// eigenvalues. Eigenvectors come from B, so the second reduction need not be undone.
type Tridiagonal struct {
	a, tau  []float64 // Q, as reflectors
	band    blas64.SymmetricBand
	values  []float64
	norm    float64 // at least the largest |eigenvalue|, and at most three times that
	threads int
}

// Tridiagonalize runs the first stages of the driver on a, which the result keeps.
func Tridiagonalize(ctx context.Context, a []float64, n, threads int) (*Tridiagonal, error) {
	return tridiagonalize(ctx, a, n, bandwidth(n), 0, n, threads)
}

// tridiagonalize finds the eigenvalues lo to hi−1, and perhaps the others.
func tridiagonalize(ctx context.Context, a []float64, n, width, lo, hi, threads int) (*Tridiagonal, error) {
	if err := checkMatrix(ctx, a, n); err != nil {
		return nil, err
	}
	t := &Tridiagonal{
		a: a, tau: make([]float64, n), values: make([]float64, n), threads: threads,
		band: blas64.SymmetricBand{Uplo: blas.Upper, N: n, K: width, Stride: width + 1, Data: make([]float64, n*(width+1))},
	}
	d, e := t.values, make([]float64, n)
	if err := t.reduce(ctx, d, e); err != nil {
		return nil, err
	}
	if width == 1 {
		for i := range n {
			t.band.Data[2*i], t.band.Data[2*i+1] = d[i], e[i]
		}
	}
	t.norm = floats.Norm(d, math.Inf(1)) + 2*floats.Norm(e, math.Inf(1))

	var some []float64
	err := call(ctx, n, 1, routine{"dstebz", func() bool { some = bisect(d, e, n-hi, n-lo); return true }})
	if err == nil && some == nil {
		err = call(ctx, n, 1, routine{"dsterf", func() bool { return dsterf(n, d, e) }})
	}
	if err != nil {
		return nil, err
	}
	copy(d[n-hi:], some)
	slices.Reverse(t.values)
	return t, nil
}

// Routine names the driver whose stages run: "dsyevr", "dsyevr_2stage" or "dsyev".
func (t *Tridiagonal) Routine() string {
	if t.band.K > 1 {
		return driver + "_2stage"
	}
	return driver
}

// Values returns all eigenvalues, in descending order. They must not be changed.
func (t *Tridiagonal) Values() []float64 { return t.values }

// Vectors returns orthonormal eigenvectors for the eigenvalues lo to hi−1. Those from two
// calls need not be orthogonal where the calls divide the copies of one eigenvalue.
func (t *Tridiagonal) Vectors(ctx context.Context, lo, hi int) ([][]float64, error) {
	n := t.band.N
	if err := checkRange(n, lo, hi); err != nil || lo == hi {
		return nil, err
	}
	z := make([]float64, n*(hi-lo))
	err := t.bandVectors(ctx, lo, z)
	if err == nil && n > 1 {
		err = call(ctx, n, t.threads, t.multiplyByQ(z))
	}
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(z, n)), nil
}

//go:build !openblas || !cgo

package lapack

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

const (
	driver = "dsyev"
	// From stagedOrder on the driver runs in stages, since whole it computes every eigenvector or none.
	stagedOrder = 64
)

var (
	impl   gonum.Implementation
	dsterf = impl.Dsterf
)

// Backend describes the library that does the work.
func Backend() Info { return Info{Name: "Gonum"} }

// UseBestCore does nothing without OpenBLAS.
func UseBestCore() error { return nil }

func acquire(context.Context, int) (release func(), err error) { return func() {}, nil }

// bisect gives nil: Gonum has no dstebz.
func bisect(_, _ []float64, _, _ int) []float64 { return nil }

// drive finds the pairs lo to hi−1 in ascending order, or all eigenvalues if lo == hi.
func drive(a []float64, n, lo, hi int, values *[]float64, vectors *[][]float64) func([]float64, int) bool {
	w := make([]float64, n)
	job := lapack.EVNone
	if *values = w; lo < hi {
		job, *values = lapack.EVCompute, w[lo:hi]
	}
	return func(work []float64, lwork int) bool {
		ok := impl.Dsyev(job, blas.Upper, n, a, n, w, work, lwork)
		if ok {
			*vectors = columns(a, n, lo, hi)
		}
		return ok
	}
}

func dgemm(c, a, b []float64, n int) {
	blas64.Implementation().Dgemm(blas.NoTrans, blas.NoTrans, n, n, n, 1, a, n, b, n, 0, c, n)
}

func bandwidth(int) int { return 1 }

// reduce finds the tridiagonal form: its diagonal d, and e beside it.
func (t *Tridiagonal) reduce(ctx context.Context, d, e []float64) error {
	n := t.band.N
	return call(ctx, n, t.threads, withWork("dsytrd", func(work []float64, lwork int) bool {
		impl.Dsytrd(blas.Upper, n, t.a, n, d, e, t.tau, work, lwork)
		return true
	}))
}

// multiplyByQ transforms each row of z. Reflector i ends at row i of column i+1, with an implied 1.
func (t *Tridiagonal) multiplyByQ(z []float64) routine {
	n := t.band.N
	return routine{"dlarf", func() bool {
		v, work := make([]float64, n), make([]float64, len(z)/n)
		for i := range n - 1 {
			blas64.Implementation().Dcopy(i, t.a[i+1:], n, v, 1)
			v[i] = 1
			impl.Dlarf(blas.Right, len(work), i+1, v, 1, t.tau[i], z, n, work)
		}
		return true
	}}
}

// shifted is the tridiagonal matrix B − shift·I.
type shifted struct {
	band                  blas64.SymmetricBand
	shift                 float64
	below, diagonal, over []float64
}

func newShifted(band blas64.SymmetricBand) *shifted {
	n := band.N
	return &shifted{band: band, below: make([]float64, n), diagonal: make([]float64, n), over: make([]float64, n)}
}

func (s *shifted) shiftTo(shift float64) { s.shift = shift }

// solve overwrites x with the solution. It reports false for a singular matrix.
func (s *shifted) solve(x []float64) bool {
	for i := range x {
		s.diagonal[i] = s.band.Data[2*i] - s.shift
		s.below[i], s.over[i] = s.band.Data[2*i+1], s.band.Data[2*i+1]
	}
	return impl.Dgtsv(len(x), 1, s.below, s.diagonal, s.over, x, 1)
}

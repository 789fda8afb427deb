//go:build openblas && cgo

package lapack

// netlib's bindings are row-major, for which LAPACKE transposes each matrix into a copy, and they
// lack the two-stage reduction. So the stages call LAPACK column-major. The upper triangle of a
// row-major matrix is the lower one of a column-major matrix, and likewise for a band.

/*
#include <stddef.h>

enum { COLUMN_MAJOR = 102, NO_TRANSPOSE = 111 };

void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha, const double *a,
	int lda, const double *b, int ldb, double beta, double *c, int ldc);
int LAPACKE_dsytrd_work(int layout, char uplo, int n, double *a, int lda, double *d, double *e,
	double *tau, double *work, int lwork);
int LAPACKE_dormqr_work(int layout, char side, char trans, int m, int n, int k, const double *a,
	int lda, const double *tau, double *c, int ldc, double *work, int lwork);
int LAPACKE_dgbtrf_work(int layout, int m, int n, int kl, int ku, double *ab, int ldab, int *ipiv);
int LAPACKE_dgbtrs_work(int layout, char trans, int n, int kl, int ku, int nrhs, const double *ab,
	int ldab, const int *ipiv, double *b, int ldb);

// LAPACKE has no binding of this one. Fortran takes the length of each string after the rest.
void dsytrd_sy2sb_(const char *uplo, int *n, int *kd, double *a, int *lda, double *ab, int *ldab,
	double *tau, double *work, int *lwork, int *info, size_t);

static int sy2sb(int n, int kd, double *a, double *ab, double *tau, double *work, int lwork) {
	int ldab = kd + 1, info;
	dsytrd_sy2sb_("L", &n, &kd, a, &n, ab, &ldab, tau, work, &lwork, &info, 1);
	return info;
}
*/
import "C"

import (
	"context"

	"gonum.org/v1/gonum/blas/blas64"

	"example.com/rggbench/kernels/band"
)

func doubles(s []float64) *C.double { return (*C.double)(&s[0]) }

// dgemm sets c = ab, which column-major is cᵀ = bᵀaᵀ.
func dgemm(c, a, b []float64, order int) {
	n := C.int(order)
	C.cblas_dgemm(C.COLUMN_MAJOR, C.NO_TRANSPOSE, C.NO_TRANSPOSE, n, n, n, 1, doubles(b), n, doubles(a), n, 0, doubles(c), n)
}

// From bandOrder on the matrix is reduced to a band first. That takes matrix products alone,
// where dsytrd reads the whole matrix once a column.
const bandOrder = 1700

// bandwidth weighs the first stage, which is faster for a wide band, against the second, which costs 6n² a diagonal.
func bandwidth(n int) int {
	switch {
	case n < bandOrder:
		return 1
	case n < 6000:
		return 32
	}
	return 64
}

// reduce finds the tridiagonal form: its diagonal d, and e beside it. In two stages, it also fills the band.
func (t *Tridiagonal) reduce(ctx context.Context, d, e []float64) error {
	order := t.band.N
	n, width := C.int(order), C.int(t.band.K)
	if width == 1 {
		return call(ctx, order, t.threads, withWork("dsytrd", func(work []float64, lwork int) bool {
			return C.LAPACKE_dsytrd_work(C.COLUMN_MAJOR, 'L', n, doubles(t.a), n, doubles(d), doubles(e), doubles(t.tau), doubles(work), C.int(lwork)) == 0
		}))
	}
	err := call(ctx, order, t.threads, withWork("dsytrd_sy2sb", func(work []float64, lwork int) bool {
		return C.sy2sb(n, width, doubles(t.a), doubles(t.band.Data), doubles(t.tau), doubles(work), C.int(lwork)) == 0
	}))
	if err != nil {
		return err
	}
	return call(ctx, order, 1, routine{"bulge chasing", func() bool { return band.Tridiagonalize(ctx, t.band, d, e, t.threads) == nil }})
}

// multiplyByQ transforms each row of z. Either reduction leaves its reflectors as the QR
// factorisation of the matrix less its first width rows would.
func (t *Tridiagonal) multiplyByQ(z []float64) routine {
	n, width := C.int(t.band.N), C.int(t.band.K)
	return withWork("dormqr", func(work []float64, lwork int) bool {
		return C.LAPACKE_dormqr_work(C.COLUMN_MAJOR, 'L', 'N', n-width, C.int(len(z)/t.band.N), n-width,
			doubles(t.a[width:]), n, doubles(t.tau), doubles(z[width:]), n, doubles(work), C.int(lwork)) == 0
	})
}

// shifted is the LU factorisation of B − shift·I.
type shifted struct {
	band     blas64.SymmetricBand
	lu       []float64
	pivots   []C.int
	singular bool
}

func newShifted(b blas64.SymmetricBand) *shifted {
	return &shifted{band: b, lu: make([]float64, b.N*(3*b.K+1)), pivots: make([]C.int, b.N)}
}

func (s *shifted) shiftTo(shift float64) {
	n, width := s.band.N, s.band.K
	stride := 3*width + 1
	for j := range n {
		diagonal := j*stride + 2*width
		for k, v := range s.band.Data[j*s.band.Stride:][:min(width+1, n-j)] {
			s.lu[diagonal+k], s.lu[diagonal+k*stride-k] = v, v
		}
		s.lu[diagonal] -= shift
	}
	s.singular = C.LAPACKE_dgbtrf_work(C.COLUMN_MAJOR, C.int(n), C.int(n), C.int(width), C.int(width), doubles(s.lu), C.int(stride), &s.pivots[0]) != 0
}

// solve overwrites x with the solution. It reports false for a singular matrix.
func (s *shifted) solve(x []float64) bool {
	n, width := C.int(s.band.N), C.int(s.band.K)
	return !s.singular && C.LAPACKE_dgbtrs_work(C.COLUMN_MAJOR, 'N', n, width, width, 1, doubles(s.lu), 3*width+1, &s.pivots[0], doubles(x), n) == 0
}

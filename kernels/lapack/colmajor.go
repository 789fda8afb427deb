//go:build openblas && cgo

package lapack

// netlib's bindings are row-major, for which LAPACKE transposes each matrix into a copy. These
// bind the routines that take an n×n matrix column-major. The upper triangle of a row-major
// matrix is the lower one of a column-major matrix, and a column is a contiguous vector.

/*
enum { COLUMN_MAJOR = 102 };

int LAPACKE_dsyevr_work(int layout, char jobz, char range, char uplo, int n, double *a, int lda,
	double vl, double vu, int il, int iu, double abstol, int *m, double *w, double *z, int ldz,
	int *isuppz, double *work, int lwork, int *iwork, int liwork);
int LAPACKE_dsyevr_2stage_work(int layout, char jobz, char range, char uplo, int n, double *a, int lda,
	double vl, double vu, int il, int iu, double abstol, int *m, double *w, double *z, int ldz,
	int *isuppz, double *work, int lwork, int *iwork, int liwork);
int LAPACKE_dsytrd_work(int layout, char uplo, int n, double *a, int lda, double *d, double *e,
	double *tau, double *work, int lwork);
int LAPACKE_dormtr_work(int layout, char side, char uplo, char trans, int m, int n, const double *a,
	int lda, const double *tau, double *c, int ldc, double *work, int lwork);
*/
import "C"

func doubles(s []float64) *C.double { return (*C.double)(&s[0]) }
func ints(s []int32) *C.int         { return (*C.int)(&s[0]) }

func dsyevr(job, which byte, n int, a []float64, il, iu int, m []int32, w, z []float64, support []int32, work []float64, lwork int, iwork []int32) bool {
	return C.LAPACKE_dsyevr_work(C.COLUMN_MAJOR, C.char(job), C.char(which), 'L', C.int(n), doubles(a), C.int(n),
		0, 0, C.int(il), C.int(iu), 0, ints(m), doubles(w), doubles(z), C.int(n),
		ints(support), doubles(work), C.int(lwork), ints(iwork), C.int(len(iwork))) == 0
}

func dsyevr2Stage(n int, a []float64, m []int32, w, z []float64, support []int32, work []float64, lwork int, iwork []int32) bool {
	return C.LAPACKE_dsyevr_2stage_work(C.COLUMN_MAJOR, 'N', 'A', 'L', C.int(n), doubles(a), C.int(n),
		0, 0, 0, 0, 0, ints(m), doubles(w), doubles(z), C.int(n),
		ints(support), doubles(work), C.int(lwork), ints(iwork), C.int(len(iwork))) == 0
}

func dsytrd(n int, a, d, e, tau, work []float64, lwork int) bool {
	return C.LAPACKE_dsytrd_work(C.COLUMN_MAJOR, 'L', C.int(n), doubles(a), C.int(n),
		doubles(d), doubles(e), doubles(tau), doubles(work), C.int(lwork)) == 0
}

// dormtr multiplies the columns of z by the Q of [dsytrd].
func dormtr(n int, a, tau, z, work []float64, lwork int) bool {
	return C.LAPACKE_dormtr_work(C.COLUMN_MAJOR, 'L', 'L', 'N', C.int(n), C.int(len(z)/n), doubles(a), C.int(n),
		doubles(tau), doubles(z), C.int(n), doubles(work), C.int(lwork)) == 0
}

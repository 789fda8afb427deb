package lapack

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
)

// MaxN is the largest order: the last for which LAPACK's 32-bit integers can index n² entries.
const MaxN = 46340

// Info describes the library that does the work.
type Info struct {
	Name    string `json:"name"`              // "OpenBLAS" or "Gonum"
	Version string `json:"version,omitempty"` // of OpenBLAS
	Core    string `json:"core,omitempty"`    // the CPU whose kernels OpenBLAS uses
}

// String is, for example, "OpenBLAS 0.3.21 Haswell".
func (i Info) String() string {
	return strings.TrimSpace(i.Name + " " + i.Version + " " + i.Core)
}

// Eigen holds eigenvalues in descending order and, where asked for, a unit eigenvector for each.
type Eigen struct {
	Values  []float64
	Vectors [][]float64
	Routine string // the driver that ran: "dsyevr", "dsyevr_2stage" or "dsyev"
}

// Bytes bounds the memory of a solve of order n for that many eigenvectors, the matrix included.
func Bytes(n, vectors int) int64 {
	return 8*int64(n)*(int64(n)+2*int64(vectors)+workColumns) + libraryBytes(n)
}

// workColumns bounds every routine's workspace, in columns of n numbers.
const workColumns = 512

// Values returns all eigenvalues of a, from one call of the driver.
func Values(ctx context.Context, a []float64, n, threads int) (Eigen, error) {
	return callDriver(ctx, a, n, 0, 0, threads)
}

// Pairs returns the eigenvalues lo to hi−1 of a and their eigenvectors, from one call of the driver.
func Pairs(ctx context.Context, a []float64, n, lo, hi, threads int) (Eigen, error) {
	if err := checkRange(n, lo, hi); err != nil || lo == hi {
		return Eigen{Routine: driver}, err
	}
	return callDriver(ctx, a, n, lo, hi, threads)
}

// callDriver takes an empty range for all eigenvalues and no vectors.
func callDriver(ctx context.Context, a []float64, n, lo, hi, threads int) (Eigen, error) {
	if err := checkMatrix(ctx, a, n); err != nil {
		return Eigen{}, err
	}
	return solve(ctx, n, threads, func(ctx context.Context) (Eigen, error) {
		e, err := drive(ctx, a, n, n-hi, n-lo)
		slices.Reverse(e.Values)
		slices.Reverse(e.Vectors)
		return e, err
	})
}

// Tridiagonal is a matrix reduced once, from which all eigenvalues are known and any
// eigenvectors are cheap. It serves one goroutine at a time.
type Tridiagonal struct {
	reduction  *reduction
	values     []float64
	n, threads int
}

// Tridiagonalize runs the first stages of the driver on a, which the result keeps.
func Tridiagonalize(ctx context.Context, a []float64, n, threads int) (*Tridiagonal, error) {
	if err := checkMatrix(ctx, a, n); err != nil {
		return nil, err
	}
	return solve(ctx, n, threads, func(ctx context.Context) (*Tridiagonal, error) {
		r, values, err := reduce(ctx, a, n)
		slices.Reverse(values)
		return &Tridiagonal{r, values, n, threads}, err
	})
}

// Routine names the driver whose stages run: "dsyevr" or "dsyev".
func (*Tridiagonal) Routine() string { return driver }

// Values returns all eigenvalues, in descending order.
func (t *Tridiagonal) Values() []float64 { return t.values }

// Vectors returns orthonormal eigenvectors for the eigenvalues lo to hi−1. Those from two
// calls need not be orthogonal where the calls divide the copies of one eigenvalue.
func (t *Tridiagonal) Vectors(ctx context.Context, lo, hi int) ([][]float64, error) {
	if err := checkRange(t.n, lo, hi); err != nil || lo == hi {
		return nil, err
	}
	return solve(ctx, t.n, t.threads, func(ctx context.Context) ([][]float64, error) {
		vectors, err := t.reduction.vectors(ctx, t.n-hi, t.n-lo)
		slices.Reverse(vectors)
		return vectors, err
	})
}

// checkMatrix stands in for the checks that the bindings lack: dsyevr reports success on NaN.
func checkMatrix(ctx context.Context, a []float64, n int) error {
	if n < 1 || n > MaxN {
		return fmt.Errorf("lapack: order %d is not from 1 to %d", n, MaxN)
	}
	if len(a) != n*n {
		return fmt.Errorf("lapack: a matrix of order %d has %d entries, not %d", n, n*n, len(a))
	}
	for i := 0; i < n && ctx.Err() == nil; i++ {
		for j, v := range a[i*n+i : (i+1)*n] {
			if !(math.Abs(v) <= math.MaxFloat64) {
				return fmt.Errorf("lapack: entry (%d, %d) is %v", i, i+j, v)
			}
		}
	}
	return context.Cause(ctx)
}

func checkRange(n, lo, hi int) error {
	if lo < 0 || lo > hi || hi > n {
		return fmt.Errorf("lapack: no eigenvalues [%d, %d) among %d", lo, hi, n)
	}
	return nil
}

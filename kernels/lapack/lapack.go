package lapack

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// MaxN is the largest order: the last for which LAPACK's 32-bit integers can index n² entries.
const MaxN = 46340

// Info describes the library that does the work.
type Info struct {
	Name    string `json:"name"`              // "OpenBLAS" or "Gonum"
	Version string `json:"version,omitempty"` // of OpenBLAS
	Core    string `json:"core,omitempty"`    // the CPU whose kernels OpenBLAS uses
}

// Native reports whether it is OpenBLAS.
func (i Info) Native() bool { return i.Version != "" }

// String is, for example, "OpenBLAS 0.3.21 Haswell".
func (i Info) String() string {
	return strings.TrimSpace(i.Name + " " + i.Version + " " + i.Core)
}

// Eigen holds eigenvalues in descending order and, where asked for, a unit eigenvector for each.
type Eigen struct {
	Values  []float64
	Vectors [][]float64
	Routine string // the driver that ran, whole or in stages: "dsyevr", "dsyevr_2stage" or "dsyev"
}

// Bytes bounds the memory of a solve of order n for that many eigenvectors, the matrix included.
func Bytes(n, vectors int) int64 {
	workColumns := int64(256 + (6+3*mostSystems)*bandwidth(n)) // the band, its bulges, its factors, and each routine's workspace
	matrix := 8 * int64(n) * int64(n)
	buffers := min(32<<20, matrix) // where OpenBLAS packs its operands
	if n < stagedOrder {
		buffers += 2 * matrix // the copies that Pairs and netlib make
	}
	return matrix + buffers + 8*int64(n)*(3*int64(vectors)+workColumns)
}

// Values returns all eigenvalues of a.
func Values(ctx context.Context, a []float64, n, threads int) (Eigen, error) {
	if n < stagedOrder {
		return callDriver(ctx, a, n, 0, 0, threads)
	}
	t, err := Tridiagonalize(ctx, a, n, threads)
	if err != nil {
		return Eigen{}, err
	}
	return Eigen{Values: t.Values(), Routine: t.Routine()}, nil
}

// Pairs returns the eigenvalues lo to hi−1 of a, and their eigenvectors.
func Pairs(ctx context.Context, a []float64, n, lo, hi, threads int) (Eigen, error) {
	if err := checkRange(n, lo, hi); err != nil || lo == hi {
		return Eigen{Routine: driver}, err
	}
	if n < stagedOrder {
		// Among the copies of an eigenvalue, dsyevr's bisection can fail, and its vectors can lose their orthogonality.
		if e, err := callDriver(ctx, slices.Clone(a), n, lo, hi, threads); !errors.Is(err, errFailed) && orthonormal(e.Vectors) {
			return e, err
		}
	}
	t, err := tridiagonalize(ctx, a, n, bandwidth(n), lo, hi, threads)
	if err != nil {
		return Eigen{}, err
	}
	vectors, err := t.Vectors(ctx, lo, hi)
	return Eigen{t.Values()[lo:hi], vectors, t.Routine()}, err
}

// orthonormal tests VᵀV = I on one vector of noise.
func orthonormal(vectors [][]float64) bool {
	if len(vectors) == 0 {
		return true
	}
	noise, weights, sum := rand.New(rand.NewPCG(1, 1)), make([]float64, len(vectors)), make([]float64, len(vectors[0]))
	for k, v := range vectors {
		weights[k] = 1 + noise.Float64()
		floats.AddScaled(sum, weights[k], v)
	}
	for k, v := range vectors {
		if !(math.Abs(floats.Dot(sum, v)-weights[k]) <= 1e-13*float64(len(v))) {
			return false
		}
	}
	return true
}

// Multiply sets c to the product of the whole matrices a and b. OpenBLAS takes one thread for it, and
// Gonum all. Its speed is the ceiling of the solvers'.
func Multiply(ctx context.Context, c, a, b []float64, n int) error {
	release, err := acquire(ctx, 1)
	if err != nil {
		return err
	}
	defer release()
	dgemm(c[:n*n], a[:n*n], b[:n*n], n)
	return nil
}

// callDriver takes an empty range for all eigenvalues and no vectors.
func callDriver(ctx context.Context, a []float64, n, lo, hi, threads int) (Eigen, error) {
	if err := checkMatrix(ctx, a, n); err != nil {
		return Eigen{}, err
	}
	var values []float64
	var vectors [][]float64
	err := call(ctx, n, threads, withWork(driver, drive(a, n, n-hi, n-lo, &values, &vectors)))
	if err != nil {
		return Eigen{}, err
	}
	slices.Reverse(values)
	slices.Reverse(vectors)
	return Eigen{values, vectors, driver}, nil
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

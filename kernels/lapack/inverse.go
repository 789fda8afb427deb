package lapack

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// mostSystems bounds the factorisations of the band that are held at once.
const mostSystems = 4

// bandVectors fills the rows of z with the eigenvectors of the band from number first on.
// It does for a band what dstein does for a tridiagonal matrix, with runs of them side by side.
func (t *Tridiagonal) bandVectors(ctx context.Context, first int, z []float64) error {
	// Vectors this far apart, relative to the norm, are nearly orthogonal by themselves, or as nearly as dstein's.
	const apart, farApart, leastRun = 1e-7, 1e-3, 4
	n, values := t.band.N, t.values[first:][:len(z)/t.band.N]
	runs, inner := errgroup.WithContext(ctx)
	systems := make(chan *shifted, max(1, min(t.threads, mostSystems, len(values)/leastRun)))
	for range cap(systems) {
		systems <- newShifted(t.band)
	}
	for start, end := 0, 1; start < len(values); end++ {
		if end == len(values) || end-start >= leastRun && values[end-1]-values[end] > apart*t.norm {
			from, run, system := first+start, z[start*n:end*n], <-systems
			if inner.Err() != nil { // an abandoned routine may still have the system
				break
			}
			runs.Go(func() error {
				err := call(inner, n, 1, routine{"inverse iteration", func() bool { return t.inverseIteration(inner, system, from, run) }})
				systems <- system
				return err
			})
			start = end
		}
	}
	if err := runs.Wait(); err != nil {
		return err
	}
	for k, near := 1, 0; k < len(values) && ctx.Err() == nil; k++ {
		for values[near]-values[k] > farApart*t.norm {
			near++
		}
		orthonormalize(z[k*n:(k+1)*n], z[near*n:k*n])
	}
	return context.Cause(ctx)
}

// inverseIteration is bandVectors for one run.
//
// Each shift lies a little off its eigenvalue, beyond the rounding errors that part the copies of a
// multiple one. So all copies grow alike, and little cancels when those already found are removed.
func (t *Tridiagonal) inverseIteration(ctx context.Context, system *shifted, first int, z []float64) bool {
	const maxSteps, epsilon = 12, 0x1p-52
	n := t.band.N
	norm := cmp.Or(t.norm, 1)
	offset := 8 * math.Sqrt(float64(n)) * epsilon * norm
	shift, residual := math.Inf(1), make([]float64, n)

	for k := range len(z) / n {
		x, value := z[k*n:(k+1)*n], t.values[first+k]
		random := rand.New(rand.NewPCG(uint64(first+k), 0))
		for i := range x {
			x[i] = random.Float64() - 0.5
		}
		if shift-value > 2*offset {
			shift = value + offset
			system.shiftTo(shift)
		}
		// The step after the residual is first small takes it down to rounding.
		for step, small := 0, 0; small < 2; step++ {
			if step == maxSteps || ctx.Err() != nil {
				return false
			}
			floats.Scale(offset, x)
			if !system.solve(x) {
				shift += offset / 4
				system.shiftTo(shift)
			}
			orthonormalize(x, z[:k*n])
			copy(residual, x)
			blas64.Sbmv(1, t.band, vector(x), -value, vector(residual))
			if floats.Norm(residual, 2) <= 16*offset {
				small++
			}
		}
	}
	return true
}

// orthonormalize removes from x its parts along the rows of basis, and makes it a unit vector.
func orthonormalize(x, basis []float64) {
	for range 2 {
		before := floats.Norm(x, 2)
		for row := 0; row < len(basis); row += len(x) {
			v := basis[row : row+len(x)]
			floats.AddScaled(x, -floats.Dot(v, x), v)
		}
		after := floats.Norm(x, 2)
		floats.Scale(1/after, x)
		if after > before/2 {
			return
		}
	}
}

func vector(x []float64) blas64.Vector { return blas64.Vector{N: len(x), Data: x, Inc: 1} }

package lapack

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// inverseIteration fills the rows of z with the eigenvectors of the band from number first on.
// It does for a band what dstein does for a tridiagonal matrix.
//
// Each shift lies a little off its eigenvalue, beyond the rounding errors that part the copies of a
// multiple one. So all copies grow alike, and little cancels when those already found are removed.
func (t *Tridiagonal) inverseIteration(ctx context.Context, first int, z []float64) bool {
	const maxSteps, epsilon = 12, 0x1p-52
	n := t.band.N
	norm := cmp.Or(t.norm, 1)
	offset := 8 * math.Sqrt(float64(n)) * epsilon * norm
	system, shift := newShifted(t.band), math.Inf(1)
	residual := make([]float64, n)

	near := 0 // the vectors before it are orthogonal to the next by themselves, as in dstein
	for k := range len(z) / n {
		x, value := z[k*n:(k+1)*n], t.values[first+k]
		for t.values[first+near]-value > 1e-3*norm {
			near++
		}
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
			orthonormalize(x, z[near*n:k*n])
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

package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/kernels/lapack"
)

// Dense is the exact [Solver]: one tridiagonalisation gives all values, and then any vectors.
type Dense struct {
	Ritz
	reduced *lapack.Tridiagonal
}

// NewDense solves the n×n matrix a, given as package lapack takes it, and keeps its memory.
func NewDense(ctx context.Context, a []float64, n, threads int) (*Dense, error) {
	reduced, err := lapack.Tridiagonalize(ctx, a, n, threads)
	if err != nil {
		return nil, err
	}
	return &Dense{Ritz{Values: reduced.Values(), Residuals: make([]float64, n), Exact: true}, reduced}, nil
}

// Routine names the LAPACK driver that ran.
func (d *Dense) Routine() string { return d.reduced.Routine() }

// Step implements [Solver].
func (*Dense) Step(context.Context, Focus) error {
	return errors.New("eigen: a step on an exact spectrum")
}

// Vectors implements [Solution].
func (d *Dense) Vectors(ctx context.Context, indices []int) ([][]float64, error) {
	var vectors [][]float64
	for len(indices) > 0 {
		run := 1
		for run < len(indices) && indices[run] == indices[0]+run {
			run++
		}
		more, err := d.reduced.Vectors(ctx, indices[0], indices[0]+run)
		if err != nil {
			return nil, err
		}
		vectors, indices = append(vectors, more...), indices[run:]
	}
	return vectors, nil
}

// DenseEnds returns the wanted pairs of the n×n matrix a: by one call of the driver if they lie at one end.
func DenseEnds(ctx context.Context, a []float64, n int, w Wanted, threads int) (lapack.Eigen, error) {
	indices := w.Indices(n)
	if lo, hi := indices[0], indices[len(indices)-1]+1; hi-lo == len(indices) {
		return lapack.Pairs(ctx, a, n, lo, hi, threads)
	}
	d, err := NewDense(ctx, a, n, threads)
	if err != nil {
		return lapack.Eigen{}, err
	}
	vectors, err := d.Vectors(ctx, indices)
	return lapack.Eigen{Values: pick(d.Values, indices), Vectors: vectors, Routine: d.Routine()}, err
}

// Residuals returns ‖Av − λv‖ for each pair, down to about 10⁻⁷‖A‖. It rounds the vectors that much.
func Residuals(ctx context.Context, op Operator, values []float64, vectors [][]float64) ([]float64, error) {
	const width = 16
	residuals, images := make([]float64, 0, len(values)), split(make([]float64, width*op.N()), width)
	for block := range slices.Chunk(vectors, width) {
		if err := op.MulBlock(ctx, images[:len(block)], block, 0); err != nil {
			return nil, err
		}
		for k, v := range block {
			floats.AddScaled(images[k], -values[len(residuals)], v)
			residuals = append(residuals, math.Sqrt(floats.Dot(images[k], images[k])))
		}
	}
	return residuals, nil
}

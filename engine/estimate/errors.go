package estimate

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// NormErrors measures norms against the true points of radius at least tau,
// the ones that degrees can place. It returns nil if there is none.
func NormErrors(truth *mat.Dense, norms []float64, tau float64) *result.NormErrors {
	var sum, m float64
	for i, norm := range norms {
		x := truth.RawRowView(i)
		if r := math.Sqrt(model.Dot(x, x)); r >= tau {
			sum += (norm - r) * (norm - r)
			m++
		}
	}
	if m == 0 {
		return nil
	}
	return &result.NormErrors{ENorm: math.Sqrt(sum) / m, RMSE: math.Sqrt(sum / m)}
}

// PositionError measures positions Y against the true points X.
type PositionError struct {
	Gram     float64 // ‖XXᵀ − YYᵀ‖_F/n with the diagonal erased
	Position float64 // the root mean square distance after the best orthogonal alignment
}

// PositionErrors measures each estimate against the true points, all n×d.
func PositionErrors(ctx context.Context, c kernels.Config, truth *mat.Dense, estimates ...*mat.Dense) ([]PositionError, error) {
	n, d := truth.Dims()
	all := append([]*mat.Dense{truth}, estimates...)
	sums, err := sumRows(ctx, c.Threads, n, len(all)*momentsSize(d), func(sum []float64, lo, hi int) {
		addMoments(ctx, c.Tier, splitMoments(sum, d), all, lo, hi)
	})
	if err != nil {
		return nil, err
	}
	m := splitMoments(sums, d)
	trueTrace, trueSquare := m[0].traces()
	errs := make([]PositionError, len(estimates))
	err = sched.For(ctx, min(c.Threads, d/16), len(estimates), func(_, k int) {
		y := m[k+1]
		trace, square := y.traces()
		cross := slices.Concat(y.cross...)
		errs[k].Gram = math.Sqrt(max(0, trueSquare+square-2*floats.Dot(cross, cross)-*y.diagonal)) / float64(n)
		errs[k].Position = math.NaN()
		if svd := new(mat.SVD); !math.IsNaN(errs[k].Gram) && svd.Factorize(mat.NewDense(d, d, cross), mat.SVDNone) {
			errs[k].Position = math.Sqrt(max(0, trueTrace+trace-2*floats.Sum(svd.Values(nil))) / float64(n))
		}
	})
	if slices.ContainsFunc(errs, func(e PositionError) bool { return math.IsNaN(e.Position) }) {
		return nil, errors.New("the positions cannot be aligned with the true points")
	}
	return errs, err
}

// moments are sums over the rows y of an estimate and x of the truth.
type moments struct {
	own, cross [][]float64 // the lower triangle of YᵀY, and YᵀX
	diagonal   *float64    // Σ(|x|² − |y|²)²
}

func momentsSize(d int) int { return 2*d*d + 1 }

func splitMoments(sums []float64, d int) (all []moments) {
	for part := range slices.Chunk(sums, momentsSize(d)) {
		rows := slices.Collect(slices.Chunk(part[1:], d))
		all = append(all, moments{rows[:d], rows[d:], &part[0]})
	}
	return all
}

// traces returns the traces of YᵀY and of its square.
func (m moments) traces() (trace, square float64) {
	for a, row := range m.own {
		trace += row[a]
		square += row[a]*row[a] + 2*floats.Dot(row[:a], row[:a])
	}
	return trace, square
}

// addMoments adds rows [lo, hi) of each matrix, of which the first is the truth. It
// turns blocks of rows into columns, so that the products are long at any d.
func addMoments(ctx context.Context, tier *kernels.Tier, sums []moments, matrices []*mat.Dense, lo, hi int) {
	const block, group = 5 * kernels.BlockStep, 4 // no power of two, so that columns do not share cache sets
	_, d := matrices[0].Dims()
	buffer := make([]float64, 2*d*block)
	columns := slices.Collect(slices.Chunk(buffer, block))
	var trueSquares [block]float64
	for ; lo < hi && ctx.Err() == nil; lo += block {
		rows := min(block, hi-lo)
		if rows < block {
			clear(buffer)
		}
		for k, matrix := range matrices {
			first, sum, diagonal := min(k, 1)*d, sums[k], 0.0
			into, own := buffer[first*block:], columns[first:][:d]
			for i := range rows {
				var square float64
				for a, v := range matrix.RawRowView(lo + i) {
					into[a*block+i] = v
					square += v * v
				}
				if k == 0 {
					trueSquares[i] = square
				}
				diagonal += (square - trueSquares[i]) * (square - trueSquares[i])
			}
			*sum.diagonal += diagonal
			for a := 0; a < d; a += group {
				end := min(d, a+group)
				tier.Dots(sum.own[a:end], own[a:end], own[:end], 0, block)
			}
			if k > 0 {
				tier.Dots(sum.cross, own, columns[:d], 0, block)
			}
		}
	}
}

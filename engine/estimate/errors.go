package estimate

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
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

// PositionErrors measures positions Y against the true points X, both n×d. The
// Gram error is ‖XXᵀ − YYᵀ‖_F/n with the diagonal erased. The position error is
// the root mean square distance after the best orthogonal alignment.
func PositionErrors(ctx context.Context, threads int, truth, positions *mat.Dense) (gram, position float64, err error) {
	n, d := truth.Dims()
	sums, err := sumRows(ctx, threads, n, 4*d*d+1, func(sum []float64, lo, hi int) {
		addMoments(ctx, sum, truth, positions, lo, hi)
	})
	if err != nil {
		return 0, 0, err
	}
	moments := mat.NewDense(2*d, 2*d, sums[1:]) // the upper triangle of [X Y]ᵀ[X Y]
	gram = -sums[0]
	for a := range 2 * d {
		for b := a; b < 2*d; b++ {
			m := moments.At(a, b)
			switch {
			case a == b:
				gram += m * m
				position += m
			case a < d && b >= d:
				gram -= 2 * m * m
			default:
				gram += 2 * m * m
			}
		}
	}
	var svd mat.SVD
	if math.IsNaN(gram) || !svd.Factorize(moments.Slice(0, d, d, 2*d), mat.SVDNone) {
		return 0, 0, errors.New("the positions cannot be aligned with the true points")
	}
	position -= 2 * floats.Sum(svd.Values(nil))
	return math.Sqrt(max(0, gram)) / float64(n), math.Sqrt(max(0, position) / float64(n)), nil
}

// addMoments adds, over rows [lo, hi), (|x|² − |y|²)² to sum[0] and the upper
// triangle of [x y]ᵀ[x y] to the rest. It turns blocks of rows into columns, so
// that the products are long inner products at any d.
func addMoments(ctx context.Context, sum []float64, x, y *mat.Dense, lo, hi int) {
	const block = 120 // no power of two, so that columns do not share cache sets
	_, d := x.Dims()
	columns := make([]float64, 2*d*block)
	for ; lo < hi && ctx.Err() == nil; lo += block {
		rows, diagonal := min(block, hi-lo), 0.0
		for i := range rows {
			xi, yi, excess := x.RawRowView(lo+i), y.RawRowView(lo+i), 0.0
			for a, u := range xi {
				columns[a*block+i], columns[(d+a)*block+i] = u, yi[a]
				excess += (u - yi[a]) * (u + yi[a])
			}
			diagonal += excess * excess
		}
		sum[0] += diagonal
		for a := range 2 * d {
			for b := a; b < 2*d; b++ {
				sum[1+2*d*a+b] += floats.Dot(columns[a*block:][:rows], columns[b*block:][:rows])
			}
		}
	}
}

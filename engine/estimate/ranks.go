package estimate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/engine/theory"
)

// rankRuler reads radii without a link. Under a monotone link, row lengths and
// degrees are monotone in the radius, so their ranks can be matched to the
// ball's. Matching them outright would pass all their noise on, so it first finds
// the noiseless curve, and then takes posterior means as for a known link.
func rankRuler(ctx context.Context, threads int, rows *unmixer, space Eigenspace, ball model.Ball) (ruler, error) {
	n, d := space.Vectors.Dims()
	lengths, shares := make([]float64, n), make([]float64, n)
	err := sched.Ranges(ctx, threads, n, shardRows(4*d), func(_, lo, hi int) {
		row := make([]float64, d)
		for i := lo; i < hi; i++ {
			lengths[i], shares[i] = rows.node(row, i)
		}
	})
	if err != nil {
		return ruler{}, err
	}

	shareNoise, lengthNoise := space.noise(stat.Mean(shares, nil))
	rising := math.Copysign(1, stat.Covariance(lengths, shares, nil))
	floats.Scale(rising, shares)
	readings := [][]float64{lengths, shares}
	if err := sched.For(ctx, threads, len(readings), func(_, k int) { slices.Sort(readings[k]) }); err != nil {
		return ruler{}, err
	}

	// Most of the Gram matrix lies in the outer half of the nodes, where both curves flatten.
	contrast := func(sorted []float64, noise float64) float64 {
		return (quantile(sorted, 0.95) - quantile(sorted, 0.5)) / math.Sqrt(noise)
	}
	shells := theory.ShellsOf(ball, n)
	cosine := math.Sqrt(1 - lengthNoise*float64(d-1)/float64(d))
	target := floats.ScaleTo(make([]float64, len(shells.Radius)), cosine, shells.Radius)
	if contrast(shares, shareNoise) > max(3, contrast(lengths, lengthNoise)) {
		return ruler{lookup: deconvolve(shares, shareNoise, shells.Mass).posteriorMean(target), perShare: rising}, nil
	}
	return ruler{lookup: deconvolve(lengths, lengthNoise, shells.Mass).posteriorMean(target), perLength: 1}, nil
}

// deconvolve returns the rising gauge, on shells of the given masses, that best
// explains sorted readings with the given noise variance. It starts from matched
// ranks and takes EM steps, which pull the means together as far as noise can
// account for their spread.
func deconvolve(sorted []float64, noise float64, masses []float64) *gauge {
	const parts, steps = 4, 20
	g := new(gauge)
	var readings []float64 // parts of them a shell, each with an equal part of its mass
	var below float64
	for _, mass := range masses {
		g.add(mass, quantile(sorted, below+mass/2), noise)
		for part := range parts {
			readings = append(readings, quantile(sorted, below+mass*(float64(part)+0.5)/parts))
		}
		below += mass
	}
	for range steps {
		sum, total, weigh := make([]float64, len(masses)), make([]float64, len(masses)), g.widened().weigher()
		for j, reading := range readings {
			weights := weigh(reading)
			floats.AddScaled(sum, masses[j/parts]*reading, weights)
			floats.AddScaled(total, masses[j/parts], weights)
		}
		for k := range g.mean {
			if total[k] > 0 {
				g.mean[k] = sum[k] / total[k]
			}
		}
		slices.Sort(g.mean)
	}
	return g
}

// quantile returns the value with the given share of a sorted sample below it.
func quantile[T any](sorted []T, share float64) T {
	return sorted[min(len(sorted)-1, int(share*float64(len(sorted))))]
}

package theory

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
)

// Statistic names a number that a graph shows.
type Statistic int

// The statistics that parameters are fitted to. Degrees are shares of the other nodes.
const (
	MeanDegree Statistic = iota
	DegreeVariance
	LinearEigenvalue // the mean of the linear window of A/n
	statisticCount
)

// Statistics is the sampling law of the statistics, to order 1/n.
type Statistics struct {
	Mean       [statisticCount]float64
	Covariance *mat.SymDense
}

// StatisticsOf returns the law of the statistics of a graph on n ≥ 2 nodes.
func StatisticsOf(ball model.Ball, link model.Link, n int) Statistics {
	op, d, size := newOperator(ball, link, shellCount(n), 2, quick), float64(ball.D), float64(n)
	k0 := op.order(0)
	top, linear, degree := k0.modes(quickModes)[0].value, op.order(1).modes(quickModes)[0], k0.apply()
	density, square := op.mean(degree), op.mean(degree, degree)
	variance := max(0, square-density*density)

	// Noise in the edges pushes an eigenvalue out, or buries it at the edge of the bulk.
	// The missing diagonal, and for λ₁ > 0 the pull of λ₀, lower it.
	value := linear.value
	noise := max(0, density-top*top-d*value*value) / size
	window := math.Copysign(2*math.Sqrt(noise), value)
	if value*value > noise {
		window = value + noise/value - (top*top/max(top-value, top/math.Sqrt(size))+d*value)/size
	}
	s := Statistics{
		Mean:       [...]float64{density, variance + (density-square)/(size-1), window},
		Covariance: mat.NewSymDense(int(statisticCount), nil),
	}

	// Each statistic moves by 1/n of its influence function for each point drawn.
	for k, neighbours := range k0.apply(degree) {
		excess, g := degree[k]-density, linear.factor[k]
		influence := []float64{2 * excess, excess*excess + 2*(neighbours-density*degree[k]) - 3*variance, value * (g*g - 1)}
		s.Covariance.SymRankOne(s.Covariance, op.Mass[k]/size, mat.NewVecDense(len(influence), influence))
	}
	// These terms of order 1/n² remain where the influence vanishes.
	pair := 2 * density * (1 - density) / (size * size)
	for k, rest := range []float64{pair, 2 * d * math.Pow(value, 4) / (size * size), pair / d} {
		s.Covariance.SetSym(k, k, s.Covariance.At(k, k)+rest)
	}
	return s
}

// DegreeCurve returns the degree function at radii from where it starts to
// change up to 1, close enough to interpolate for a graph on n nodes.
func DegreeCurve(ball model.Ball, link model.Link, n int) (radii, degrees []float64) {
	coordinate, start := newQuadrature(ball, link, ball.Gamma(), fine), flatRadius(link)
	typical := min(1, 2*math.Sqrt(float64(ball.D)*ball.Variance()))
	steps := 2 * shellCount(n)
	for k := range steps + 1 {
		x := float64(k*k) / float64(steps*steps)
		r := start + (1-start)*typical*x/(typical*x+1-x)
		radii, degrees = append(radii, r), append(degrees, coordinate.mean(r))
	}
	return radii, degrees
}

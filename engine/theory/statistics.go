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
	MeanDegree       Statistic = iota
	StarDensity                // the chance that a node is joined to each of StarLeaves others
	LinearEigenvalue           // the mean of the linear window of A/n
	statisticCount
)

// StarLeaves is the order of the moment of the degrees that [StarDensity] is. The
// variance would rest on the few nodes near the centre, and tell ν far less well.
const StarLeaves = 8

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
	power := func(exponent float64) []float64 {
		powers := make([]float64, len(degree))
		for k, share := range degree {
			powers[k] = math.Pow(share, exponent)
		}
		return powers
	}
	allButOne := power(StarLeaves - 1)
	density, stars := op.mean(degree), op.mean(degree, allButOne)

	// Noise in the edges pushes an eigenvalue out, or buries it at the edge of the bulk.
	// The missing diagonal, and for λ₁ > 0 the pull of λ₀, lower it.
	value := linear.value
	noise := max(0, density-top*top-d*value*value) / size
	window := math.Copysign(2*math.Sqrt(noise), value)
	if value*value > noise {
		window = value + noise/value - (top*top/max(top-value, top/math.Sqrt(size))+d*value)/size
	}
	s := Statistics{
		Mean:       [...]float64{density, stars, window},
		Covariance: mat.NewSymDense(int(statisticCount), nil),
	}

	// Each statistic moves by 1/n of its influence function for each point drawn.
	for k, asLeaf := range k0.apply(allButOne) {
		asCentre, g := degree[k]*allButOne[k], linear.factor[k]
		influence := []float64{2 * (degree[k] - density), asCentre - stars + StarLeaves*(asLeaf-stars), value * (g*g - 1)}
		s.Covariance.SymRankOne(s.Covariance, op.Mass[k]/size, mat.NewVecDense(len(influence), influence))
	}

	// Terms of order 1/n² count where the influence vanishes or cancels. Single pairs
	// move the edges and the stars together, and so does the square of the mean point.
	room := make([]float64, len(degree))
	for k, share := range degree {
		room[k] = max(0, share*(1-share))
	}
	pair, shared := op.mean(room)+1e-300, StarLeaves*op.mean(room, allButOne)
	tilt := StarLeaves * (StarLeaves - 1) / 2 * value * value * op.mean(power(StarLeaves-2), linear.factor, linear.factor)
	rest := mat.NewSymDense(int(statisticCount), nil)
	rest.SetSym(int(MeanDegree), int(MeanDegree), 2*pair)
	rest.SetSym(int(MeanDegree), int(StarDensity), 2*shared+2*d*value*tilt)
	rest.SetSym(int(StarDensity), int(StarDensity),
		StarLeaves*StarLeaves*op.mean(room, allButOne, allButOne)+shared*shared/pair+2*d*tilt*(tilt+2*value*shared/pair))
	rest.SetSym(int(LinearEigenvalue), int(LinearEigenvalue), 2*pair/d)
	rest.ScaleSym(1/(size*size), rest)
	s.Covariance.AddSym(s.Covariance, rest)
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

package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// gauge is a statistic of a node that tells its radius: on each shell it is
// about normal, with a known mean and variance.
type gauge struct {
	mass, mean, variance []float64
}

func (g *gauge) add(mass, mean, variance float64) {
	g.mass, g.mean, g.variance = append(g.mass, mass), append(g.mean, mean), append(g.variance, variance)
}

// widened returns the gauge with the spread of the mean within each shell added to the variance.
func (g *gauge) widened() *gauge {
	variance := make([]float64, len(g.mean))
	for k := range variance {
		change := step(g.mean, k)
		variance[k] = g.variance[k] + change*change/12 + 1e-24
	}
	return &gauge{g.mass, g.mean, variance}
}

// step returns how much a function changes across shell k.
func step(f []float64, k int) float64 {
	lo, hi := max(0, k-1), min(len(f)-1, k+1)
	return (f[hi] - f[lo]) / float64(max(1, hi-lo))
}

// risk returns about the mean square error of reading target from the gauge.
func (g *gauge) risk(target []float64) (sum float64) {
	prior := max(0, stat.PopVariance(target, g.mass))
	for k, mass := range g.mass {
		if slope := step(g.mean, k) / step(target, k); !math.IsNaN(slope) {
			sum += mass / (1/prior + slope*slope/(g.variance[k]+1e-24))
		}
	}
	return sum
}

// weigher returns a function that gives the posterior probability of each shell
// for a reading. The slice is valid until the next call.
func (g *gauge) weigher() func(reading float64) []float64 {
	weights, logPrior, precision := make([]float64, len(g.mass)), make([]float64, len(g.mass)), make([]float64, len(g.mass))
	for k, variance := range g.variance {
		logPrior[k], precision[k] = math.Log(g.mass[k]/math.Sqrt(variance)), 0.5/variance
	}
	return func(reading float64) []float64 {
		best, total := math.Inf(-1), 0.0
		for k, mean := range g.mean {
			if weights[k] = logPrior[k] - (reading-mean)*(reading-mean)*precision[k]; weights[k] > best {
				best = weights[k]
			}
		}
		for k, logWeight := range weights {
			if weights[k] = 0; logWeight > best-16 {
				weights[k] = math.Exp(logWeight - best)
				total += weights[k]
			}
		}
		floats.Scale(1/total, weights)
		return weights
	}
}

// posteriorMean tabulates the mean of target, given on the shells, for each reading.
func (g *gauge) posteriorMean(target []float64) lookup {
	g = g.widened()

	// The curve bends only near the shells' means, and in the noise beyond them.
	knots, first, last := slices.Clone(g.mean), floats.MinIdx(g.mean), floats.MaxIdx(g.mean)
	for _, z := range []float64{0.5, 1, 1.5, 2, 3, 5} {
		knots = append(knots, g.mean[first]-z*math.Sqrt(g.variance[first]), g.mean[last]+z*math.Sqrt(g.variance[last]))
	}
	slices.Sort(knots)
	knots = slices.Compact(knots)
	values, weigh := make([]float64, len(knots)), g.weigher()
	for k, reading := range knots {
		values[k] = floats.Dot(weigh(reading), target)
	}
	return newLookup(knots, values, 16*len(knots))
}

// lookup is a piecewise linear function on an even grid, constant beyond it.
type lookup struct {
	first, perStep float64
	values         []float64
}

// newLookup resamples, at size points, the piecewise linear function through at
// least two knots in increasing order.
func newLookup(knots, values []float64, size int) lookup {
	l := lookup{knots[0], float64(size-1) / (knots[len(knots)-1] - knots[0]), make([]float64, size+1)}
	for i, k := 0, 0; i < size; i++ {
		x := l.first + float64(i)/l.perStep
		for k < len(knots)-2 && knots[k+1] < x {
			k++
		}
		l.values[i] = values[k] + (values[k+1]-values[k])*min(1, (x-knots[k])/(knots[k+1]-knots[k]))
	}
	l.values[size] = l.values[size-1]
	return l
}

func (l lookup) at(x float64) float64 {
	x = (x - l.first) * l.perStep
	if !(x > 0) {
		return l.values[0]
	}
	x = min(x, float64(len(l.values)-2))
	i := int(x)
	return l.values[i] + (x-float64(i))*(l.values[i+1]-l.values[i])
}

package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/theory"
)

// survival gives the share of nodes whose degree is at least k.
type survival func(k int) float64

func observedSurvival(degrees []int32) survival {
	atLeast := make([]int32, slices.Max(degrees)+2)
	for _, k := range degrees {
		atLeast[k]++
	}
	for k := len(atLeast) - 2; k >= 0; k-- {
		atLeast[k] += atLeast[k+1]
	}
	return func(k int) float64 { return float64(atLeast[min(k, len(atLeast)-1)]) / float64(len(degrees)) }
}

// predictedSurvival mixes, over the shells, the normal limits of binomial degrees.
func predictedSurvival(p *theory.Profile, n int) survival {
	g, others := new(gauge), float64(n-1)
	for k, share := range p.Degree {
		g.add(p.Mass[k], others*share, others*max(0, share*(1-share)))
	}
	g = g.widened()
	return func(k int) (sum float64) {
		for s, mass := range g.mass {
			const far = 5 // Erfc is within 10⁻¹¹ of its limit
			switch z := (float64(k) - 0.5 - g.mean[s]) / math.Sqrt(2*g.variance[s]); {
			case g.mean[s] <= 0 || z > far:
			case z < -far:
				sum += mass
			default:
				sum += mass * math.Erfc(z) / 2
			}
		}
		return sum
	}
}

// TailExponent fits a power law to the tenth of the nodes of highest degree, and
// predicts the same fit from the model. Degrees past 0.4n count as 0.4n, because
// the law bends there toward its end at n. It returns nil if there is no such tail.
func TailExponent(degrees []int32, ball model.Ball, link model.PowerLaw) *result.Tail {
	const leastNodes = 10
	n, seen := len(degrees), observedSurvival(degrees)
	from, to := 1, min(int(slices.Max(degrees)), 2*n/5)
	for seen(from) > 0.1 {
		from++
	}
	count := (seen(from) - seen(to)) * float64(n)
	if count < leastNodes {
		return nil
	}
	tail := &result.Tail{
		Fitted:    hill(seen, from, to),
		Predicted: hill(predictedSurvival(theory.ProfileOf(ball, link, n), n), from, to),
		Limit:     float64(ball.D), From: from, To: to,
	}
	if tail.StandardError = tail.Fitted / math.Sqrt(count); math.IsNaN(tail.Predicted) {
		return nil // the model has no nodes there
	}
	return tail
}

// hill returns Hill's estimate of the exponent, censored at to: the nodes that
// end in the range, over the logarithmic length that all nodes spend in it.
func hill(s survival, from, to int) float64 {
	var exposure float64
	for k := from; k < to; {
		next := min(to, k+1+k/50)
		exposure += (s(k) + s(next)) / 2 * math.Log((float64(next)-0.5)/(float64(k)-0.5))
		k = next
	}
	return (s(from) - s(to)) / exposure
}

// degreeLaw measures the Wasserstein distance, in edges, between the degrees and
// those that the link predicts. The limit allows for sampling, and for the given
// share of the predicted spread.
func degreeLaw(degrees []int32, ball model.Ball, link model.Link, tolerance float64) *result.Check {
	n := len(degrees)
	p := theory.ProfileOf(ball, link, n)
	seen, predicted := observedSurvival(degrees), predictedSurvival(p, n)
	var distance float64
	for k := 1; k < n; {
		width := 1 + k/500
		distance += float64(width) * math.Abs(seen(k+width/2)-predicted(k+width/2))
		k += width
	}

	// Points drawn at random move all degrees together, by the spread of the degree
	// function, and tilt them along the linear eigenfunctions.
	density, variance := stat.PopMeanVariance(p.Degree, p.Mass)
	spread, root := math.Sqrt(max(0, variance)), math.Sqrt(float64(n))
	sampling := 6*spread + 1.2*math.Abs(p.Linear)*math.Sqrt(float64(ball.D)) + math.Sqrt(max(0, density*(1-density)))/4
	return check(distance, sampling*root+tolerance*(spread+density/10)*float64(n))
}

package likelihood

import (
	"math"

	"example.com/rggbench/engine/model"
)

// prior is the law of the ball, whose density is y^(shape − 1) with y = 1 − |x|².
type prior struct {
	shape          float64
	radius         float64 // root mean square
	radiusVariance float64 // to first order
}

func priorOf(ball model.Ball) prior {
	a, b := float64(ball.D)/2, ball.Nu+0.5
	return prior{shape: b, radius: math.Sqrt(a / (a + b)), radiusVariance: b / (a + b) / (a + b + 1) / 4}
}

// pull returns the λ for which the Gaussian prior exp(−λ|x|²/2) gives a node the
// same posterior mean as the ball does. The node is at x, with that score and
// information. The ball's edge also adds edge·xxᵀ to its precision.
//
// Under the Gaussian, y is about normal, with a mean m and a variance v that
// depend on λ. Trading it for the ball's law leaves m alone if λm/2 = shape − s,
// where s ≈ m²/(m² + shape·v) is the share of v that is left. For the search,
// the information is taken to have one value along x and another across it.
func (p prior) pull(x, score []float64, information square, spare []float64) (pull, edge float64) {
	d, r := float64(len(x)), norm(x)
	along, outward := information.trace()/d, 0.0
	if r > 1e-9 {
		information.times(spare, x)
		along, outward = max(0, model.Dot(spare, x)/(r*r)), model.Dot(score, x)/r
	}
	across, sideways := max(0, information.trace()-along)/(d-1), max(0, model.Dot(score, score)-outward*outward)
	moments := func(pull float64) (m, v float64) {
		a, b := 1/(along+pull), 1/(across+pull)
		radial, lateral := (along*r+outward)*a, sideways*b*b
		return 1 - radial*radial - lateral - a - (d-1)*b, 4*(radial*radial*a+lateral*b) + 2*(a*a+(d-1)*b*b)
	}
	// For ν < ½ the pull can be outward, but it must leave the precision positive.
	least, unit := -min(along, across)/2, min(along, across)+d/(p.radius*p.radius)
	pullAt := func(z float64) float64 { return least + unit*z/(1-z) }
	pull = pullAt(bisect(0, 18, func(z float64) bool {
		pull := pullAt(z)
		m, v := moments(pull)
		return m <= 0 || (p.shape-pull*m/2)*(m*m+p.shape*v) > m*m
	}))
	// That share asks for 4·shape/m². The posterior is skewed there, and ellipsoids cover best with half of it.
	m, v := moments(pull)
	return pull, 2 * p.shape / (m*m + 1e-3*v)
}

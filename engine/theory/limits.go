package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"example.com/rggbench/engine/model"
)

// heicErrorFloor returns √(2d(1 − c²))/(d + 2ν + 1), where c is the correlation
// of the linear mode's radial factor with the radius.
func (op *operator) heicErrorFloor(linear mode) float64 {
	c := op.mean(linear.factor, op.Radius) / math.Sqrt(op.mean(op.Radius, op.Radius))
	if 1-c*c < 1e-13 {
		return 0
	}
	return math.Sqrt(2*float64(op.ball.D)*(1-c*c)) * op.ball.Variance()
}

// IsolatedErrorFloor returns the Gram error of knowing every point that can have
// an edge, and putting the others at the origin. No method does better.
func IsolatedErrorFloor(ball model.Ball, link model.Link) float64 {
	dead := deadRadius(link)
	a, b := betaShapes(ball)
	lost := mathext.RegIncBeta(a+1, b, dead*dead) // share of E r²
	return math.Sqrt(float64(ball.D)*lost*(2-lost)) * ball.Variance()
}

// CramerRaoBound returns √(2·E tr(J⁻¹)/(d + 2ν + 1)), about the least Gram error of
// an unbiased estimate on n nodes. J = Σⱼ f′²/(f(1 − f))·XⱼXⱼᵀ is the information
// on one node. The bound does not exist if J is singular, or if the link reaches
// 0 or 1 at a kink, as the threshold link does, which makes J infinite.
func CramerRaoBound(ball model.Ball, link model.Link, n int) (bound float64, exists bool) {
	if kinked, ok := link.(model.Kinked); ok {
		certain := func(t float64) bool { return link.Prob(t) == 0 || link.Prob(t) == 1 }
		if slices.ContainsFunc(between(kinked.Kinks(), -1, 1), certain) {
			return 0, false
		}
	}
	shells, coordinate := newShells(ball, 0, 200), newQuadrature(ball, link, ball.Gamma(), fine)
	var trace float64
	for k, r := range shells.Radius {
		var along, across float64 // the eigenvalues of J/(n − 1)
		for _, p := range coordinate.rule(r) {
			if f, slope := link.Prob(r*p.t), link.Slope(r*p.t); 0 < f && f < 1 {
				information := p.weight * slope * slope / (f * (1 - f))
				along += information * p.t * p.t
				across += information * (1 - p.t*p.t) / (2*ball.Gamma() + 1)
			}
		}
		trace += shells.Mass[k] * (1/along + float64(ball.D-1)/across)
	}
	bound = math.Sqrt(2 * trace * ball.Variance() / float64(n-1))
	return bound, !math.IsInf(bound, 0) && !math.IsNaN(bound)
}

package theory

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"example.com/rggbench/engine/model"
)

// Shells is the law of the radius, cut into thin shells from the centre out.
// Sums over them are accurate to second order, whatever kinks the terms have.
type Shells struct {
	Radius []float64 // root mean square
	Mass   []float64 // sums to 1
}

// ShellsOf returns shells as fine as a graph on n nodes can tell apart.
func ShellsOf(ball model.Ball, n int) Shells { return newShells(ball, 0, shellCount(n)) }

// shellCount makes the error of a sum over shells fall like 1/n.
func shellCount(n int) int { return min(256, max(24, int(math.Sqrt(float64(n))/2))) }

// newShells returns at most count shells, of equal width in the angle asin r over
// the range that holds all but 10⁻¹⁰ of the mass. The first takes all within dead.
func newShells(ball model.Ball, dead float64, count int) Shells {
	a, b := betaShapes(ball)
	centre, reach := math.Asin(math.Sqrt(a/(a+b))), 5*math.Sqrt(ball.Variance())
	first, last := max(0, centre-reach), min(math.Pi/2, centre+reach)
	if edge := math.Asin(dead); edge > first {
		first, last = edge, min(math.Pi/2, max(last, edge+reach/2))
	}

	// With x = r², the integral of x from 0 to x is (a·I(x) − xᵃ(1 − x)ᵇ/B(a, b))/(a + b).
	// Past the centre, I − 1 stands for I, to keep the digits of the tail.
	s, logBeta := Shells{make([]float64, 0, count), make([]float64, 0, count)}, mathext.Lbeta(a, b)
	var inner, innerBelow, innerAbove, innerTerm float64 = 0, 0, 1, 0
	for k := range count {
		outer, below, above, term := 1.0, 1.0, 0.0, 0.0
		if angle := first + (last-first)*float64(k)/float64(count-1); k < count-1 {
			sin, cos := math.Sincos(angle)
			outer, term = sin*sin, math.Exp(2*a*math.Log(sin)+2*b*math.Log(cos)-logBeta)
			if angle < centre {
				below = mathext.RegIncBeta(a, b, outer)
				above = 1 - below
			} else {
				above = mathext.RegIncBeta(b, a, cos*cos)
				below = 1 - above
			}
		}
		mass := below - innerBelow
		if below > 0.5 {
			mass = innerAbove - above
		}
		if mass > 1e-200 {
			square := (a - (term-innerTerm)/mass) / (a + b)
			s.Radius, s.Mass = append(s.Radius, math.Sqrt(max(inner, min(outer, square)))), append(s.Mass, mass)
		}
		inner, innerBelow, innerAbove, innerTerm = outer, below, above, term
	}
	return s
}

// mean returns the mean of the product of functions given on the shells.
func (s Shells) mean(factors ...[]float64) (sum float64) {
	for k, term := range s.Mass {
		for _, factor := range factors {
			term *= factor[k]
		}
		sum += term
	}
	return sum
}

// betaShapes returns the shapes of the Beta law of r².
func betaShapes(ball model.Ball) (a, b float64) { return float64(ball.D) / 2, ball.Nu + 0.5 }

// shareWithin returns P(|X| ≤ r).
func shareWithin(ball model.Ball, r float64) float64 {
	a, b := betaShapes(ball)
	return mathext.RegIncBeta(a, b, r*r)
}

// radiusQuantile returns the r with P(|X| ≤ r) = share.
func radiusQuantile(ball model.Ball, share float64) float64 {
	return bisect(0, 1, func(r float64) bool { return shareWithin(ball, r) < share })
}

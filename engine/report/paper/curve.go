package paper

import (
	"fmt"
	"math"
	"slices"

	"example.com/rggbench/engine/report"
	"example.com/rggbench/engine/report/figure"
	"example.com/rggbench/engine/sweep"
)

var nodesAxis = figure.Axis{Label: "nodes n", Log: true}

// curve is the stats of one measure and model, by ascending n. Whatever a short
// curve cannot tell is NaN, which fails every test of a claim.
type curve []report.Stat

func (e *experiment) curve(link string, nu float64, measure string) curve {
	return slices.DeleteFunc(slices.Clone(e.stats), func(s report.Stat) bool { return s.Link != link || s.Nu != nu || s.Measure != measure })
}

// last returns the stat at the largest n.
func (c curve) last() report.Stat {
	if len(c) == 0 {
		return report.Stat{Mean: math.NaN()}
	}
	return c[len(c)-1]
}

// tail returns the stats at the k largest n.
func (c curve) tail(k int) curve { return c[max(0, len(c)-k):] }

func (c curve) rate() float64 {
	if fit, ok := report.FitRate(c); ok {
		return fit.Rate
	}
	return math.NaN()
}

const parametricTest = "is −0.4 or steeper, to within two standard errors."

// isParametric puts the curve to parametricTest, and spells its rate.
func (c curve) isParametric() (holds bool, rate string) {
	fit, ok := report.FitRate(c)
	if !ok || fit.SE == nil {
		return false, "unknown"
	}
	return fit.Rate-2**fit.SE <= -0.4, fmt.Sprintf("%.2f ± %.1g", fit.Rate, *fit.SE)
}

// limit extrapolates the two largest n to infinity, taking mean² = limit² + C/n.
func (c curve) limit() float64 {
	if len(c) < 2 {
		return math.NaN()
	}
	a, b := c[len(c)-2], c.last()
	return math.Sqrt(max(0, (float64(b.N)*b.Mean*b.Mean-float64(a.N)*a.Mean*a.Mean)/float64(b.N-a.N)))
}

// above reports whether c has the larger mean at every n.
func (c curve) above(other curve) bool {
	return len(c) > 0 && slices.EqualFunc(c, other, func(a, b report.Stat) bool { return a.Mean > b.Mean })
}

func (c curve) series(label string, color int) figure.Series {
	return report.Series(c, func(c sweep.Cell) float64 { return float64(c.N) }, label, color)
}

// guide returns the dashed line y = f(n) along the curve.
func (c curve) guide(label string, color int, f func(n int) float64) figure.Series {
	s := figure.Series{Label: label, Mark: figure.Dashed, Color: color}
	for _, point := range c {
		s.X, s.Y = append(s.X, float64(point.N)), append(s.Y, f(point.N))
	}
	return s
}

// parametric returns the line of slope −½ through a point of the curve.
func (c curve) parametric(label string, through report.Stat) figure.Series {
	return c.guide(label, figure.Black, func(n int) float64 { return through.Mean * math.Sqrt(float64(through.N)/float64(n)) })
}

// graphOf returns a line through f at the middles of 400 steps over [lo, hi].
func graphOf(label string, color int, lo, hi float64, f func(float64) float64) figure.Series {
	const steps = 400
	s := figure.Series{Label: label, Mark: figure.Line, Color: color}
	for k := range steps {
		x := lo + (hi-lo)*(float64(k)+0.5)/steps
		s.X, s.Y = append(s.X, x), append(s.Y, f(x))
	}
	return s
}

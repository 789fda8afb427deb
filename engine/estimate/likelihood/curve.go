package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/theory"
	"example.com/rggbench/kernels"
)

const (
	cells = kernels.LookupCells
	bins  = 64
)

// curve is a link, with the law of the inner product t that it is applied to.
type curve struct {
	link    model.Link
	lo, hi  float64       // outside these, the link is constant to 10⁻⁶ of its range
	spread  float64       // the standard deviation of t
	reach   float64       // of the bins of |t|
	density [bins]float64 // of t
}

func newCurve(ball model.Ball, link model.Link) *curve {
	c := &curve{link: link, spread: math.Sqrt(float64(ball.D)) * ball.Variance()}
	varies := func(lo, hi float64) float64 {
		least, most := link.Bounds(lo, hi)
		return most - least
	}
	tolerance := 1e-6 * varies(-1, 1)
	c.lo = bisect(-1, 50, func(t float64) bool { return varies(-1, t) <= tolerance })
	c.hi = bisect(c.lo, 50, func(t float64) bool { return varies(t, 1) > tolerance })

	// t is a radius times one coordinate y of another point, and y² ~ Beta(½, γ + ½).
	c.reach = min(1, 12*c.spread)
	shells, width := theory.ShellsOf(ball, 0), c.reach/bins
	for k, r := range shells.Radius {
		var inner float64
		for b := range c.density {
			y := min(1, float64(b+1)*width/r)
			outer := mathext.RegIncBeta(0.5, ball.Gamma()+0.5, y*y)
			c.density[b] += shells.Mass[k] * (outer - inner) / (2 * width)
			inner = outer
		}
	}
	return c
}

// blurred is a link as it looks through errors in t, on a grid over the range where it varies.
type blurred struct {
	first, width      float64
	prob, slope, mass [cells]float64 // mass is the share of pairs in a cell
	meanInformation   float64        // of a pair; never 0
}

// blur averages the link over errors of that standard deviation. Their law has
// exponential tails, so that no pair, however badly placed, has unbounded weight.
func (c *curve) blur(deviation float64) *blurred {
	const passes = 4
	pad := 6*deviation + 1e-7
	b := &blurred{first: max(-c.reach, min(c.lo, 0.9*c.reach)-pad)}
	b.width = (min(c.reach, max(c.hi, -0.9*c.reach)+pad) - b.first) / (cells - 1)
	for k := range b.prob {
		t := b.first + float64(k)*b.width
		b.prob[k] = c.link.Prob(t)
		b.mass[k] = b.width * c.density[min(bins-1, int(math.Abs(t)/c.reach*bins))]
	}
	// A pass that keeps this much of its state has variance keep/(1 − keep)².
	variance := deviation * deviation / (b.width * b.width) / passes
	keep := 2 * variance / (2*variance + 1 + math.Sqrt(4*variance+1))
	for range passes {
		for k := 1; k < cells; k++ {
			b.prob[k] += keep * (b.prob[k-1] - b.prob[k])
		}
		slices.Reverse(b.prob[:])
	}
	for k := range b.slope {
		lo, hi := max(0, k-1), min(cells-1, k+1)
		b.slope[k] = (b.prob[hi] - b.prob[lo]) / (float64(hi-lo) * b.width)
	}
	b.meanInformation = max(1e-100, b.mean(func(k int) float64 { return b.information(0, k) }))
	return b
}

// gain returns f′/(f(1 − f)) in a cell: the derivative of the log odds.
func (b *blurred) gain(k int) float64 { return b.slope[k] / (b.prob[k]*(1-b.prob[k]) + 1e-13) }

// score returns the derivative by t of the log likelihood of a pair.
func (b *blurred) score(bit, k int) float64 { return b.gain(k) * (float64(bit) - b.prob[k]) }

// information returns the variance of the score.
func (b *blurred) information(_, k int) float64 { return b.gain(k) * b.slope[k] }

// mean returns the mean over pairs of a value that is zero outside the grid.
func (b *blurred) mean(value func(k int) float64) (sum float64) {
	for k, mass := range b.mass {
		sum += mass * value(k)
	}
	return sum
}

// informativeShare returns about the share of pairs that hold the information. It is small for a steep link.
func (b *blurred) informativeShare() float64 {
	return 1 / max(1, b.mean(func(k int) float64 {
		relative := b.information(0, k) / b.meanInformation
		return relative * relative
	}))
}

// lookup tabulates weight/unit for the kernels, where unit is the largest weight.
func (b *blurred) lookup(weight func(bit, k int) float64) (l *kernels.Lookup, unit float64) {
	l, unit = &kernels.Lookup{Scale: float32(1 / b.width), Offset: float32(-b.first / b.width)}, 1e-100
	for k := range cells {
		unit = max(unit, math.Abs(weight(0, k)), math.Abs(weight(1, k)))
	}
	for bit := range l.Cells {
		for k := range cells {
			if w := weight(bit, k) / unit; math.Abs(w) > 1e-15 { // else products could be subnormal, which is slow
				l.Cells[bit][k] = float32(w)
			}
		}
	}
	return l, unit
}

// step is the link that joins a pair if direction·(t − tau) ≥ 0.
type step struct{ tau, direction float64 }

// asStep returns the step that the link amounts to, if it runs from 0 to 1 or
// back so fast that a node has only a few pairs that are left to chance.
func (c *curve) asStep(n, d int) (step, bool) {
	first, last := c.link.Prob(-1), c.link.Prob(1)
	b := c.blur(0)
	chance := float64(n) * b.mean(func(k int) float64 { return b.prob[k] * (1 - b.prob[k]) })
	few := float64(d) / 2 * min(1, float64(n)/float64(100*d)) // a small graph cannot spare even those
	if float64(n)*(1-math.Abs(last-first)) > 0.01 || chance > few {
		return step{}, false
	}
	tau := bisect(-1, 60, func(t float64) bool { return (c.link.Prob(t) < 0.5) == (first < last) })
	return step{tau: math.Round(tau*0x1p40) * 0x1p-40, direction: math.Copysign(1, last-first)}, true
}

package eigen

import (
	"context"
	"math"
	"slices"
)

// A filter applies a polynomial between passes, where products cost less than keeping a basis does.
type filter interface {
	// plan returns the polynomial for these pairs, or nil if plain residuals serve better.
	plan(k *Krylov, f Focus) *polynomial
	// apply turns a block of residuals into corrections, and leaves at its start the count that are worth
	// adding to the basis. Deflated holds the vectors that p names.
	apply(ctx context.Context, k *Krylov, block [][]float64, p *polynomial, deflated [][]float64) (count int, err error)
}

func filterFor(op Operator) filter {
	if recurrent, ok := op.(Recurrent); ok {
		return &recurrentFilter{op: recurrent}
	}
	return new(deflatingFilter)
}

// polynomial turns residuals into corrections. Adding its correction to a Ritz
// vector applies the Chebyshev polynomial that is small on all unwanted eigenvalues.
type polynomial struct {
	steps   int
	targets []target
	deflate []int   // the pairs to keep out of it
	rate    float64 // the growth of a usual target, if rounding must keep up with it
}

// target maps the eigenvalues that one Ritz vector should lose to [−1, 1].
type target struct {
	centre, radius float64
	at             float64 // the image of its own value, 1 or more
}

// growth returns the logarithm of the factor by which each step favours an eigenvalue.
func (t target) growth(value float64) float64 {
	return math.Acosh(max(1, math.Abs((value-t.centre)/t.radius)))
}

// rate is the growth of its own value.
func (t target) rate() float64 { return math.Acosh(t.at) }

// leastGrowth is that of the slowest pair over a polynomial of full length.
const leastGrowth = 1.5

// aim returns the polynomial, as yet of no steps, that damps the spectrum from the first value
// outside the focus to its far end, which is high or low. It returns nil if a pair has no use for one.
//
// Where the first unwanted value is very near, the damping starts further in, so that each pair gains
// something in that many steps. Otherwise every peak of the polynomial would be about as high as the pair.
func aim(r Ritz, f Focus, high, low, steps float64) *polynomial {
	const headway = 0.35 // how far toward a pair the first unwanted eigenvalue is taken to lie, at most
	last := len(r.Values) - 1
	if len(f.Refine) == 0 || f.Top+f.Bottom > last {
		return nil
	}
	p := new(polynomial)
	for _, i := range f.Refine {
		far, cut, outward := low, f.Top, 1.0
		if i >= f.Top {
			far, cut, outward = high, last-f.Bottom, -1
		}
		edge := r.Values[cut] + outward*min(r.Residuals[cut], headway*math.Abs(r.Values[i]-r.Values[cut]))
		radius := outward * min(outward*(edge-far)/2, outward*(r.Values[i]-far)/(1+math.Cosh(leastGrowth/steps)))
		t := target{centre: far + radius, radius: radius}
		t.at = (r.Values[i] - t.centre) / t.radius
		if usable := t.at >= 1 && t.at < 1e6 && outward*t.radius > 0 && r.Residuals[i] > resolution*r.Norm(); !usable {
			return nil
		}
		p.targets = append(p.targets, t)
	}
	return p
}

// rates returns the growth of each target, the slowest first.
func (p *polynomial) rates() []float64 {
	rates := make([]float64, len(p.targets))
	for k, t := range p.targets {
		rates[k] = t.rate()
	}
	slices.Sort(rates)
	return rates
}

func (p *polynomial) medianRate() float64 { return p.rates()[len(p.targets)/2] }

// blocks returns how many the basis needs beyond the focus: the new one and, where the polynomial gains little, the momentum of the last.
func (p *polynomial) blocks() int {
	if p.medianRate()*float64(p.steps) < 2.1 {
		return 2
	}
	return 1
}

// terms is the recurrence of (Tₛ₊₁(x) − Tₛ₊₁(at))/((x − at)·Tₛ(at)), with x the mapped operator.
func (p *polynomial) terms(k, step int) [4]float64 {
	t := p.targets[k]
	angle := t.rate()
	ratio := func(s int) float64 { return math.Cosh(float64(s)*angle) / math.Cosh(float64(step+1)*angle) }
	a := 2 * ratio(step) / t.radius
	return [4]float64{a, -a * t.centre, -ratio(step - 1), 2}
}

// tolerance is the rounding that a correction can bear after that many steps, which is about its own error.
func (p *polynomial) tolerance(steps int) float64 {
	return min(coarse, max(fine, 5/math.Cosh(p.rate*float64(steps))))
}

// extent is what a filter has seen of both ends of the spectrum.
type extent struct{ top, bottom reaches }

func (e *extent) see(r Ritz) {
	e.top.see(r, 1)
	e.bottom.see(r, -1)
}

// reaches remembers the outermost value that each place of the view has held, counted from one end.
// Restarts lose them, but none is beyond the eigenvalue of its place.
type reaches []reach

// A reach is signed so that more is further out.
type reach struct{ value, residual float64 }

// see takes in a view, from its top for sign 1 and from its bottom for −1.
func (seen *reaches) see(r Ritz, sign float64) {
	for depth := range r.Values {
		i := fromEnd(r, sign, depth)
		if now := (reach{sign * r.Values[i], r.Residuals[i]}); depth == len(*seen) {
			*seen = append(*seen, now)
		} else if now.value > (*seen)[depth].value {
			(*seen)[depth] = now
		}
	}
}

// beyond returns about how far the spectrum reaches without that many eigenvalues. It errs outward: a polynomial
// loses little by damping too much, but magnifies whatever it misses.
func (seen reaches) beyond(depth int) float64 {
	bound := math.Inf(1)
	for _, r := range seen[:min(len(seen), depth+1)] {
		bound = min(bound, r.value+2*r.residual)
	}
	return bound
}

func fromEnd(r Ritz, sign float64, depth int) int {
	if sign > 0 {
		return depth
	}
	return len(r.Values) - 1 - depth
}

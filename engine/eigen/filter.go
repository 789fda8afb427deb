package eigen

import (
	"context"
	"math"
	"slices"
)

// Recurrent is an operator whose products cost less than keeping a basis does,
// as a sparse matrix's do. The solver then applies a polynomial between passes.
type Recurrent interface {
	// Recur replaces each x[k] by about t(steps), where t(−1) = 0, t(0) = x[k] and
	// t(s+1) = a·A·t(s) + b·t(s) + c·t(s−1) + d·x[k], with (a, b, c, d) = terms(k, s).
	Recur(ctx context.Context, x [][]float64, steps int, terms func(k, step int) [4]float64) error
}

// filter remembers how far the spectrum reaches.
type filter struct {
	high, low reach
}

// reach is the outermost Ritz value seen at one end, signed so that more is further out.
type reach struct{ value, residual float64 }

func (r *reach) see(value, residual float64) float64 {
	if value > r.value || r.residual == 0 {
		*r = reach{value, residual}
	}
	return r.value + r.residual
}

// polynomial turns residuals into corrections. Adding its correction to a Ritz
// vector applies the Chebyshev polynomial that is small on all unwanted eigenvalues.
type polynomial struct {
	steps   int
	targets []target
}

// target maps the eigenvalues that one Ritz vector should lose to [−1, 1].
type target struct {
	centre, radius float64
	at             float64 // the image of its own value, 1 or more
}

// plan returns the polynomial for the next pass, or nil if plain residuals serve better.
func (f *filter) plan(k *Krylov, focus Focus) *polynomial {
	const (
		plainPasses = 3    // to learn where the spectrum ends
		usefulGain  = 1e3  // beyond this, the eigenvalues that are not damped limit a pass
		safeGain    = 1e10 // on pairs already found, whose rounding errors it magnifies
		mostSteps   = 48
	)
	last := len(k.Values) - 1
	high, low := f.high.see(k.Values[0], k.Residuals[0]), -f.low.see(-k.Values[last], k.Residuals[last])
	refine := focus.Refine[:min(len(focus.Refine), k.shape.Width)]
	if _, ok := k.op.(Recurrent); !ok || k.Passes < plainPasses || len(refine) == 0 {
		return nil
	}
	steps, slowest := float64(min(mostSteps, 1<<min(k.Passes-1, 8))), math.Inf(1)
	p := new(polynomial)
	for _, i := range refine {
		far, cut, near := low, focus.Top, high
		if i >= focus.Top {
			far, cut, near = high, last-focus.Bottom, low
		}
		if cut < 0 || cut > last || k.Residuals[i] <= resolution*k.Norm() {
			return nil
		}
		t := target{centre: (k.Values[cut] + far) / 2, radius: (k.Values[cut] - far) / 2}
		t.at = (k.Values[i] - t.centre) / t.radius
		if usable := t.at >= 1 && t.at < 1e6; !usable {
			return nil
		}
		own, outermost := math.Acosh(t.at), math.Acosh(max(t.at, (near-t.centre)/t.radius))
		steps, slowest = min(steps, math.Log(safeGain)/(outermost-own)), min(slowest, own)
		p.targets = append(p.targets, t)
	}
	if p.steps = int(min(steps, math.Log(usefulGain)/slowest)); p.steps < 1 {
		return nil
	}
	return p
}

// terms is the recurrence of (Tₛ₊₁(x) − Tₛ₊₁(at))/((x − at)·Tₛ(at)), with x the mapped operator.
func (p *polynomial) terms(k, step int) [4]float64 {
	t := p.targets[k]
	angle := math.Acosh(t.at)
	ratio := func(s int) float64 { return math.Cosh(float64(s)*angle) / math.Cosh(float64(step+1)*angle) }
	a := 2 * ratio(step) / t.radius
	return [4]float64{a, -a * t.centre, -ratio(step - 1), 2}
}

// accelerate applies p to a block of residuals, and leaves at its start the count vectors that this adds to the basis.
func (k *Krylov) accelerate(ctx context.Context, block [][]float64, p *polynomial) (count int, err error) {
	op, _ := k.op.(Recurrent)
	if err := op.Recur(ctx, k.tall.trim(block), p.steps, p.terms); err != nil {
		return 0, err
	}
	// Most of the result may lie in the basis already. That must go before the operator rounds it.
	old, all := len(k.q), k.q[:len(k.q)+len(block)]
	dots, err := k.tall.dots(ctx, pairing{block, all})
	if err != nil {
		return 0, err
	}
	gram := k.small.border(k.small.mul(k.small.units(0, old), k.gram), dots[0])
	fresh := k.small.orthonormal(k.small.units(old, len(all)), k.vectors, gram, len(block), 10*resolution, 0)
	return len(fresh), k.tall.combine(ctx, true, combination{block[:len(fresh)], slices.Clone(all), fresh})
}

package eigen

import (
	"context"
	"math"
	"slices"
)

// Recurrent is an operator that applies a polynomial itself, in float32, as a sparse matrix does.
type Recurrent interface {
	// Recur replaces each x[k] by about t(steps), where t(−1) = 0, t(0) = x[k] and
	// t(s+1) = a·A·t(s) + b·t(s) + c·t(s−1) + d·x[k], with (a, b, c, d) = terms(k, s).
	Recur(ctx context.Context, x [][]float64, steps int, terms func(k, step int) [4]float64) error
}

// recurrentFilter is the [filter] of a [Recurrent] operator. Its steps are so cheap that they count as no pass.
type recurrentFilter struct {
	op Recurrent
	extent
}

func (r *recurrentFilter) plan(k *Krylov, f Focus) *polynomial {
	const (
		plainPasses = 2    // to learn where the spectrum ends
		usefulGain  = 1e3  // beyond this, the eigenvalues that are not damped limit a pass
		safeGain    = 1e10 // on pairs already found, whose rounding errors it magnifies
		mostSteps   = 48
	)
	r.see(k.Ritz)
	high, low := r.top.beyond(0), -r.bottom.beyond(0)
	steps := float64(min(mostSteps, 8*k.Passes))
	p := aim(k.Ritz, f, high, low, steps)
	if p == nil || k.Passes < plainPasses {
		return nil
	}
	steps = min(steps, math.Log(usefulGain)/p.rates()[0])
	for _, t := range p.targets {
		steps = min(steps, math.Log(safeGain)/max(0, max(t.growth(high), t.growth(low))-t.rate()))
	}
	if p.steps = int(steps); p.steps < 1 {
		return nil
	}
	return p
}

func (r *recurrentFilter) apply(ctx context.Context, k *Krylov, block [][]float64, p *polynomial, _ [][]float64) (int, error) {
	if err := r.op.Recur(ctx, k.tall.trim(block), p.steps, p.terms); err != nil {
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

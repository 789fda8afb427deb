package eigen

import (
	"context"
	"math"
	"slices"

	"example.com/rggbench/engine/sched"
)

// deflatingFilter is the [filter] of a dense operator. That rounds each step so coarsely that the outer
// eigenvectors would swamp the result, so each step projects them out, as in Jacobi–Davidson.
type deflatingFilter struct {
	extent
	spare [][]float64
}

// filterPays reports whether a step on width vectors of order n costs about as little as
// a pass with a basis does. The terms are nanoseconds on one Zen 3 core.
func filterPays(n, basis, width, deflated int) bool {
	order, m, b := float64(n), float64(basis), float64(width)
	pass := 0.35*order*m*b + 2.5*m*m*m + 30e3
	step := order*order*(0.015+0.003*b) + order*b*(3+0.13*float64(deflated))
	return pass > 0.7*step
}

func (d *deflatingFilter) plan(k *Krylov, f Focus) *polynomial {
	const (
		plainPasses = 2
		usefulGain  = 200
		safeGain    = 100 // of a pair that is not deflated, over a target
		mostSteps   = 7
	)
	if k.shape.Spare == 0 {
		return nil
	}
	d.see(k.Ritz)
	if k.Passes < plainPasses || !filterPays(k.op.N(), len(k.Values), len(f.Refine), f.Top+f.Bottom) {
		return nil
	}
	sharp := func(sign float64, most int) (depth int) {
		for depth < min(most, len(k.Values)) && !k.Blurred(fromEnd(k.Ritz, sign, depth)) {
			depth++
		}
		return depth
	}
	p := aim(k.Ritz, f, d.top.beyond(sharp(1, f.Top)), -d.bottom.beyond(sharp(-1, f.Bottom)), mostSteps)
	if p == nil {
		return nil
	}
	// The pairs that only lend a hand may be slow, and set no pace.
	p.rate = p.medianRate()
	if slowest := slowestOf(p, f); !math.IsInf(slowest, 1) {
		p.rate = max(p.rate, slowest)
	}
	enough := math.Log(1.3*f.Gain) * mostSteps / leastGrowth
	p.steps = min(int(min(mostSteps, math.Log(usefulGain)/p.rate, max(0, enough))), f.Until-k.Passes-1)
	if p.steps < 1 {
		return nil
	}
	p.deflate = slices.DeleteFunc(Wanted{f.Top, f.Bottom}.Indices(len(k.Values)), func(i int) bool {
		swamps := func(t target) bool {
			return (t.growth(k.Values[i])-t.rate())*float64(p.steps) > math.Log(safeGain)
		}
		return k.Blurred(i) || !slices.ContainsFunc(p.targets, swamps)
	})
	return p
}

// slowestOf returns the least growth of a pair that is open.
func slowestOf(p *polynomial, f Focus) float64 {
	slowest := math.Inf(1)
	for k, t := range p.targets {
		if slices.Contains(f.Open, f.Refine[k]) {
			slowest = min(slowest, t.rate())
		}
	}
	return slowest
}

func (d *deflatingFilter) apply(ctx context.Context, k *Krylov, block [][]float64, p *polynomial, deflated [][]float64) (int, error) {
	t, width := k.tall, len(block)
	if more := 3*width - len(d.spare); more > 0 {
		d.spare = append(d.spare, t.zeros(more)...)
	}
	residuals, previous, along := d.spare[:width], d.spare[width:][:width], d.spare[2*width:][:width]
	current, images := block, k.aq[len(k.q):][:width]
	if p.steps%2 == 1 { // so that the last step ends in the block
		current, previous = previous, current
	}
	for j := range block {
		copy(residuals[j], block[j])
		copy(current[j], residuals[j])
		clear(previous[j])
		clear(along[j])
	}
	for step := range p.steps {
		if err := k.op.MulBlock(ctx, t.trim(images), t.trim(current), p.tolerance(step)); err != nil {
			return 0, err
		}
		k.Passes++
		if err := t.project(ctx, along, images, deflated); err != nil {
			return 0, err
		}
		if err := sched.For(ctx, t.threads(32*width), width, func(_, j int) {
			c, next := p.terms(j, step), previous[j]
			image, inside, now, residual := images[j][:len(next)], along[j][:len(next)], current[j][:len(next)], residuals[j][:len(next)]
			for i := range next {
				next[i] = c[0]*(image[i]-inside[i]) + c[1]*now[i] + c[2]*next[i] + c[3]*residual[i]
			}
		}); err != nil {
			return 0, err
		}
		current, previous = previous, current
	}
	return width, nil
}

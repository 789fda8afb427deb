package graph

import (
	"context"
	"math"

	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// product is a block of vectors written as digits: each vector is the sum, over
// its places, of a step times a vector of small integers. One place holds about
// six bits, and tiles multiply it exactly.
type product struct {
	width   int // places of all vectors together
	panels  int // beyond these, every vector is zero
	places  []place
	digits  []kernels.Digits  // by panel, then place
	sums    []kernels.Sums    // likewise
	uniform []kernels.Uniform // likewise
}

type place struct {
	vector int
	step   float64
}

// noProduct is the product of no vectors.
func (g *Tiled) noProduct() *product { return &product{panels: Panels(g.n)} }

func (p *product) digitsOf(panel int) []kernels.Digits { return p.digits[panel*p.width:][:p.width] }
func (p *product) sumsOf(panel int) []kernels.Sums     { return p.sums[panel*p.width:][:p.width] }

func (p *product) uniformOf(panel int) []kernels.Uniform { return p.uniform[panel*p.width:][:p.width] }

// ProductBytes returns the memory that a coarse dense product with that many vectors takes.
func ProductBytes(n, vectors int) int64 { return int64(Panels(n)) * side * 8 * int64(vectors) }

// MulBlock implements [Graph]. Vectors that end in zeros cost only their leading panels.
func (g *Tiled) MulBlock(ctx context.Context, y, x [][]float64, tolerance float64) error {
	p, err := g.plan(ctx, x, max(tolerance, 1e-7))
	if err != nil {
		return err
	}
	if err := g.eachPanel(ctx, len(x), func(w *worker, panel int) {
		clear(p.sumsOf(panel))
		if panel < p.panels {
			p.round(g.config.Tier, w, x, panel)
		}
	}); err != nil {
		return err
	}
	if err := g.pass(ctx, p); err != nil {
		return err
	}
	shifts := make([]int32, p.width)
	for at, sums := range p.uniform {
		shifts[at%p.width] += sums.Empty
	}
	return g.eachPanel(ctx, len(x), func(w *worker, panel int) {
		sums, at := p.sumsOf(panel), 0
		for k := range y {
			total := &w.total
			clear(total[:])
			for ; at < p.width && p.places[at].vector == k; at++ {
				shift := shifts[at]
				if panel < p.panels { // a diagonal tile is multiplied twice
					shift += p.uniformOf(panel)[at].Empty
				}
				g.config.Tier.AddScaled(total, &sums[at], shift, p.places[at].step)
			}
			copy(y[k][panel*side:g.n], total[:])
		}
	})
}

func (g *Tiled) eachPanel(ctx context.Context, vectors int, work func(w *worker, panel int)) error {
	const piecesPerThread = 64 // panels of a vector; fewer do not repay a second core
	panels := Panels(g.n)
	return sched.Ranges(ctx, min(g.config.Threads, 1+panels*vectors/piecesPerThread), panels, 1+16/(1+vectors), func(id, lo, hi int) {
		for panel := lo; panel < hi; panel++ {
			work(g.buffers.worker(id), panel)
		}
	})
}

// panelOf returns one panel of x, using spare to pad the last.
func panelOf(x []float64, panel int, spare *[side]float64) *[side]float64 {
	if x = x[panel*side:]; len(x) >= side {
		return (*[side]float64)(x)
	}
	clear(spare[copy(spare[:], x):])
	return spare
}

// plan gives each vector as many places as the tolerance needs.
func (g *Tiled) plan(ctx context.Context, x [][]float64, tolerance float64) (*product, error) {
	type measure struct{ step, square float64 }
	panels := Panels(g.n)
	measures := make([]measure, panels*len(x))
	if err := g.eachPanel(ctx, len(x), func(w *worker, panel int) {
		for k := range x {
			m := &measures[k*panels+panel]
			m.step, m.square = g.config.Tier.Measure(panelOf(x[k], panel, &w.spare), &w.round)
		}
	}); err != nil {
		return nil, err
	}

	p := new(product)
	for k := range x {
		var step, square, entries float64
		for panel, m := range measures[k*panels:][:panels] {
			if m.step > 0 {
				step, square, entries = max(step, m.step), square+m.square, entries+float64(min(side, g.n-panel*side))
				p.panels = max(p.panels, panel+1)
			}
		}
		// Rounding to a step moves each entry by at most half of it, and leaves a remainder that a finer step can hold.
		for ; step > 0; step *= kernels.FinerStep {
			p.places = append(p.places, place{k, step})
			if step/2*math.Sqrt(entries) <= tolerance*math.Sqrt(square) {
				break
			}
		}
	}
	p.width = len(p.places)

	b, need := g.buffers, panels*p.width
	if len(b.digits) < need {
		b.digits, b.sums = pages.Make[kernels.Digits](need), pages.Make[kernels.Sums](need)
	}
	p.digits, p.sums, p.uniform = b.digits, b.sums, make([]kernels.Uniform, need)
	return p, nil
}

// round writes one panel of each vector as digits, and leaves in x what they add up to.
func (p *product) round(tier *kernels.Tier, w *worker, x [][]float64, panel int) {
	digits, uniform := p.digitsOf(panel), p.uniformOf(panel)
	rounded := &w.total
	clear(rounded[:])
	for at, place := range p.places {
		vector := x[place.vector]
		uniform[at] = tier.Round(&digits[at], rounded, panelOf(vector, panel, &w.spare), place.step, &w.round)
		if at+1 == p.width || p.places[at+1].vector != place.vector {
			copy(vector[panel*side:], rounded[:])
			clear(rounded[:])
		}
	}
}

package estimate

import (
	"context"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/result"
)

// Query says what is known of the linear eigenspace of a graph of more than max(D, 2) nodes.
type Query struct {
	D, MaxD   int  // its dimension, or 0 and the most that it may be
	Sign      int  // of its eigenvalues, or 0 if unknown
	Before    int  // eigenvalues of that sign that lie further out, λ₀ aside
	Published bool // HEiC's window is wanted too
}

// sizes returns the range of the dimension among that many eigenvalues.
func (q Query) sizes(count int) (least, most int) {
	if q.D > 0 {
		return q.D, q.D
	}
	return 2, min(q.MaxD, count-1)
}

// Shape returns the Krylov solver that suits q within that many bytes, or the smallest if none fits.
func (q Query) Shape(n int, bytes int64) eigen.Shape {
	_, d := q.sizes(n)
	width := q.Before + d + 3 // λ₀, the window, and two for its neighbours
	return eigen.Fit(n, width, max(32, 4*width), bytes)
}

// Spectrum is what a search found.
type Spectrum struct {
	Pairs                         // at the ends, as far in as the windows' neighbours
	Linear     *Window            // the best candidate for the linear eigenspace
	Published  *Window            // HEiC's, if wanted; often the same pointer
	Candidates []result.Candidate // if the dimension was not given
}

// Search finds the windows of a query. It leaves a window unconverged only if it is no cluster.
func (p Problem) Search(ctx context.Context, q Query) (*Spectrum, error) {
	s, c, err := p.search(ctx, q)
	if err != nil {
		return nil, err
	}
	found := &Spectrum{Pairs: p.pairs(s, c.shown())}
	if found.Linear, err = p.window(ctx, s, c, c.linear); err != nil {
		return nil, err
	}
	if q.D == 0 {
		for _, w := range q.linearWindows(c.Values) {
			found.Candidates = append(found.Candidates, result.Candidate{D: w.hi - w.lo, Score: w.score(c.Values) / float64(p.Graph.N())})
		}
	}
	if q.Published {
		if found.Published = found.Linear; c.published != c.linear {
			found.Published, err = p.window(ctx, s, c, c.published)
		}
	}
	return found, err
}

func (p Problem) window(ctx context.Context, s eigen.Solver, c *choice, w span) (*Window, error) {
	n, indices := float64(p.Graph.N()), eigen.Span(w.lo, w.hi)
	vectors, err := p.vectors(ctx, s, indices)
	space := Eigenspace{Vectors: vectors, Values: p.scaled(c.Values, indices), Top: c.Values[0] / n}
	return &Window{Eigenspace: space, Gap: w.score(c.Values) / n, Converged: len(c.rough(w)) == 0}, err
}

// search steps a solver until its choice of windows is settled.
func (p Problem) search(ctx context.Context, q Query) (eigen.Solver, *choice, error) {
	const (
		patience   = 16 // passes for what cannot be a cluster, and for a rival window to show
		mostPasses = 100
	)
	shape := q.Shape(p.Graph.N(), p.Bytes)
	start, err := p.start(ctx, q, shape)
	if err != nil {
		return nil, nil, err
	}
	start.Powers = min(start.Powers, p.passes(mostPasses)-1)
	s, err := p.solver(ctx, shape, start)
	if err != nil {
		return nil, nil, err
	}
	degrees, err := p.Graph.Degrees(ctx) // a regenerated graph has counted them in the first pass
	if err != nil {
		return nil, nil, err
	}
	noiseEdge := NoiseEdge(degrees) * float64(len(degrees))
	for {
		c := choose(s.View(), q)
		c.isCluster = flaw(c.Values[c.linear.lo:c.linear.hi], c.linear.score(c.Values), noiseEdge) == ""
		open := c.unsettled(c.linear)
		if c.Passes < patience || c.isCluster {
			open = append(open, c.unsettled(c.published)...)
		}
		if c.Passes < patience {
			open = append(open, c.contenders()...)
		}
		if len(open) == 0 || c.Passes >= patience && !c.isCluster {
			return s, c, nil
		}
		if c.Passes >= p.passes(mostPasses) {
			return nil, nil, c.Unconverged(distinct(open))
		}
		focus := c.focus(open, shape.Width)
		if focus.Until = p.passes(mostPasses); !c.isCluster {
			focus.Until = min(focus.Until, patience)
		}
		if err := s.Step(ctx, focus); err != nil {
			return nil, nil, err
		}
	}
}

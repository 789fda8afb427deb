package estimate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/kernels"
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
	width := q.Before + d + 4 // λ₀, the window, and three for its neighbours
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
		mostPasses = 60
	)
	shape := q.Shape(p.Graph.N(), p.Bytes)
	start, err := p.cornerVectors(ctx, q, shape.Width)
	if err != nil {
		return nil, nil, err
	}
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
		essential, open := c.open()
		if len(open) == 0 || c.Passes >= patience && (len(essential) == 0 || !c.isCluster) {
			return s, c, nil
		}
		if c.Passes >= p.passes(mostPasses) {
			return nil, nil, c.Unconverged(open)
		}
		if err := s.Step(ctx, c.focus(open, shape.Width)); err != nil {
			return nil, nil, err
		}
	}
}

// cornerVectors solves a corner of a large graph, at a small part of the cost of
// one pass, and returns its outermost vectors. It returns none if they would not help.
func (p Problem) cornerVectors(ctx context.Context, q Query, count int) ([][]float64, error) {
	const (
		share       = 8
		leastPanels = 8
	)
	tiled, ok := p.Graph.(*graph.Tiled)
	panels := p.Graph.N() / kernels.TileSide / share
	if !ok || !p.Exchangeable || p.Dense || panels < max(leastPanels, count/4) {
		return nil, nil
	}
	corner := Problem{Graph: tiled.Corner(panels), Config: p.Config, Bytes: p.Bytes / share, Exchangeable: true}
	s, c, err := corner.search(ctx, q)
	if err != nil || !c.isCluster {
		return nil, context.Cause(ctx) // if the corner did not converge, the whole still may
	}
	indices := c.filled(append(c.shown(), len(c.Values)-1), count)
	slices.Sort(indices)
	return s.Vectors(ctx, indices[:min(count, len(indices))])
}

// choice is the windows that one view of the spectrum suggests.
type choice struct {
	eigen.Ritz
	query             Query
	linear, published span
	isCluster         bool // the linear window, as far as its eigenvalues tell
}

func choose(view eigen.Ritz, q Query) *choice {
	c := &choice{Ritz: view, query: q, linear: best(q.linearWindows(view.Values), view.Values)}
	if c.published = c.linear; q.Published {
		c.published = best(publishedWindows(len(view.Values), c.linear.hi-c.linear.lo), view.Values)
	}
	return c
}

// doubt is how far value i may yet move outward. At the edge of the noise, early passes understate it by the residual.
func (c *choice) doubt(i int) float64 {
	if c.Converged(i) {
		return 0
	}
	return c.Residuals[i] * (1 + 2/float64(c.Passes))
}

// rough lists the pairs of a window, and λ₀, that have not converged. The others
// have an angle of at most 1.5·10⁻³ to the eigenspace, and an error in the eigenvalue of its square times the gap.
func (c *choice) rough(w span) []int {
	score := w.score(c.Values)
	return slices.DeleteFunc(append(eigen.Span(w.lo, w.hi), 0), func(i int) bool {
		return c.Converged(i) || c.Residuals[i] <= 1.5e-3*score
	})
}

// unsure lists the values beside gap j, which lies below value j, that leave it
// open whether it is above score, or what it is to 1% if it is about score.
func (c *choice) unsure(j int, score float64) []int {
	if j+1 >= len(c.Values) {
		return nil
	}
	allowed := max(0.01*score, math.Abs(c.Values[j]-c.Values[j+1]-score)/2)
	return slices.DeleteFunc([]int{j, j + 1}, func(i int) bool { return c.doubt(i) <= allowed })
}

// open lists the pairs that must improve before the choice stands, the most
// urgent first. The essential ones are those of the linear window and its gap.
func (c *choice) open() (essential, all []int) {
	last, score := len(c.Values)-1, c.linear.score(c.Values)
	essential = slices.Concat(c.rough(c.linear), c.unsure(c.linear.lo-1, score), c.unsure(c.linear.hi-1, score))
	all = slices.Clone(essential)
	if c.query.Sign == 0 { // the other end must not turn out larger
		margin := math.Abs(c.Values[1] + c.Values[last])
		all = append(all, slices.DeleteFunc([]int{1, last}, func(i int) bool { return c.doubt(i) <= margin })...)
	}
	if c.query.D == 0 { // every candidate's score is reported
		for _, i := range c.shown() {
			if c.doubt(i) > 0.01*score {
				all = append(all, i)
			}
		}
	}
	if c.query.Published {
		all = slices.Concat(all, c.rough(c.published), c.rivals(c.published.score(c.Values)))
	}
	return essential, distinct(all)
}

// rivals lists the values beside each gap that may be as wide as score, unless
// they are sure. An eigenvalue lies within the residual of each value, which bounds a gap from both sides.
func (c *choice) rivals(score float64) (open []int) {
	last := len(c.Values) - 1
	floors := make([]float64, last+1)
	for j, floor := last, math.Inf(-1); j >= 0; j-- {
		floors[j], floor = floor, max(floor, c.Values[j]-c.Residuals[j])
	}
	for j, ceiling := 0, math.Inf(1); j < last; j++ {
		if ceiling = min(ceiling, c.Values[j]+c.Residuals[j]); ceiling-floors[j] >= score {
			open = append(open, c.unsure(j, score)...)
		}
	}
	if c.doubt(last) > score {
		open = append(open, last)
	}
	return open
}

// shown lists the values from each end of the spectrum to the neighbours of the windows there.
func (c *choice) shown() []int {
	count, ends := len(c.Values), eigen.Wanted{Top: 1}
	for _, w := range append(c.query.linearWindows(c.Values), c.published) {
		if w.lo-1 <= count-w.hi {
			ends.Top = max(ends.Top, w.hi+1)
		} else {
			ends.Bottom = max(ends.Bottom, count-w.lo+1)
		}
	}
	return ends.Indices(count)
}

// filled adds to some indices those of the outermost values, up to count in all.
func (c *choice) filled(indices []int, count int) []int {
	outermost := eigen.Span(0, len(c.Values))
	slices.SortStableFunc(outermost, func(i, j int) int { return cmp.Compare(math.Abs(c.Values[j]), math.Abs(c.Values[i])) })
	all := distinct(slices.Concat(indices, outermost))
	return all[:min(len(all), max(count, len(distinct(indices))))]
}

// focus refines the open pairs. While a window is rough it uses the whole width, in which rivals can show.
func (c *choice) focus(open []int, width int) eigen.Focus {
	f := eigen.Focus{Refine: open}
	if len(c.rough(c.linear))+len(c.rough(c.published)) > 0 {
		f.Refine = slices.DeleteFunc(c.filled(open, len(c.Values)), c.Converged)
	}
	count := len(c.Values)
	for _, i := range slices.Concat(c.shown(), f.Refine[:min(width, len(f.Refine))]) {
		if 2*i < count {
			f.Top = max(f.Top, i+1)
		} else {
			f.Bottom = max(f.Bottom, count-i)
		}
	}
	return f
}

// distinct returns the first of each index, in order.
func distinct(indices []int) (first []int) {
	seen := make(map[int]bool, len(indices))
	for _, i := range indices {
		if !seen[i] {
			first, seen[i] = append(first, i), true
		}
	}
	return first
}

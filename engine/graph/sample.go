package graph

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
	"example.com/rggbench/kernels/ars"
)

// maxReach is the largest squared norm of a point. It lets in unit vectors that were saved with four decimals.
const maxReach = 1 + 0x1p-10

// Sample returns the graph that a valid model's link and seed give on these
// points, one a row. With store, it samples every tile now and keeps it;
// without, each pass samples again. The graph is the same either way.
// Points from [Sort] make a threshold graph faster and smaller.
func Sample(ctx context.Context, m model.Model, points *mat.Dense, store bool, c kernels.Config) (*Tiled, error) {
	s, err := newSampler(ctx, m, points, c)
	if err != nil {
		return nil, err
	}
	g := &Tiled{config: c, n: m.N, sampler: s, buffers: newBuffers(c)}
	if threshold, ok := m.Link.(model.Threshold); ok && SortingPays(m) {
		if g.boxes, err = newBoxes(ctx, threshold.Tau, points, c.Threads); err != nil {
			return nil, err
		}
	}
	if !store {
		return g, nil
	}
	tiles := sched.Triangle(Panels(m.N))
	if g.boxes != nil {
		if g.slots, tiles, err = g.boxes.slots(ctx, Panels(m.N), c.Threads); err != nil {
			return nil, err
		}
		tiles++ // for the slot after the last
	}
	g.store = pages.Make[kernels.Tile](tiles)
	if err := g.pass(ctx, nil); err != nil {
		return nil, err
	}
	g.sampler = nil
	return g, nil
}

// SamplerBytes returns the memory that sampling n points takes, beside the points and any stored tiles.
func SamplerBytes(n, d int) int64 { return int64(Panels(n)) * side * int64(8*d+8) }

// sampler joins the kernels, which decide nearly every pair, to [model.Edge], which settles the rest.
type sampler struct {
	kernel *kernels.Sampler
	n      int
	settle func(i, j int) bool
}

func newSampler(ctx context.Context, m model.Model, points *mat.Dense, c kernels.Config) (*sampler, error) {
	const chunk = 16 * side
	if n, d := points.Dims(); n != m.N || d != m.D {
		return nil, input.Errorf("the model has %d points in %d dimensions, but %d in %d were given", m.N, m.D, n, d)
	}
	reach := make([]float64, c.Threads)
	if err := sched.Ranges(ctx, c.Threads, m.N, chunk, func(worker, lo, hi int) {
		most := reach[worker]
		for i := lo; i < hi; i++ {
			most = max(most, model.Dot(points.RawRowView(i), points.RawRowView(i)))
		}
		reach[worker] = most
	}); err != nil {
		return nil, err
	}
	scope := kernels.Scope{D: m.D, Reach: slices.Max(reach)}
	if inside := scope.Reach <= maxReach; !inside {
		return nil, input.Errorf("points must lie in the unit ball, but one has squared norm %.6g", scope.Reach)
	}

	key := ars.NewKey(m.Seed)
	s := &sampler{n: m.N, kernel: c.Tier.NewSampler(rule(m.Link, scope), key, model.LeadStream, Panels(m.N), m.D)}
	s.settle = func(i, j int) bool {
		return i < j && j < m.N && model.Edge(key, m.Link, i, j, points.RawRowView(i), points.RawRowView(j))
	}
	return s, sched.Ranges(ctx, c.Threads, m.N, chunk, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			s.kernel.SetPoint(i, points.RawRowView(i))
		}
	})
}

// rule picks the kernel for a link. Any link can take the table; the others are faster.
func rule(link model.Link, scope kernels.Scope) *kernels.Rule {
	switch l := link.(type) {
	case model.Threshold:
		return scope.Step(l.Tau)
	case model.Linear, model.Constant:
		return scope.Affine(l.Slope(0), l.Prob(0))
	case model.PowerLaw:
		return scope.InverseSquare(l.Alpha)
	case model.Logistic:
		if r := scope.Sigmoid(-l.R); r != nil {
			return r
		}
	}
	return scope.Table(link.Bounds)
}

// fill samples the tile of panels row ≤ col.
func (s *sampler) fill(tile *kernels.Tile, row, col int, known kernels.Known, scratch *kernels.SampleScratch) {
	s.kernel.Sample(tile, row, col, known, scratch, s.settle)
	if row == col {
		tile.KeepUpper()
	}
	if columns := s.n - col*side; columns < side {
		tile.KeepColumns(columns)
	}
}

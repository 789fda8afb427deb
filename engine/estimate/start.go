package estimate

import (
	"context"
	"slices"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/kernels"
)

// start returns the cheapest way to the first view of a search.
func (p Problem) start(ctx context.Context, q Query, shape eigen.Shape) (s eigen.Start, err error) {
	// Passes without a basis converge more slowly, and serve where a product costs less than a basis does.
	switch n := p.Graph.N(); {
	case p.Graph.Storage() == graph.StorageSparse || n > 128*shape.Basis:
		s.Powers = 1
	case shape.Width > narrow && n <= 200*shape.Width:
		s.Powers, s.Momentum = 8, true
	default:
		s.Powers = 4
	}
	if s.Corner, err = p.cornerVectors(ctx, q, shape.Width); s.Corner != nil {
		s.Powers = max(0, s.Powers-2)
	}
	return s, err
}

// cornerVectors solves a corner of the graph, at a small part of the cost of one
// pass, and returns its outermost vectors. It returns none if they would not help.
func (p Problem) cornerVectors(ctx context.Context, q Query, count int) ([][]float64, error) {
	const nodesPerVector = 24
	tiled, ok := p.Graph.(*graph.Tiled)
	if !ok || !p.Exchangeable || p.Dense {
		return nil, nil
	}
	g := tiled.Corner()
	if g == nil || g.N() < nodesPerVector*count {
		return nil, nil
	}
	if g.N() == kernels.TileSide { // too noisy to be worth converging
		return eigen.Dominant(ctx, g, count, 3, p.Config)
	}
	corner := Problem{Graph: g, Config: p.Config, Bytes: p.Bytes / int64(tiled.N()/g.N()), Exchangeable: true}
	s, c, err := corner.search(ctx, q)
	if err != nil || !c.isCluster {
		return nil, context.Cause(ctx) // if the corner did not converge, the whole still may
	}
	indices := c.filled(append(c.shown(), len(c.Values)-1))[:count]
	slices.Sort(indices)
	return s.Vectors(ctx, indices)
}

package likelihood

import (
	"context"
	"slices"

	"example.com/rggbench/engine/model"
)

// centre fixes what a step link leaves free beside rotations. The score
// ⟨uᵢ, uⱼ⟩ − τ·qᵢ·qⱼ is a Minkowski product, so the boost
//
//	u ← u + τ·q·b,  q ← q + ⟨b, u⟩
//
// changes no edge. Only the law of the ball tells b: under it, Σ ψ(q)·u is about
// 0 for every ψ. The best ψ depends on how sharp the ball's edge looks, so it is
// fitted, among the sums of a constant and of hinges ever closer to that edge.
func (s *stepFit) centre(ctx context.Context) error {
	var placed [][]float64
	for i := range s.n {
		if node := s.nodes.RawRowView(i); norm(node[:s.d]) > 0 {
			placed = append(placed, node)
		}
	}
	for range boostSteps {
		if ctx.Err() != nil || s.tau == 0 || len(placed) < 2*nodesPerHinge*s.d {
			break
		}
		boost := s.boostOf(placed)
		for _, node := range placed {
			u, q := node[:s.d], node[s.d]
			node[s.d] += model.Dot(boost, u)
			addScaled(u, s.tau*q, boost)
			scale(node, 1/norm(u))
		}
	}
	return context.Cause(ctx)
}

const (
	boostSteps    = 6
	nodesPerHinge = 8 // times d: the fewest that a hinge may rest on
)

// boostOf returns one Newton step on Σ ψ(q)·u = 0, for the ψ of least variance.
func (s *stepFit) boostOf(nodes [][]float64) []float64 {
	sorted := make([]float64, len(nodes))
	for i, node := range nodes {
		sorted[i] = node[s.d]
	}
	slices.Sort(sorted)
	var knots []float64
	for rank := len(nodes) / 2; rank >= nodesPerHinge*s.d; rank /= 4 {
		knots = append(knots, sorted[rank])
	}

	// For each basis function: its value at a node, Σ ψ·u, and the derivative of that by b.
	d, count := float64(s.d), len(knots)+1
	psi, moments, slopes, products := make([]float64, count), make([]float64, count*s.d), make([]float64, count), newSquare(count)
	for _, node := range nodes {
		q := node[s.d]
		psi = append(psi[:0], 1)
		for k := 0; k < len(knots) && q < knots[k]; k++ {
			psi = append(psi, knots[k]-q)
			slopes[k+1] -= (1 - s.tau*q*q) / d
		}
		addScaled(slopes, s.tau*q*(d-1)/d, psi)
		products.addOuter(1, psi)
		for k, value := range psi {
			addScaled(moments[k*s.d:], value, node[:s.d])
		}
	}
	products.addDiagonal(1e-12)
	products.factor()
	best := slices.Clone(slopes)
	products.solve(best)
	boost, slope := make([]float64, s.d), model.Dot(best, slopes)+1 // the 1 holds b near 0 where nothing tells it
	for k, weight := range best {
		addScaled(boost, -weight/slope, moments[k*s.d:][:s.d])
	}
	return boost
}

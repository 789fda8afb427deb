package engine

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/kernels"
)

func TestASortedJobReturnsTheNodesInTheirOwnOrder(t *testing.T) {
	m := usual(4500, "threshold:0.2")
	m.D = 2
	if !must(PlanRun(m, Options{})).sorted {
		t.Fatal("the job would not sort")
	}
	c, points := kernels.Config{Tier: must(kernels.Select(Auto)), Threads: 2}, must(m.Points(t.Context(), 2))
	degrees := must(must(graph.Sample(t.Context(), m, points, false, c)).Degrees(t.Context()))
	norms := estimate.NormsFromDegrees(degrees, m.Ball(), m.Link)

	r := must(Run(t.Context(), m, Options{}))
	if !mat.Equal(r.Nodes.Points, points) || !slices.Equal(r.Nodes.Degrees, degrees) ||
		!slices.Equal(r.Nodes.Norms, norms.Values) || !slices.Equal(r.Nodes.NormIsBound, norms.IsBound) {
		t.Error("the points, degrees or norms are out of order")
	}
	if e := must(estimate.PositionErrors(t.Context(), c, points, r.Nodes.Positions))[0]; math.Abs(e.Gram-r.Errors.Gram[Corrected]) > 1e-9 {
		t.Errorf("the positions have error %v, not %v", e.Gram, r.Errors.Gram[Corrected])
	}
}

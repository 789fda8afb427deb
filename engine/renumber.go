package engine

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
)

// renumbering lets a job work on the nodes in the order of [graph.Sort].
type renumbering struct {
	order  []int32    // the job's node i is node order[i]
	points *mat.Dense // in their own order
}

// renumber sorts the points of nodes, which hold nothing else yet.
func renumber(ctx context.Context, nodes *result.Nodes, corners bool, threads int) (r *renumbering, err error) {
	r = &renumbering{points: nodes.Points}
	nodes.Points, r.order, err = graph.Sort(ctx, r.points, corners, threads)
	return r, err
}

// undo puts all that is known of the nodes back in their own order. A nil renumbering has nothing to undo.
func (r *renumbering) undo(ctx context.Context, nodes *result.Nodes, threads int) error {
	if r == nil {
		return nil
	}
	nodes.Points = r.points
	restoreRows := func(m *mat.Dense) *mat.Dense {
		if m == nil {
			return nil
		}
		n, d := m.Dims()
		return mat.NewDense(n, d, restored(m.RawMatrix().Data, r.order))
	}
	steps := []func(){
		func() { nodes.Positions = restoreRows(nodes.Positions) },
		func() { nodes.Covariances = restoreRows(nodes.Covariances) },
		func() { nodes.Degrees = restored(nodes.Degrees, r.order) },
		func() { nodes.Norms = restored(nodes.Norms, r.order) },
		func() { nodes.NormIsBound = restored(nodes.NormIsBound, r.order) },
	}
	return sched.For(ctx, threads, len(steps), func(_, k int) { steps[k]() })
}

// restored returns values, which are rows of equal length, with row i moved to row order[i].
func restored[T any](values []T, order []int32) []T {
	if values == nil {
		return nil
	}
	moved, width := make([]T, len(values)), len(values)/len(order)
	for i, to := range order {
		for k, x := range values[i*width:][:width] {
			moved[int(to)*width+k] = x
		}
	}
	return moved
}

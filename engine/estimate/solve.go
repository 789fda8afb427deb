package estimate

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
	"example.com/rggbench/kernels/lapack"
)

// Problem is the eigenproblem of a graph, and how to solve it.
type Problem struct {
	Graph  graph.Graph
	Config kernels.Config
	Dense  bool  // by LAPACK, not by the Krylov solver
	Bytes  int64 // for the Krylov solver's basis
	// MaxPasses is where the Krylov solver gives up. Zero leaves it to each method.
	MaxPasses int
	// Exchangeable says that the nodes of a corner of the graph are a random sample of all.
	Exchangeable bool
}

// Pairs are some eigenvalues of A/n, descending, and how they were found.
type Pairs struct {
	Values    []float64
	Residuals []float64 // ‖Av/n − λv‖; nil if the values are exact
	Solver    string
	Passes    int
}

// All returns every eigenvalue, by LAPACK.
func (p Problem) All(ctx context.Context) (Pairs, error) {
	a, err := graph.Matrix(ctx, p.Graph, p.Config.Threads)
	if err != nil {
		return Pairs{}, err
	}
	e, err := lapack.Values(ctx, a, p.Graph.N(), p.Config.Threads)
	return Pairs{Values: p.scaled(e.Values, eigen.Span(0, len(e.Values))), Solver: e.Routine}, err
}

// Ends returns the eigenvalues wanted at each end, with their residuals.
func (p Problem) Ends(ctx context.Context, w eigen.Wanted) (Pairs, error) {
	if !p.Dense {
		s, indices, err := p.converge(ctx, eigen.Ends(w))
		if err != nil {
			return Pairs{}, err
		}
		return p.pairs(s, indices), nil
	}
	a, err := graph.Matrix(ctx, p.Graph, p.Config.Threads)
	if err != nil {
		return Pairs{}, err
	}
	e, err := eigen.DenseEnds(ctx, a, p.Graph.N(), w, p.Config.Threads)
	if err != nil {
		return Pairs{}, err
	}
	residuals, err := eigen.Residuals(ctx, p.Graph, e.Values, e.Vectors)
	all := eigen.Span(0, len(residuals))
	return Pairs{Values: p.scaled(e.Values, all), Residuals: p.scaled(residuals, all), Solver: e.Routine}, err
}

// Largest returns the count eigenvalues of largest magnitude, and their unit vectors as columns.
func (p Problem) Largest(ctx context.Context, count int) (Pairs, *mat.Dense, error) {
	s, indices, err := p.converge(ctx, eigen.Largest(count))
	if err != nil {
		return Pairs{}, nil, err
	}
	vectors, err := p.vectors(ctx, s, indices)
	return p.pairs(s, indices), vectors, err
}

// converge returns a solver in which the eigenpairs of a goal have converged, and their indices.
func (p Problem) converge(ctx context.Context, goal eigen.Goal) (eigen.Solution, []int, error) {
	const mostPasses = 2000                    // eigenvalues inside the noise crowd closer as n grows
	const mostProducts, leastNodes = 5000, 500 // of the Lanczos solver
	// Its ghosts multiply with the pairs, and then cost more than a block does, soonest on a small graph.
	const mostPairs = 48
	if op, ok := p.Graph.(eigen.Paired); ok && !p.Dense && goal.Count <= mostPairs && op.N() >= max(leastNodes, 2*goal.Count*goal.Count) {
		l, indices, err := eigen.LanczosExtremes(ctx, op, goal, min(op.N(), p.passes(mostProducts)), p.Config)
		if l != nil || err != nil {
			return l, indices, err
		}
	}
	s, err := p.solver(ctx, eigen.ExtremesShape(p.Graph.N(), goal.Count, p.Bytes), eigen.Start{})
	if err != nil {
		return nil, nil, err
	}
	indices, err := eigen.Extremes(ctx, s, goal, p.passes(mostPasses))
	return s, indices, err
}

func (p Problem) passes(usual int) int {
	if p.MaxPasses > 0 {
		return p.MaxPasses
	}
	return usual
}

func (p Problem) solver(ctx context.Context, shape eigen.Shape, start eigen.Start) (eigen.Solver, error) {
	if !p.Dense {
		return eigen.NewKrylov(ctx, p.Graph, shape, start, p.Config)
	}
	a, err := graph.Matrix(ctx, p.Graph, p.Config.Threads)
	if err != nil {
		return nil, err
	}
	return eigen.NewDense(ctx, a, p.Graph.N(), p.Config.Threads)
}

// pairs returns these values of a solver's view.
func (p Problem) pairs(s eigen.Solution, indices []int) Pairs {
	view := s.View()
	pairs := Pairs{Values: p.scaled(view.Values, indices), Solver: "krylov", Passes: view.Passes}
	if dense, ok := s.(*eigen.Dense); ok {
		pairs.Solver = dense.Routine()
	} else {
		pairs.Residuals = p.scaled(view.Residuals, indices)
	}
	return pairs
}

// scaled picks from numbers about A, and returns those about A/n.
func (p Problem) scaled(numbers []float64, indices []int) []float64 {
	picked := make([]float64, len(indices))
	for k, i := range indices {
		picked[k] = numbers[i]/float64(p.Graph.N()) + 0 // −0 is 0
	}
	return picked
}

// vectors returns these vectors of a solver as the columns of a matrix.
func (p Problem) vectors(ctx context.Context, s eigen.Solution, indices []int) (*mat.Dense, error) {
	columns, err := s.Vectors(ctx, indices)
	if err != nil {
		return nil, err
	}
	n, d := p.Graph.N(), len(columns)
	data := make([]float64, n*d)
	return mat.NewDense(n, d, data), sched.Ranges(ctx, p.Config.Threads, n, 1+16384/d, func(_, lo, hi int) {
		for k, column := range columns {
			for i := lo; i < hi; i++ {
				data[i*d+k] = column[i]
			}
		}
	})
}

package estimate

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/sched"
)

// Problem is the eigenproblem of a graph, and how to solve it.
type Problem struct {
	Graph  graph.Graph
	Config graph.Config
	Dense  bool  // by LAPACK, not by the Krylov solver
	Bytes  int64 // for the Krylov solver's basis
	// MaxPasses is where the Krylov solver gives up. Zero leaves it to each method.
	MaxPasses int
	// Exchangeable says that the order of the nodes is random, so that a corner of the graph is like the whole.
	Exchangeable bool
}

// Pairs are some eigenvalues of A/n, descending, and how they were found.
type Pairs struct {
	Values    []float64
	Residuals []float64 // ‖Av/n − λv‖; nil if the values are exact
	Solver    string
	Passes    int
}

// Extremes returns count eigenpairs that a goal chooses, with the n×count unit vectors.
func (p Problem) Extremes(ctx context.Context, count int, goal eigen.Goal) (Pairs, *mat.Dense, error) {
	s, indices, err := p.Converge(ctx, count, goal)
	if err != nil {
		return Pairs{}, nil, err
	}
	vectors, err := p.vectors(ctx, s, indices)
	return p.Pairs(s, indices), vectors, err
}

// Converge returns a solver in which the count eigenpairs of a goal have converged, and their indices.
func (p Problem) Converge(ctx context.Context, count int, goal eigen.Goal) (eigen.Solver, []int, error) {
	const mostPasses = 2000 // eigenvalues inside the noise crowd closer as n grows
	s, err := p.solver(ctx, eigen.ExtremesShape(p.Graph.N(), count, p.Bytes), nil)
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

func (p Problem) solver(ctx context.Context, shape eigen.Shape, start [][]float64) (eigen.Solver, error) {
	if !p.Dense {
		return eigen.NewKrylov(ctx, p.Graph, shape, start, eigen.Config(p.Config))
	}
	a, err := graph.Matrix(ctx, p.Graph, p.Config.Threads)
	if err != nil {
		return nil, err
	}
	return eigen.NewDense(ctx, a, p.Graph.N(), p.Config.Threads)
}

// Pairs returns these values of a solver's view.
func (p Problem) Pairs(s eigen.Solver, indices []int) Pairs {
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
func (p Problem) vectors(ctx context.Context, s eigen.Solver, indices []int) (*mat.Dense, error) {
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

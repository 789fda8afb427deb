package likelihood

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/engine/theory"
	"example.com/rggbench/kernels"
)

const side = kernels.TileSide

// Check returns an input error if [Refine] cannot work under link on n nodes.
func Check(ball model.Ball, link model.Link, n int) error {
	if link == nil {
		return input.Errorf("the mle estimator needs a link: give one with --link")
	}
	if theory.ProfileOf(ball, link, n).Linear == 0 {
		return input.Errorf("the mle estimator has no positions to start from: link %v has no linear eigenspace", link)
	}
	return nil
}

// Refine returns the positions, one a row, that g makes most likely near start,
// which it does not change. They lie in the ball, and keep the orientation of start.
//
// Row i of covariances is the d×d covariance of position i, row by row. It is
// nil if the link jumps, or is so steep that n nodes cannot tell it from a jump,
// and in two dimensions if it is steeper than about logistic:60.
//
// If n is so small that, under the model, eigenvectors are more noise than
// signal or the mean degree is below d, the positions are those of start, and
// there are no covariances.
func Refine(ctx context.Context, g graph.Graph, start *mat.Dense, ball model.Ball, link model.Link, c kernels.Config) (positions, covariances *mat.Dense, err error) {
	n, d := start.Dims()
	if n != g.N() || d != ball.D {
		return nil, nil, input.Errorf("the graph needs %d positions in %d dimensions, but %d in %d were given", g.N(), ball.D, n, d)
	}
	if err := Check(ball, link, n); err != nil {
		return nil, nil, err
	}
	p := &problem{Config: c, graph: g, n: n, d: d, panels: graph.Panels(n), ball: ball, positions: mat.DenseCopyOf(start)}
	for i := range n {
		x := p.positions.RawRowView(i)
		if slices.ContainsFunc(x, func(v float64) bool { return !(math.Abs(v) < 1e100) }) {
			return nil, nil, input.Errorf("position %d is not finite", i)
		}
		intoBall(x)
	}
	curve := newCurve(ball, link)
	switch step, isStep := curve.asStep(n, d); {
	case p.spectralError(link) > curve.spread || p.density(link)*float64(n) < float64(d): // sweeps would only fit noise
	case isStep:
		err = p.fitStep(ctx, step)
	default:
		covariances, err = p.fitSmooth(ctx, curve)
	}
	if err != nil {
		return nil, nil, err
	}
	return p.positions, covariances, nil
}

// Bytes bounds the memory that [Refine] takes for n nodes in d dimensions, its results included.
func Bytes(n, d, threads int) int64 {
	nodes, dims := int64(graph.Panels(n))*side, int64(d)
	smooth := nodes * (8*dims*dims + 12*dims + 4*(dims+int64(sched.Triangle(d))))
	step := kernels.MarginsBytes(graph.Panels(n), d+1) + nodes*8*(2*dims+8)
	perThread := 256<<10 + 4*side*(dims+2)*(dims+8+2*longestBlock)
	return 8*nodes*dims + max(smooth, step) + int64(min(threads, graph.Panels(n)))*perThread
}

// problem is what both kinds of fit work on.
type problem struct {
	kernels.Config
	graph        graph.Graph
	n, d, panels int
	ball         model.Ball
	positions    *mat.Dense // the start, and in the end the result
}

// density returns the share of pairs that the model joins.
func (p *problem) density(link model.Link) float64 {
	profile := theory.ProfileOf(p.ball, link, p.n)
	return floats.Dot(profile.Mass, profile.Degree)
}

// spectralError returns about the standard error of t between positions taken from eigenvectors.
func (p *problem) spectralError(link model.Link) float64 {
	density, linear := p.density(link), theory.ProfileOf(p.ball, link, p.n).Linear
	return math.Sqrt(2*float64(p.d)*max(0, density*(1-density))/float64(p.n)) * p.ball.Variance() / math.Abs(linear)
}

// nodesOf returns the range of a panel's nodes.
func (p *problem) nodesOf(panel int) (lo, hi int) { return panel * side, min(p.n, (panel+1)*side) }

// perWorker returns a function that gives each worker its own value, made on first use.
func perWorker[T any](threads int, build func() *T) func(worker int) *T {
	values := make([]*T, threads)
	return func(worker int) *T {
		if values[worker] == nil {
			values[worker] = build()
		}
		return values[worker]
	}
}

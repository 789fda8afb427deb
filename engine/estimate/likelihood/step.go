package likelihood

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// stepFit places nodes under a step link. It holds a node as its direction u and
// q = 1/radius, in which t ≥ τ reads ⟨uᵢ, uⱼ⟩ − τ·qᵢ·qⱼ ≥ 0. That score is linear
// in each node, and keeps its meaning at τ = 0, where radii cannot be told.
//
// The sweeps minimise the squares by which scores fall short of a margin. Only
// pairs near the step or on its wrong side count, and their number falls with the error.
type stepFit struct {
	*problem
	step
	nodes    *mat.Dense // (u, q); u is 0 for a node that no pair can place
	previous *mat.Dense // the last move
	radii    []radius   // what degrees say
	doubts   []float64  // the variance of u, summed over its axes
	margins  *kernels.Margins
	worker   func(id int) *stepWorker
}

type stepWorker struct {
	tiles          func(row, col int) *kernels.Tile
	equations      *kernels.Equations
	matrix         square
	gradient, move []float64
}

const (
	mostStepSweeps = 40
	stepTolerance  = 0.005 // like smoothTolerance
	nearPairs      = 5     // times d: how many pairs of a node the margin should hold
	stepLength     = 0.85  // as a share of Newton's; at 1, errors that all nodes share would swing for ever
	momentum       = 0.35
)

func (p *problem) fitStep(ctx context.Context, link step) error {
	radii, err := p.radiiFromDegrees(ctx, link)
	if err != nil {
		return err
	}
	s := &stepFit{
		problem: p, step: link, nodes: mat.NewDense(p.n, p.d+1, nil), previous: mat.NewDense(p.n, p.d+1, nil),
		radii: radii, doubts: make([]float64, p.n), margins: p.Tier.NewMargins(p.panels, p.d+1),
	}
	s.worker = perWorker(p.Threads, func() *stepWorker {
		return &stepWorker{p.graph.Tiles(), s.margins.NewEquations(), newSquare(p.d + 1), make([]float64, p.d+1), make([]float64, p.d+1)}
	})
	var unknowns float64
	for i, radius := range radii {
		node, x := s.nodes.RawRowView(i), p.positions.RawRowView(i)
		node[p.d] = 1 / radius.mean
		if length := norm(x); length > 0 && radius.variance > 0 {
			addScaled(node, 1/length, x)
			unknowns += float64(p.d)
		}
	}

	wanted, margin := nearPairs*unknowns, nearPairs*float64(p.d)/float64(p.n)
	for range mostStepSweeps {
		margin = max(1e-6, min(margin, 0.1))
		near, moved, err := s.sweep(ctx, margin)
		if err != nil {
			return err
		}
		if moved <= stepTolerance*unknowns {
			break
		}
		margin *= max(0.25, min(wanted/(near+1), 4))
	}
	if err := s.centre(ctx); err != nil {
		return err
	}
	for i, doubt := range s.doubts {
		node, x := s.nodes.RawRowView(i), p.positions.RawRowView(i)
		copy(x, node)
		scale(x, 1/max(1, node[p.d])/math.Sqrt(1+doubt)) // the mean of a doubtful direction is short
	}
	return nil
}

// asRow turns a node's (u, q) into the vector whose product with another node is their score.
func (s *stepFit) asRow(node []float64) {
	node[s.d] *= -s.tau
	scale(node, s.direction)
}

// sweep moves every node once. It returns the number of ordered pairs within the
// margin of the step, and the sum of the squares of Newton's steps, in standard errors.
func (s *stepFit) sweep(ctx context.Context, margin float64) (near, moved float64, err error) {
	s.margins.SetMargin(margin)
	if err := sched.Ranges(ctx, s.Threads, s.n, 4*side, func(id, lo, hi int) {
		row := s.worker(id).move
		for i := lo; i < hi; i++ {
			copy(row, s.nodes.RawRowView(i))
			s.asRow(row)
			s.margins.SetNode(i, row, s.nodes.RawRowView(i))
		}
	}); err != nil {
		return 0, 0, err
	}
	nears, moves := make([]float64, s.panels), make([]float64, s.panels)
	err = sched.Pass(ctx, s.Threads, s.panels, func(id, panel int) {
		w := s.worker(id)
		e := w.equations
		e.Clear()
		for col := 0; col < s.panels && ctx.Err() == nil; col++ {
			s.margins.Add(e, w.tiles(panel, col), panel, col, s.n)
		}
		nears[panel] = float64(e.Near)
		noise := max(e.Square/float64(max(1, e.Short)), margin*margin/4)
		for i, hi := s.nodesOf(panel); i < hi && ctx.Err() == nil; i++ {
			moves[panel] += s.move(w, i, noise)
		}
	})
	return floats.Sum(nears), floats.Sum(moves), err
}

// move takes node i one step, with its short pairs as observations of variance
// noise. It returns the square of Newton's step, in standard errors.
func (s *stepFit) move(w *stepWorker, i int, noise float64) float64 {
	d, node, matrix := s.d, s.nodes.RawRowView(i), w.matrix
	u := node[:d]
	if norm(u) == 0 {
		return 0
	}
	for k := range node {
		for l, sum := range w.equations.Sum(i%side, k) {
			matrix.row(k)[l] = float64(sum)
		}
		s.asRow(matrix.row(k))
		scale(matrix.row(k), s.direction)
		w.gradient[k] = float64(w.equations.Sum(i%side, d+1)[k])
	}
	scale(matrix.row(d), -s.tau)
	s.asRow(w.gradient)

	// Damping worth about one pair keeps a node with few short pairs from jumping.
	var turning float64
	for k := range d {
		matrix.row(k)[k] += 1 / float64(d)
		turning += matrix.row(k)[k]
	}
	s.doubts[i] = noise * float64((d-1)*(d-1)) / turning
	radius := s.radii[i]
	weight := noise * (radius.mean * radius.mean) * (radius.mean * radius.mean) / radius.variance
	matrix.row(d)[d] += weight + s.tau*s.tau/(float64(d)*s.ball.Variance())
	w.gradient[d] += weight * (1/radius.mean - node[d])
	matrix.addOuter(1e4*turning, u) // u stays a unit vector
	matrix.factor()
	copy(w.move, w.gradient)
	matrix.solve(w.move)

	move := s.previous.RawRowView(i)
	scale(move, momentum)
	addScaled(move, stepLength, w.move)
	addScaled(node, 1, move)
	scale(u, 1/norm(u))
	node[d] = max(0.5, min(node[d], 1/innermost(s.tau))) // past the ball's edge for now; see [stepFit.centre]
	return model.Dot(w.gradient, w.move) / noise
}

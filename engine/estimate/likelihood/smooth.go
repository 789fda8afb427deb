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

// smoothFit is Fisher scoring under a link that leaves many pairs to chance.
type smoothFit struct {
	*problem
	prior      prior
	radii      []float64     // of the start
	block      int           // panels along one side of a work item
	points     panels        // the positions before the sweep
	scores     [][side]int64 // by panel, then coordinate
	sample     sample
	precisions *mat.Dense // a d×d matrix a row
	worker     func(id int) *smoothWorker
}

type smoothWorker struct {
	tiles       func(row, col int) *kernels.Tile
	scratch     kernels.WeighScratch
	parts       panels // the scores of a block's rows, then of one column
	information []kernels.Feature
	matrix      square
	score, move []float64
}

// stage is what one sweep assumes and does for every node.
type stage struct {
	link      *blurred
	doubt     float64 // the share of the prior's variance that is left in a position
	sharpness float64 // 0 if the blur leaves the link as it is, and 1 if it is all the width that a jump has
	length    float64 // of the step, as a share of Newton's
	rough     bool    // the end is far, and the information need only steer the step

	scoreUnit, informationUnit float64 // of the kernels' sums
}

const (
	mostSmoothSweeps = 20
	smoothTolerance  = 0.003 // the mean square of a step, in standard errors, that is too small to go on for
	jumpSharpness    = 0.8   // from which errors are far from normal
	steepShare       = 0.125 // of pairs that hold the information, below which ellipsoids in the plane cover under 90%
)

// fitSmooth moves the positions, and returns their covariances unless they would mislead.
func (p *problem) fitSmooth(ctx context.Context, c *curve) (*mat.Dense, error) {
	s, variance := p.newSmoothFit(), p.ball.Variance()
	blur := min(0.7*c.spread, p.spectralError(c.link))
	var now stage
	rough := false
	for sweep := range mostSmoothSweeps {
		now = stage{link: c.blur(blur), rough: rough}
		information := now.link.meanInformation
		now.doubt = 1 / (1 + float64(p.n)*information*variance*variance)
		now.sharpness = max(0, min(1, 2*(1-c.blur(2*blur).meanInformation/information)))
		// Where all nodes err alike, as in their scale, both ends of a pair make up for it,
		// and Newton's step is twice too long. Whole and half steps in turn suit both kinds of error.
		now.length = 1 / float64(1+sweep%2) / (1 + now.sharpness*now.sharpness/4)
		moved, err := s.sweep(ctx, now)
		if err != nil {
			return nil, err
		}
		next := c.spread * math.Sqrt(now.doubt*(2-now.doubt)*(1+moved/4))
		if moved < smoothTolerance && next > 0.8*blur && !rough {
			break
		}
		blur, rough = max(blur/2, min(blur, next)), moved > 30*smoothTolerance && sweep+2 < mostSmoothSweeps
	}
	// In the plane a steep link lets whole sectors of nodes turn together, which no one node's covariance shows.
	if now.sharpness > jumpSharpness || p.d == 2 && now.link.informativeShare() < steepShare {
		return nil, nil
	}
	return s.precisions, sched.Ranges(ctx, p.Threads, p.n, 4, func(id, lo, hi int) {
		matrix := s.worker(id).matrix
		for i := lo; i < hi; i++ {
			copy(matrix.data, s.precisions.RawRowView(i))
			matrix.factor()
			matrix.invertTo(square{p.d, s.precisions.RawRowView(i)})
		}
	})
}

func (p *problem) newSmoothFit() *smoothFit {
	s := &smoothFit{
		problem: p, prior: priorOf(p.ball), radii: make([]float64, p.n), block: max(1, min(longestBlock, p.panels/24)),
		points: newPanels(p.panels, p.d), scores: make([][side]int64, p.panels*p.d), precisions: mat.NewDense(p.n, p.d*p.d, nil),
	}
	for i := range s.radii {
		s.radii[i] = norm(p.positions.RawRowView(i))
	}
	s.worker = perWorker(p.Threads, func() *smoothWorker {
		return &smoothWorker{
			tiles: p.graph.Tiles(), parts: newPanels(s.block+1, p.d), information: make([]kernels.Feature, sched.Triangle(p.d)),
			matrix: newSquare(p.d), score: make([]float64, p.d), move: make([]float64, p.d),
		}
	})
	return s
}

// sweep moves every node once. It returns the mean square of Newton's step, in standard errors.
func (s *smoothFit) sweep(ctx context.Context, now stage) (float64, error) {
	if err := sched.Ranges(ctx, s.Threads, s.n, 4*side, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			s.points.set(i, 0, 1, s.positions.RawRowView(i))
		}
	}); err != nil {
		return 0, err
	}
	if err := s.takeSample(ctx, now); err != nil {
		return 0, err
	}
	score, unit := now.link.lookup(now.link.score)
	now.scoreUnit = unit * scoreUnit
	if err := s.sumScores(ctx, score); err != nil {
		return 0, err
	}
	information, unit := now.link.lookup(now.link.information)
	now.informationUnit = unit * float64(s.n-1) / float64(s.sample.size)
	moved := make([]float64, s.panels)
	err := sched.For(ctx, s.Threads, s.panels, func(id, panel int) {
		w := s.worker(id)
		s.sumInformation(ctx, w, panel, information)
		for i, hi := s.nodesOf(panel); i < hi && ctx.Err() == nil; i++ {
			moved[panel] += s.move(w, i, &now)
		}
	})
	return floats.Sum(moved) / float64(s.n) / float64(s.d), err
}

// move takes node i toward its posterior mean, and records its precision. It
// returns the square of Newton's step, in standard errors.
func (s *smoothFit) move(w *smoothWorker, i int, now *stage) float64 {
	x, matrix, score := s.positions.RawRowView(i), w.matrix, w.score
	for k := range s.d {
		for l := range k + 1 {
			entry := now.informationUnit * float64(w.information[sched.Triangle(k)+l][i%side])
			matrix.row(k)[l], matrix.row(l)[k] = entry, entry
		}
		score[k] = now.scoreUnit * float64(s.scores[i/side*s.d+k][i%side])
	}
	// Each other node was fitted to its pair with this one, and echoes x back into
	// the score, by its variance times the pair's information.
	addScaled(score, -now.doubt*matrix.trace()/float64(s.d), x)

	// What a sharp link seems to tell of the radius is partly an effect of the blur, so hold on to the start's.
	r := max(norm(x), 1e-9)
	hold := 3 * now.sharpness * now.sharpness / s.prior.radiusVariance
	addScaled(score, hold*(s.radii[i]-r)/r, x)
	matrix.addOuter(hold/(r*r), x)

	pull, edge := s.prior.pull(x, score, matrix, w.move)
	addScaled(score, -pull, x)
	matrix.addDiagonal(max(pull, 1)) // no variance in the unit ball exceeds 1
	precision := square{s.d, s.precisions.RawRowView(i)}
	copy(precision.data, matrix.data)
	precision.addOuter(edge-hold/(r*r), x)

	// A node that points the wrong way scores better for being short, until it has turned.
	// So the step is bounded, and along x more tightly.
	matrix.addOuter(math.Abs(model.Dot(score, x))/r/(0.3*s.prior.radius)/(r*r), x)
	matrix.factor()
	copy(w.move, score)
	matrix.solve(w.move)
	addScaled(x, min(now.length, 0.5*s.prior.radius/norm(w.move)), w.move)
	intoBall(x)
	return model.Dot(w.move, score)
}

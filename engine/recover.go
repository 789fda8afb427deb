package engine

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// normBytes is the memory, for each node, of estimating norms.
const normBytes = 8 + 1 + 8

// estimateNorms puts in the result the norms that its degrees tell, and their errors if the truth is known.
func (j *job) estimateNorms(ball model.Ball, link model.Link) {
	r := j.result
	norms := estimate.NormsFromDegrees(r.Nodes.Degrees, ball, link)
	if norms == nil {
		return
	}
	r.Nodes.Norms, r.Nodes.NormIsBound = norms.Values, norms.IsBound
	if r.Nodes.Points != nil {
		r.Errors = &result.Errors{Norm: estimate.NormErrors(r.Nodes.Points, norms.Values, norms.Floor)}
	}
}

// recover estimates positions from the windows of a sampled graph, and scores them.
func (j *job) recover(ctx context.Context, m model.Model, s *estimate.Spectrum) (err error) {
	r := j.result
	j.estimateNorms(m.Ball(), m.Link)
	r.Cluster, r.Estimator = s.Linear.Cluster(r.Nodes.Degrees), j.Estimator
	positions := map[string]*mat.Dense{HEiC: estimate.HEiC(s.Published.Vectors, m.Ball())}
	switch j.Estimator {
	case Corrected:
		if positions[Corrected], err = estimate.Corrected(ctx, j.Threads, s.Linear.Eigenspace, r.Nodes.Degrees, m.Ball(), m.Link); err != nil {
			return err
		}
	case MLE, ASE:
		return input.Errorf("the estimator %s is not available", j.Estimator)
	}
	r.Nodes.Positions = positions[j.Estimator]
	if r.Errors == nil {
		r.Errors = new(result.Errors)
	}
	r.Errors.Gram, r.Errors.Position = map[string]float64{}, map[string]float64{}
	for name, p := range positions {
		if r.Errors.Gram[name], r.Errors.Position[name], err = estimate.PositionErrors(ctx, j.Threads, r.Nodes.Points, p); err != nil {
			return err
		}
	}
	return nil
}

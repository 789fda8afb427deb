package engine

import (
	"context"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// Norms is [Degrees] for an observed graph: it estimates the norms under the
// prior's link, fitted if need be. It solves no eigenproblem if the prior has D.
func Norms(ctx context.Context, s Source, p Prior, o Options) (*result.Result, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	if p.linkName() == "" {
		return nil, input.Errorf("degrees tell norms only under a link: give one, or a family to fit, such as threshold")
	}
	o.Estimator = "" // it estimates no positions
	t := degreesTask
	if p.D == 0 {
		t = p.task
	}
	return do(ctx, s, o, t, func(ctx context.Context, j *job) (err error) {
		g := p.geometry(j)
		if p.D > 0 {
			err = j.countDegrees(ctx)
		} else if err = g.search(ctx, p.query(j, j.graph.N())); err == nil && !g.linear.Found {
			err = input.Errorf("norms need d, which the spectrum does not show: %s", g.linear.Reason)
		}
		if err != nil {
			return err
		}
		return j.estimating(ctx, func(context.Context) error {
			p.fit(g)
			j.reportNorms(g.ball, g.link, p.linkName())
			return nil
		})
	})
}

// normBytes is the memory, for each node, of estimating norms.
const normBytes = 8 + 1 + 8

// estimateNorms puts in the result what its degrees tell under a link, which may be
// nil: the norms, their errors if the truth is known, and the tail of a power law.
func (j *job) estimateNorms(ball model.Ball, link model.Link) {
	r := j.result
	if link == nil {
		return
	}
	if power, ok := link.(model.PowerLaw); ok {
		r.Tail = estimate.TailExponent(r.Nodes.Degrees, ball, power)
	}
	norms := estimate.NormsFromDegrees(r.Nodes.Degrees, ball, link)
	if norms == nil {
		return
	}
	r.Nodes.Norms, r.Nodes.NormIsBound = norms.Values, norms.IsBound
	if r.Nodes.Points != nil {
		r.Errors = &result.Errors{Norm: estimate.NormErrors(r.Nodes.Points, norms.Values, norms.Floor)}
	}
}

// reportNorms is estimateNorms for a job that was asked for them, and says so if there are none.
func (j *job) reportNorms(ball model.Ball, link model.Link, name string) {
	if j.estimateNorms(ball, link); j.result.Nodes.Norms == nil && j.result.Edges > 0 {
		j.notice("degrees do not tell the norms under the link %s: its degree function is constant or not monotone", name)
	}
}

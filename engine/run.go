package engine

import (
	"context"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// Run samples the graph of a model, recovers its geometry from the edges and the
// model's laws, and measures the errors against the true points: those of [HEiC],
// [Corrected] and the chosen estimator. Where no cluster is found it still
// measures them, but gives no positions unless forced.
func Run(ctx context.Context, m model.Model, o Options) (*result.Result, error) {
	return do(ctx, Sampled(m), o, runTask(m), func(ctx context.Context, j *job) error {
		g := &geometry{job: j, ball: m.Ball(), link: m.Link}
		if err := g.search(ctx, runQuery(m)); err != nil {
			return err
		}
		return j.estimating(ctx, func(ctx context.Context) error {
			j.estimateNorms(g.ball, g.link)
			if err := g.place(ctx, true); err != nil {
				return err
			}
			return g.score(ctx)
		})
	})
}

// PlanRun tells how [Run] would treat a model, or why it would refuse.
func PlanRun(m model.Model, o Options) (Plan, error) { return planOf(m, o, runTask(m)) }

func runQuery(m model.Model) estimate.Query {
	q := queryUnder(m.Ball(), m.Link, m.N)
	q.Published = true
	return q
}

func runTask(m model.Model) task {
	return func(j *job, n int) (needs, error) {
		w, err := j.geometryNeeds(n, runQuery(m))
		switch j.Estimator {
		case MLE:
			w.sweeps = likelihoodSweeps(m)
		case ASE:
			embedding := embeddingNeeds(n, m.D)
			w.bytes, w.passes = w.bytes+embedding.bytes, w.passes+embedding.passes
		}
		w.anyOrder = true
		return w, err
	}
}

// likelihoodSweeps returns about the time of the likelihood's sweeps, in samplings of the graph.
func likelihoodSweeps(m model.Model) float64 {
	if _, step := m.Link.(model.Threshold); step {
		return 80
	}
	return 5
}

package engine

import (
	"context"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/engine/theory"
)

// Run samples the graph of a model, recovers its geometry from the edges and the
// model's laws, and measures the errors against the true points.
func Run(ctx context.Context, m model.Model, o Options) (*result.Result, error) {
	return do(ctx, Sampled(m), o, runTask(m), func(ctx context.Context, j *job) error {
		var spectrum *estimate.Spectrum
		if err := j.solve(ctx, func(ctx context.Context, p estimate.Problem) (_ estimate.Pairs, err error) {
			if spectrum, err = p.Search(ctx, queryOf(m)); err != nil {
				return estimate.Pairs{}, err
			}
			return spectrum.Pairs, nil
		}); err != nil {
			return err
		}
		return sched.Phase(ctx, "estimate", &j.result.Seconds.Estimate, func(ctx context.Context) error {
			return j.recover(ctx, m, spectrum)
		})
	})
}

// PlanRun tells how [Run] would treat a model, or why it would refuse.
func PlanRun(m model.Model, o Options) (Plan, error) { return planOf(m, o, runTask(m)) }

func queryOf(m model.Model) estimate.Query {
	q := estimate.Query{D: m.D, Published: true}
	if linear := theory.ProfileOf(m.Ball(), m.Link, m.N).Linear; linear > 0 {
		q.Sign = 1
	} else if linear < 0 {
		q.Sign = -1
	}
	return q
}

func runTask(m model.Model) task {
	return func(_ *job, n int) (needs, error) {
		const matrices = 5 // of n×d: the window's vectors as columns and as rows, HEiC's window, and two estimates
		if n <= m.D {
			return needs{}, input.Errorf("n must be above d = %d to recover a geometry, not %d", m.D, n)
		}
		bytes := int64(n) * (normBytes + matrices*8*int64(m.D))
		return needs{bytes: bytes, shape: queryOf(m).Shape, vectors: m.D, passes: 4}, nil
	}
}

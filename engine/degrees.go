package engine

import (
	"context"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// Degrees counts the degrees of a graph, and estimates the norms that they tell.
// It stores no sampled graph, so its memory grows only as n. For the norms of a file, see [Norms].
func Degrees(ctx context.Context, s Source, o Options) (*result.Result, error) {
	return do(ctx, s, o, degreesTask, func(ctx context.Context, j *job) error {
		if err := j.countDegrees(ctx); err != nil || j.sampled == nil {
			return err
		}
		return j.estimating(ctx, func(context.Context) error {
			j.reportNorms(j.sampled.Ball(), j.sampled.Link, j.result.Link)
			return nil
		})
	})
}

// PlanDegrees tells how [Degrees] would treat the graph of a model, or why it would refuse.
func PlanDegrees(m model.Model, o Options) (Plan, error) { return planOf(m, o, degreesTask) }

func degreesTask(_ *job, n int) (needs, error) {
	return needs{bytes: normBytes * int64(n), anyOrder: true}, nil
}

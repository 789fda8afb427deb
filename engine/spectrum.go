package engine

import (
	"context"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// Wanted says which eigenvalues to find: all, or so many at each end.
type Wanted struct {
	Top, Bottom int
	All         bool
}

// Spectrum returns eigenvalues of A/n, descending: the top ones, then the bottom
// ones. Each is within 10⁻⁶ of the largest, and comes with its residual unless all are wanted.
func Spectrum(ctx context.Context, s Source, w Wanted, o Options) (*result.Result, error) {
	if err := w.validate(); err != nil {
		return nil, err
	}
	return do(ctx, s, o, w.task, func(ctx context.Context, j *job) error {
		ends := w.among(j.graph.N())
		if ends != (eigen.Wanted{Top: w.Top, Bottom: w.Bottom}) {
			j.notice("the graph has only %d eigenvalues", j.graph.N())
		}
		return j.solve(ctx, func(ctx context.Context, p estimate.Problem) (estimate.Pairs, error) {
			if w.All {
				return p.All(ctx)
			}
			return p.Ends(ctx, ends)
		})
	})
}

// PlanSpectrum tells how [Spectrum] would treat the graph of a model, or why it would refuse.
func PlanSpectrum(m model.Model, w Wanted, o Options) (Plan, error) {
	if err := w.validate(); err != nil {
		return Plan{}, err
	}
	return planOf(m, o, w.task)
}

func (w Wanted) validate() error {
	switch {
	case w.Top < 0 || w.Bottom < 0:
		return input.Errorf("top and bottom must not be negative, as %d is", min(w.Top, w.Bottom))
	case w.All && w.Top+w.Bottom != 0:
		return input.Errorf("all cannot be combined with top or bottom")
	case w == Wanted{}:
		return input.Errorf("no eigenvalue is wanted: top or bottom must be at least 1")
	}
	return nil
}

func (w Wanted) among(n int) eigen.Wanted {
	return eigen.Wanted{Top: w.Top, Bottom: w.Bottom}.Within(n)
}

func (w Wanted) task(_ *job, n int) (needs, error) {
	if w.All {
		return needs{whole: true}, nil
	}
	ends := w.among(n)
	count := ends.Top + ends.Bottom
	return needs{anyOrder: true, shape: extremesShape(count), vectors: count, passes: 60}, nil
}

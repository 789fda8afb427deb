package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// Lanczos is a [Solution] for a [Paired] operator. It takes a small part of the time and memory of a block,
// but finds each eigenvalue only once. So it works on two copies of the operator: each vector that
// it finds is a pair of eigenvectors, from two starts, and those differ only if the eigenvalue is repeated.
type Lanczos struct {
	Ritz
	run   *recurrence
	depth Wanted // pairs in view at each end
	pairs []ritzPair
}

var errUndecided = errors.New("eigen: the Lanczos recurrence cannot give the answer")

// LanczosExtremes is [Extremes] by a [Lanczos] solver. The solver
// is nil if a pair may be repeated, or they have not converged in mostPasses products.
func LanczosExtremes(ctx context.Context, op Paired, goal Goal, mostPasses int, c kernels.Config) (*Lanczos, []int, error) {
	run, err := newRecurrence(ctx, op, c)
	l := &Lanczos{run: run, depth: Wanted{goal.most.Top + 1, goal.most.Bottom + 1}}
	for err == nil && l.Passes+l.stride() <= mostPasses {
		if err = l.step(ctx); err != nil || len(l.Values) == 0 {
			continue
		}
		wanted, filled := goal.wanted(l.Ritz).Indices(len(l.Values)), len(l.Values) == l.depth.Top+l.depth.Bottom
		open := len(goal.open(l.Ritz)) > 0 || slices.ContainsFunc(wanted, func(i int) bool { return !l.pairs[i].whole() })
		switch {
		case !filled && l.Passes > 8*goal.Count+40: // there are too few different eigenvalues, so some are repeated
			err = errUndecided
		case !filled:
		case slices.ContainsFunc(wanted, l.split), !open && slices.ContainsFunc(wanted, l.repeated):
			err = errUndecided
		case !open:
			return l, wanted, nil
		}
	}
	return nil, nil, context.Cause(ctx)
}

// widestAngle is the most by which the halves of a simple pair may differ.
const widestAngle = 0.01

// split reports whether pair i is as good as it will get, and its halves are far apart.
func (l *Lanczos) split(i int) bool {
	_, rest := l.pairs[i].halves()
	return l.Residuals[i] <= lockResidual*l.Norm() && l.pairs[i].whole() && rest > widestAngle
}

// stride is the number of products between views: few enough to lock each pair before its
// first ghost, and the fewer the less that a view costs beside them.
func (l *Lanczos) stride() int {
	cost := l.Passes * (l.Passes + 6*len(l.Values)) / l.run.op.N() // of a view, in products
	return 1 + min(max(l.Passes/20, 3*cost), l.Passes/5)
}

// step improves all pairs alike, and takes a new view.
func (l *Lanczos) step(ctx context.Context) error {
	for range l.stride() {
		if err := l.run.step(ctx); err != nil {
			return err
		}
		l.Passes++
	}
	if l.pairs = l.run.ends(l.run.op.N(), l.depth); l.pairs == nil {
		return errUndecided
	}
	l.Values, l.Residuals = make([]float64, len(l.pairs)), make([]float64, len(l.pairs))
	for i, p := range l.pairs {
		l.Values[i], l.Residuals[i] = p.value, p.residual
	}
	return nil
}

// repeated reports whether the halves of converged pair i differ by more than its error explains, or it
// has a twin in view. Two random vectors in the plane of a double eigenvalue pass with a chance of about that limit.
func (l *Lanczos) repeated(i int) bool {
	gap := math.Inf(1)
	for j, value := range l.Values {
		if j != i {
			gap = min(gap, math.Abs(value-l.Values[i]))
		}
	}
	_, rest := l.pairs[i].halves()
	return gap <= 2e-6*l.Norm() || rest > min(widestAngle, 2*l.Residuals[i]/gap)
}

// Vectors implements [Solution]. It runs the recurrence again, and adds up its vectors a batch at a time.
func (l *Lanczos) Vectors(ctx context.Context, indices []int) ([][]float64, error) {
	const batch = 4
	n, pairs, steps := l.run.op.N(), pick(l.pairs, indices), 0
	mixes := make([][2]float64, len(pairs))
	for k, p := range pairs {
		mixes[k], _ = p.halves()
		steps = max(steps, len(p.coefficients))
	}
	t := newTall(n, len(pairs)+2*batch, l.run.Config)
	all := t.zeros(len(pairs) + 2*batch)
	sums, halves, weights := all[:len(pairs)], all[len(pairs):], split(make([]float64, len(pairs)*len(all)), len(pairs))
	again, err := newRecurrence(ctx, l.run.op, l.run.Config)
	for j := 0; err == nil && j < steps; j++ {
		slot := 2 * (j % batch)
		for k, p := range pairs {
			if slot == 0 {
				clear(weights[k])
			}
			if j < len(p.coefficients) {
				floats.ScaleTo(weights[k][len(pairs)+slot:][:2], p.coefficients[j]/again.norms[j], mixes[k][:])
			}
			weights[k][k] = 1
		}
		err = sched.Ranges(ctx, t.threads(4), n, recurrenceChunk, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				halves[slot][i], halves[slot+1][i] = float64(again.current[i][0]), float64(again.current[i][1])
			}
		})
		if err == nil && (j%batch == batch-1 || j == steps-1) {
			err = t.combine(ctx, true, combination{sums, all, weights})
		}
		if err == nil {
			err = again.step(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	return t.trim(sums), t.orthonormalise(ctx, sums)
}

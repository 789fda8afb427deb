package eigen

import (
	"context"
	"math"
	"slices"
)

// guarded adds a few pairs at each end that has some, or at both. The last wanted pair then converges by
// its distance to the eigenvalues beyond those, not to its neighbour.
func (w Wanted) guarded(both bool) Wanted {
	sum := w.Top + w.Bottom
	spare := (sum+max(2, sum/8)+3)/4*4 - sum
	top := spare * w.Top / sum
	if both || w.Top > 0 && w.Bottom > 0 {
		top = min(max(top, 1), spare-1)
	}
	return Wanted{w.Top + top, w.Bottom + spare - top}
}

// withOutliers adds a few pairs that dwarf some wanted one. Each would slow that down, if it had to be found again and again.
func (w Wanted) withOutliers(r Ritz, wanted []int) Wanted {
	count, least := len(r.Values), leastOf(r, wanted)
	most := min(count, w.Top+w.Bottom+max(4, (w.Top+w.Bottom)/2))
	outlier := func(i int) bool { return math.Abs(r.Values[i]) > 2*least && !r.Blurred(i) }
	for w.Top+w.Bottom < most && outlier(w.Top) {
		w.Top++
	}
	for w.Top+w.Bottom < most && outlier(count-1-w.Bottom) {
		w.Bottom++
	}
	return w
}

// ExtremesShape returns the solver that suits that many wanted pairs within bytes, or the smallest if none fits.
func ExtremesShape(n, count int, bytes int64) Shape {
	width := Wanted{Top: count}.guarded(false).Top
	return Fit(n, width, max(32, 8*width/3), bytes)
}

// Extremes steps until the wanted pairs have converged, and returns their indices in the view.
//
// Each wanted pair has its own vector in the block, from its own noise, so an
// eigenvalue is found as many times as it is repeated among those wanted.
func Extremes(ctx context.Context, s Solver, goal Goal, mostPasses int) ([]int, error) {
	for {
		view := s.View()
		count, w := len(view.Values), goal.wanted(view)
		wanted, open := w.Indices(count), goal.open(view)
		if len(wanted) == goal.Count && len(open) == 0 {
			return wanted, nil
		}
		if view.Passes >= mostPasses {
			return nil, view.Unconverged(wanted)
		}
		g := w.guarded(!goal.fixed()).Within(count)
		kept := g.withOutliers(view, wanted)
		f := Focus{Open: open, Top: kept.Top, Bottom: kept.Bottom, Until: mostPasses}
		f.Gain = slices.Max(pick(view.Residuals, slices.Concat(wanted, open))) / (accuracy * view.Norm())
		// An end whose wanted pairs are done needs its guards no more.
		if slices.ContainsFunc(open, func(i int) bool { return i < g.Top }) {
			f.Refine = Span(0, g.Top)
		}
		if slices.ContainsFunc(open, func(i int) bool { return i >= g.Top }) {
			f.Refine = append(f.Refine, Span(count-g.Bottom, count)...)
		}
		f.Refine = slices.DeleteFunc(f.Refine, view.Converged)
		if err := s.Step(ctx, f); err != nil {
			return nil, err
		}
	}
}

package eigen

import (
	"context"
	"math"
	"slices"
)

// Wanted counts the eigenvalues asked for at each end. Together they are at most the order.
type Wanted struct{ Top, Bottom int }

// Indices lists the wanted eigenvalues among that many, as far as there are enough.
func (w Wanted) Indices(count int) []int {
	w = w.Within(count)
	return append(Span(0, w.Top), Span(count-w.Bottom, count)...)
}

// Within returns as many of w as there are among count, the top ones first.
func (w Wanted) Within(count int) Wanted {
	return Wanted{min(w.Top, count), min(w.Bottom, max(0, count-w.Top))}
}

// guarded adds a few pairs at each end. The last wanted pair then converges by
// its distance to the eigenvalues beyond those, not to its neighbour.
func (w Wanted) guarded() Wanted {
	sum := w.Top + w.Bottom
	spare := (sum+max(2, sum/8)+3)/4*4 - sum
	top := spare * w.Top / sum
	if w.Top > 0 && w.Bottom > 0 {
		top = min(max(top, 1), spare-1)
	}
	return Wanted{w.Top + top, w.Bottom + spare - top}
}

// withOutliers adds a few pairs that dwarf some wanted one. Each would slow that down, if it had to be found again and again.
func (w Wanted) withOutliers(r Ritz, wanted []int) Wanted {
	count, least := len(r.Values), math.Inf(1)
	for _, i := range wanted {
		least = min(least, math.Abs(r.Values[i]))
	}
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
	width := Wanted{Top: count}.guarded().Top
	return Fit(n, width, max(32, 8*width/3), bytes)
}

// A Goal says which eigenvalues are wanted.
type Goal struct {
	Count int
	most  Wanted // at each end; where that is more than the count, the largest in magnitude
}

// Ends is the goal of fixed numbers at each end.
func Ends(w Wanted) Goal { return Goal{w.Top + w.Bottom, w} }

// Largest is the goal of the count eigenvalues of largest magnitude.
func Largest(count int) Goal { return Goal{count, Wanted{count, count}} }

// wanted applies the goal to a view. A value that may yet grow to be among the largest counts.
func (g Goal) wanted(r Ritz) (w Wanted) {
	if g.most.Top+g.most.Bottom == g.Count {
		return g.most
	}
	for range min(g.Count, len(r.Values)) {
		top, bottom := w.Top, len(r.Values)-1-w.Bottom
		if r.Values[top]+r.Residuals[top] >= r.Residuals[bottom]-r.Values[bottom] {
			w.Top++
		} else {
			w.Bottom++
		}
	}
	return w
}

// Extremes steps until the wanted pairs have converged, and returns their indices in the view.
//
// Each wanted pair has its own vector in the block, from its own noise, so an
// eigenvalue is found as many times as it is repeated among those wanted.
func Extremes(ctx context.Context, s Solver, goal Goal, mostPasses int) ([]int, error) {
	for {
		view := s.View()
		count, w := len(view.Values), goal.wanted(view)
		open := func(i int) bool { return !view.Converged(i) }
		wanted := w.Indices(count)
		if len(wanted) == w.Top+w.Bottom && !slices.ContainsFunc(wanted, open) {
			return wanted, nil
		}
		if view.Passes >= mostPasses {
			return nil, view.Unconverged(wanted)
		}
		g, top := w.guarded().Within(count), min(w.Top, count)
		kept := g.withOutliers(view, wanted)
		f := Focus{Open: slices.DeleteFunc(slices.Clone(wanted), view.Converged), Top: kept.Top, Bottom: kept.Bottom, Until: mostPasses}
		f.Gain = slices.Max(pick(view.Residuals, wanted)) / (accuracy * view.Norm())
		// An end whose wanted pairs are done needs its guards no more.
		if slices.ContainsFunc(wanted[:top], open) {
			f.Refine = Span(0, g.Top)
		}
		if slices.ContainsFunc(wanted[top:], open) {
			f.Refine = append(f.Refine, Span(count-g.Bottom, count)...)
		}
		f.Refine = slices.DeleteFunc(f.Refine, view.Converged)
		if err := s.Step(ctx, f); err != nil {
			return nil, err
		}
	}
}

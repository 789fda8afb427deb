package eigen

import (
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

// A Goal says which eigenvalues are wanted.
type Goal struct {
	Count int
	most  Wanted // at each end; where that is more than the count, the largest in magnitude
}

// Ends is the goal of fixed numbers at each end.
func Ends(w Wanted) Goal { return Goal{w.Top + w.Bottom, w} }

// Largest is the goal of the count eigenvalues of largest magnitude.
func Largest(count int) Goal { return Goal{count, Wanted{count, count}} }

func (g Goal) fixed() bool { return g.most.Top+g.most.Bottom == g.Count }

// wanted applies the goal to a view. A value that may yet grow to be among the largest counts.
func (g Goal) wanted(r Ritz) (w Wanted) {
	if g.fixed() {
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

// open lists the wanted pairs that have not converged and, unless the ends are fixed,
// the next one at each end until it is known to be smaller than those.
func (g Goal) open(r Ritz) []int {
	count, w := len(r.Values), g.wanted(r)
	open := w.Indices(count)
	if least := leastOf(r, open); !g.fixed() && len(open) < count {
		for _, i := range []int{w.Top, count - 1 - w.Bottom} {
			if 20*r.Residuals[i] > least-math.Abs(r.Values[i]) {
				open = append(open, i)
			}
		}
	}
	return slices.DeleteFunc(open, r.Converged)
}

// leastOf returns the least magnitude among these values.
func leastOf(r Ritz, indices []int) float64 {
	least := math.Inf(1)
	for _, i := range indices {
		least = min(least, math.Abs(r.Values[i]))
	}
	return least
}

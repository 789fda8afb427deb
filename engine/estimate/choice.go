package estimate

import (
	"cmp"
	"math"
	"slices"

	"example.com/rggbench/engine/eigen"
)

// choice is the windows that one view of the spectrum suggests.
type choice struct {
	eigen.Ritz
	query             Query
	linear, published span
	isCluster         bool // the linear window, as far as its eigenvalues tell
}

func choose(view eigen.Ritz, q Query) *choice {
	c := &choice{Ritz: view, query: q}
	c.linear = best(q.linearWindows(view.Values), c.score)
	if c.published = c.linear; q.Published {
		// Between unconverged values there are wide gaps that the spectrum does not have.
		w := best(publishedWindows(len(view.Values), c.linear.hi-c.linear.lo), c.sureScore)
		if c.Exact || c.sureScore(w) > 0 {
			c.published = w
		}
	}
	return c
}

func (c *choice) score(w span) float64 { return w.score(c.Values) }

// sureScore is the least that a window's score can be.
func (c *choice) sureScore(w span) float64 {
	return w.narrowest(len(c.Values), func(j int) float64 { return c.Values[j] - c.Values[j+1] - c.Doubt(j) - c.Doubt(j+1) })
}

// angle is the most by which a converged vector misses its eigenspace. The error in its eigenvalue is its square times the gap.
const angle = 1.5e-3

// rough lists the pairs of a window, and λ₀, that have not converged.
func (c *choice) rough(w span) []int {
	return slices.DeleteFunc(append(eigen.Span(w.lo, w.hi), 0), func(i int) bool {
		gap := c.score(w)
		if i == 0 {
			gap = max(gap, c.Values[0]-c.Values[1])
		}
		return c.Converged(i) || c.Residuals[i] <= angle*gap
	})
}

// gapShare is the error allowed in a gap, as a share of it.
const gapShare = 0.01

// unsure lists the values beside gap j, which lies below value j, that leave it
// open whether it is above score, or what it is to 1% if it is about score.
func (c *choice) unsure(j int, score float64) []int {
	if j+1 >= len(c.Values) {
		return nil
	}
	allowed := max(gapShare*score, math.Abs(c.Values[j]-c.Values[j+1]-score)/2)
	return slices.DeleteFunc([]int{j, j + 1}, func(i int) bool { return c.Doubt(i) <= allowed })
}

// unsettled lists the pairs that must improve before a window and its gap are known.
func (c *choice) unsettled(w span) []int {
	return slices.Concat(c.rough(w), c.unsure(w.lo-1, c.score(w)), c.unsure(w.hi-1, c.score(w)))
}

// contenders lists the pairs that could yet change the choice of windows, the outermost first.
func (c *choice) contenders() (all []int) {
	last, score := len(c.Values)-1, c.score(c.linear)
	if c.query.Sign == 0 { // the other end must not turn out larger
		margin := math.Abs(c.Values[1] + c.Values[last])
		all = append(all, slices.DeleteFunc([]int{1, last}, func(i int) bool { return c.Doubt(i) <= margin })...)
	}
	if c.query.D == 0 { // every candidate's score is reported
		for _, i := range c.shown() {
			if c.Doubt(i) > gapShare*score {
				all = append(all, i)
			}
		}
	}
	if c.query.Published {
		all = append(all, c.rivals(c.score(c.published))...)
	}
	return c.outermostFirst(all)
}

// rivals lists the values beside each gap that may be as wide as score, unless
// they are sure. An eigenvalue lies within the residual of each value, which bounds a gap from both sides.
func (c *choice) rivals(score float64) (open []int) {
	last := len(c.Values) - 1
	floors := make([]float64, last+1)
	for j, floor := last, math.Inf(-1); j >= 0; j-- {
		floors[j], floor = floor, max(floor, c.Values[j]-c.Residuals[j])
	}
	for j, ceiling := 0, math.Inf(1); j < last; j++ {
		if ceiling = min(ceiling, c.Values[j]+c.Residuals[j]); ceiling-floors[j] >= score {
			open = append(open, c.unsure(j, score)...)
		}
	}
	if c.Doubt(last) > score {
		open = append(open, last)
	}
	return open
}

// shown lists the values from each end of the spectrum to the neighbours of the windows there.
func (c *choice) shown() []int {
	count, ends := len(c.Values), eigen.Wanted{Top: 1}
	for _, w := range append(c.query.linearWindows(c.Values), c.published) {
		if w.lo-1 <= count-w.hi {
			ends.Top = max(ends.Top, w.hi+1)
		} else {
			ends.Bottom = max(ends.Bottom, count-w.lo+1)
		}
	}
	return ends.Indices(count)
}

func (c *choice) outermostFirst(indices []int) []int {
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(math.Abs(c.Values[j]), math.Abs(c.Values[i])) })
	return indices
}

// filled returns some indices, and then all the others from the outermost in.
func (c *choice) filled(indices []int) []int {
	return distinct(slices.Concat(indices, c.outermostFirst(eigen.Span(0, len(c.Values)))))
}

package estimate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/rggbench/engine/result"
)

// Window is a run of consecutive eigenvalues of A/n, with their vectors.
type Window struct {
	Eigenspace
	Gap       float64 // to the nearest eigenvalue outside
	Converged bool
}

// span is a window as the indices [lo, hi) of descending values.
type span struct{ lo, hi int }

// score is the smaller of the gaps above and below a window.
func (w span) score(values []float64) float64 {
	return w.narrowest(len(values), func(j int) float64 { return values[j] - values[j+1] })
}

// narrowest is score for any measure of the gap below value j. The bottom window has no gap below it.
func (w span) narrowest(count int, gap func(j int) float64) float64 {
	if w.hi == count {
		return gap(w.lo - 1)
	}
	return min(gap(w.lo-1), gap(w.hi-1))
}

// best returns the window of highest score, the first of a tie.
func best(windows []span, score func(span) float64) span {
	return slices.MaxFunc(windows, func(a, b span) int { return cmp.Compare(score(a), score(b)) })
}

// publishedWindows lists HEiC's candidates: every window of size d that leaves out λ₀.
func publishedWindows(count, d int) (windows []span) {
	for lo := 1; lo+d <= count; lo++ {
		windows = append(windows, span{lo, lo + d})
	}
	return windows
}

// linearWindows lists the candidates for the linear eigenspace: they start at one end, λ₀ aside.
func (q Query) linearWindows(values []float64) (windows []span) {
	count := len(values)
	top := q.Sign > 0 || q.Sign == 0 && values[1] >= -values[count-1]
	least, most := q.sizes(count)
	for d := least; d <= most; d++ {
		lo := 1 + min(q.Before, count-1-d)
		if !top {
			lo = count + 1 - d - lo
		}
		windows = append(windows, span{lo, lo + d})
	}
	return windows
}

// flaw says why eigenvalues with this gap are no cluster, or nothing if they are one.
func flaw(values []float64, gap, noiseEdge float64) string {
	least := math.Inf(1)
	for _, v := range values {
		least = min(least, math.Abs(v))
	}
	if least <= 1.1*noiseEdge {
		return fmt.Sprintf("an eigenvalue of size %.3g does not stand clear of the noise, which reaches %.3g", least, noiseEdge)
	}
	// A gap within rounding error divides the copies of one eigenvalue.
	if diameter := values[0] - values[len(values)-1]; diameter >= gap || gap < 1e-6*least {
		return fmt.Sprintf("the %d eigenvalues spread over %.3g, and the gap round them is only %.3g", len(values), diameter, gap)
	}
	return ""
}

// Cluster tells whether the window is a linear eigenspace: tight, clear of the
// noise, and with rows that point in uniform directions.
func (w *Window) Cluster(degrees []int32) *result.Cluster {
	c := &result.Cluster{Converged: w.Converged, Eigenvalues: w.Values, Gap: w.Gap, NoiseEdge: NoiseEdge(degrees)}
	switch c.Reason = flaw(w.Values, w.Gap, c.NoiseEdge); {
	case w.Top == 0:
		c.Reason = "the graph has no edges"
	case c.Reason == "":
		if distance, limit := DirectionLaw(w.Vectors, degrees); distance > limit {
			c.Reason = fmt.Sprintf("the eigenvectors' rows do not point in uniform directions (Kolmogorov distance %.3g, limit %.3g)", distance, limit)
		}
	}
	c.Found = c.Reason == ""
	return c
}

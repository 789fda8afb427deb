package kernels

import "unsafe"

// LineWidth is the number of vectors that one sparse product serves.
const LineWidth = 16

// Line holds one node's entry of each vector, in one cache line.
type Line = [LineWidth]float32

// Terms holds, for each vector, the four coefficients of [Tier.Recur].
type Terms = [4][LineWidth]float64

// Recur takes rows [lo, hi) one step along a three-term recurrence in the
// matrix A of these compressed rows, whose neighbours must index current:
//
//	previous ← terms[0]·A·current + terms[1]·current + terms[2]·previous + terms[3]·source
//
// Sums are float64, so a hub loses no more digits than a leaf.
func (t *Tier) Recur(previous, current, source []Line, offsets []int64, neighbours []int32, lo, hi int, terms *Terms) {
	_, _, _, _ = previous[lo:hi][0], current[hi-1], source[hi-1], neighbours[:offsets[hi]]
	t.recur(&previous[0], &current[0], &source[0], &offsets[0], unsafe.SliceData(neighbours), lo, hi, terms)
}

func recurPortable(previous, current, source *Line, offsets *int64, neighbours *int32, lo, hi int, terms *Terms) {
	line := func(lines *Line, i int) *Line { return &unsafe.Slice(lines, i+1)[i] }
	starts := unsafe.Slice(offsets, hi+1)
	entries := unsafe.Slice(neighbours, starts[hi])
	for i := lo; i < hi; i++ {
		var sums [LineWidth]float64
		for _, j := range entries[starts[i]:starts[i+1]] {
			for k, x := range line(current, int(j)) {
				sums[k] += float64(x)
			}
		}
		p, c, s := line(previous, i), line(current, i), line(source, i)
		for k, sum := range sums {
			p[k] = float32(terms[0][k]*sum + terms[1][k]*float64(c[k]) + terms[2][k]*float64(p[k]) + terms[3][k]*float64(s[k]))
		}
	}
}

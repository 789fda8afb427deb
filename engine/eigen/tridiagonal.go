package eigen

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"

	"example.com/rggbench/kernels"
)

// tridiagonal is what a [recurrence] has shown. Without reorthogonalisation, a converged pair
// comes back as a ghost, again and again (Paige 1980). So each pair is locked when it first converges.
type tridiagonal struct {
	diagonal []float64
	norms    []float64        // of each vector; after the first, they stand beside the diagonal
	sketches []kernels.Sketch // of each vector
	locked   []ritzPair
}

type ritzPair struct {
	value, residual float64
	coefficients    []float64 // of the unit Lanczos vectors
	sketch          kernels.Sketch
}

// lockResidual times ‖A‖ is a little above what float32 lets a pair reach.
const lockResidual = 2e-7

// ends returns up to that many pairs from each end, descending and free of ghosts, or nil if the recurrence has broken down.
func (t *tridiagonal) ends(n int, depth Wanted) []ritzPair {
	m := len(t.diagonal)
	values := slices.Clone(t.diagonal)
	if !(gonum.Implementation{}).Dsterf(m, values, slices.Clone(t.norms[1:m])) {
		return nil
	}
	norm := max(-values[0], values[m-1])
	if broken := !(slices.Min(t.norms[1:]) > 1e-4*norm); broken {
		return nil
	}
	pairs := []ritzPair{}
	take := func(value float64) {
		p, genuine := t.identify(value, norm, n)
		if genuine && !slices.ContainsFunc(pairs, func(q ritzPair) bool { return q.value == p.value }) {
			pairs = append(pairs, p)
		}
	}
	for ; len(values) > 0 && len(pairs) < depth.Top; values = values[:len(values)-1] {
		take(values[len(values)-1])
	}
	for ; len(values) > 0 && len(pairs) < depth.Top+depth.Bottom; values = values[1:] {
		take(values[0])
	}
	slices.SortFunc(pairs, func(a, b ritzPair) int { return cmp.Compare(b.value, a.value) })
	return pairs
}

// identify returns the pair that a Ritz value stands for, and locks it if it has converged.
// A ghost stands for a locked pair or, while it is far from any, for none: the start
// has no weight in it (Cullum and Willoughby 1985).
func (t *tridiagonal) identify(value, norm float64, n int) (p ritzPair, genuine bool) {
	const leastWeight = 1e-4 // a true pair has about 1
	if at := slices.IndexFunc(t.locked, func(old ritzPair) bool { return math.Abs(value-old.value) <= lockResidual*norm }); at >= 0 {
		return t.locked[at], true
	}
	p = t.pair(value, norm)
	if at := slices.IndexFunc(t.locked, func(old ritzPair) bool { return p.repeats(&old, norm) }); at >= 0 {
		return t.locked[at], true
	}
	if weight := math.Abs(p.coefficients[0]) * math.Sqrt(float64(n)); weight < leastWeight {
		return p, false
	}
	if p.residual <= lockResidual*norm && p.whole() {
		t.locked = append(t.locked, p)
	}
	return p, true
}

// pair returns the Ritz pair of an eigenvalue of the tridiagonal matrix, by inverse iteration.
func (t *tridiagonal) pair(value, norm float64) ritzPair {
	m := len(t.diagonal)
	s, work := make([]float64, m), split(make([]float64, 3*m), 3)
	for j := range s {
		s[j] = float64(int32(uint32(j*j+1) * 0x9e3779b9))
	}
	var growth float64
	for range 2 {
		copy(work[0], t.norms[1:])
		copy(work[1], t.diagonal)
		copy(work[2], t.norms[1:])
		floats.AddConst(-value-1e-14*norm, work[1]) // not quite singular
		gonum.Implementation{}.Dgtsv(m, 1, work[0], work[1], work[2], s, 1)
		growth = floats.Norm(s, 2)
		floats.Scale(1/growth, s)
	}
	// 1/growth is the residual within the tridiagonal matrix, so no failure above can pass for convergence. Rounding adds the rest.
	p := ritzPair{value: value, residual: math.Hypot(math.Abs(s[m-1])*t.norms[m]+1/growth, resolution*norm), coefficients: s}
	for j, c := range s {
		floats.AddScaled(p.sketch[:], c/t.norms[j], t.sketches[j][:])
	}
	return p
}

// repeats reports whether p is a locked pair again, or a ghost that is on its way there.
func (p *ritzPair) repeats(locked *ritzPair, norm float64) bool {
	return math.Abs(p.value-locked.value) <= max(p.residual, 1e-5*norm) && p.distance(locked) < 0.4
}

// distance is about that of p's vector from the line of q's. A ghost's vector may be of any length, and a true one's is 1.
func (p *ritzPair) distance(q *ritzPair) float64 {
	var rest kernels.Sketch
	floats.AddScaledTo(rest[:], p.sketch[:], -floats.Dot(p.sketch[:], q.sketch[:])/floats.Dot(q.sketch[:], q.sketch[:]), q.sketch[:])
	return floats.Norm(rest[:], 2)
}

// whole reports whether the vector is about as long as it should be, and has not cancelled against a ghost.
func (p *ritzPair) whole() bool { return floats.Norm(p.sketch[:], 2) > 0.5 }

// halves returns the mix of the vector's two halves that is longest, and the length of the other mix beside it.
func (p *ritzPair) halves() (mix [2]float64, rest float64) {
	var first, second, cross float64
	for pair := range slices.Chunk(p.sketch[:], 2) {
		first, second, cross = first+pair[0]*pair[0], second+pair[1]*pair[1], cross+pair[0]*pair[1]
	}
	sine, cosine := math.Sincos(math.Atan2(2*cross, first-second) / 2)
	for pair := range slices.Chunk(p.sketch[:], 2) {
		rest = math.Hypot(rest, cosine*pair[1]-sine*pair[0])
	}
	return [2]float64{cosine, sine}, rest / math.Sqrt(first+second)
}

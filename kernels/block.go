package kernels

import (
	"slices"
	"unsafe"
)

// BlockStep divides the bounds of the ranges that [Tier.Dots] and [Tier.Combine] take.
const BlockStep = 32

// Dots adds the inner product of a[i] and b[j] over [lo, hi) to out[i][j].
func (t *Tier) Dots(out, a, b [][]float64, lo, hi int) {
	held := new(struct { // in one piece, since the call of a kernel sends it to the heap
		square      [4][4]float64
		left, right [4][]float64
	})
	square, left, right := &held.square, &held.left, &held.right
	for j := 0; j < len(b); j += 4 {
		cols := four(right, b[j:], lo, hi)
		for i := 0; i < len(a); i += 4 {
			rows := four(left, a[i:], lo, hi)
			t.dots(square, left, right, lo, hi)
			for r := range rows {
				sums := out[i+r][j:][:cols]
				for c := range sums {
					sums[c] += square[r][c&3]
				}
			}
		}
	}
}

// four fills group from the start of vectors, repeating the last if there are
// fewer than four, and returns how many it took.
func four(group *[4][]float64, vectors [][]float64, lo, hi int) int {
	if lo >= hi || (lo|hi)%BlockStep != 0 {
		panic("kernels: bad range of a block")
	}
	count := min(4, len(vectors))
	for k := range group {
		group[k] = vectors[min(k, count-1)][:hi]
	}
	return count
}

// Weights are the coefficients of linear combinations, arranged for [Tier.Combine].
type Weights [][4]float64

// Arrange returns the weights for combinations[j][k], the coefficient of source k in combination j. It reuses w's memory.
func (w Weights) Arrange(combinations [][]float64, sources int) Weights {
	w = slices.Grow(w[:0], (len(combinations)+3)/4*sources)
	for j := 0; j < len(combinations); j += 4 {
		row := func(c int) []float64 { return combinations[min(j+c, len(combinations)-1)][:sources] }
		b, c, d := row(1), row(2), row(3)
		for k, a := range row(0) {
			w = append(w, [4]float64{a, b[k], c[k], d[k]})
		}
	}
	return w
}

// Combine sets dst[j] to combination j of src over [lo, hi). No dst may be a src.
func (t *Tier) Combine(dst, src [][]float64, w Weights, lo, hi int) {
	for _, s := range src {
		_ = s[hi-1]
	}
	var out [4][]float64
	for j := 0; j < len(dst); j += 4 {
		four(&out, dst[j:], lo, hi)
		t.combine(&out, &src[0], &w[j/4*len(src):][:len(src)][0], len(src), lo, hi)
	}
}

func dotsPortable(out *[4][4]float64, a, b *[4][]float64, lo, hi int) {
	b0, b1, b2, b3 := b[0][lo:hi], b[1][lo:hi], b[2][lo:hi], b[3][lo:hi]
	for r := range a {
		var s0, s1, s2, s3 float64
		for i, x := range a[r][lo:hi] {
			s0, s1, s2, s3 = s0+x*b0[i], s1+x*b1[i], s2+x*b2[i], s3+x*b3[i]
		}
		out[r] = [4]float64{s0, s1, s2, s3}
	}
}

func combinePortable(dst *[4][]float64, src *[]float64, weights *[4]float64, count, lo, hi int) {
	sources, all := unsafe.Slice(src, count), unsafe.Slice(weights, count)
	for i := lo; i < hi; i++ {
		var s0, s1, s2, s3 float64
		for k, source := range sources {
			x, w := source[i], &all[k]
			s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
		}
		dst[0][i], dst[1][i], dst[2][i], dst[3][i] = s0, s1, s2, s3
	}
}

package kernels

import (
	"math/rand/v2"
	"sync"
	"unsafe"
)

// Pair holds one node's entry of two vectors.
type Pair = [2]float32

// MulPairs sets rows [lo, hi) of y to those of A·x, for compressed rows as in [Tier.Recur]. Sums are float64.
func (t *Tier) MulPairs(y, x []Pair, offsets []int64, neighbours []int32, lo, hi int) {
	_, _, _ = y[lo:hi][0], x[hi-1], neighbours[:offsets[hi]]
	t.mulPairs(&y[0], &x[0], &offsets[0], unsafe.SliceData(neighbours), lo, hi)
}

func mulPairsPortable(y, x *Pair, offsets *int64, neighbours *int32, lo, hi int) {
	starts := unsafe.Slice(offsets, hi+1)
	out, entries := unsafe.Slice(y, hi), unsafe.Slice(neighbours, starts[hi])
	for i := lo; i < hi; i++ {
		var first, second float64
		for _, j := range entries[starts[i]:starts[i+1]] {
			p := (*Pair)(unsafe.Add(unsafe.Pointer(x), int(j)*int(unsafe.Sizeof(*x))))
			first, second = first+float64(p[0]), second+float64(p[1])
		}
		out[i] = Pair{float32(first), float32(second)}
	}
}

// SketchRows is the length of a [Sketch], and divides the bounds that [Tier.Advance] takes.
const SketchRows = 64

// A Sketch is two vectors side by side, folded into a few rows with random weights
// near ±1. It keeps lengths and angles roughly, and linear combinations exactly.
type Sketch = [2 * SketchRows]float64

const sketchStarts = 1024

var sketchWeights = sync.OnceValue(func() []float64 {
	weights, random := make([]float64, 2*(sketchStarts+SketchRows)), rand.New(rand.NewPCG(1, 1))
	for k := 0; k < len(weights); k += 2 {
		weights[k] = (0.75 + random.Float64()/2) * float64(2*random.IntN(2)-1)
		weights[k+1] = weights[k]
	}
	return weights
})

// Advance sets rows [lo, hi) of next to terms[0]·a + terms[1]·b + terms[2]·next.
// It adds them to sketch, and returns the sum of their squares.
func (t *Tier) Advance(next, a, b []Pair, terms *[3]float64, sketch *Sketch, lo, hi int) float64 {
	weights, squares := sketchWeights(), new([4]float64)
	for ; lo < hi; lo += SketchRows {
		hash := uint64(lo) * 0x9e3779b97f4a7c15
		start := (hash ^ hash>>32) * 0xd6e8feb86659fd93 >> 32 % sketchStarts
		t.advance((*pairRows)(next[lo:]), (*pairRows)(a[lo:]), (*pairRows)(b[lo:]), terms, sketch, (*Sketch)(weights[2*start:]), squares)
	}
	return squares[0] + squares[1] + squares[2] + squares[3]
}

type pairRows = [SketchRows]Pair

func advancePortable(next, a, b *pairRows, terms *[3]float64, sketch, weights *Sketch, squares *[4]float64) {
	square := 0.0
	for i := range next {
		for k := range 2 {
			next[i][k] = float32(terms[0]*float64(a[i][k]) + terms[1]*float64(b[i][k]) + terms[2]*float64(next[i][k]))
			x := float64(next[i][k])
			square, sketch[2*i+k] = square+x*x, sketch[2*i+k]+weights[2*i+k]*x
		}
	}
	squares[0] += square
}

package kernels

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomPairs(t *testing.T, n int, random *rand.Rand) []Pair {
	pairs := make([]Pair, n)
	for i := range pairs { // small whole numbers, so that every sum is exact
		pairs[i] = Pair{float32(random.IntN(200) - 100), float32(random.IntN(200) - 100)}
	}
	return guarded(t, pairs...)
}

func TestMulPairsSumsEachRowsNeighbours(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		const n = 30
		x, y := randomPairs(t, n, random), randomPairs(t, n, random)
		want, offsets, neighbours := append([]Pair{}, y...), []int64{0}, []int32{}
		for i := range n {
			var sum Pair
			for range i % 14 {
				j := random.IntN(n)
				neighbours, sum = append(neighbours, int32(j)), Pair{sum[0] + x[j][0], sum[1] + x[j][1]}
			}
			if offsets = append(offsets, int64(len(neighbours))); 2 <= i && i < n-1 {
				want[i] = sum
			}
		}
		tier.MulPairs(y, x, offsets, neighbours, 2, n-1)
		expectSame(t, "the product", y, want)
	})
}

func TestAdvanceCombinesAndItsSketchKeepsLengths(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		const n = 40 * SketchRows
		next, a, b := randomPairs(t, n, random), randomPairs(t, n, random), randomPairs(t, n, random)
		want, square := append([]Pair{}, next...), 0.0
		for i := SketchRows; i < n; i++ {
			for k := range 2 {
				want[i][k] = 2*a[i][k] - b[i][k]/2 + 3*next[i][k]
				square += float64(want[i][k]) * float64(want[i][k])
			}
		}
		sketch := &guarded(t, Sketch{})[0]
		got := tier.Advance(next, a, b, &[3]float64{2, -0.5, 3}, sketch, SketchRows, n)
		expectSame(t, "the next vector", next, want)
		if ratio := dot(sketch[:], sketch[:]) / square; got != square || math.Abs(ratio-1) > 0.4 {
			t.Errorf("the squares sum to %v, not %v, and the sketch has %v of that", got, square, ratio)
		}
		tier.Advance(next, a, b, &[3]float64{0, 0, -1}, sketch, SketchRows, n)
		if left := dot(sketch[:], sketch[:]); left > 1e-20*square {
			t.Errorf("a vector and its negative leave %v", left)
		}
	})
}

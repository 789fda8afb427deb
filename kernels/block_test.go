package kernels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// wholeVectors returns guarded vectors of small integers, whose sums are exact in any order.
func wholeVectors(t *testing.T, random *rand.Rand, count, length int) [][]float64 {
	vectors := make([][]float64, count)
	for k := range vectors {
		vectors[k] = guarded(t, make([]float64, length)...)
		for i := range vectors[k] {
			vectors[k][i] = float64(random.IntN(2001) - 1000)
		}
	}
	return vectors
}

func cloneAll(vectors [][]float64) [][]float64 {
	clones := make([][]float64, len(vectors))
	for k, v := range vectors {
		clones[k] = slices.Clone(v)
	}
	return clones
}

const blockLength = 5 * BlockStep

var blockCases = []struct{ a, b, lo, hi int }{
	{1, 1, 0, BlockStep}, {4, 4, 0, blockLength}, {3, 9, BlockStep, 4 * BlockStep}, {6, 2, 4 * BlockStep, blockLength},
}

func TestDotsAdds(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		for _, c := range blockCases {
			a, b, out := wholeVectors(t, random, c.a, blockLength), wholeVectors(t, random, c.b, blockLength), wholeVectors(t, random, c.a, c.b)
			want := cloneAll(out)
			tier.Dots(out, a, b, c.lo, c.hi)
			for i := range a {
				for j := range b {
					want[i][j] += dot(a[i][c.lo:c.hi], b[j][c.lo:c.hi])
				}
				expectSame(t, fmt.Sprint(c), out[i], want[i])
			}
		}
	})
}

func TestCombineSetsOnlyItsRange(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		for _, c := range blockCases {
			dst, src, weights := wholeVectors(t, random, c.a, blockLength), wholeVectors(t, random, c.b, blockLength), wholeVectors(t, random, c.a, c.b)
			want := cloneAll(dst)
			tier.Combine(dst, src, Weights(nil).Arrange(weights, c.b), c.lo, c.hi)
			for j := range dst {
				clear(want[j][c.lo:c.hi])
				for k, weight := range weights[j] {
					for i := c.lo; i < c.hi; i++ {
						want[j][i] += weight * src[k][i]
					}
				}
				expectSame(t, fmt.Sprint(c), dst[j], want[j])
			}
		}
	})
}

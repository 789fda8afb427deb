package kernels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRecurSetsOnlyItsRows(t *testing.T) {
	degrees := []int{0, 1, 200, 3, 0, 47, 49, 2, 0} // on both sides of how far the kernel looks ahead
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		n, offsets := len(degrees), []int64{0}
		var neighbours []int32
		for _, degree := range degrees {
			for range degree {
				neighbours = append(neighbours, random.Int32N(int32(n)))
			}
			offsets = append(offsets, int64(len(neighbours)))
		}
		lines := guarded(t, make([]Line, 3*n)...)
		previous, current, source := lines[:n], lines[n:2*n], lines[2*n:]
		var terms Terms
		for _, rows := range [][2]int{{0, n}, {0, 1}, {2, 6}, {n - 1, n}} {
			for k := range LineWidth {
				for i := range lines {
					lines[i][k] = float32(random.IntN(201) - 100)
				}
				for term := range terms {
					terms[term][k] = float64(random.IntN(17)-8) / 4
				}
			}
			want := slices.Clone(lines)
			for i := rows[0]; i < rows[1]; i++ {
				for k := range LineWidth {
					var sum float64
					for _, j := range neighbours[offsets[i]:offsets[i+1]] {
						sum += float64(current[j][k])
					}
					weights := []float64{terms[0][k], terms[1][k], terms[2][k], terms[3][k]}
					want[i][k] = float32(dot(weights, []float64{sum, float64(current[i][k]), float64(previous[i][k]), float64(source[i][k])}))
				}
			}
			tier.Recur(previous, current, source, offsets, neighbours, rows[0], rows[1], &terms)
			expectSame(t, fmt.Sprint("rows ", rows), lines, want)
		}
	})
}

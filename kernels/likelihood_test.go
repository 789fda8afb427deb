package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func randomFeatures(random *rand.Rand, count int) []Feature {
	features := make([]Feature, count)
	for k := range features {
		for i := range features[k] {
			features[k][i] = float32(random.IntN(33)-16) / 16
		}
	}
	return features
}

// Every number here is a small multiple of a power of two, so sums are exact in any order.
func TestAddWeightedIsThePlainSum(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		for _, size := range some([]struct{ d, toRows, toCols int }{{3, 3, 3}, {1, 1, 1}, {3, 6, 0}, {17, 2, 5}}) {
			lookup := &Lookup{Scale: 1024, Offset: 700} // t beyond [−0.68, 1.32] falls off the ends
			for k := range 2 * LookupCells {
				lookup.Cells[k%2][k/2] = float32(random.IntN(65) - 32)
			}
			rows := Side{randomFeatures(random, size.d), randomFeatures(random, size.toCols), guarded(t, randomFeatures(random, size.toRows)...)}
			cols := Side{randomFeatures(random, size.d), randomFeatures(random, size.toRows), guarded(t, randomFeatures(random, size.toCols)...)}
			wantRows, wantCols := append([]Feature{}, rows.Sums...), append([]Feature{}, cols.Sums...)
			tile, diagonal := randomTile(random), size.d == 3
			for pair := range TileSide * TileSide {
				i, j := pair/TileSide, pair%TileSide
				if diagonal && i == j {
					continue
				}
				var product float32
				for k := range size.d {
					product += rows.Points[k][i] * cols.Points[k][j]
				}
				w := lookup.Cells[tile[j/8][i]>>(j%8)&1][min(max(int(1024*product+700), 0), LookupCells-1)]
				for k := range wantRows {
					wantRows[k][i] += w * cols.Terms[k][j]
				}
				for k := range wantCols {
					wantCols[k][j] += w * rows.Terms[k][i]
				}
			}
			tier.AddWeighted(rows, cols, tile, lookup, diagonal, &guarded(t, WeighScratch{})[0])
			expectSame(t, fmt.Sprint("rows at ", size), rows.Sums, wantRows)
			expectSame(t, fmt.Sprint("columns at ", size), cols.Sums, wantCols)
		}
	})
}

func TestMarginsSumTheShortPairs(t *testing.T) {
	const n, margin = TileSide + 77, 0.25 + 0x1p-10 // scores are multiples of 1/16, so none is in doubt
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		for _, d := range some([]int{3, 8, 9}) {
			m, rows, cols := tier.NewMargins(2, d), make([][]float64, n), make([][]float64, n)
			m.SetMargin(margin)
			for i := range n {
				for range d {
					rows[i], cols[i] = append(rows[i], float64(random.IntN(7)-3)/4), append(cols[i], float64(random.IntN(7)-3)/4)
				}
				m.SetNode(i, rows[i], cols[i])
			}
			e := m.NewEquations()
			e.sums = guarded(t, e.sums...)
			for row := range 2 {
				tiles := []*Tile{randomTile(random), randomTile(random)}
				e.Clear()
				for col, tile := range tiles {
					m.Add(e, tile, row, col, n)
				}
				var short, near int
				var square float64
				for i := row * TileSide; i < min(n, (row+1)*TileSide); i++ {
					want := make([]float64, (d+1)*d)
					for j, y := range cols {
						score, target := dot(rows[i], y), -margin
						if tiles[j/TileSide].Has(i%TileSide, j%TileSide) {
							target = margin
						}
						if i == j || score/target > 1 {
							continue
						}
						if short, square = short+1, square+(target-score)*(target-score); math.Abs(score) < margin {
							near++
						}
						for l, yl := range y {
							for k, yk := range y {
								want[k*d+l] += yk * yl
							}
							want[d*d+l] += (target - score) * yl
						}
					}
					for at, sum := range want {
						if got := e.Sum(i%TileSide, at/d)[at%d]; float64(got) != sum {
							t.Fatalf("d = %d: sum %d of node %d is %v, not %v", d, at, i, got, sum)
						}
					}
				}
				if e.Short != short || e.Near != near || math.Abs(e.Square/square-1) > 1e-4 {
					t.Fatalf("d = %d: %d short, %d near, square %v; want %d, %d, %v", d, e.Short, e.Near, e.Square, short, near, square)
				}
			}
		}
	})
}

func BenchmarkAddWeighted(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, tier := range Available() {
		for _, d := range []int{3, 16} {
			b.Run(fmt.Sprintf("%s/d=%d", tier.Name, d), func(b *testing.B) {
				x, y := randomFeatures(random, d), randomFeatures(random, d)
				rows, cols := Side{x, x, make([]Feature, d)}, Side{y, y, make([]Feature, d)}
				tile, lookup, scratch := randomTile(random), &Lookup{Scale: 500, Offset: 1024}, new(WeighScratch)
				for b.Loop() {
					tier.AddWeighted(rows, cols, tile, lookup, false, scratch)
				}
				b.ReportMetric(float64(b.N)*TileSide*TileSide/b.Elapsed().Seconds()/1e9, "Gpairs/s")
			})
		}
	}
}

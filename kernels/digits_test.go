package kernels

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestMultiplyIsExactOnTheRoundedVector(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		entries := []func(j int) float64{
			func(int) float64 { return random.NormFloat64() },
			func(int) float64 { return 1 },
			func(int) float64 { return -3e-20 },
			func(j int) float64 { return float64(j%2*2 - 1) },
			func(j int) float64 { return float64(j / 255) },
		}
		count := len(entries)
		digits, rounded, steps, uniform := make([]Digits, count), make([][TileSide]float64, count), make([]float64, count), make([]Uniform, count)
		for k, entry := range entries {
			var x [TileSide]float64
			for j := range x {
				x[j] = entry(j)
			}
			steps[k], _ = tier.Measure(&x, new(RoundScratch))
			uniform[k] = tier.Round(&digits[k], &rounded[k], &x, steps[k], new(RoundScratch))
			for j := range x {
				if math.Abs(rounded[k][j]-x[j]) > 0.500001*steps[k] {
					t.Fatalf("vector %d: %v rounds to %v at a step of %v", k, x[j], rounded[k][j], steps[k])
				}
			}
		}
		parts, scratch := guarded(t, make([]Sums, count)...), &guarded(t, ProductScratch{})[0]
		for kind, tile := range testTiles(random) {
			tier.Multiply(parts, tile, tile, digits, scratch)
			tier.Multiply(parts, tile, tile, digits, scratch)
			for k := range parts {
				total, y := &guarded(t, Sums{})[0], new([TileSide]float64)
				tier.Drain(total, &parts[k]) // which must clear it for the next tile
				tier.AddScaled(y, total, 2*uniform[k].Empty, steps[k]/2)
				if kind > 0 { // an empty or a full tile
					AddToAll(total, -2*[]int32{1: uniform[k].Empty, 2: uniform[k].Full}[kind])
					expectSame(t, "a uniform tile", total[:], make([]int32, TileSide))
				}
				for i, got := range y {
					var want float64
					for j, x := range &rounded[k] {
						if tile.Has(i, j) {
							want += x
						}
					}
					if math.Abs(got-want) > 1e-6*steps[k] {
						t.Fatalf("vector %d: row %d is %v, not %v", k, i, got, want)
					}
				}
			}
		}
	})
}

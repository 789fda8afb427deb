package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/rggbench/kernels/ars"
)

func logistic(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

func TestSampleIsNeverWrongAndSeldomAsks(t *testing.T) {
	const stream = 5
	key := ars.NewKey(42)
	lead := func(i, j int) float64 {
		low, high := key.Random(uint32(i/8), uint32(j), stream, 0)
		return float64(uint16([]uint64{low, high}[i%8/4] >> (i % 4 * 16)))
	}
	cubic := func(t float64) float64 { return min(1, max(0, 0.4+t*t*t)) }
	links := []struct {
		rule func(Scope) *Rule
		f    func(t float64) float64
	}{
		{func(s Scope) *Rule { return s.Step(0.125) }, func(t float64) float64 { return max(0, math.Copysign(1, t-0.125)) }},
		{func(s Scope) *Rule { return s.Affine(-0.5, 0.5) }, func(t float64) float64 { return (1 - t) / 2 }},
		{func(s Scope) *Rule { return s.Affine(0, 0.2) }, func(float64) float64 { return 0.2 }},
		{func(s Scope) *Rule { return s.Sigmoid(-30) }, func(t float64) float64 { return logistic(-30 * t) }},
		{func(s Scope) *Rule { return s.InverseSquare(0.01) }, func(t float64) float64 { return min(1, 0.01/(t*t)) }},
		{func(s Scope) *Rule {
			return s.Table(func(lo, hi float64) (float64, float64) { return cubic(lo), cubic(hi) })
		}, cubic},
	}
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		for _, d := range some([]int{2, 7}) {
			points := make([][]float64, 3*TileSide)
			for i := range points {
				points[i] = make([]float64, d)
				for k := range d {
					points[i][k] = (2*random.Float64() - 1) / math.Sqrt(float64(d))
				}
				if i%100 == 0 { // some pairs lie on the step, or just short of it
					clear(points[i])
					points[i][0], points[i][1] = 0.25, 0.25-float64(i%200)*1e-14
				}
			}
			for k, link := range links {
				s := tier.NewSampler(link.rule(Scope{D: d, Reach: 1}), key, stream, 3, d)
				for i, x := range points {
					s.SetPoint(i, x)
				}
				// The bits after the leading ones are all 0 for some pairs, and all 1 for the others.
				joined := func(i, j int) bool {
					return lead(i, j)+float64((i+j)%2)*(1-0x1p-30) < levelCount*link.f(dot(points[i], points[j]))
				}
				asked, tile := 0, &guarded(t, *randomTile(random))[0]
				s.Sample(tile, 1, 2, Known{}, &guarded(t, SampleScratch{})[0], func(i, j int) bool {
					asked++
					return joined(i, j)
				})
				what := fmt.Sprintf("link %d, d = %d", k, d)
				expectTile(t, what, tile, func(i, j int) bool { return joined(TileSide+i, 2*TileSide+j) })
				if asked > TileSide*TileSide/1000 {
					t.Errorf("%s: %d pairs were left to settle", what, asked)
				}
			}
		}
	})
}

func TestLeadIsThePortableOne(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		var key [6][4]uint32
		for k := range 24 {
			key[k/4][k%4] = random.Uint32()
		}
		for _, first := range [][4]uint32{{}, {1<<28 - tileGroups, 1<<31 - StripColumns, 1, 0}} {
			got, want := &guarded(t, leadStrip{})[0], new(leadStrip)
			tier.lead(got, &key, &first)
			leadPortable(want, &key, &first)
			for j := range want {
				expectSame(t, fmt.Sprint("column ", j, " from ", first), got[j][:], want[j][:])
			}
		}
	})
}

// The portable kernel divides, so it must leave the part of the bound that is for a 14-bit reciprocal.
func TestSigmoidLevelsAreWithinTheirBound(t *testing.T) {
	const forReciprocal = 2
	rule := Scope{D: 2, Reach: 1}.Sigmoid(1)
	var worst float64
	for z := 1e-3; z < 1e3; z *= 1.02 {
		var scores [TileSide]float32
		var low, high [TileSide]int32
		for i := range scores {
			scores[i] = float32(sigmoidScale * z * (1 + 0.02*float64(i)/TileSide) * float64(i%2*2-1))
		}
		given := scores
		sigmoid.levels(&low, &high, &scores, &rule.constants, nil)
		for i, score := range given {
			worst = max(worst, math.Abs(float64(low[i])+levelCount/2-levelCount*logistic(float64(score)/sigmoidScale)))
		}
	}
	if !(worst <= sigmoidError-forReciprocal) {
		t.Errorf("a level is off by %v", worst)
	}
	if (Scope{D: 3, Reach: 1}).Sigmoid(1e4) != nil {
		t.Error("a sigmoid too steep for float32 has a rule")
	}
}

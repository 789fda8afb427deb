package theory

import (
	"cmp"
	"math"
	"slices"

	"example.com/rggbench/engine/model"
)

// stretch is an interval of inner products, with what eight samples say of the link there.
type stretch struct {
	lo, hi    float64
	integral  float64
	roughness float64 // the integral of the link's distance from a quintic
}

// linkCuts returns, in increasing order, the inner products between which the
// link is nearly a polynomial. It splits the roughest stretch first, at a kink if
// there is one, so a steep link or a long table gets its cuts where they count.
func linkCuts(ball model.Ball, link model.Link, e effort) []float64 {
	var kinks, cuts []float64
	if kinked, ok := link.(model.Kinked); ok {
		kinks = kinked.Kinks()
	}
	spread := math.Sqrt(float64(ball.D)) * ball.Variance() // of the inner product
	stretches := []stretch{survey(link, kinks, -1, 1)}
	for total := stretches[0].integral; len(cuts) < e.maxCuts; {
		worst := slices.MaxFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.roughness, b.roughness) })
		if worst.roughness <= e.tolerance*min(spread, total) {
			break
		}
		cut := (worst.lo + worst.hi) / 2
		if inside := between(kinks, worst.lo, worst.hi); len(inside) > 0 {
			cut = inside[len(inside)/2]
		}
		left, right := survey(link, kinks, worst.lo, cut), survey(link, kinks, cut, worst.hi)
		stretches[slices.Index(stretches, worst)] = left
		stretches, cuts = append(stretches, right), append(cuts, cut)
		total += left.integral + right.integral - worst.integral
	}
	slices.Sort(cuts)
	return cuts
}

// survey samples the link on (lo, hi). Sixth differences vanish for a quintic.
func survey(link model.Link, kinks []float64, lo, hi float64) stretch {
	var f [8]float64
	s := stretch{lo: lo, hi: hi}
	first, last := math.Nextafter(lo, hi), math.Nextafter(hi, lo)
	for k := range f {
		f[k] = link.Prob(max(first, min(last, lo+(hi-lo)*float64(k)/7)))
		s.integral += f[k] * (hi - lo) / 8
	}
	for k := range 2 {
		difference := f[k] + f[k+6] - 6*(f[k+1]+f[k+5]) + 15*(f[k+2]+f[k+4]) - 20*f[k+3]
		s.roughness = max(s.roughness, math.Abs(difference)/64)
	}
	if len(between(kinks, lo, hi)) > 0 { // a narrow peak may hide between the samples
		least, most := link.Bounds(first, last)
		s.roughness += max(0, most-slices.Max(f[:])) + max(0, slices.Min(f[:])-least)
	}
	s.roughness *= hi - lo
	return s
}

// between returns the part of a sorted slice that lies strictly inside (lo, hi).
func between(sorted []float64, lo, hi float64) []float64 {
	first, _ := slices.BinarySearch(sorted, math.Nextafter(lo, hi))
	end, _ := slices.BinarySearch(sorted, hi)
	return sorted[first:max(first, end)]
}

// flatRadius returns the largest r with f constant on (−r, r).
func flatRadius(link model.Link) float64 {
	if threshold, ok := link.(model.Threshold); ok {
		return threshold.Tau // exactly
	}
	return bisect(0, 1, func(r float64) bool {
		least, most := link.Bounds(-r, r)
		return least == most
	})
}

// deadRadius returns the largest r with f = 0 on (−r, r). Nodes within it are isolated.
func deadRadius(link model.Link) float64 {
	if link.Prob(0) > 0 {
		return 0
	}
	return flatRadius(link)
}

// bisect returns the x in [lo, hi], to 2⁻⁵² of the interval, where below turns false.
func bisect(lo, hi float64, below func(x float64) bool) float64 {
	if below(hi) {
		return hi
	}
	for range 52 {
		if mid := (lo + hi) / 2; below(mid) {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

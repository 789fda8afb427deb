package likelihood

import (
	"context"
	"math"
	"slices"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/engine/theory"
)

// radius is what is known of a node's radius. The variance is 0 for a node that no pair can place.
type radius struct{ mean, variance float64 }

// innermost is a radius at which a node has no pair beyond the step. Its floor keeps scores within the kernels' range.
func innermost(tau float64) float64 { return max(0.8*math.Abs(tau), 0.01) }

// radiiFromDegrees returns the posterior of each radius, given how many of the
// node's pairs lie beyond the step, as seen from t = 0.
func (p *problem) radiiFromDegrees(ctx context.Context, link step) ([]radius, error) {
	degrees, err := p.graph.Degrees(ctx)
	if err != nil {
		return nil, err
	}
	shells := theory.ProfileOf(p.ball, model.Threshold{Tau: math.Abs(link.tau)}, p.n)
	count := len(shells.Mass)
	logOdds, logBase := make([]float64, count), make([]float64, count)
	for k, share := range shells.Degree {
		share = max(1e-300, min(share, 0.5))
		logOdds[k], logBase[k] = math.Log(share/(1-share)), math.Log(shells.Mass[k])+float64(p.n-1)*math.Log1p(-share)
	}
	width := (shells.Radius[count-1] - shells.Radius[0]) / float64(count) // what shells cannot resolve

	radii := make([]radius, p.n)
	return radii, sched.Ranges(ctx, p.Threads, p.n, side, func(_, lo, hi int) {
		logs := make([]float64, count)
		for i := lo; i < hi; i++ {
			beyond := float64(degrees[i])
			if link.tau*link.direction < 0 {
				beyond = float64(p.n-1) - beyond
			}
			if beyond == 0 {
				radii[i].mean = innermost(link.tau)
				continue
			}
			for k := range logs {
				logs[k] = logBase[k] + beyond*logOdds[k]
			}
			var total, first, second float64
			most := slices.Max(logs)
			for k, r := range shells.Radius {
				if logs[k] > most-20 {
					weight := math.Exp(logs[k] - most)
					total, first, second = total+weight, first+weight*r, second+weight*r*r
				}
			}
			mean := first / total
			radii[i] = radius{max(mean, innermost(link.tau)), max(0, second/total-mean*mean) + width*width + 1e-12}
		}
	})
}

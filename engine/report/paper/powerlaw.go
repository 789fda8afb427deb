package paper

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/report/figure"
	"example.com/rggbench/engine/report/internal/page"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/stats"
	"example.com/rggbench/engine/sweep"
)

const (
	papersLink   = "powerlaw:0.001"
	flattestLink = "powerlaw:0.0001" // the furthest from the cap that degree n puts on the tail
	hubDegree    = 300               // where the paper's log-log plots start
)

// powerLaw is Section 6.1: Figures 2 and 3.
func (s *study) powerLaw(ctx context.Context) error {
	e, err := s.run(ctx, "powerlaw")
	if err != nil {
		return err
	}
	n := e.N[0]
	cells := []sweep.Cell{cell(papersLink, uniform, n), cell(flattestLink, uniform, n), cell("powerlaw:0.01", uniform, n), cell(papersLink, 1.5, n)}
	var panels []figure.Panel
	var tails []tail
	for _, c := range cells {
		var pooled []int32
		for replicate := range e.Replicates {
			r, err := engine.Degrees(ctx, engine.Sampled(e.Model(sweep.Run{Cell: c, Replicate: replicate})), s.engineOptions())
			if err != nil {
				return err
			}
			pooled = append(pooled, r.Nodes.Degrees...)
		}
		panels, tails = append(panels, e.degreePanels(c, pooled[:n])...), append(tails, fitTail(pooled))
	}
	s.sections = append(s.sections, page.Section{Heading: "Power-law degrees", Figures: []*page.Figure{
		{Name: "figure2", Figure: figure.Figure{Panels: panels[:3]}, Caption: fmt.Sprintf(
			"Figure 2. The link min(1, α/t²), the degrees of one graph on %d nodes, and those above %d on log axes.", n, hubDegree)},
		{Name: "figure3", Figure: figure.Figure{Panels: panels[3:]}, Caption: "Figure 3. The same for other α, and at the bottom for ν = 3/2."},
	}})

	edges := func(c sweep.Cell) float64 {
		return e.mean(c, func(r *result.Result) float64 { return 2 * float64(r.Edges) / float64(r.N) })
	}
	papers, flattest := tails[0], tails[1]
	s.claims = append(s.claims, Claim{
		"§6.1, Figure 2", "The power-law link makes hubs, and a tail of degrees that is nearly straight on log axes.",
		"The largest degree is over 3 times the median, and a line fits the tail with R² > 0.95.",
		papers.hubs > 3 && papers.r2 > 0.95,
		fmt.Sprintf("At α = 0.001 the largest degree is %.1f times the median, and R² = %.3f.", papers.hubs, papers.r2),
	}, Claim{
		"§5", "For d = 3 the share of nodes of degree k falls like k^−2.5.",
		"The exponent fitted between the top 30% and the top 0.5% of degrees is within 0.3 of 2.5, for either α.",
		math.Abs(papers.exponent-2.5) < 0.3 || math.Abs(flattest.exponent-2.5) < 0.3,
		fmt.Sprintf("The exponent is %.2f at α = 0.001 and %.2f at α = 0.0001. Its limit for small α is d + 1 = 4.", papers.exponent, flattest.exponent),
	}, Claim{
		"Proposition 9", "The share of nodes of degree k or more falls at least as fast as k^−1.5.",
		"The exponent of that share, over the same degrees, is 1.5 or more for both α.",
		min(papers.exponent, flattest.exponent)-1 >= 1.5,
		fmt.Sprintf("It is %.2f at α = 0.001 and %.2f at α = 0.0001.", papers.exponent-1, flattest.exponent-1),
	}, Claim{
		"§6.1, Figure 3", "A measure with more mass at the centre gives more edges.",
		"The mean degree is larger for ν = 3/2 than for ν = ½.",
		edges(cells[3]) > edges(cells[0]),
		fmt.Sprintf("At α = 0.001 the mean degree is %.0f for ν = 3/2 and %.0f for ν = ½.", edges(cells[3]), edges(cells[0])),
	})
	return nil
}

func (e *experiment) degreePanels(c sweep.Cell, degrees []int32) []figure.Panel {
	setting := fmt.Sprintf("α = %s, ν = %v", strings.TrimPrefix(c.Link, "powerlaw:"), c.Nu)
	counts := figure.Series{Mark: figure.Points}
	if hubs := slices.DeleteFunc(slices.Clone(degrees), func(degree int32) bool { return degree <= hubDegree }); len(hubs) > 0 {
		bars := figure.Histogram(hubs, 60)
		for k, count := range bars.Y {
			counts.X, counts.Y = append(counts.X, (bars.X[k]+bars.X[k+1])/2), append(counts.Y, count)
		}
	}
	degree, nodes := figure.Axis{Label: "degree"}, figure.Axis{Label: "nodes"}
	return []figure.Panel{
		{Title: "Link, " + setting, X: figure.Axis{Label: "inner product t"}, Y: figure.Axis{Label: "f(t)", Include: []float64{0}},
			Series: []figure.Series{graphOf("", 0, -1, 1, e.Model(sweep.Run{Cell: c}).Link.Prob)}},
		{Title: "Degrees, " + setting, X: degree, Y: nodes, Series: []figure.Series{figure.Histogram(degrees, 80)}},
		{Title: fmt.Sprintf("Degrees above %d", hubDegree), X: figure.Axis{Label: "degree", Log: true}, Y: figure.Axis{Label: "nodes", Log: true},
			Series: []figure.Series{counts}},
	}
}

// tail is a power law fitted to large degrees.
type tail struct {
	exponent float64 // of the density: one more than that of the share above a degree
	r2       float64
	hubs     float64 // the largest degree over the median
}

func fitTail(degrees []int32) tail {
	slices.Sort(degrees)
	n := len(degrees)
	law := stats.FitPowerLaw(floats.LogSpan(make([]float64, 20), 0.3, 0.005), func(share float64) (float64, float64) {
		return float64(degrees[n-1-int(share*float64(n))]), share
	})
	return tail{1 - law.Exponent, law.RSquared, float64(degrees[n-1]) / float64(degrees[n/2])}
}

package paper

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/report/figure"
	"example.com/rggbench/engine/report/internal/page"
	"example.com/rggbench/engine/sweep"
)

const (
	eNorm = "errors.norm.e_norm"
	rmse  = "errors.norm.rmse"

	papersThreshold = "threshold:0.1"
	lowThreshold    = "threshold:0.01"
)

var eNormAxis = figure.Axis{Label: "E_norm", Log: true}

// norms is Section 6.2: Figures 4 to 6.
func (s *study) norms(ctx context.Context) error {
	e, err := s.run(ctx, "norms")
	if err != nil {
		return err
	}
	section := page.Section{Heading: "Norms from degrees", Text: []string{
		"The paper's E_norm is the root mean square error (RMSE) over the m nodes outside the threshold, divided by √m. " +
			"So it falls like 1/n where the RMSE has the parametric rate.",
	}}
	var single radii
	for k, link := range []string{papersThreshold, lowThreshold} {
		tau := "τ = " + strings.TrimPrefix(link, "threshold:")
		scaled, plain := e.curve(link, uniform, eNorm), e.curve(link, uniform, rmse)
		errors := figure.Panel{Title: "Error, " + tau, X: nodesAxis, Y: figure.Axis{Label: "error", Log: true}, Series: []figure.Series{
			scaled.series("E_norm", 1), plain.series("RMSE", 0), scaled.parametric("rate 1/√n", scaled[0]), plain.parametric("", plain.last()),
		}}
		sorted := figure.Panel{Title: "Sorted norms, " + tau, X: figure.Axis{Label: "rank / n"}, Y: figure.Axis{Label: "norm", Include: []float64{0, 1}}}
		var graph radii
		for color, n := range []int{100, 1000, 10000} {
			if graph, err = s.radiiOf(ctx, e, cell(link, uniform, n)); err != nil {
				return err
			}
			sorted.Series = append(sorted.Series, quantiles(fmt.Sprintf("estimates, n = %d", n), figure.Line, color, graph.estimates))
		}
		sorted.Series = append(sorted.Series, quantiles("true norms", figure.Dashed, figure.Black, graph.truth))
		section.Figures = append(section.Figures, &page.Figure{
			Name: fmt.Sprint("figure", 4+k), Figure: figure.Figure{Panels: []figure.Panel{errors, sorted}},
			Caption: fmt.Sprintf("Figure %d. The error of the norms at %s, and the sorted estimates of single graphs beside the true norms of the largest.", 4+k, tau),
		})
		if link == papersThreshold {
			single = graph
		}
	}

	papers, low := e.curve(papersThreshold, uniform, eNorm), e.curve(lowThreshold, uniform, eNorm)
	parametric, rate := e.curve(papersThreshold, uniform, rmse).tail(3).isParametric()
	inner, outer := single.rmse(0.1, 0.5), single.rmse(0.8, 1)
	s.claims = append(s.claims, Claim{
		"§6.2, Figure 4", "The norm estimator converges at the parametric rate.",
		"Over the three largest n, the rate of the RMSE " + parametricTest, parametric,
		fmt.Sprintf("At τ = 0.1 the RMSE has rate %s, and E_norm %.2f.", rate, papers.tail(3).rate()),
	}, Claim{
		"§6.2, Figure 4", "Norms near 1 converge more slowly.",
		"In one graph on 10,000 nodes, the RMSE is larger for norms above 0.8 than for those from 0.1 to 0.5.", outer > inner,
		fmt.Sprintf("The RMSE is %.2g above 0.8 and %.2g from 0.1 to 0.5.", outer, inner),
	}, Claim{
		"§6.2, Figure 5", "A threshold nearer 0 makes the norms harder to recover.",
		"E_norm is larger at τ = 0.01 than at τ = 0.1, for every n.", low.above(papers),
		fmt.Sprintf("At n = %d, E_norm is %.2g for τ = 0.01 and %.2g for τ = 0.1.", low.last().N, low.last().Mean, papers.last().Mean),
	})

	measures, err := s.measures(ctx)
	section.Figures = append(section.Figures, measures)
	s.sections = append(s.sections, section)
	return err
}

// measures returns Figure 6.
func (s *study) measures(ctx context.Context) (*page.Figure, error) {
	e, err := s.run(ctx, "measures")
	if err != nil {
		return nil, err
	}
	errors := figure.Panel{Title: "Error, τ = 0.1", X: nodesAxis, Y: eNormAxis}
	densities := figure.Panel{Title: "Law of the squared norm", X: figure.Axis{Label: "squared norm"}, Y: figure.Axis{Label: "density", Include: []float64{0}}}
	ordered, evidence := true, []string{}
	for k, nu := range e.Nu {
		c, label := e.curve(papersThreshold, nu, eNorm), fmt.Sprint("ν = ", nu)
		errors.Series = append(errors.Series, c.series(label, k))
		// At ν = 0 the density has a pole at 1.
		densities.Series = append(densities.Series, graphOf(label, k, 0, 0.99, distuv.Beta{Alpha: 1.5, Beta: nu + 0.5}.Prob))
		ordered = ordered && (k == 0 || e.curve(papersThreshold, e.Nu[k-1], eNorm).tail(3).above(c.tail(3)))
		evidence = append(evidence, fmt.Sprintf("%.2g for %s", c.last().Mean, label))
	}
	s.claims = append(s.claims, Claim{
		"§6.2, Figure 6", "A larger ν gives a smaller norm error.", "E_norm falls with each step in ν, at each of the three largest n.", ordered,
		fmt.Sprintf("At n = %d, E_norm is %s.", slices.Max(e.N), strings.Join(evidence, ", ")),
	})
	return &page.Figure{
		Name: "figure6", Figure: figure.Figure{Panels: []figure.Panel{errors, densities}},
		Caption: "Figure 6. The error of the norms under other measures, and the density of the squared norm, Beta(d/2, ν + ½).",
	}, nil
}

// radii are the norms of one graph's nodes.
type radii struct{ truth, estimates []float64 }

// radiiOf samples the first graph of a cell again, as a store keeps nothing of nodes.
func (s *study) radiiOf(ctx context.Context, e *experiment, c sweep.Cell) (radii, error) {
	r, err := engine.Degrees(ctx, engine.Sampled(e.Model(sweep.Run{Cell: c})), s.engineOptions())
	if err != nil {
		return radii{}, err
	}
	graph := radii{estimates: r.Nodes.Norms}
	for i := range r.N {
		graph.truth = append(graph.truth, floats.Norm(r.Nodes.Points.RawRowView(i), 2))
	}
	return graph, nil
}

// rmse is that of the nodes whose true norm lies from lo to hi.
func (r radii) rmse(lo, hi float64) float64 {
	var squares, count float64
	for i, truth := range r.truth {
		if lo <= truth && truth <= hi {
			squares, count = squares+(r.estimates[i]-truth)*(r.estimates[i]-truth), count+1
		}
	}
	return math.Sqrt(squares / count)
}

func quantiles(label string, mark figure.Mark, color int, values []float64) figure.Series {
	sorted := slices.Sorted(slices.Values(values))
	s := graphOf(label, color, 0, 1, func(share float64) float64 { return sorted[int(share*float64(len(sorted)))] })
	s.Mark = mark
	return s
}

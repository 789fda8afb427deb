package paper

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/rggbench/engine/report/figure"
	"example.com/rggbench/engine/report/internal/page"
	"example.com/rggbench/engine/sweep"
	"example.com/rggbench/engine/theory"
)

const (
	smoothLink = "logistic:-5"
	flatLink   = "logistic:-0.1"
	ours       = "rggbench"
)

var (
	gramAxis       = figure.Axis{Label: "Gram error", Log: true}
	nonlinearLinks = []string{papersThreshold, smoothLink}
)

func (e *experiment) gram(link, estimator string) curve {
	return e.curve(link, uniform, "errors.gram."+estimator)
}

// gram is Section 6.3, with Figures 7 and 8, and what goes past the paper.
func (s *study) gram(ctx context.Context) error {
	logistic, err := s.run(ctx, "logistic")
	if err != nil {
		return err
	}
	e, err := s.run(ctx, "estimators")
	if err != nil {
		return err
	}
	theories := map[string]*theory.Description{}
	for _, link := range e.Links {
		if theories[link], err = theory.Describe(ctx, e.Model(sweep.Run{Cell: cell(link, uniform, slices.Max(e.N))}), s.Threads); err != nil {
			return err
		}
	}
	errors := s.heic(e, logistic)
	gaps, err := s.gaps(ctx, logistic)
	if err != nil {
		return err
	}
	spectra, err := s.spectra(ctx, e, theories)
	if err != nil {
		return err
	}
	s.sections = append(s.sections,
		page.Section{Heading: "The Gram matrix", Figures: []*page.Figure{errors, gaps}},
		page.Section{Heading: "Past the paper", Figures: []*page.Figure{s.floors(e, theories), spectra}, Text: []string{
			"The paper takes the ball's orthogonal polynomials to be the operator's eigenfunctions, which they are only for a linear link. " +
				"Under any other, HEiC finds the right directions with distorted radii, and its error stops at a floor. " +
				"The corrected estimator repairs the radii, and mle then maximises each node's likelihood.",
		}})
	return nil
}

// heic returns Figure 7.
func (s *study) heic(e, logistic *experiment) *page.Figure {
	boxes := figure.Series{Mark: figure.Boxes, Color: 1}
	for _, stat := range e.gram(papersThreshold, "heic") {
		boxes.X, boxes.Samples = append(boxes.X, float64(stat.N)), append(boxes.Samples, stat.Values)
	}
	curves := figure.Panel{Title: "HEiC, logistic links", X: nodesAxis, Y: gramAxis}
	for k, link := range logistic.Links {
		curves.Series = append(curves.Series, logistic.gram(link, "heic").series(steepness(link), k))
	}

	rate := func(link string) float64 { return e.gram(link, "heic").tail(2).rate() }
	parametric, smoothRate := e.gram(smoothLink, "heic").tail(2).isParametric()
	flat := logistic.gram(flatLink, "heic")
	better, evidence := true, []string{}
	for _, link := range nonlinearLinks {
		heic, corrected := e.gram(link, "heic"), e.gram(link, "corrected")
		better = better && heic.tail(3).above(corrected.tail(3))
		evidence = append(evidence, fmt.Sprintf("from %.3f to %.3f under %s", heic.last().Mean, corrected.last().Mean, link))
	}
	s.claims = append(s.claims, Claim{
		"Theorem 8, Figure 7", "HEiC's Gram error falls like 1/√n for a smooth link with a spectral gap.",
		"Between the two largest n, the rate under logistic:-5 " + parametricTest, parametric,
		fmt.Sprintf("The rate is %s under logistic:-5 and %.2f under threshold:0.1. Under the linear link it is %.2f.", smoothRate, rate(papersThreshold), rate("linear")),
	}, Claim{
		"§6.3, Figure 7", "At r = −0.1 the Gram error does not fall with n.", "Over all n here, the rate is above −0.05.", flat.rate() > -0.05,
		fmt.Sprintf("The rate is %.3f, and the error %.3f at n = %d.", flat.rate(), flat.last().Mean, flat.last().N),
	}, Claim{
		"§6.3", "Rescaling the rows to estimated norms improves HEiC.", "The corrected estimator, which does so, beats HEiC at each of the three largest n.", better,
		fmt.Sprintf("At n = %d the error goes %s.", slices.Max(e.N), strings.Join(evidence, ", and ")),
	})
	return &page.Figure{
		Name: "figure7", Caption: "Figure 7. HEiC's Gram error: box plots under the threshold link, and means under f(t) = 1/(1 + exp(r·t)).",
		Figure: figure.Figure{Panels: []figure.Panel{{Title: "HEiC, τ = 0.1", X: nodesAxis, Y: gramAxis, Series: []figure.Series{boxes}}, curves}},
	}
}

func steepness(link string) string {
	return "r = " + strings.Replace(strings.TrimPrefix(link, "logistic:"), "-", "−", 1)
}

// floors sets the three estimators beside what theory predicts for them.
func (s *study) floors(e *experiment, theories map[string]*theory.Description) *page.Figure {
	f := &page.Figure{Name: "estimators", Caption: "The Gram error of each estimator, with HEiC's predicted floor. " +
		"Under the threshold link, isolated nodes set a floor for any method. Under the others, corrected and mle nearly coincide with the Cramér–Rao bound, " +
		"which binds only unbiased estimates."}
	atFloor, falling := true, true
	var floorEvidence, fallEvidence []string
	for _, link := range e.Links {
		heic, corrected, mle, predicted := e.gram(link, "heic"), e.gram(link, "corrected"), e.gram(link, "mle"), theories[link]
		panel := figure.Panel{Title: link, X: nodesAxis, Y: gramAxis, Series: []figure.Series{
			heic.series("heic", 1), corrected.series("corrected", 0), mle.series("mle", 2),
		}}
		if floor := predicted.HEiCErrorFloor; floor != nil && slices.Contains(nonlinearLinks, link) {
			panel.Series = append(panel.Series, heic.guide("HEiC's floor", 1, func(int) float64 { return *floor }))
			atFloor = atFloor && math.Abs(heic.limit()/(*floor)-1) < 0.1
			floorEvidence = append(floorEvidence, fmt.Sprintf("%.4f against %.4f under %s", heic.limit(), *floor, link))
			falling = falling && corrected.tail(3).rate() <= -0.15 && mle.tail(3).rate() <= -0.15 && max(corrected.last().Mean, mle.last().Mean) < *floor/2
			fallEvidence = append(fallEvidence, fmt.Sprintf("%.2f and %.2f under %s", corrected.tail(3).rate(), mle.tail(3).rate(), link))
		}
		if floor := predicted.IsolatedErrorFloor; floor > 0 {
			panel.Series = append(panel.Series, mle.guide("floor of any method (isolated nodes)", figure.Black, func(int) float64 { return floor }))
		}
		if bound := predicted.CramerRaoBound; bound != nil {
			panel.Series = append(panel.Series, mle.guide("Cramér–Rao bound", figure.Black, func(n int) float64 {
				return *bound * math.Sqrt(float64(predicted.N)/float64(n))
			}))
		}
		f.Panels = append(f.Panels, panel)
	}
	complete := len(floorEvidence) == len(nonlinearLinks)
	s.claims = append(s.claims, Claim{
		ours, "HEiC's error flattens at the floor that the true eigenfunctions predict.",
		"The error, extrapolated from the two largest n as √(limit² + C/n), is within 10% of the floor.", complete && atFloor,
		"The limit is " + strings.Join(floorEvidence, ", and ") + ".",
	}, Claim{
		ours, "The errors of corrected and mle keep falling, far below that floor.", "Over the three largest n, each rate is −0.15 or steeper, and each error ends under half the floor.", complete && falling,
		"Their rates are " + strings.Join(fallEvidence, ", and ") + ".",
	})
	return f
}

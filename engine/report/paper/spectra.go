package paper

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/report/figure"
	"example.com/rggbench/engine/report/internal/page"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sweep"
	"example.com/rggbench/engine/theory"
)

// leading is how many eigenvalues the paper draws.
const leading = 10

var (
	rankAxis       = figure.Axis{Label: "rank"}
	eigenvalueAxis = figure.Axis{Label: "eigenvalue of A/n", Include: []float64{0}}
)

func (s *study) leadingEigenvalues(ctx context.Context, e *experiment, run sweep.Run) ([]float64, error) {
	r, err := engine.Spectrum(ctx, engine.Sampled(e.Model(run)), engine.Wanted{Top: leading}, s.engineOptions())
	if err != nil {
		return nil, err
	}
	return r.Eigenvalues, nil
}

// ranked returns values as points at the ranks from first.
func ranked(label string, color, first int, values []float64) figure.Series {
	s := figure.Series{Label: label, Mark: figure.Points, Color: color, Y: values}
	for k := range values {
		s.X = append(s.X, float64(first+k))
	}
	return s
}

// gaps returns Figure 8. A rising link has its cluster right after the top eigenvalue.
func (s *study) gaps(ctx context.Context, e *experiment) (*page.Figure, error) {
	f := &page.Figure{Name: "figure8", Caption: "Figure 8. The first 10 eigenvalues under logistic links at n = 1000, as means over the graphs. " +
		"The gap is the distance from the second to the fourth of them to the others."}
	var gaps []float64
	var evidence []string
	for _, link := range e.Links {
		mean, gap := make([]float64, leading), 0.0
		for replicate := range e.Replicates {
			values, err := s.leadingEigenvalues(ctx, e, sweep.Run{Cell: cell(link, uniform, 1000), Replicate: replicate})
			if err != nil {
				return nil, err
			}
			floats.AddScaled(mean, 1/float64(e.Replicates), values)
			gap += min(values[0]-values[1], values[3]-values[4]) / float64(e.Replicates)
		}
		f.Panels = append(f.Panels, figure.Panel{
			Title: fmt.Sprintf("%s, gap %.2g", steepness(link), gap), X: rankAxis, Y: eigenvalueAxis,
			Series: []figure.Series{
				ranked("second to fourth", 1, 2, mean[1:4]), ranked("others", 0, 1, mean[:1]), ranked("", 0, 5, mean[4:]),
				{Label: "gap", Mark: figure.Line, Color: figure.Black, X: []float64{4.3, 4.5, 4.5, 4.7}, Y: []float64{mean[3], mean[3], mean[4], mean[4]}},
			},
		})
		gaps, evidence = append(gaps, gap), append(evidence, fmt.Sprintf("%.2g at %s", gap, steepness(link)))
	}
	s.claims = append(s.claims, Claim{
		"§6.3, Figure 8", "The spectral gap closes as r nears 0.", "The mean gap at n = 1000 grows with each step in |r|.", slices.IsSorted(gaps),
		"The gap is " + strings.Join(evidence, ", ") + ".",
	})
	return f, nil
}

// spectra sets measured eigenvalues beside the true and the published ones.
func (s *study) spectra(ctx context.Context, e *experiment, theories map[string]*theory.Description) (*page.Figure, error) {
	n := slices.Max(e.N)
	var bySize, byRank []figure.Panel
	var truthMiss, publishedMiss float64
	var truthEvidence, publishedEvidence []string
	for _, link := range nonlinearLinks {
		truth, published := theories[link].OperatorEigenvalues[1], theories[link].PublishedEigenvalues[1]
		measured := figure.Series{Label: "measured"}
		for _, n := range e.N {
			measured.X = append(measured.X, float64(n))
			measured.Y = append(measured.Y, e.mean(cell(link, uniform, n), func(r *result.Result) float64 { return stat.Mean(r.Cluster.Eigenvalues, nil) }))
		}
		sizes, last := e.gram(link, "heic"), measured.Y[len(measured.Y)-1]
		bySize = append(bySize, figure.Panel{Title: "The cluster, " + link, X: nodesAxis, Y: figure.Axis{Label: "mean eigenvalue"}, Series: []figure.Series{
			measured,
			sizes.guide("true", figure.Black, func(int) float64 { return truth }),
			sizes.guide("formula (3)", 1, func(int) float64 { return published }),
		}})
		truthMiss, publishedMiss = max(truthMiss, math.Abs(last/truth-1)), max(publishedMiss, math.Abs(last/published-1))
		truthEvidence = append(truthEvidence, fmt.Sprintf("%.4f against %.4f under %s", last, truth, link))
		publishedEvidence = append(publishedEvidence, fmt.Sprintf("%.4f against %.4f under %s", last, published, link))

		values, err := s.leadingEigenvalues(ctx, e, sweep.Run{Cell: cell(link, uniform, n)})
		if err != nil {
			return nil, err
		}
		byRank = append(byRank, figure.Panel{Title: fmt.Sprintf("%s, n = %d", link, n), X: rankAxis, Y: eigenvalueAxis, Series: []figure.Series{
			ranked("measured", 0, 1, values), ranked("true", figure.Black, 1, trueSpectrum(theories[link])), ranked("formula (3)", 1, 1, publishedSpectrum(theories[link])),
		}})
	}
	test := fmt.Sprintf("At n = %d, the mean eigenvalue of the cluster is within 2%% of the prediction.", n)
	s.claims = append(s.claims,
		Claim{"Formula (3)", "The link's Gegenbauer coefficients are the operator's eigenvalues.", test, publishedMiss < 0.02, "It is " + strings.Join(publishedEvidence, ", and ") + "."},
		Claim{ours, "The operator's radial eigenproblems give its eigenvalues.", test, truthMiss < 0.02, "It is " + strings.Join(truthEvidence, ", and ") + "."})
	return &page.Figure{
		Name: "eigenvalues", Figure: figure.Figure{Columns: len(bySize), Panels: append(bySize, byRank...)},
		Caption: "Measured eigenvalues against the true ones and those of the paper's formula (3): the cluster as n grows, and the first 10 of one graph. " +
			"Small eigenvalues are hidden by the noise of a finite graph.",
	}, nil
}

func trueSpectrum(d *theory.Description) (values []float64) {
	for _, eigenvalue := range d.Spectrum {
		values = append(values, slices.Repeat([]float64{eigenvalue.Value}, int(min(leading, eigenvalue.Multiplicity)))...)
	}
	return largest(values)
}

// publishedSpectrum repeats the k-th value once for each orthogonal polynomial of degree k in three variables.
func publishedSpectrum(d *theory.Description) (values []float64) {
	for k, value := range d.PublishedEigenvalues {
		values = append(values, slices.Repeat([]float64{value}, (k+1)*(k+2)/2)...)
	}
	return largest(values)
}

// largest returns the leading values of a spectrum, which piles up at 0.
func largest(values []float64) []float64 {
	values = append(values, make([]float64, leading)...)
	slices.Sort(values)
	slices.Reverse(values)
	return values[:leading]
}

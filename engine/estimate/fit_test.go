package estimate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/engine/model"
)

func TestFitsAreUnbiasedAndTheirStandardErrorsTrue(t *testing.T) {
	if testing.Short() {
		t.Skip("samples 160 graphs")
	}
	for _, c := range []struct {
		m      model.Model
		family Family // none: the link is known
		freeNu bool
		want   []float64
	}{
		{model.Model{D: 3, Nu: 0.5, Link: model.Threshold{Tau: 0.1}}, ThresholdFamily, false, []float64{0.1}},
		{model.Model{D: 3, Nu: 2, Link: model.Threshold{Tau: 0.2}}, ThresholdFamily, true, []float64{2, 0.2}},
		{model.Model{D: 3, Nu: 0.5, Link: model.PowerLaw{Alpha: 0.001}}, PowerLawFamily, false, []float64{0.001}},
		{model.Model{D: 5, Nu: -0.25, Link: model.Threshold{Tau: 0.3}}, "", true, []float64{-0.25}},
	} {
		scores := make([][]float64, len(c.want))
		for c.m.N, c.m.Seed = 2000, 1; c.m.Seed <= 40; c.m.Seed++ {
			degrees, _ := sampleDegrees(t, c.m)
			ball := model.Ball{D: c.m.D, Nu: 0.5}
			var fit Fit
			if c.family == "" {
				fit = FitNu(Observed{Degrees: degrees}, ball, c.m.Link)
			} else {
				fit = FitFamily(Observed{Degrees: degrees}, c.family, ball, c.freeNu)
			}
			if len(fit.Parameters) != len(c.want) || fit.NuFitted != c.freeNu {
				t.Fatalf("%+v: got %+v", c.m, fit)
			}
			for k, p := range fit.Parameters {
				scores[k] = append(scores[k], (p.Value-c.want[k]) / *p.StandardError)
			}
		}
		for k, z := range scores {
			if mean, deviation := stat.MeanStdDev(z, nil); math.Abs(mean) > 0.6 || deviation < 0.7 || deviation > 1.35 {
				t.Errorf("%v: errors of %v, in standard errors, have mean %.2f and deviation %.2f", c.m.Link, c.want[k], mean, deviation)
			}
		}
	}
}

func TestNuStandsWhereTheGraphDoesNotTellIt(t *testing.T) {
	m := model.Model{N: 1000, D: 3, Nu: 3, Link: model.Threshold{}, Seed: 1}
	degrees, _ := sampleDegrees(t, m)
	assumed := model.Ball{D: 3, Nu: 0.5}
	for _, fit := range []Fit{
		FitFamily(Observed{Degrees: degrees}, ThresholdFamily, assumed, true),
		FitNu(Observed{Degrees: degrees, Linear: 0.25}, assumed, m.Link),
	} {
		if fit.NuFitted || fit.Ball != assumed || fit.Link.(model.Threshold).Tau > 0.003 {
			t.Errorf("got %+v", fit)
		}
	}
}

func TestFindRoot(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"smooth": func(x float64) float64 { return math.Cbrt(2) - math.Exp(x*math.Ln2/0.9) },
		"step":   func(x float64) float64 { return math.Copysign(1, x-0.3) },
		"tail":   func(x float64) float64 { return math.Exp(-100*x) - math.Exp(-30) },
	} {
		if x, inside := findRoot(0, 1, f); !inside || math.Abs(x-0.3) > 1e-5 {
			t.Errorf("%s: got %v, %v", name, x, inside)
		}
	}
	if x, inside := findRoot(0, 1, func(x float64) float64 { return 2 - x }); inside || x != 1 {
		t.Errorf("with no root: got %v, %v", x, inside)
	}
}

package theory

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mathext"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/model"
)

func drawBall(t *rapid.T) model.Ball {
	return model.Ball{
		D:  rapid.SampledFrom([]int{2, 3, 4, 7, 20, 100, 256}).Draw(t, "d"),
		Nu: rapid.SampledFrom([]float64{-0.499999, -0.4, -0.25, 0, 0.5, 2, 40, 1e4}).Draw(t, "nu"),
	}
}

func table(t testing.TB, knots int, f func(t float64) float64) model.Link {
	t.Helper()
	at, values := make([]float64, knots), make([]float64, knots)
	for k := range at {
		at[k] = 2*float64(k)/float64(knots-1) - 1
		values[k] = f(at[k])
	}
	link, err := model.NewTable("test", at, values)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

func TestThresholdDegreeFunctionIsAnIncompleteBeta(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ball, tau, r := drawBall(t), rapid.Float64Range(0, 0.99).Draw(t, "tau"), rapid.Float64Range(0.01, 1).Draw(t, "r")
		got := newQuadrature(ball, model.Threshold{Tau: tau}, ball.Gamma(), exact).mean(r)
		s := min(1, tau/r)
		if want := (1 - mathext.RegIncBeta(0.5, ball.Gamma()+0.5, s*s)) / 2; !(math.Abs(got-want) < 1e-9) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestProfilesMatchClosedFormsOnAnyBall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ball, n := drawBall(t), rapid.IntRange(2, 20000).Draw(t, "n")
		// At τ = 0 only directions count, and λ₁ is half the mean of |cosine|.
		d := float64(ball.D)
		step := math.Exp(-mathext.Lbeta((d-1)/2, 0.5)) / (d - 1)
		for link, want := range map[model.Link]float64{
			model.Linear{}: -ball.Variance() / 2, model.Threshold{}: step, model.Logistic{R: 1e12}: -step, model.PowerLaw{Alpha: 1e-5}: 0,
		} {
			if got := ProfileOf(ball, link, n).Linear; !(math.Abs(got-want) <= 1e-4*math.Abs(want)) {
				t.Fatalf("%v: λ₁ is %v, want %v", link, got, want)
			}
		}
	})
}

// The quick theory of a run must agree with the careful one far from the usual models too.
func TestProfileAgreesWithDescribe(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	band := table(t, 201, func(t float64) float64 { return max(0, 1-50*math.Abs(t-0.33)) })
	wavy := table(t, 2001, func(t float64) float64 { return 0.5 + 0.4*math.Sin(9*t+1) })
	for _, m := range []model.Model{
		{D: 256, Nu: 0.5, Link: model.Threshold{Tau: 0.2}},
		{D: 256, Nu: -0.49, Link: model.Logistic{R: 40}},
		{D: 2, Nu: -0.4999, Link: model.Threshold{Tau: 0.9}},
		{D: 3, Nu: 1000, Link: model.Threshold{Tau: 0.001}},
		{D: 2, Nu: 0, Link: model.Logistic{R: -1000}},
		{D: 3, Nu: 0.5, Link: model.PowerLaw{Alpha: 1e-9}},
		{D: 3, Nu: 0.5, Link: band},
		{D: 4, Nu: 0, Link: wavy},
	} {
		want, got := describe(t, m.D, m.Nu, m.Link), ProfileOf(m.Ball(), m.Link, 20000)
		near(t, fmt.Sprint(m, " density"), got.mean(got.Degree), want.EdgeDensity, 5e-3*want.EdgeDensity)
		near(t, fmt.Sprint(m, " λ₁"), got.Linear, want.OperatorEigenvalues[1], 5e-3*math.Abs(want.OperatorEigenvalues[1]))
	}
}

func TestATableOfALinkDescribesTheSameModel(t *testing.T) {
	link := model.Logistic{R: -5}
	got, want := describe(t, 3, 0.5, table(t, 4001, link.Prob)), describe(t, 3, 0.5, link)
	near(t, "λ₁", got.OperatorEigenvalues[1], want.OperatorEigenvalues[1], 1e-6)
	near(t, "formula (3)", got.PublishedEigenvalues[1], want.PublishedEigenvalues[1], 1e-6)
	near(t, "bound", *got.CramerRaoBound, *want.CramerRaoBound, 1e-5)
}

func TestGapLawAndLimits(t *testing.T) {
	linear := describe(t, 3, 0.5, model.Linear{})
	near(t, "gap of linear", *linear.Gap, 0.1, 1e-9)
	if len(linear.Spectrum) != 2 || linear.Spectrum[1].Order != 1 || linear.Spectrum[1].Multiplicity != 3 {
		t.Errorf("linear has the spectrum %v", linear.Spectrum)
	}

	// For a gentle logistic link J = (n − 1)r²/4 times the covariance, so the bound is √(8d/(n − 1))/r.
	gentle := describe(t, 7, 2, model.Logistic{R: 0.01})
	near(t, "bound", *gentle.CramerRaoBound, math.Sqrt(56./7999)/0.01, 1e-4)

	threshold := describe(t, 3, 0.5, model.Threshold{Tau: 0.4})
	near(t, "isolated share", threshold.IsolatedShare, 0.4*0.4*0.4, 1e-12)
	near(t, "gap", *threshold.Gap, 0.16638-0.1288, 3e-5)
	lost := math.Pow(0.4, 5)
	near(t, "isolated floor", threshold.IsolatedErrorFloor, math.Sqrt(3*lost*(2-lost))/5, 1e-12)
	s := 0.4 / math.Cbrt(0.5)
	near(t, "median degree", threshold.DegreeQuantiles["0.5"], (2-3*s+s*s*s)/4, 1e-9)
	if threshold.CramerRaoBound != nil {
		t.Errorf("the threshold link has the bound %v", *threshold.CramerRaoBound)
	}

	empty := describe(t, 3, 0.5, model.Constant{})
	if empty.IsolatedShare != 1 || empty.Gap != nil || len(empty.Spectrum) != 0 {
		t.Errorf("the empty graph is %+v", empty)
	}
}

func TestMultiplicities(t *testing.T) {
	for d, want := range map[int][]float64{2: {1, 2, 2, 2}, 3: {1, 3, 5, 7}, 4: {1, 4, 9, 16}, 10: {1, 10, 54, 210}} {
		for l := range want {
			near(t, fmt.Sprint("multiplicity ", d, l), multiplicity(d, l), want[l], 0)
		}
	}
}

// sliceLink cannot be a map key.
type sliceLink struct {
	model.Linear
	_ []float64
}

func TestProfileIsComputedOnceForAllGoroutines(t *testing.T) {
	ball, got := model.Ball{D: 6, Nu: 1}, make([]*Profile, 8)
	var group sync.WaitGroup
	for k := range got {
		group.Go(func() { got[k] = ProfileOf(ball, model.Logistic{R: -7}, 3000) })
	}
	group.Wait()
	if len(slices.Compact(got)) != 1 {
		t.Error("goroutines got different profiles")
	}
	near(t, "λ₁ of a link that holds a slice", ProfileOf(ball, sliceLink{}, 100).Linear, -1./18, 1e-6)
}

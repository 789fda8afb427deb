package engine

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// sameGeometry checks two results for one graph against the promised tolerances.
func sameGeometry(t *testing.T, m model.Model, got, want *result.Result) {
	t.Helper()
	if !slices.Equal(got.Nodes.Degrees, want.Nodes.Degrees) || got.Cluster.Found != want.Cluster.Found {
		t.Fatalf("%v: the degrees differ, or cluster %+v does from %+v", m, got.Cluster, want.Cluster)
	}
	if !want.Cluster.Found {
		return
	}
	if floats.Distance(got.Cluster.Eigenvalues, want.Cluster.Eigenvalues, math.Inf(1)) > 1e-6 || math.Abs(got.Cluster.Gap/want.Cluster.Gap-1) > 0.01 {
		t.Errorf("%v: cluster %+v, want %+v", m, got.Cluster, want.Cluster)
	}
	for name, e := range want.Errors.Gram {
		if !(math.Abs(got.Errors.Gram[name]-e) <= 1e-4) {
			t.Errorf("%v: the Gram error of %s is %v, want %v", m, name, got.Errors.Gram[name], e)
		}
	}
}

func TestKrylovAndDsyevrChooseTheSameWindows(t *testing.T) {
	links := []string{"threshold:0", "threshold:0.1", "threshold:0.25", "threshold:0.4", "logistic:-5", "logistic:5", "logistic:-20", "linear", "powerlaw:0.01"}
	dimensions, found := []int{2, 3, 5}, 0
	if testing.Short() {
		dimensions = dimensions[:1]
	}
	for _, d := range dimensions {
		for k, link := range links {
			m := usual(300+k, link)
			m.D, m.Nu, m.Seed = d, []float64{-0.25, 0.5}[(d+k)%2], uint64(k)
			exact := must(Run(t.Context(), m, Options{Solver: Dsyevr}))
			sameGeometry(t, m, must(Run(t.Context(), m, Options{Solver: Krylov})), exact)
			if exact.Cluster.Found {
				found++
			}
		}
	}
	if found < 5*len(dimensions) {
		t.Errorf("only %d clusters were compared", found)
	}
}

// The negative end can outweigh the positive neighbour of the window, and fill a wide block.
func TestAWideSearchFindsTheGapThatDsyevrDoes(t *testing.T) {
	for _, m := range []model.Model{
		{N: 400, D: 6, Link: model.Logistic{R: -20}, Seed: 10},
		{N: 700, D: 12, Link: model.Threshold{Tau: 0.1}, Seed: 1},
		{N: 900, D: 7, Link: model.Logistic{R: -3.777}, Seed: 3260},
		{N: 800, D: 6, Link: model.Linear{}, Seed: 2},
	} {
		m.Nu = 0.5
		exact := must(Run(t.Context(), m, Options{Solver: Dsyevr}))
		if !exact.Cluster.Found {
			t.Errorf("%v: no cluster to compare", m)
		}
		sameGeometry(t, m, must(Run(t.Context(), m, Options{Solver: Krylov})), exact)
	}
}

// At this size the search starts from a corner of the graph, which that of Spectrum never does.
func TestALargeRunHasTheEigenvaluesOfItsSpectrumInAnyStorage(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	for link, wanted := range map[string]Wanted{"threshold:0.1": {Top: 5}, "logistic:5": {Bottom: 4}} {
		m := usual(20001, link)
		stored := must(Run(t.Context(), m, Options{}))
		tight := Options{Memory: must(PlanRun(m, Options{})).Bytes - 1<<20}
		regenerated := must(Run(t.Context(), m, tight))
		if stored.Backend.Storage != "packed" || regenerated.Backend.Storage != "regenerated" {
			t.Fatalf("storages %s and %s", stored.Backend.Storage, regenerated.Backend.Storage)
		}
		sameGeometry(t, m, regenerated, stored)

		values := must(Spectrum(t.Context(), Sampled(m), wanted, Options{})).Eigenvalues
		exact := *stored
		exact.Cluster = &result.Cluster{Found: true, Eigenvalues: values[1:4], Gap: values[0] - values[1]}
		if wanted.Top > 0 {
			exact.Cluster.Gap = min(exact.Cluster.Gap, values[3]-values[4])
		}
		sameGeometry(t, m, stored, &exact)
	}
}

func TestSpectrumKeepsRepeatedEigenvalues(t *testing.T) {
	cliques := edgeFile(t, 40, func(i, j int) bool { return i/10 == j/10 })
	cycle := edgeFile(t, 20, func(i, j int) bool { return j == i+1 || j == i+19 })
	first := 2 * math.Cos(2*math.Pi/20)
	for _, solver := range Solvers {
		for source, want := range map[*Source][]float64{&cliques: {9, 9, 9, 9, -1, -1}, &cycle: {2, first, first, 2 * math.Cos(4*math.Pi/20), -first, -2}} {
			r := must(Spectrum(t.Context(), *source, Wanted{Top: 4, Bottom: 2}, Options{Solver: solver}))
			floats.Scale(float64(r.N), r.Eigenvalues)
			if !floats.EqualApprox(r.Eigenvalues, want, 1e-6) || len(r.Residuals) != 6 || slices.Max(r.Residuals) > 1e-6 {
				t.Errorf("%s: got %v with residuals %v, want %v", solver, r.Eigenvalues, r.Residuals, want)
			}
		}
	}
}

func TestTheWholeSpectrumHasTheTraceAndNormOfTheGraph(t *testing.T) {
	r := must(Spectrum(t.Context(), Sampled(usual(300, "logistic:-5")), Wanted{All: true}, Options{}))
	square := floats.Dot(r.Eigenvalues, r.Eigenvalues) * 300 * 300
	if len(r.Eigenvalues) != 300 || math.Abs(floats.Sum(r.Eigenvalues)) > 1e-12 || math.Abs(square-2*float64(r.Edges)) > 1e-6 {
		t.Errorf("%d values with sum %g and squares %g, for %d edges", len(r.Eigenvalues), floats.Sum(r.Eigenvalues), square, r.Edges)
	}
}

func TestNoConvergenceIsNoResult(t *testing.T) {
	m, o := usual(1000, "threshold:0.1"), Options{MaxPasses: 1}
	_, runErr := Run(t.Context(), m, o)
	_, spectrumErr := Spectrum(t.Context(), Sampled(m), Wanted{Top: 3}, o)
	for _, err := range []error{runErr, spectrumErr} {
		if e, ok := errors.AsType[*eigen.UnconvergedError](err); !ok || len(e.Residuals) == 0 {
			t.Errorf("got %v", err)
		}
	}
}

// The far end is a cluster that the basis keeps losing. A polynomial that falls short of it needs several times these passes.
func TestAPolynomialCoversTheFarEndOfTheSpectrum(t *testing.T) {
	m := model.Model{N: 1100, D: 10, Nu: 0.5, Link: model.Threshold{Tau: 0.4}, Seed: 217}
	if _, err := Spectrum(t.Context(), Sampled(m), Wanted{Bottom: 4}, Options{MaxPasses: 300}); err != nil {
		t.Error(err)
	}
}

func TestAClusterJustClearOfTheNoiseConverges(t *testing.T) {
	m := usual(2000, "logistic:-0.5")
	for m.Seed = range uint64(3) {
		if r, err := Run(t.Context(), m, Options{}); err != nil || !r.Cluster.Found || !r.Cluster.Converged {
			t.Errorf("seed %d: %v", m.Seed, err)
		}
	}
}

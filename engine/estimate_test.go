package engine

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

func priorOf(d int, link string) (p Prior) {
	if p.D = d; link != "" {
		must(0, p.SetLink(link))
	}
	return p
}

func verdictOf(r *result.Result) string {
	if r.Verdict.Fits == nil {
		return "undecided"
	}
	return map[bool]string{true: "fits", false: "fails"}[*r.Verdict.Fits]
}

func blockModel(t *testing.T, n, blocks int, within, between float64) Source {
	random := rand.New(rand.NewPCG(1, 1))
	return edgeFile(t, n, func(i, j int) bool {
		if i%blocks == j%blocks {
			return random.Float64() < within
		}
		return random.Float64() < between
	})
}

func TestABlockModelFailsTheVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	for _, c := range [][2]float64{{0.5, 0.1}, {0.05, 0.4}, {0.1, 0.01}, {0.35, 0.2}} {
		source := blockModel(t, 1200, 4, c[0], c[1])
		for _, p := range []Prior{{}, {D: 3}, priorOf(0, "logistic"), priorOf(3, "logistic"), priorOf(3, "threshold")} {
			if r := must(Estimate(t.Context(), source, p, Options{})); verdictOf(r) != "fails" || r.Nodes.Positions != nil {
				t.Errorf("%v with %+v: %s: %s; %+v", c, p, verdictOf(r), r.Verdict.Reason, r.Verdict.DirectionLaw)
			}
		}
	}
}

func TestTwoBlocksFailTheVerdictByTheirSingleEigenvalue(t *testing.T) {
	if r := must(Estimate(t.Context(), blockModel(t, 500, 2, 0.1, 0.02), Prior{}, Options{})); verdictOf(r) != "fails" || r.Verdict.Eigenvalue.Passed {
		t.Errorf("got %+v", r.Verdict)
	}
}

func TestADimensionPastTheLargestTriedIsNotGuessed(t *testing.T) {
	m := model.Model{N: 1000, D: 8, Nu: 0.5, Link: model.Logistic{R: -20}, Seed: 1}
	r := must(Estimate(t.Context(), Sampled(m), Prior{}, Options{MaxD: 5}))
	if r.D != 0 || verdictOf(r) != "undecided" || !strings.Contains(strings.Join(r.Notices, ""), "--max-d") {
		t.Errorf("d is %d, with %+v and the notices %q", r.D, r.Verdict, r.Notices)
	}
}

func TestTheWrongModelFailsTheVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	for _, c := range []struct {
		truth, link, want string
		nu                float64
	}{
		{"logistic:-5", "logistic:-5", "fits", 0.5},
		{"logistic:-5", "logistic:-10", "fails", 0.5},
		{"logistic:-5", "logistic:5", "fails", 0.5},
		{"logistic:-5", "threshold", "fails", 0.5},
		{"logistic:-5", "constant:0.5", "fails", 0.5},
		{"threshold:0.1", "threshold", "fits", 0.5},
		{"threshold:0.1", "logistic", "fails", 0.5},
		{"threshold:0.1", "threshold:0.1", "fails", 3},
		{"constant:0.2", "logistic:-5", "fails", 0.5},
		{"constant:0.2", "constant:0.2", "undecided", 0.5},
		{"constant:0.2", "", "undecided", 0.5},
		{"powerlaw:0.001", "powerlaw", "undecided", 0.5},
	} {
		p := priorOf(3, c.link)
		p.Nu = &c.nu
		if r := must(Estimate(t.Context(), Sampled(usual(1500, c.truth)), p, Options{})); verdictOf(r) != c.want {
			t.Errorf("%+v: %s: %s", c, verdictOf(r), r.Verdict.Reason)
		}
	}
}

func TestEstimateGivesWhatRunGivesWhenToldTheModel(t *testing.T) {
	m := usual(700, "logistic:5")
	for _, estimator := range Estimators {
		p := Prior{D: m.D, Nu: &m.Nu, Link: m.Link}
		if estimator == ASE {
			p = Prior{D: m.D}
		}
		o := Options{Estimator: estimator}
		ran, got := must(Run(t.Context(), m, o)), must(Estimate(t.Context(), Sampled(m), p, o))
		difference := must(estimate.PositionErrors(t.Context(), must(newJob(o)).config, ran.Nodes.Positions, got.Nodes.Positions))[0]
		if difference.Position > 2e-3 || got.Estimator != estimator || (got.Nodes.Covariances != nil) != (estimator == MLE) {
			t.Errorf("%s: positions by %s differ by %v", estimator, got.Estimator, difference)
		}
		if ran.Errors.Gram[HEiC] == 0 || ran.Errors.Position[estimator] == 0 {
			t.Errorf("%s: the errors are %+v", estimator, ran.Errors)
		}
	}
}

func TestTheorySaysWhereTheLinearEigenspaceLies(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	var at, f []float64
	for k := -20.0; k <= 20; k++ {
		at, f = append(at, k/20), append(f, min(1, 0.02+1.5*(k/20+0.12)*(k/20+0.12)))
	}
	m := model.Model{N: 2000, D: 3, Nu: -0.4, Link: must(model.NewTable("valley", at, f)), Seed: 1}
	r := must(Run(t.Context(), m, Options{}))
	if beyond := slices.Index(r.Eigenvalues, r.Cluster.Eigenvalues[0]); !r.Cluster.Found || beyond != 6 || r.Errors.Gram[Corrected] > 0.7*r.Errors.Gram[HEiC] {
		t.Errorf("the window %+v follows %d eigenvalues, with the errors %v", r.Cluster, beyond, r.Errors.Gram)
	}
	if r := must(Estimate(t.Context(), Sampled(m), Prior{Link: m.Link}, Options{})); r.D != 0 || !strings.Contains(r.Cluster.Reason, "d must be given") || verdictOf(r) != "undecided" {
		t.Errorf("without d: d is %d, with %+v and %+v", r.D, r.Cluster, r.Verdict)
	}
}

func TestAPartOfAClusterIsNoCluster(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	m := model.Model{N: 600, D: 4, Nu: 0.5, Link: model.Logistic{R: -10}}
	for m.Seed = 1; m.Seed <= 12; m.Seed++ {
		if r := must(Estimate(t.Context(), Sampled(m), Prior{D: 2}, Options{})); r.Cluster.Found {
			t.Errorf("seed %d: %+v", m.Seed, r.Cluster)
		}
	}
}

func TestOnlyForceGivesPositionsWithoutACluster(t *testing.T) {
	m := usual(400, "constant:0.2")
	for _, force := range []bool{false, true} {
		for _, estimator := range []string{Corrected, HEiC, MLE} {
			o := Options{Force: force, Estimator: estimator}
			for _, r := range []*result.Result{must(Run(t.Context(), m, o)), must(Estimate(t.Context(), Sampled(m), priorOf(0, "logistic"), o))} {
				if r.Cluster.Found || r.Cluster.Reason == "" || (r.Nodes.Positions != nil) != force || len(r.Eigenvalues) == 0 || len(r.Nodes.Degrees) != m.N {
					t.Errorf("%+v: %+v, positions %v", o, r.Cluster, r.Nodes.Positions != nil)
				}
			}
		}
	}
}

func TestNormsOfAnObservedGraph(t *testing.T) {
	m := usual(2000, "threshold:0.2")
	want := must(Degrees(t.Context(), Sampled(m), Options{}))
	for _, p := range []Prior{priorOf(3, "threshold:0.2"), priorOf(3, "threshold"), priorOf(0, "threshold")} {
		got := must(Norms(t.Context(), Sampled(m), p, Options{}))
		if got.D != 3 || got.NuSource != result.NuFitted || got.Errors.Norm.RMSE > 1.3*want.Errors.Norm.RMSE || (got.Eigenvalues == nil) != (p.D > 0) {
			t.Errorf("%+v: d %d, nu %v %s, errors %+v against %+v", p, got.D, *got.Nu, got.NuSource, got.Errors.Norm, want.Errors.Norm)
		}
	}
	if r := must(Norms(t.Context(), Sampled(usual(2000, "powerlaw:0.001")), priorOf(3, "powerlaw"), Options{})); r.Nodes.Norms == nil || math.Abs(r.Tail.Fitted-r.Tail.Predicted) > 3*r.Tail.StandardError {
		t.Errorf("the tail is %+v", r.Tail)
	}
	for _, link := range []string{"logistic", "linear"} {
		if r := must(Norms(t.Context(), Sampled(m), priorOf(3, link), Options{})); r.Nodes.Norms != nil || !strings.Contains(strings.Join(r.Notices, ""), "do not tell") {
			t.Errorf("%s: notices %q", link, r.Notices)
		}
	}
}

func TestTheEmbeddingRecoversABlockModel(t *testing.T) {
	const within, between = 0.05, 0.6
	r := must(Estimate(t.Context(), blockModel(t, 600, 3, within, between), Prior{}, Options{Estimator: ASE}))
	if !slices.Equal(r.Embedding.Signs, []int{1, -1, -1}) || r.D != 3 {
		t.Fatalf("d is %d, with %+v", r.D, r.Embedding)
	}
	var square float64
	for i := range r.N {
		x, y, want := r.Nodes.Positions.RawRowView(i), r.Nodes.Positions.RawRowView((7*i+i/2+3)%r.N), between
		if (i/2)%3 == 0 {
			want = within
		}
		miss := x[0]*y[0] - x[1]*y[1] - x[2]*y[2] - want
		square += miss * miss / float64(r.N)
	}
	if math.Sqrt(square) > 0.06 {
		t.Errorf("edge probabilities are off by %v", math.Sqrt(square))
	}
}

func TestEachLabelGetsTheSameResultInAnyOrderOfLines(t *testing.T) {
	m, random := usual(300, "threshold:0.1"), rand.New(rand.NewPCG(2, 2))
	points := must(m.Points(t.Context(), 1))
	var lines []string
	for j := range m.N {
		for i := range j {
			if mat.Dot(points.RowView(i), points.RowView(j)) >= 0.1 {
				lines = append(lines, fmt.Sprintf("n%d n%d\n", i, j))
			}
		}
	}
	var radii [2]map[string]float64
	for k := range radii {
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		path := filepath.Join(t.TempDir(), "edges.txt")
		must(0, os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600))
		r := must(Estimate(t.Context(), File(path, graphio.Layout{}), Prior{}, Options{}))
		radii[k] = map[string]float64{}
		for i, label := range r.Nodes.Labels {
			radii[k][label] = mat.Norm(r.Nodes.Positions.RowView(i), 2)
		}
	}
	for i := range m.N {
		label := fmt.Sprint("n", i)
		if got := radii[0][label]; math.Abs(got-radii[1][label]) > 1e-3 || math.Abs(got-mat.Norm(points.RowView(i), 2)) > 0.4 {
			t.Errorf("%s has the radii %v and %v, and truly %v", label, got, radii[1][label], mat.Norm(points.RowView(i), 2))
		}
	}
}

// Results are encoded as JSON, which refuses NaN and infinity.
func TestAnySmallGraphGetsAFiniteAnswerOrARefusal(t *testing.T) {
	shapes := map[string]func(i, j int) bool{
		"empty":     func(_, _ int) bool { return false },
		"complete":  func(_, _ int) bool { return true },
		"one edge":  func(_, j int) bool { return j == 1 },
		"star":      func(i, _ int) bool { return i == 0 },
		"path":      func(i, j int) bool { return j == i+1 },
		"cliques":   func(i, j int) bool { return i%4 == j%4 },
		"bipartite": func(i, j int) bool { return i%2 != j%2 },
		"irregular": func(i, j int) bool { return (i*i+3*j*j+i*j)%7 < 3 },
	}
	sources := map[string]Source{}
	rapid.Check(t, func(rt *rapid.T) {
		shape := rapid.SampledFrom(slices.Sorted(maps.Keys(shapes))).Draw(rt, "shape")
		n := rapid.SampledFrom([]int{1, 2, 3, 4, 5, 12, 40, 300}).Draw(rt, "n")
		links := []string{"", "threshold", "logistic", "powerlaw", "threshold:0.9", "logistic:-5", "constant:0", "powerlaw:0.01"}
		p := priorOf(rapid.IntRange(0, 4).Draw(rt, "d"), rapid.SampledFrom(links).Draw(rt, "link"))
		o := Options{Estimator: rapid.SampledFrom(Estimators).Draw(rt, "estimator"), Force: rapid.Bool().Draw(rt, "force")}
		if o.Estimator == ASE {
			p = Prior{D: p.D}
		}
		key := fmt.Sprint(shape, n)
		if _, made := sources[key]; !made {
			sources[key] = edgeFile(t, n, shapes[shape])
		}
		r, err := rapid.SampledFrom([]func(context.Context, Source, Prior, Options) (*result.Result, error){Estimate, Estimate, Norms}).Draw(rt, "job")(t.Context(), sources[key], p, o)
		if input.Is(err) && (n <= max(2, p.D) || p.D < 2 || p.linkName() == "") {
			return
		}
		if err != nil {
			rt.Fatal(err)
		}
		if err := r.Encode(io.Discard); err != nil {
			rt.Fatal(err)
		}
		if sum := floats.Sum(r.Nodes.Norms); math.IsNaN(sum) || r.Nodes.Positions != nil && !(mat.Norm(r.Nodes.Positions, 1) < math.MaxFloat64) {
			rt.Fatal("the norms or the positions are not finite")
		}
	})
}

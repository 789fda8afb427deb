package likelihood

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/theory"
	"example.com/rggbench/kernels"
)

// probit is a link that the engine knows nothing of.
type probit struct{ steepness float64 }

func (l probit) Prob(t float64) float64 { return math.Erfc(-l.steepness*t) / 2 }
func (l probit) Slope(t float64) float64 {
	return l.steepness / math.SqrtPi * math.Exp(-l.steepness*l.steepness*t*t)
}
func (l probit) Bounds(lo, hi float64) (least, most float64) { return l.Prob(lo), l.Prob(hi) }
func (probit) String() string                                { return "probit" }

// each runs test on the trial of every model, or of the first in a short run.
func each(t *testing.T, models []model.Model, test func(t *testing.T, trial trial)) {
	if testing.Short() {
		models = models[:1]
	}
	for _, m := range models {
		t.Run(fmt.Sprintf("%v d=%d nu=%v", m.Link, m.D, m.Nu), func(t *testing.T) { test(t, newTrial(m)) })
	}
}

func TestSmoothLinksReachTheBoundAndCover(t *testing.T) {
	const n = 3000
	each(t, []model.Model{
		uniform(n, 3, model.Logistic{R: -5}),
		uniform(n, 3, model.Logistic{R: 20}),
		uniform(n, 3, model.Linear{}),
		uniform(n, 2, model.Logistic{R: 5}),
		uniform(n, 10, model.Logistic{R: -20}),
		uniform(n, 3, probit{2}),
		uniform(n, 3, table("bent", -1, 0.05, 0, 0.3, 1, 0.95)),
		{N: n, D: 3, Nu: -0.25, Link: model.Logistic{R: -5}},
		{N: n, D: 5, Nu: 2, Link: model.Logistic{R: -20}},
	}, func(t *testing.T, trial trial) {
		positions, covariances := trial.refine(fastest)
		bound, _ := theory.CramerRaoBound(trial.Ball(), trial.Link, n)
		if got := trial.gramError(positions); !(got <= 1.03*bound) {
			t.Errorf("the Gram error is %.4f, and the bound %.4f", got, bound)
		}
		if got := trial.coverage(positions, covariances); got < 0.93 || got > 0.97 {
			t.Errorf("95%% ellipsoids cover %.3f", got)
		}
	})
}

// No method can place the nodes that have no pair beyond the step. The others are known to O(d/n).
func TestStepLinksComeNearKnowingEveryNodeThatCanBePlaced(t *testing.T) {
	const n = 2000
	each(t, []model.Model{
		uniform(n, 3, model.Threshold{Tau: 0.1}),
		uniform(n, 2, model.Threshold{Tau: 0.3}),
		uniform(n, 3, model.Threshold{Tau: 0.5}),
		{N: n, D: 10, Nu: 2, Link: model.Threshold{Tau: 0.2}},
		uniform(n, 3, table("falling", 0.2, 1, 0.2001, 0)),
		uniform(n, 3, table("negative", -0.2001, 0, -0.2, 1)),
		uniform(n, 3, table("both", -0.2001, 1, -0.2, 0)),
	}, func(t *testing.T, trial trial) {
		ideal, alone := mat.DenseCopyOf(trial.points), int32(trial.Link.Prob(0))*(n-1)
		for i, degree := range must(trial.graph.Degrees(t.Context())) {
			if degree == alone {
				clear(ideal.RawRowView(i))
			}
		}
		positions, covariances := trial.refine(fastest)
		if got, floor := trial.gramError(positions), trial.gramError(ideal); !(got <= math.Hypot(1.02*floor, 0.007)) {
			t.Errorf("the Gram error is %.4f, and its floor %.4f", got, floor)
		}
		if covariances != nil {
			t.Error("a step has covariances")
		}
	})
}

func TestAStepAtZeroPlacesDirections(t *testing.T) {
	each(t, []model.Model{uniform(1000, 3, model.Threshold{}), uniform(1000, 4, model.Logistic{R: 1e9})}, func(t *testing.T, trial trial) {
		positions, _ := trial.refine(fastest)
		for i := range trial.N {
			x, y := trial.points.RawRowView(i), positions.RawRowView(i)
			if mean := float64(trial.D) / float64(trial.D+1); math.Abs(norm(y)-mean) > 0.01 {
				t.Fatalf("node %d has radius %v, not the mean %v", i, norm(y), mean)
			}
			scale(x, norm(y)/norm(x))
		}
		if got := trial.gramError(positions); !(got < 0.005) {
			t.Errorf("the Gram error of the directions is %.4f", got)
		}
	})
}

// The start has the right edges already, so only the law of the ball can mend it.
func TestABoostedStartIsCentred(t *testing.T) {
	const tau, rapidity = 0.1, 0.02
	trial := newTrial(uniform(3000, 3, model.Threshold{Tau: tau}))
	s := &stepFit{problem: &problem{n: trial.N, d: 3}, step: step{tau, 1}, nodes: mat.NewDense(trial.N, 4, nil)}
	positions := func() *mat.Dense {
		y := mat.NewDense(trial.N, 3, nil)
		y.Apply(func(i, k int, _ float64) float64 { return s.nodes.At(i, k) / s.nodes.At(i, 3) }, y)
		return y
	}
	for i := range trial.N {
		x, node := trial.points.RawRowView(i), s.nodes.RawRowView(i)
		cosh, sinh, root := math.Cosh(rapidity), math.Sinh(rapidity), math.Sqrt(tau)
		copy(node, []float64{cosh*x[0] + sinh*root, x[1], x[2], cosh + sinh*x[0]/root})
		scale(node, 1/norm(node[:3]))
	}
	before := trial.gramError(positions())
	_ = must(0, s.centre(t.Context()))
	if after := trial.gramError(positions()); before < 0.01 || !(after < before/8) {
		t.Errorf("the Gram error went from %.4f to %.4f", before, after)
	}
}

func TestCovariancesThatWouldMisleadAreLeftOut(t *testing.T) {
	each(t, []model.Model{
		uniform(1000, 3, table("jump", 0.2, 0.1, 0.2001, 0.6)),
		uniform(1000, 2, model.Logistic{R: -100}),
	}, func(t *testing.T, trial trial) {
		positions, covariances := trial.refine(fastest)
		if before, after := trial.gramError(trial.start), trial.gramError(positions); !(after < 0.7*before) || covariances != nil {
			t.Errorf("the Gram error went from %.4f to %.4f; covariances: %v", before, after, covariances != nil)
		}
	})
}

func TestTooSmallAGraphKeepsItsStart(t *testing.T) {
	trial := newTrial(uniform(30, 8, model.Linear{}))
	trial.start = trial.points
	if positions, covariances := trial.refine(fastest); !mat.Equal(positions, trial.start) || covariances != nil {
		t.Error("positions were fitted to noise")
	}
}

var bothKinds = []model.Link{model.Logistic{R: -8}, model.Threshold{Tau: 0.2}}

func TestThreadsAndStorageChangeNothing(t *testing.T) {
	for _, link := range bothKinds {
		trial := newTrial(uniform(601, 3, link))
		start := mat.DenseCopyOf(trial.start)
		want, wantCovariances := trial.refine(kernels.Config{Tier: fastest.Tier, Threads: 1})
		regenerated := must(graph.Sample(t.Context(), trial.Model, trial.points, false, fastest))
		for k, g := range []graph.Graph{trial.graph, regenerated, sparseCopy(trial.graph)} {
			trial.graph = g
			got, covariances := trial.refine(kernels.Config{Tier: fastest.Tier, Threads: 3 + 60*k})
			if !mat.Equal(got, want) || covariances != nil && !mat.Equal(covariances, wantCovariances) {
				t.Errorf("%v: the %s graph gives another result", link, g.Storage())
			}
		}
		if !mat.Equal(start, trial.start) {
			t.Errorf("%v: the start has changed", link)
		}
	}
}

func TestTiersAgree(t *testing.T) {
	for _, link := range bothKinds {
		trial := newTrial(uniform(300, 3, link))
		want, _ := trial.refine(fastest)
		got, _ := trial.refine(kernels.Config{Tier: kernels.Available()[0], Threads: 2})
		spread := trial.gramError(want)
		if trial.points = want; !(trial.gramError(got) < spread/20) {
			t.Errorf("%v: the tiers differ by %.2g, with errors of %.2g", link, trial.gramError(got), spread)
		}
	}
}

// Blocks of several panels begin only at a size that other tests cannot afford.
func TestScoresAreThePlainSumInBlocksOfAnySize(t *testing.T) {
	trial := newTrial(uniform(4*side+9, 2, model.Linear{}))
	lookup := new(kernels.Lookup)
	lookup.Cells[0][0], lookup.Cells[1][0] = -0.25, 1
	want := mat.NewDense(trial.N, 2, nil)
	_ = must(0, graph.EachRow(t.Context(), trial.graph, func(i int, neighbours []int32) error {
		for j := range trial.N {
			addScaled(want.RawRowView(i), -0.25, trial.points.RawRowView(j))
		}
		addScaled(want.RawRowView(i), 0.25, trial.points.RawRowView(i))
		for _, j := range neighbours {
			addScaled(want.RawRowView(i), 1.25, trial.points.RawRowView(int(j)))
		}
		return nil
	}))
	for _, block := range []int{1, 2, 3, longestBlock} {
		p := &problem{Config: fastest, graph: trial.graph, n: trial.N, d: 2, panels: 5, ball: trial.Ball(), positions: trial.points}
		s := p.newSmoothFit()
		s.block = block
		for i := range trial.N {
			s.points.set(i, 0, 1, trial.points.RawRowView(i))
		}
		_ = must(0, s.sumScores(t.Context(), lookup))
		for at, sum := range want.RawMatrix().Data {
			i, k := at/2, at%2
			if got := scoreUnit * float64(s.scores[i/side*2+k][i%side]); math.Abs(got-sum) > 1e-3 {
				t.Fatalf("blocks of %d: score %d of node %d is %v, not %v", block, k, i, got, sum)
			}
		}
	}
}

func TestAnyGraphAndStartGiveFinitePositionsInTheBall(t *testing.T) {
	links := []model.Link{
		model.Threshold{}, model.Threshold{Tau: 1e-12}, model.Threshold{Tau: 0.3}, model.Threshold{Tau: 0.9}, model.Linear{},
		model.Logistic{R: -0.01}, model.Logistic{R: 7}, model.Logistic{R: -60}, model.Logistic{R: 1e300},
		table("hinge", 0.3, 0, 1, 0.5), table("faint", -1, 0, 1, 1e-9), table("edge", 0.99, 0, 1, 1),
	}
	rapid.Check(t, func(t *rapid.T) {
		m := model.Model{
			N: rapid.IntRange(1, 150).Draw(t, "n"), D: rapid.SampledFrom([]int{2, 3, 9}).Draw(t, "d"),
			Nu: rapid.SampledFrom([]float64{-0.499, 0.5, 30, 1e6}).Draw(t, "nu"), Seed: rapid.Uint64().Draw(t, "seed"),
			Link: rapid.SampledFrom(append(links, model.Constant{P: 0}, model.Constant{P: 1})).Draw(t, "sampled link"),
		}
		trial, link := newTrial(m), rapid.SampledFrom(links).Draw(t, "assumed link")
		trial.start.Scale(rapid.SampledFrom([]float64{1, 0, 1e-200, 50}).Draw(t, "scale"), trial.start)
		positions, covariances, err := Refine(t.Context(), trial.graph, trial.start, m.Ball(), link, fastest)
		if err != nil {
			if Check(m.Ball(), link, m.N) == nil {
				t.Fatal(err)
			}
			return
		}
		for i := range m.N {
			if r := norm(positions.RawRowView(i)); !(r <= 1+1e-12) {
				t.Fatalf("node %d has radius %v", i, r)
			}
			if covariances != nil && !new(mat.Cholesky).Factorize(mat.NewSymDense(m.D, covariances.RawRowView(i))) {
				t.Fatalf("node %d has covariance %v", i, covariances.RawRowView(i))
			}
		}
	})
}

func TestBadInputIsNamed(t *testing.T) {
	trial := newTrial(uniform(20, 3, model.Linear{}))
	broken := mat.DenseCopyOf(trial.start)
	broken.Set(7, 1, math.NaN())
	for _, c := range []struct {
		start *mat.Dense
		link  model.Link
		want  string
	}{
		{trial.start, nil, "needs a link"},
		{trial.start, model.Constant{P: 0.2}, "no linear eigenspace"},
		{trial.start, model.PowerLaw{Alpha: 0.001}, "no linear eigenspace"},
		{mat.NewDense(20, 2, nil), model.Linear{}, "20 positions in 3 dimensions"},
		{broken, model.Linear{}, "position 7 is not finite"},
	} {
		if _, _, err := Refine(t.Context(), trial.graph, c.start, trial.Ball(), c.link, fastest); !input.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an input error with %q", err, c.want)
		}
	}
}

// cancelling ends its context on the first tile that is read, and counts them all.
type cancelling struct {
	graph.Graph
	cancel func()
	reads  int
}

func (g *cancelling) Tiles() func(row, col int) *kernels.Tile {
	read := g.Graph.Tiles()
	return func(row, col int) *kernels.Tile {
		g.reads++
		g.cancel()
		return read(row, col)
	}
}

func TestCancellingStopsWithinATile(t *testing.T) {
	for _, link := range bothKinds {
		trial := newTrial(uniform(1000, 3, link))
		ctx, cancel := context.WithCancel(t.Context())
		g := &cancelling{Graph: trial.graph, cancel: cancel}
		_, _, err := Refine(ctx, g, trial.start, trial.Ball(), link, kernels.Config{Tier: fastest.Tier, Threads: 1})
		if !errors.Is(err, context.Canceled) || g.reads != 1 {
			t.Errorf("%v: %v after %d tiles", link, err, g.reads)
		}
	}
}

// All that a run allocates is more than its peak, by the tables of each sweep.
func TestBytesIsCloseToWhatIsAllocated(t *testing.T) {
	const tables = 1 << 20
	each(t, []model.Model{uniform(1500, 16, model.Logistic{R: -20})}, func(t *testing.T, trial trial) {
		var before, after runtime.MemStats
		_ = Check(trial.Ball(), trial.Link, trial.N) // computes the theory
		runtime.ReadMemStats(&before)
		trial.refine(fastest)
		runtime.ReadMemStats(&after)
		if got, bound := int64(after.TotalAlloc-before.TotalAlloc), Bytes(trial.N, trial.D, 2); got > bound+tables || got < bound/2 {
			t.Errorf("allocated %d bytes, for a bound of %d", got, bound)
		}
	})
}

func BenchmarkRefine(b *testing.B) {
	for _, link := range bothKinds {
		for _, d := range []int{3, 16} {
			b.Run(fmt.Sprintf("%v/d=%d", link, d), func(b *testing.B) {
				trial := newTrial(uniform(8000, d, link))
				for b.Loop() {
					trial.refine(kernels.Config{Tier: fastest.Tier, Threads: runtime.GOMAXPROCS(0)})
				}
			})
		}
	}
}

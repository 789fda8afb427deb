package bench

import (
	"bytes"
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels/lapack"
)

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-4*math.Abs(want) }

// madeUp has set times: 10⁻⁹ n² for degrees, 10⁻⁶ n in 8000/n passes for krylov and 10⁻¹⁰ n³
// for dsyevr, each beside a slower and a faster sample.
func madeUp() *Report {
	degrees, dense := Series{Degrees, "table:my links/a.csv", "avx2", 2}, Series{Phase: Dsyevr, Threads: 2}
	krylov := Series{Krylov, "linear", "avx2", 2}
	r := &Report{D: 3, Ceilings: []Ceiling{
		{Series: Series{sampleLoop, degrees.Link, "avx2", 1}, Rate: 7, Unit: "pairs/s"},
		{Series: Series{sampleLoop, degrees.Link, "avx2", 2}, Rate: 1e9, Unit: "pairs/s", Rates: []float64{9e8, 1e9}},
		{Series: Series{Phase: dgemmLoop, Threads: 2}, Rate: 40, Unit: "GFLOP/s"},
	}}
	for _, n := range []float64{4000, 1000, 2000} {
		for series, seconds := range map[Series]float64{degrees: 1e-9 * n * n, krylov: 1e-6 * n, dense: 1e-10 * n * n * n} {
			m := r.measurement(series, int(n))
			m.Passes = int(8000 / n)
			m.Edges, m.Samples = int64(n*n/10), []Timing{{9 * seconds, 3}, {seconds, 2}, {seconds / 2, 1}}
		}
	}
	r.summarise()
	return r
}

func TestRatesAndExponents(t *testing.T) {
	r := madeUp()
	degrees, dense := r.Ladders()[0][2], r.Ladders()[2][2]
	for name, c := range map[string][2]float64{
		"median":         {degrees.Seconds, 0.016},
		"memory":         {float64(degrees.PeakBytes), 2},
		"pairs":          {degrees.Pairs, 4000 * 3999 / 2 / 0.016},
		"edges":          {degrees.Rates.Edges, 1e8},
		"sampling flops": {degrees.GFLOPS, 6 * 0.499875},
		"sampling share": {degrees.Share, 0.499875},
		"dense flops":    {dense.GFLOPS, 40.0 / 3},
		"dense share":    {dense.Share, 1.0 / 3},
		"square":         {r.Fits[0].Exponent, 2},
		"whole search":   {r.Fits[1].Exponent, 1},
		"one pass":       {r.Fits[1].PassExponent, 2},
		"cube":           {r.Fits[2].Exponent, 3},
		"constant":       {r.Fits[2].Constant, 1e-10},
	} {
		if !near(c[0], c[1]) {
			t.Errorf("%s: got %g, want %g", name, c[0], c[1])
		}
	}
}

func TestBenchstatReadsEverySample(t *testing.T) {
	var text bytes.Buffer
	if err := madeUp().WriteBenchfmt(&text); err != nil {
		t.Fatal(err)
	}
	samples := map[string][]float64{}
	for reader := benchfmt.NewReader(&text, "bench.txt"); reader.Scan(); {
		line, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			t.Fatal(reader.Result())
		}
		seconds, _ := line.Value("sec/op")
		samples[line.Name.String()] = append(samples[line.Name.String()], seconds)
	}
	got := samples["Degrees/link=table:my_links_a.csv/kernel=avx2/threads=2/n=1000"]
	if len(samples) != 10 || len(got) != 3 || !near(got[0], 0.009) || !near(got[1], 0.001) {
		t.Errorf("read %v", samples)
	}
}

func TestPlotShowsTheSlopes(t *testing.T) {
	var svg strings.Builder
	if err := madeUp().WritePlot(&svg); err != nil {
		t.Fatal(err)
	}
	for _, label := range []string{"avx2 threads=2, slope 2.00", "threads=2, slope 3.00"} {
		if !strings.Contains(svg.String(), label) {
			t.Errorf("no %q in the plot", label)
		}
	}
}

func TestRunCoversEveryPhase(t *testing.T) {
	r, err := Run(t.Context(), Options{
		N: []int{600, 300, 600}, DenseN: []int{50, 100}, Links: []model.Link{model.Linear{}}, Kernels: []string{"auto"}, Threads: []int{2}, Count: 2,
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Fits) != len(Phases) || len(r.Measurements) != 2*len(Phases) || len(r.Ceilings) != 3 {
		t.Fatalf("%d fits, %d measurements, %d ceilings", len(r.Fits), len(r.Measurements), len(r.Ceilings))
	}
	for _, m := range r.Measurements {
		hasCeiling := m.Phase != Krylov && m.Phase != Estimate
		if len(m.Samples) != 2 || m.Seconds <= 0 || m.PeakBytes <= 0 || (m.Share > 0) != hasCeiling || m.BLAS != lapack.Backend().String() {
			t.Errorf("%+v", m)
		}
		if m.Phase == Dsyevr && !strings.HasPrefix(m.Solver, "dsyev") || m.Phase == Krylov && m.Solver != "krylov" {
			t.Errorf("%s ran on %s", m.Phase, m.Solver)
		}
		// The linear link joins half of all pairs.
		if share := m.Rates.Edges / m.Pairs; m.Pairs > 0 && math.Abs(share-0.5) > 0.02 {
			t.Errorf("%s: %g edges a pair", m.Phase, share)
		}
	}
}

func TestRunRefusesBeforeAnyWork(t *testing.T) {
	for cause, o := range map[string]Options{
		"kernel":  {Kernels: []string{"mmx"}},
		"phase":   {Phases: []string{"everything"}},
		"threads": {Threads: []int{0}},
		"count":   {Count: -1},
		"dsyevr":  {DenseN: []int{100, lapack.MaxN + 1}},
		"memory":  {N: []int{1000, 5e7}, Memory: 1 << 30},
	} {
		o.Progress = func(int, float64) { t.Fatalf("%s: work began", cause) }
		if _, err := Run(t.Context(), o); !input.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func TestRunStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

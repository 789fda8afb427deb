package engine

import (
	"context"
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
	"example.com/rggbench/kernels/lapack"
)

func TestNoiseIsNoCluster(t *testing.T) {
	for _, link := range []string{"constant:0", "constant:0.2", "constant:1", "threshold:0.999", "logistic:0", "powerlaw:0.001"} {
		for _, n := range []int{60, 700} {
			r := must(Run(t.Context(), usual(n, link), Options{}))
			// Encoding fails on NaN.
			if err := r.Encode(io.Discard); err != nil || r.Cluster.Found || r.Cluster.Reason == "" || r.Backend.Passes > 16 {
				t.Errorf("%s, n = %d: cluster %+v after %d passes, error %v", link, n, r.Cluster, r.Backend.Passes, err)
			}
		}
	}
}

func TestTinyGraphsGetAnAnswerOrARefusal(t *testing.T) {
	for n := range 9 {
		for _, solver := range Solvers {
			m, o := usual(n, "logistic:-5"), Options{Solver: solver}
			r, err := Run(t.Context(), m, o)
			if n <= m.D && !input.Is(err) || n > m.D && (err != nil || r.Encode(io.Discard) != nil) {
				t.Errorf("run, n = %d, %s: %v", n, solver, err)
			}
			r, err = Spectrum(t.Context(), Sampled(m), Wanted{Top: 3, Bottom: 2}, o)
			if n == 0 && !input.Is(err) || n > 0 && (err != nil || len(r.Eigenvalues) != min(n, 5)) {
				t.Errorf("spectrum, n = %d, %s: %v", n, solver, err)
			}
			r, err = Degrees(t.Context(), Sampled(m), o)
			if n == 0 && !input.Is(err) || n > 0 && (err != nil || r.Encode(io.Discard) != nil) {
				t.Errorf("degrees, n = %d: %v", n, err)
			}
		}
	}
}

func TestEdgesPastThirtyTwoBitsAreCounted(t *testing.T) {
	const n = 92683
	if testing.Short() {
		t.Skip("large")
	}
	if r := must(Degrees(t.Context(), Sampled(usual(n, "constant:1")), Options{})); r.Edges != n*(n-1)/2 || r.MaxDegree != n-1 {
		t.Errorf("%d edges, and degrees up to %d", r.Edges, r.MaxDegree)
	}
}

func TestWorkersAndKernelsChangeNoResult(t *testing.T) {
	for _, n := range []int{101, 900} {
		m := usual(n, "logistic:-5")
		want := must(Run(t.Context(), m, Options{Threads: 1}))
		for _, threads := range []int{3, 7, 128} {
			if got := must(Run(t.Context(), m, Options{Threads: threads})); !reflect.DeepEqual(got.Nodes, want.Nodes) {
				t.Errorf("n = %d: %d threads change the nodes", n, threads)
			}
		}
		for _, tier := range kernels.Available() {
			sameGeometry(t, m, must(Run(t.Context(), m, Options{Kernel: tier.Name})), want)
		}
	}
}

func TestPlansKeepToTheBudget(t *testing.T) {
	for _, c := range []struct {
		n       int
		memory  int64
		storage string
	}{{20_000, 150e6, "packed"}, {200_000, 6e9, "packed"}, {200_000, 1 << 30, "regenerated"}, {1_000_000, 1 << 30, "regenerated"}} {
		p, err := PlanRun(usual(c.n, "threshold:0.1"), Options{Memory: c.memory, Threads: 2})
		if err != nil || p.Storage != c.storage || p.Solver != Krylov || p.Bytes > c.memory || p.Seconds <= 0 {
			t.Errorf("%+v: plan %+v, error %v", c, p, err)
		}
	}
	if p := must(PlanDegrees(usual(1_000_000, "linear"), Options{Threads: 2})); p.Bytes > 200e6 {
		t.Errorf("degrees would take %d bytes", p.Bytes)
	}
}

func TestImpossibleJobsAreRefusedBeforeAnyWork(t *testing.T) {
	for _, c := range []struct {
		n    int
		o    Options
		want string
	}{
		{model.MaxN, Options{Memory: 1 << 30}, "budget is 1.0 GiB"},
		{model.MaxN + 1, Options{}, "n must be"},
		{lapack.MaxN, Options{Solver: Dsyevr, Memory: 1 << 30}, "dense solver"},
		{lapack.MaxN + 1, Options{Solver: Dsyevr, Memory: math.MaxInt64}, "at most 46340 nodes"},
		{1000, Options{Solver: "qr"}, `"qr"`},
		{1000, Options{Estimator: "best"}, `"best"`},
		{1000, Options{Kernel: "neon"}, `"neon"`},
		{1000, Options{Threads: -1}, "threads"},
	} {
		if _, err := Run(t.Context(), usual(c.n, "linear"), c.o); !input.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAJobEndsWithTheCauseOfItsContext(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	cancel(cause)
	if _, err := Run(ctx, usual(100_000, "linear"), Options{Memory: 200e6}); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

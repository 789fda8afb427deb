package lapack

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// A problem is a symmetric matrix and, where a closed form gives them, its eigenvalues.
type problem struct {
	n      int
	a      []float64
	values []float64
}

func graphOf(n int, joined func(i, j int) bool, value func(k int) float64) problem {
	p := problem{n: n, a: make([]float64, n*n)}
	for i := range n {
		for j := range i {
			if joined(j, i) {
				p.a[i*n+j], p.a[j*n+i] = 1, 1
			}
		}
		if value != nil {
			p.values = append(p.values, value(i))
		}
	}
	slices.Sort(p.values)
	slices.Reverse(p.values)
	return p
}

func cycle(n int) problem {
	return graphOf(n, func(i, j int) bool { return j-i == 1 || j-i == n-1 },
		func(k int) float64 { return 2 * math.Cos(2*math.Pi*float64(k)/float64(n)) })
}

// cliques interleaves count disjoint complete graphs.
func cliques(count, size int) problem {
	return graphOf(count*size, func(i, j int) bool { return i%count == j%count }, func(k int) float64 {
		if k < count {
			return float64(size - 1)
		}
		return -1
	})
}

func random(n int, density float64, seed uint64) problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	return graphOf(n, func(_, _ int) bool { return rng.Float64() < density }, nil)
}

// input is a copy of the matrix with NaN where it must not be read.
func (p problem) input() []float64 {
	a := slices.Clone(p.a)
	for i := range p.n {
		for j := range i {
			a[i*p.n+j] = math.NaN()
		}
	}
	return a
}

func (p problem) tolerance() float64 { return 1e-13 * float64(p.n+10) * max(1, floats.Norm(p.a, 2)) }

// checkPairs checks the decomposition itself: residuals and orthonormality.
func (p problem) checkPairs(values []float64, vectors [][]float64) error {
	if len(vectors) != len(values) {
		return fmt.Errorf("%d vectors for %d values", len(vectors), len(values))
	}
	tolerance := p.tolerance()
	for k, v := range vectors {
		for i := range p.n {
			if r := floats.Dot(p.a[i*p.n:(i+1)*p.n], v) - values[k]*v[i]; !(math.Abs(r) < tolerance) {
				return fmt.Errorf("vector %d has residual %g", k, r)
			}
		}
		for l, u := range vectors[:k] {
			if dot := floats.Dot(u, v); !(math.Abs(dot) < 1e-10) {
				return fmt.Errorf("vectors %d and %d have inner product %g", l, k, dot)
			}
		}
		if norm := floats.Norm(v, 2); !(math.Abs(norm-1) < 1e-12) {
			return fmt.Errorf("vector %d has norm %g", k, norm)
		}
	}
	return nil
}

// check takes the problem through all three routes.
func (p problem) check(ctx context.Context, lo, hi, threads int) error {
	all, err := Values(ctx, p.input(), p.n, threads)
	if err != nil {
		return err
	}
	pairs, err := Pairs(ctx, p.input(), p.n, lo, hi, threads)
	if err != nil {
		return err
	}
	t, err := Tridiagonalize(ctx, p.input(), p.n, threads)
	if err != nil {
		return err
	}
	want := p.values
	if want == nil {
		want = all.Values
	}
	for route, values := range map[string][2][]float64{
		"Values": {all.Values, want}, "Pairs": {pairs.Values, want[lo:hi]}, "Tridiagonalize": {t.Values(), want},
	} {
		if !floats.EqualApprox(values[0], values[1], p.tolerance()) {
			return fmt.Errorf("%s gives %v, want %v", route, values[0], values[1])
		}
	}
	if err := p.checkPairs(pairs.Values, pairs.Vectors); err != nil {
		return fmt.Errorf("from Pairs: %w", err)
	}
	for _, r := range [][2]int{{p.n - 1, p.n}, {lo, hi}} {
		vectors, err := t.Vectors(ctx, r[0], r[1])
		if err == nil {
			err = p.checkPairs(want[r[0]:r[1]], vectors)
		}
		if err != nil {
			return fmt.Errorf("from Vectors%v: %w", r, err)
		}
	}
	return nil
}

func TestClosedForms(t *testing.T) {
	for name, c := range map[string]struct {
		problem
		lo, hi int
	}{
		"one node":           {cliques(1, 1), 0, 1},
		"one edge":           {cliques(1, 2), 0, 2},
		"four cliques":       {cliques(4, 10), 0, 6},
		"within a multiple":  {cliques(4, 10), 7, 12},
		"cycle":              {cycle(20), 0, 20},
		"no edges":           {graphOf(30, func(_, _ int) bool { return false }, func(int) float64 { return 0 }), 3, 9},
		"bisection fails":    {random(26, 0.98, 0x190e24b6), 1, 7},
		"large cycle":        {cycle(smallOrder + 45), 1, 6},
		"large cliques":      {cliques(3, smallOrder/3+7), 1, 8},
		"large and no range": {cycle(smallOrder + 1), 4, 4},
	} {
		t.Run(name, func(t *testing.T) {
			if err := c.check(t.Context(), c.lo, c.hi, 2); err != nil {
				t.Error(err)
			}
		})
	}
}

// drawProblem favours nearly empty and nearly complete graphs, which have many multiple eigenvalues.
func drawProblem(t *rapid.T, least int) problem {
	density := rapid.SampledFrom([]float64{0, 0.02, 0.1, 0.5, 0.98, 1}).Draw(t, "density")
	return random(rapid.IntRange(least, 90).Draw(t, "n"), density, rapid.Uint64().Draw(t, "seed"))
}

func TestRandomGraphs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, 1)
		n := p.n
		lo := rapid.IntRange(0, n).Draw(t, "lo")
		if err := p.check(t.Context(), lo, rapid.IntRange(lo, n).Draw(t, "hi"), 1); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAMatrixWhoseVectorsFromDsyevrAreNotOrthogonal(t *testing.T) {
	if err := random(40, 0.02, 1).check(t.Context(), 0, 40, 1); err != nil {
		t.Error(err)
	}
}

func TestManyCallersAtOnce(t *testing.T) {
	var callers sync.WaitGroup
	for k := range 200 {
		callers.Go(func() {
			if err := random(20, 0.3, uint64(k)).check(t.Context(), 0, 3, 1); err != nil {
				t.Error(err)
			}
			if k%50 != 25 {
				return
			}
			// Some take all threads in between. The square of a cycle has 2 on its diagonal.
			const n = 200
			a, square := cycle(n).a, make([]float64, n*n)
			err := call(t.Context(), threadedOrder, 3, routine{"dgemm", func() bool { dgemm(square, a, a, n); return true }})
			if err != nil || square[0] != 2 || square[n*n-1] != 2 || floats.Sum(square) != 4*n {
				t.Error("wrong square", err)
			}
		})
	}
	callers.Wait()
}

func TestMultiply(t *testing.T) {
	c := []float64{9, 9, 9, 9}
	if err := Multiply(t.Context(), c, []float64{1, 2, 3, 4}, []float64{0, 1, 2, 5}, 2); err != nil || !slices.Equal(c, []float64{4, 11, 8, 23}) {
		t.Error(c, err)
	}
}

func TestBadArguments(t *testing.T) {
	for name, c := range map[string]struct {
		a         []float64
		n, lo, hi int
	}{
		"order 0":        {nil, 0, 0, 1},
		"past the limit": {nil, MaxN + 1, 0, 1},
		"short matrix":   {make([]float64, 3), 2, 0, 1},
		"NaN":            {[]float64{0, math.NaN(), 0, 0}, 2, 0, 1},
		"infinity":       {[]float64{0, 0, 0, math.Inf(-1)}, 2, 0, 1},
		"range past n":   {make([]float64, 4), 2, 1, 3},
		"negative index": {make([]float64, 4), 2, -1, 1},
	} {
		if _, err := Pairs(t.Context(), c.a, c.n, c.lo, c.hi, 1); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestMaxNIsTheLastOrderThatInt32Indexes(t *testing.T) {
	if MaxN*MaxN > math.MaxInt32 || (MaxN+1)*(MaxN+1) <= math.MaxInt32 {
		t.Errorf("MaxN = %d", MaxN)
	}
	if got := Bytes(MaxN, 3); got < 8*MaxN*MaxN || got > 9*MaxN*MaxN {
		t.Errorf("Bytes(MaxN, 3) = %d", got)
	}
}

func TestCancellationAbandonsARunningRoutine(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause, returned := errors.New("interrupted"), make(chan struct{})
	defer close(returned)
	err := call(ctx, threadedOrder, 2, routine{"endless", func() bool {
		cancel(cause)
		select {
		case <-returned:
		case <-time.After(time.Minute):
			t.Error("call waited for the routine")
		}
		return true
	}})
	if !errors.Is(err, cause) {
		t.Errorf("got %v, want %v", err, cause)
	}
	if _, err := Values(ctx, cycle(5).a, 5, 1); !errors.Is(err, cause) {
		t.Errorf("after cancellation: got %v, want %v", err, cause)
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, n := range []int{48, 250, 500, 1000, 2000, 4000, 8000} {
		for _, route := range []string{"values", "pairs", "staged"} {
			b.Run(fmt.Sprintf("n=%d/route=%s", n, route), func(b *testing.B) {
				p := random(n, 0.3, 1)
				a := make([]float64, n*n)
				for b.Loop() {
					copy(a, p.a)
					var err error
					switch route {
					case "values":
						_, err = Values(b.Context(), a, n, runtime.GOMAXPROCS(0))
					case "pairs":
						_, err = Pairs(b.Context(), a, n, 0, 5, runtime.GOMAXPROCS(0))
					default:
						var t *Tridiagonal
						if t, err = Tridiagonalize(b.Context(), a, n, runtime.GOMAXPROCS(0)); err == nil {
							_, err = t.Vectors(b.Context(), 0, 5)
						}
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

package eigen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/kernels"
)

// network is a graph as a list of edges.
type network struct {
	n     int
	edges [][2]int
}

func networkOf(n int, joined func(i, j int) bool) network {
	g := network{n: n}
	for j := range n {
		for i := range j {
			if joined(i, j) {
				g.edges = append(g.edges, [2]int{i, j})
			}
		}
	}
	return g
}

func cycle(n int) network {
	return networkOf(n, func(i, j int) bool { return j == i+1 || j == i+n-1 })
}

func random(n int, p float64, seed uint64) network {
	r := rand.New(rand.NewPCG(seed, 0))
	return networkOf(n, func(int, int) bool { return r.Float64() < p })
}

// operators returns the network in each storage.
func (g network) operators(c kernels.Config) map[string]Operator {
	packed, rows := graph.NewPacked(g.n, c), make([][]int32, g.n)
	for _, e := range g.edges {
		packed.Join(e[0], e[1])
		rows[e[0]], rows[e[1]] = append(rows[e[0]], int32(e[1])), append(rows[e[1]], int32(e[0]))
	}
	offsets := []int64{0}
	for _, row := range rows {
		slices.Sort(row)
		offsets = append(offsets, offsets[len(offsets)-1]+int64(len(row)))
	}
	return map[string]Operator{"packed": packed, "sparse": graph.NewSparse(offsets, slices.Concat(rows...), c)}
}

func (g network) matrix() *mat.SymDense {
	a := mat.NewSymDense(g.n, nil)
	for _, e := range g.edges {
		a.SetSym(e[0], e[1], 1)
	}
	return a
}

// spectrum is Gonum's answer, descending.
func (g network) spectrum() []float64 {
	var e mat.EigenSym
	e.Factorize(g.matrix(), false)
	values := e.Values(nil)
	slices.Reverse(values)
	return values
}

func fastest(threads int) kernels.Config {
	tiers := kernels.Available()
	return kernels.Config{Tier: tiers[len(tiers)-1], Threads: threads}
}

func solve(ctx context.Context, op Operator, goal Goal, bytes int64, c kernels.Config) (*Krylov, []int, error) {
	k, err := NewKrylov(ctx, op, ExtremesShape(op.N(), goal.Count, bytes), Start{}, c)
	if err != nil {
		return nil, nil, err
	}
	indices, err := Extremes(ctx, k, goal, 500)
	return k, indices, err
}

// check compares the ends of a network with its spectrum, in each storage, and checks the vectors themselves.
func check(ctx context.Context, g network, spectrum []float64, w Wanted, bytes int64, c kernels.Config) error {
	want, a := pick(spectrum, w.Indices(g.n)), g.matrix()
	for storage, op := range g.operators(c) {
		k, indices, err := solve(ctx, op, Ends(w), bytes, c)
		if err != nil {
			return fmt.Errorf("%s: %w", storage, err)
		}
		got := pick(k.Values, indices)
		if floats.Distance(got, want, math.Inf(1)) > 1e-6*spectrum[0] {
			return fmt.Errorf("%s: got %v, want %v", storage, got, want)
		}
		vectors, err := k.Vectors(ctx, indices)
		if err != nil {
			return err
		}
		if err := checkPairs(a, got, vectors, 2e-6*spectrum[0]); err != nil {
			return fmt.Errorf("%s: %w", storage, err)
		}
	}
	return nil
}

func checkPairs(a *mat.SymDense, values []float64, vectors [][]float64, tolerance float64) error {
	for i, v := range vectors {
		var r mat.VecDense
		r.MulVec(a, mat.NewVecDense(len(v), v))
		floats.AddScaled(r.RawVector().Data, -values[i], v)
		if residual := r.Norm(2); !(residual <= 10*tolerance) {
			return fmt.Errorf("pair %d has residual %g", i, residual)
		}
		for j, u := range vectors[:i+1] {
			if dot := floats.Dot(u, v); !(math.Abs(dot-float64(1-min(1, i-j))) < 1e-5) {
				return fmt.Errorf("vectors %d and %d have inner product %g", i, j, dot)
			}
		}
	}
	return nil
}

func TestRepeatedEigenvaluesAgainstClosedForms(t *testing.T) {
	cycleSpectrum := func(n int) (values []float64) {
		for j := range n {
			values = append(values, 2*math.Cos(2*math.Pi*float64((j+1)/2)/float64(n)))
		}
		return values
	}
	cliques := func(count, size int) (network, []float64) {
		return networkOf(count*size, func(i, j int) bool { return i/size == j/size }),
			append(slices.Repeat([]float64{float64(size - 1)}, count), slices.Repeat([]float64{-1}, count*(size-1))...)
	}
	four, fourSpectrum := cliques(4, 10)
	many, manySpectrum := cliques(40, 7)
	for name, c := range map[string]struct {
		g        network
		spectrum []float64
		w        Wanted
	}{
		"four cliques":  {four, fourSpectrum, Wanted{5, 1}},
		"forty cliques": {many, manySpectrum, Wanted{Top: 42}},
		"20-cycle":      {cycle(20), cycleSpectrum(20), Wanted{5, 3}},
		"all of it":     {cycle(20), cycleSpectrum(20), Wanted{Top: 20}},
		"301-cycle":     {cycle(301), cycleSpectrum(301), Wanted{3, 4}},
		"no edges":      {network{n: 300}, make([]float64, 300), Wanted{3, 2}},
		"one node":      {network{n: 1}, []float64{0}, Wanted{Top: 1}},
		"star":          {networkOf(401, func(i, _ int) bool { return i == 0 }), slices.Concat([]float64{20}, make([]float64, 399), []float64{-20}), Wanted{3, 3}},
	} {
		if err := check(t.Context(), c.g, c.spectrum, c.w, 1<<30, fastest(2)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestEndsOfRandomGraphsAreThoseOfADenseSolver(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(2, 120).Draw(r, "n")
		g := random(n, rapid.SampledFrom([]float64{0.005, 0.02, 0.1, 0.5, 0.99}).Draw(r, "p"), rapid.Uint64().Draw(r, "seed"))
		w := Wanted{rapid.IntRange(0, 8).Draw(r, "top"), rapid.IntRange(0, 4).Draw(r, "bottom")}.Within(n)
		if w == (Wanted{}) {
			w.Top = 1
		}
		c := kernels.Config{Tier: rapid.SampledFrom(kernels.Available()).Draw(r, "tier"), Threads: 1}
		if err := check(t.Context(), g, g.spectrum(), w, rapid.SampledFrom([]int64{0, 1 << 30}).Draw(r, "bytes"), c); err != nil {
			r.Fatal(err)
		}
	})
}

// Three blocks make outliers at both ends, which the polynomial must keep out of the pairs in the noise.
func TestPairsInTheNoiseBesideOutliers(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 0))
	g := networkOf(400, func(i, j int) bool { return r.Float64() < [2]float64{0.05, 0.8}[min(1, (j-i)%3)] })
	spectrum := g.spectrum()
	for _, w := range []Wanted{{Top: 24}, {Bottom: 9}, {6, 6}} {
		for _, bytes := range []int64{0, 1 << 30} {
			if err := check(t.Context(), g, spectrum, w, bytes, fastest(2)); err != nil {
				t.Errorf("%v in %d bytes: %v", w, bytes, err)
			}
		}
	}
}

func TestLargestTakesBothSigns(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 0))
	g := networkOf(300, func(i, j int) bool { return r.Float64() < [2]float64{0.05, 0.5}[min(1, (j-i)%3)] })
	want := g.spectrum()
	want = []float64{want[0], want[298], want[299]}
	for storage, op := range g.operators(fastest(1)) {
		k, indices, err := solve(t.Context(), op, Largest(3), 1<<30, fastest(1))
		if err != nil || !floats.EqualApprox(pick(k.Values, indices), want, 1e-6) {
			t.Errorf("%s: got values %v and error %v, want %v", storage, indices, err, want)
		}
	}
}

// The ends of an even cycle are alike, and crowded. Neither may be left behind while the other converges.
func TestLargestLooksAtBothEndsOfACycle(t *testing.T) {
	const n = 700
	op, next := cycle(n).operators(fastest(1))["sparse"], 2*math.Cos(2*math.Pi/n)
	for _, want := range [][]float64{{2, -2}, {2, next, next, -next, -next, -2}} {
		k, indices, err := solve(t.Context(), op, Largest(len(want)), 1<<30, fastest(1))
		if err != nil {
			t.Fatal(err)
		}
		if got := pick(k.Values, indices); !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	g := random(3000, 0.004, 1)
	for _, storage := range []string{"packed", "sparse"} {
		var first []float64
		for _, threads := range []int{1, 7} {
			c := fastest(threads)
			k, _, err := solve(t.Context(), g.operators(c)[storage], Ends(Wanted{Top: 1}), 1<<30, c)
			if err != nil {
				t.Fatal(err)
			}
			if first == nil {
				first = k.Values
			} else if !slices.Equal(first, k.Values) {
				t.Errorf("%s: %d threads give %v, one gives %v", storage, threads, k.Values, first)
			}
		}
	}
}

func TestGivingUpIsAnErrorWithTheResiduals(t *testing.T) {
	c, w := fastest(1), Wanted{3, 1}
	k, err := NewKrylov(t.Context(), random(300, 0.3, 1).operators(c)["packed"], ExtremesShape(300, 4, 1<<30), Start{}, c)
	if err != nil {
		t.Fatal(err)
	}
	_, err = Extremes(t.Context(), k, Ends(w), 1)
	e, ok := errors.AsType[*UnconvergedError](err)
	if !ok || e.Passes != 1 || len(e.Residuals) != 4 || slices.Min(e.Residuals) < 1e-3 {
		t.Errorf("got %v", err)
	}
}

func TestDenseEndsAndTheirResiduals(t *testing.T) {
	g := random(90, 0.2, 3)
	spectrum, op := g.spectrum(), g.operators(fastest(1))["packed"]
	for _, w := range []Wanted{{Top: 20}, {Bottom: 2}, {3, 2}, {45, 45}} {
		e, err := DenseEnds(t.Context(), g.matrix().RawSymmetric().Data, g.n, w, 1)
		if err != nil || !floats.EqualApprox(e.Values, pick(spectrum, w.Indices(g.n)), 1e-10) {
			t.Fatalf("%v: got %v, %v", w, e.Values, err)
		}
		if err := checkPairs(g.matrix(), e.Values, e.Vectors, 1e-11); err != nil {
			t.Errorf("%v: %v", w, err)
		}
		e.Values[0] += 0.25
		residuals, err := Residuals(t.Context(), op, e.Values, e.Vectors)
		if err != nil || math.Abs(residuals[0]-0.25) > 1e-5 || slices.Max(residuals[1:]) > 1e-5 {
			t.Errorf("%v: residuals %v, %v", w, residuals, err)
		}
	}
}

package eigen

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/kernels"
)

// skewed has hubs, whose eigenvalues converge early and come back as ghosts.
func skewed(n int, r *rand.Rand) network {
	power, scale := r.Float64(), 0.01+r.Float64()
	return networkOf(n, func(i, j int) bool { return r.Float64() < 0.02+scale*math.Pow(float64((i+1)*(j+1)), -power) })
}

// beside returns the disjoint union of two networks.
func (g network) beside(h network) network {
	both := network{g.n + h.n, slices.Clone(g.edges)}
	for _, e := range h.edges {
		both.edges = append(both.edges, [2]int{g.n + e[0], g.n + e[1]})
	}
	return both
}

func lanczos(t *testing.T, g network, w Wanted, c kernels.Config) (*Lanczos, []int) {
	op, _ := g.operators(c)["sparse"].(Paired)
	l, indices, err := LanczosExtremes(t.Context(), op, Ends(w), 1000, c)
	if err != nil {
		t.Fatal(err)
	}
	return l, indices
}

func TestLanczosFindsSimpleEigenvaluesAndTheirVectors(t *testing.T) {
	const trials = 40
	r, answered := rand.New(rand.NewPCG(1, 0)), 0
	for trial := range trials {
		g, w := skewed(100+r.IntN(60), r), Wanted{1 + r.IntN(10), r.IntN(4)}
		tiers := kernels.Available()
		l, indices := lanczos(t, g, w, kernels.Config{Tier: tiers[trial%len(tiers)], Threads: 2})
		if l == nil {
			continue
		}
		answered++
		spectrum, got := g.spectrum(), pick(l.Values, indices)
		if want := pick(spectrum, w.Indices(g.n)); floats.Distance(got, want, math.Inf(1)) > 1e-6*spectrum[0] {
			t.Fatalf("trial %d: got %v, want %v", trial, got, want)
		}
		vectors, err := l.Vectors(t.Context(), indices)
		if err == nil {
			err = checkPairs(g.matrix(), got, vectors, 2e-7*spectrum[0])
		}
		if err != nil {
			t.Errorf("trial %d: %v", trial, err)
		}
	}
	if answered < trials*9/10 {
		t.Errorf("only %d of %d graphs got an answer", answered, trials)
	}
}

// counted counts its products.
type counted struct {
	Paired
	products int
}

func (c *counted) MulPairs(ctx context.Context, y, x []kernels.Pair) error {
	c.products++
	return c.Paired.MulPairs(ctx, y, x)
}

func TestLanczosSoonDeclinesASpectrumOfFewValues(t *testing.T) {
	grid := networkOf(28, func(i, j int) bool { return j == i+7 || j == i+1 && j%7 != 0 })
	for _, top := range []int{3, 20} {
		sparse, _ := grid.beside(grid).beside(network{n: 3000}).operators(fastest(1))["sparse"].(Paired)
		op := &counted{Paired: sparse}
		if l, _, err := LanczosExtremes(t.Context(), op, Ends(Wanted{Top: top}), 3000, fastest(1)); l != nil || err != nil || op.products > 300 {
			t.Errorf("top %d: %d products, error %v", top, op.products, err)
		}
	}
}

func TestLanczosDeclinesRepeatedEigenvalues(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for trial := range 20 {
		twin, clique := skewed(40+r.IntN(60), r), networkOf(64, func(int, int) bool { return true })
		for name, g := range map[string]network{
			"twins":       twin.beside(twin),
			"two cliques": clique.beside(clique).beside(skewed(100, r)),
			"cycle":       cycle(100 + trial),
			"no edges":    {n: 100},
		} {
			if l, indices := lanczos(t, g, Wanted{Top: 4}, fastest(1)); l != nil {
				t.Errorf("%s, trial %d: got %v", name, trial, pick(l.Values, indices))
			}
		}
	}
}

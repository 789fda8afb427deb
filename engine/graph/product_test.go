package graph

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

// storages returns the same graph held in every way.
func storages(m model.Model, c kernels.Config) (map[string]Graph, [][]int32) {
	points := pointsOf(m)
	stored := must(Sample(context.Background(), m, points, true, c))
	rows, joined, offsets := rowsOf(stored), NewPacked(m.N, c), []int64{0}
	for i, row := range rows {
		offsets = append(offsets, offsets[i]+int64(len(row)))
		for _, j := range row {
			joined.Join(i, int(j))
		}
	}
	return map[string]Graph{
		"stored":      stored,
		"regenerated": must(Sample(context.Background(), m, points, false, c)),
		"joined":      joined,
		"sparse":      NewSparse(offsets, slices.Concat(rows...), c),
	}, rows
}

func plainProduct(rows [][]int32, x []float64) []float64 {
	y := make([]float64, len(x))
	for i, row := range rows {
		for _, j := range row {
			y[i] += x[j]
		}
	}
	return y
}

// awkwardVectors are Gaussian, constant, spiked, zero or end in zeros.
func awkwardVectors(count, n int, seed uint64) [][]float64 {
	r := rand.New(rand.NewPCG(seed, 0))
	x := make([][]float64, count)
	for k := range x {
		x[k] = make([]float64, n)
		for i := range x[k] {
			x[k][i] = r.NormFloat64()
		}
		switch r.IntN(6) {
		case 0:
			x[k] = slices.Repeat([]float64{-3}, n)
		case 1:
			x[k][r.IntN(n)] = 1e4
		case 2:
			clear(x[k])
		case 3:
			clear(x[k][n/3:])
		}
	}
	return x
}

func TestMulBlockMultipliesTheRoundedVectors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := model.Model{N: rapid.SampledFrom([]int{300, 1, 7, 256, 520}).Draw(t, "n"), D: 3, Nu: 0.5, Seed: rapid.Uint64().Draw(t, "seed")}
		m.Link = rapid.SampledFrom([]model.Link{model.Threshold{Tau: 0.4}, model.Constant{P: 1}, model.Constant{}}).Draw(t, "link")
		c := kernels.Config{Tier: rapid.SampledFrom(kernels.Available()).Draw(t, "tier"), Threads: rapid.IntRange(1, 5).Draw(t, "threads")}
		count := rapid.SampledFrom([]int{1, 2, 5, 18}).Draw(t, "vectors")
		tolerance := rapid.SampledFrom([]float64{0.05, 1e-3, 1e-7}).Draw(t, "tolerance")
		graphs, rows := storages(m, c)
		for name, g := range graphs {
			for round := range uint64(2) { // the second reuses the buffers
				given, x, y := awkwardVectors(count, m.N, m.Seed+round), awkwardVectors(count, m.N, m.Seed+round), awkwardVectors(count, m.N, 0)
				_ = must(0, g.MulBlock(context.Background(), y, x, tolerance))
				for k := range x {
					if moved := floats.Distance(x[k], given[k], 2); !(moved <= tolerance*floats.Norm(given[k], 2)) {
						t.Fatalf("%s: vector %d moved by %g", name, k, moved)
					}
					allowed := 1e-13 * floats.Norm(x[k], 1)
					if name == "sparse" {
						allowed *= 1e6
					}
					if off := floats.Distance(y[k], plainProduct(rows, x[k]), math.Inf(1)); !(off <= allowed) {
						t.Fatalf("%s: product %d is off by %g", name, k, off)
					}
				}
			}
			checkRows(t, name, g, rows)
		}
	})
}

func TestLargeProductsAreIdenticalOnAnyTierAndThreads(t *testing.T) {
	m := model.Model{N: 3100, D: 3, Nu: 0.5, Link: model.Threshold{Tau: 0.3}} // several tiles to a block
	points := pointsOf(m)
	var first [][]float64
	for _, tier := range kernels.Available() {
		for _, threads := range []int{1, 7} {
			g := must(Sample(t.Context(), m, points, threads == 1, kernels.Config{Tier: tier, Threads: threads}))
			x, y := awkwardVectors(3, m.N, 1), awkwardVectors(3, m.N, 0)
			_ = must(0, g.MulBlock(t.Context(), y, x, 0.05))
			if first == nil {
				first = y
				if want := plainProduct(rowsOf(g), x[0]); floats.Norm(want, 2) == 0 || !floats.EqualApprox(y[0], want, 1e-9) {
					t.Fatal("the product is wrong")
				}
			}
			if !slices.EqualFunc(y, first, floats.Equal) {
				t.Errorf("%s on %d threads gives other bits", tier.Name, threads)
			}
		}
	}
}

func TestSparseTilesAndRecurrence(t *testing.T) {
	for _, tier := range kernels.Available() {
		graphs, rows := storages(model.Model{N: 600, D: 2, Link: model.Constant{P: 0.01}}, kernels.Config{Tier: tier, Threads: 2})
		sparse, _ := graphs["sparse"].(*Sparse)
		checkRows(t, "tiles", struct{ Graph }{sparse}, rows)

		terms := func(k, step int) [4]float64 { return [4]float64{0.2, float64(k) / 20, -0.7, float64(step)} }
		x, got := awkwardVectors(17, 600, 3), awkwardVectors(17, 600, 3)
		_ = must(0, sparse.Recur(t.Context(), got, 4, terms))
		for k := range x {
			previous, current := make([]float64, 600), x[k]
			for step := range 4 {
				next, c := plainProduct(rows, current), terms(k, step)
				for i := range next {
					next[i] = c[0]*next[i] + c[1]*current[i] + c[2]*previous[i] + c[3]*x[k][i]
				}
				previous, current = current, next
			}
			if off := floats.Distance(got[k], current, 2); !(off <= 1e-6*floats.Norm(current, 2)) {
				t.Errorf("%s: vector %d is off by %g", tier.Name, k, off)
			}
		}
	}
}

func TestACancelledPassLeavesTheGraphUsable(t *testing.T) {
	m := model.Model{N: 600, D: 3, Nu: 0.5}
	ctx, cancel := context.WithCancel(t.Context())
	m.Link = tripwire{cancel: cancel}
	g := must(Sample(t.Context(), m, pointsOf(m), false, fastest(1)))
	x, y := awkwardVectors(3, m.N, 1), awkwardVectors(3, m.N, 0)
	if err := g.MulBlock(ctx, y, x, 0.05); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	_ = must(0, g.MulBlock(t.Context(), y, x, 0.05))
	rows := definedRows(m, pointsOf(m))
	if !floats.EqualApprox(y[0], plainProduct(rows, x[0]), 1e-9) {
		t.Error("the next product is wrong")
	}
	checkRows(t, "after cancelling", g, rows)
}

// tripwire cancels as soon as a pair is settled, which is in the middle of a pass.
type tripwire struct {
	wave
	cancel func()
}

func (w tripwire) Prob(t float64) float64 {
	w.cancel()
	return w.wave.Prob(t)
}

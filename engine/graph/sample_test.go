package graph

import (
	"context"
	"fmt"
	"hash/crc64"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
	"example.com/rggbench/kernels/ars"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fastest(threads int) kernels.Config {
	return kernels.Config{Tier: must(kernels.Select("auto")), Threads: threads}
}

func pointsOf(m model.Model) *mat.Dense { return must(m.Points(context.Background(), 2)) }

func rowsOf(g Graph) [][]int32 {
	var rows [][]int32
	_ = must(0, EachRow(context.Background(), g, func(_ int, neighbours []int32) error {
		rows = append(rows, slices.Clone(neighbours))
		return nil
	}))
	return rows
}

// plainRows asks joined about every pair i < j.
func plainRows(n int, joined func(i, j int) bool) [][]int32 {
	rows := make([][]int32, n)
	for i := range n {
		for j := i + 1; j < n; j++ {
			if joined(i, j) {
				rows[i], rows[j] = append(rows[i], int32(j)), append(rows[j], int32(i))
			}
		}
	}
	return rows
}

func definedRows(m model.Model, points *mat.Dense) [][]int32 {
	key := ars.NewKey(m.Seed)
	return plainRows(m.N, func(i, j int) bool {
		return model.Edge(key, m.Link, i, j, points.RawRowView(i), points.RawRowView(j))
	})
}

func checkRows(t failer, name string, g Graph, want [][]int32) {
	t.Helper()
	rows, degrees := rowsOf(g), must(g.Degrees(context.Background()))
	if len(rows) != len(want) || len(degrees) != len(want) {
		t.Fatalf("%s: %d rows and %d degrees, want %d", name, len(rows), len(degrees), len(want))
	}
	for i := range want {
		if !slices.Equal(rows[i], want[i]) || int(degrees[i]) != len(want[i]) {
			t.Fatalf("%s: node %d has degree %d and neighbours\n%v, want\n%v", name, i, degrees[i], rows[i], want[i])
		}
	}
}

func checkEveryTier(t failer, m model.Model, points *mat.Dense, want [][]int32, store bool, threads int) {
	t.Helper()
	for _, tier := range kernels.Available() {
		g := must(Sample(context.Background(), m, points, store, kernels.Config{Tier: tier, Threads: threads}))
		checkRows(t, fmt.Sprintf("%+v on %s", m, tier.Name), g, want)
	}
}

// wave is a link of a library user's own.
type wave struct{}

func (wave) Prob(t float64) float64  { return (1 + math.Sin(9*t)) / 2 }
func (wave) Slope(t float64) float64 { return 4.5 * math.Cos(9*t) }
func (wave) String() string          { return "wave" }
func (w wave) Bounds(lo, hi float64) (least, most float64) {
	middle := w.Prob((lo + hi) / 2)
	return middle - 2.25*(hi-lo), middle + 2.25*(hi-lo)
}

var tent = must(model.NewTable("tent", []float64{-0.5, 0.1, 0.1001, 0.8}, []float64{0, 1, 0.3, 0.01}))

func anyLink(t *rapid.T) model.Link {
	magnitude := func(lo, hi float64) float64 { return math.Pow(10, rapid.Float64Range(lo, hi).Draw(t, "log10")) }
	switch rapid.IntRange(0, 7).Draw(t, "family") {
	case 0:
		return model.Threshold{Tau: rapid.Float64Range(0, 0.99).Draw(t, "tau")}
	case 1:
		return model.Logistic{R: magnitude(-3, 7)}
	case 2:
		return model.Logistic{R: -magnitude(0, 3)}
	case 3:
		return model.Linear{}
	case 4:
		return model.PowerLaw{Alpha: magnitude(-16, 1)}
	case 5:
		return model.Constant{P: rapid.Float64Range(0, 1).Draw(t, "p")}
	case 6:
		return tent
	}
	return wave{}
}

func TestEveryTierThreadCountAndStorageGivesTheDefinedGraph(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := model.Model{
			N:    rapid.SampledFrom([]int{300, 1, 2, 101, 255, 256, 257, 530}).Draw(t, "n"),
			D:    rapid.SampledFrom([]int{3, 2, 4, 5, 10, 33}).Draw(t, "d"),
			Nu:   rapid.SampledFrom([]float64{0.5, -0.4999, 0, 3, 1e5}).Draw(t, "nu"),
			Link: anyLink(t),
			Seed: rapid.Uint64().Draw(t, "seed"),
		}
		points := pointsOf(m)
		threads := rapid.SampledFrom([]int{1, 3, 7, 128}).Draw(t, "threads")
		checkEveryTier(t, m, points, definedRows(m, points), rapid.Bool().Draw(t, "store"), threads)
	})
}

// Millions of pairs put hundreds of them at each edge of every guard band.
func TestLargerGraphsAreTheDefinedOnes(t *testing.T) {
	if testing.Short() {
		t.Skip("decides millions of pairs one by one")
	}
	for _, link := range []model.Link{
		model.Logistic{R: -5}, model.Logistic{R: 40}, model.Linear{}, model.PowerLaw{Alpha: 0.001}, model.Constant{P: 0.3}, tent,
	} {
		for _, m := range []model.Model{{N: 2100, D: 3, Nu: 0.5, Link: link}, {N: 400, D: model.MaxD, Nu: -0.4, Link: link}} {
			points := pointsOf(m)
			checkEveryTier(t, m, points, definedRows(m, points), true, 2)
		}
	}
}

func TestThresholdIsAPlainFloat64ComparisonEvenInsideTheGuardBand(t *testing.T) {
	// Every pair's inner product is within 1e-8 of tau, far below float32's resolution.
	m := model.Model{N: 300, D: 3, Nu: 0.5, Link: model.Threshold{Tau: 0.25}}
	crowded := pointsOf(m)
	crowded.Apply(func(_, k int, x float64) float64 { return []float64{0.3, 0.4, 0}[k] + 1e-8*x }, crowded)
	for _, points := range []*mat.Dense{pointsOf(m), crowded} {
		want := plainRows(m.N, func(i, j int) bool {
			x, y := points.RawRowView(i), points.RawRowView(j)
			return float64(x[0]*y[0])+float64(x[1]*y[1])+float64(x[2]*y[2]) >= 0.25
		})
		if edges := len(slices.Concat(want...)); edges < 1000 || edges > m.N*m.N-1000 {
			t.Fatalf("%d entries test nothing", edges)
		}
		checkEveryTier(t, m, points, want, true, 2)
	}
}

func TestAGraphIsTheCornerOfALargerOne(t *testing.T) {
	large := model.Model{N: 64*side + 5, D: 4, Nu: 1, Link: model.PowerLaw{Alpha: 1e-4}, Seed: 5}
	small := large
	small.N = 8 * side
	g := must(Sample(t.Context(), large, pointsOf(large), false, fastest(2)))
	checkRows(t, "corner", g.Corner(), definedRows(small, pointsOf(small)))
}

func TestPointsOutsideTheBallAreRefused(t *testing.T) {
	for _, x := range []float64{1.01, math.NaN(), math.Inf(-1)} {
		m := model.Model{N: 2, D: 2, Link: tent}
		if _, err := Sample(t.Context(), m, mat.NewDense(2, 2, []float64{0, x, 0, 0}), true, fastest(1)); !input.Is(err) {
			t.Errorf("coordinate %v: got %v, want an input error", x, err)
		}
	}
}

// A seed keeps its graph, on every CPU and in every release.
func TestGoldenGraphs(t *testing.T) {
	for _, golden := range []struct {
		model model.Model
		want  string
	}{
		{model.Model{N: 600, D: 3, Nu: 0.5, Link: model.Threshold{Tau: 0.1}, Seed: 1}, "70314 edges 2ecf463672ab8e05, points c691e893199e6ffe"},
		{model.Model{N: 600, D: 3, Nu: 0.5, Link: model.Logistic{R: -5}, Seed: 1}, "89756 edges 2617fe961fb93557, points c691e893199e6ffe"},
		{model.Model{N: 600, D: 2, Nu: -0.25, Link: model.Linear{}, Seed: 2}, "89624 edges 4056fefbb9791021, points 2e787846d469a87d"},
		{model.Model{N: 600, D: 5, Nu: 2, Link: model.PowerLaw{Alpha: 0.001}, Seed: 3}, "36149 edges 6ee52d80764745fd, points aad091fb0f466224"},
		{model.Model{N: 600, D: 16, Nu: 0, Link: model.Constant{P: 0.2}, Seed: 1 << 63}, "35665 edges 9582e23eb5b3d34, points c72aa8935863595d"},
		{model.Model{N: 600, D: 4, Nu: 100, Link: tent, Seed: 0}, "149823 edges 34ec9fdc9a149c6c, points 105e8e77904907b3"},
	} {
		points := pointsOf(golden.model)
		rows := rowsOf(must(Sample(t.Context(), golden.model, points, true, fastest(2))))
		sum := func(v any) uint64 { return crc64.Checksum(fmt.Append(nil, v), crc64.MakeTable(crc64.ECMA)) }
		got := fmt.Sprintf("%d edges %x, points %x", len(slices.Concat(rows...))/2, sum(rows), sum(points.RawMatrix().Data))
		if got != golden.want {
			t.Errorf("%v: got %q, want %q", golden.model.Link, got, golden.want)
		}
	}
}

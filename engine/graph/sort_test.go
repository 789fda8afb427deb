package graph

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/model"
)

func TestSelectAtSplitsAsSortingDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfDistinct(rapid.Uint64Max(1<<63-1), rapid.ID).Draw(t, "keys")
		count, want := rapid.IntRange(0, len(keys)).Draw(t, "count"), slices.Sorted(slices.Values(keys))
		selectAt(keys, count)
		slices.Sort(keys[:count])
		slices.Sort(keys[count:])
		if !slices.Equal(keys, want) {
			t.Fatalf("got %v", keys)
		}
	})
}

func TestSortKeepsEveryPointAndEachCorner(t *testing.T) {
	m := model.Model{N: 70*side + 3, D: 3, Nu: 0.5}
	points := pointsOf(m)
	sorted, order, err := Sort(t.Context(), points, true, 3)
	if _, alone, _ := Sort(t.Context(), points, true, 1); err != nil || !slices.Equal(order, alone) {
		t.Fatalf("the order depends on the threads, or %v", err)
	}
	seen := make([]bool, m.N)
	for i, from := range order {
		if seen[from] || (i < 8*side) != (from < 8*side) || (i < side) != (from < side) || !slices.Equal(sorted.RawRowView(i), points.RawRowView(int(from))) {
			t.Fatalf("point %d came from %d", i, from)
		}
		seen[from] = true
	}
}

func TestEmptyAndFullTilesChangeNoEdgeOrProduct(t *testing.T) {
	for _, tau := range []float64{0, 0.05} {
		m := model.Model{N: 16*side + 9, D: 2, Nu: 0, Link: model.Threshold{Tau: tau}, Seed: 3}
		points, _, _ := Sort(t.Context(), pointsOf(m), false, 2)
		rows := plainRows(m.N, func(i, j int) bool { return model.Dot(points.RawRowView(i), points.RawRowView(j)) >= tau })
		for _, store := range []bool{true, false} {
			g := must(Sample(t.Context(), m, points, store, fastest(3)))
			var fills [full + 1]int
			for col := range Panels(m.N) {
				for row := range col + 1 {
					fills[g.boxes.fill(row, col)]++
				}
			}
			if slices.Min(fills[:]) == 0 || g.Bytes() >= PackedBytes(m.N) {
				t.Fatalf("tau %v: %v tiles are mixed, empty and full, in %d bytes", tau, fills, g.Bytes())
			}
			for _, leading := range []int{m.N / 3, m.N} {
				x, y := awkwardVectors(4, m.N, 2), awkwardVectors(4, m.N, 0)
				for _, v := range x {
					clear(v[leading:])
				}
				_ = must(0, g.MulBlock(t.Context(), y, x, 1e-3))
				for k := range x {
					if !floats.EqualApprox(y[k], plainProduct(rows, x[k]), 1e-9) {
						t.Errorf("tau %v, store %v: product %d is wrong", tau, store, k)
					}
				}
			}
			checkRows(t, "sorted", g, rows)
		}
	}
}

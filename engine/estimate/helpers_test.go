package estimate

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func config(threads int) kernels.Config {
	return kernels.Config{Tier: must(kernels.Select("auto")), Threads: threads}
}

func sampleDegrees(t testing.TB, m model.Model) ([]int32, *mat.Dense) {
	t.Helper()
	points := must(m.Points(t.Context(), 1))
	return must(must(graph.Sample(t.Context(), m, points, false, config(1))).Degrees(t.Context())), points
}

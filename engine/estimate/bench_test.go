package estimate

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/theory"
)

// BenchmarkSteps times what a run does after the eigensolve. The true points stand in for the window.
func BenchmarkSteps(b *testing.B) {
	for _, size := range [][2]int{{1000, 3}, {20000, 3}, {20000, 32}, {20000, 256}} {
		m := model.Model{N: size[0], D: size[1], Nu: 0.5, Link: model.Threshold{Tau: 0.1}, Seed: 1}
		degrees, points := sampleDegrees(b, m)
		ctx, ball, profile := b.Context(), m.Ball(), theory.ProfileOf(m.Ball(), m.Link, m.N)
		space := Eigenspace{Vectors: new(mat.Dense), Values: slices.Repeat([]float64{profile.Linear}, m.D), Top: profile.Top}
		space.Vectors.Scale(1/math.Sqrt(float64(m.N)*ball.Variance()), points)
		heic := HEiC(space.Vectors, ball)
		for _, step := range []struct {
			name string
			run  func()
		}{
			{"heic", func() { HEiC(space.Vectors, ball) }},
			{"corrected", func() { must(Corrected(ctx, 2, space, degrees, ball, m.Link)) }},
			{"ranks", func() { must(Corrected(ctx, 2, space, degrees, ball, nil)) }},
			{"norms", func() { NormErrors(points, NormsFromDegrees(degrees, ball, m.Link).Values, 0.1) }},
			{"directions", func() { DirectionLaw(space.Vectors, degrees) }},
			{"errors", func() { must(PositionErrors(ctx, config(2), points, heic, heic)) }},
		} {
			b.Run(fmt.Sprintf("n=%d/d=%d/%s", m.N, m.D, step.name), func(b *testing.B) {
				for b.Loop() {
					step.run()
				}
			})
		}
	}
}

package graph

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

const benchN = 16384

func BenchmarkDegrees(b *testing.B) {
	for _, tier := range kernels.Available() {
		for _, link := range []model.Link{
			model.Threshold{Tau: 0.1}, model.Logistic{R: -5}, model.Linear{}, model.PowerLaw{Alpha: 0.001}, tent,
		} {
			for _, d := range []int{3, 16} {
				b.Run(fmt.Sprintf("kernel=%s/link=%v/d=%d", tier.Name, link, d), func(b *testing.B) {
					m := model.Model{N: benchN, D: d, Nu: 0.5, Link: link}
					points := pointsOf(m)
					for b.Loop() {
						must(must(Sample(b.Context(), m, points, false, kernels.Config{Tier: tier, Threads: 1})).Degrees(b.Context()))
					}
					b.ReportMetric(benchN*benchN/2*float64(b.N)/b.Elapsed().Seconds()/1e9, "Gpairs/s")
				})
			}
		}
	}
}

func BenchmarkMulBlock(b *testing.B) {
	for _, tier := range kernels.Available() {
		for _, n := range []int{1000, benchN, 4 * benchN} {
			b.Run(fmt.Sprintf("kernel=%s/n=%d", tier.Name, n), func(b *testing.B) {
				m := model.Model{N: n, D: 3, Nu: 0.5, Link: model.Threshold{Tau: 0.1}}
				g := must(Sample(b.Context(), m, pointsOf(m), true, kernels.Config{Tier: tier, Threads: 1}))
				x, y, r := awkwardVectors(8, n, 0), awkwardVectors(8, n, 0), rand.New(rand.NewPCG(1, 2))
				for _, vector := range x {
					for i := range vector {
						vector[i] = r.NormFloat64()
					}
				}
				for b.Loop() {
					_ = must(0, g.MulBlock(b.Context(), y, x, 0.05))
				}
				b.ReportMetric(float64(n*n*b.N)/b.Elapsed().Seconds()/1e9, "Gentries/s")
			})
		}
	}
}

package engine_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/model"
)

// Sample a graph, and see how well its geometry is recovered.
func ExampleRun() {
	m := model.Model{N: 4000, D: 3, Nu: 0.5, Link: model.Threshold{Tau: 0.1}, Seed: 1}
	r, err := engine.Run(context.Background(), m, engine.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(r.Nodes.Positions.Dims())
	fmt.Printf("heic %.2f, corrected %.2f\n", r.Errors.Gram[engine.HEiC], r.Errors.Gram[engine.Corrected])
	// Output:
	// 4000 3
	// heic 0.10, corrected 0.02
}

// exponential is the link f(t) = exp(t − 1).
type exponential struct{}

func (exponential) Prob(t float64) float64  { return math.Exp(min(t, 1) - 1) }
func (exponential) Slope(t float64) float64 { return math.Exp(t - 1) }
func (exponential) String() string          { return "exponential" }

func (f exponential) Bounds(lo, hi float64) (least, most float64) { return f.Prob(lo), f.Prob(hi) }

// A link of your own is sampled on the vector kernels too, and every estimator takes it.
func ExampleRun_ownLink() {
	m := model.Model{N: 4000, D: 3, Nu: 0.5, Link: exponential{}, Seed: 1}
	r, err := engine.Run(context.Background(), m, engine.Options{Estimator: engine.MLE})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(r.Link, r.Cluster.Found, r.Errors.Gram[engine.MLE] < r.Errors.Gram[engine.HEiC])
	// Output: exponential true true
}

// Find the dimension and the threshold from the edges alone. The source could as well be an [engine.File].
func ExampleEstimate() {
	hidden := model.Model{N: 4000, D: 4, Nu: 0.5, Link: model.Threshold{Tau: 0.2}, Seed: 1}
	r, err := engine.Estimate(context.Background(), engine.Sampled(hidden), engine.Prior{Family: "threshold", Nu: new(0.5)}, engine.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("d = %d, %s = %.2f, fits: %v\n", r.D, r.Parameters[0].Name, r.Parameters[0].Value, *r.Verdict.Fits)
	// Output: d = 4, tau = 0.20, fits: true
}

// Find the ends of the spectrum of a graph that is held as text.
func ExampleSpectrum() {
	square := strings.NewReader("source,target\nann,bob\nbob,cy\ncy,di\ndi,ann\n")
	r, err := engine.Spectrum(context.Background(), engine.Stream(square, graphio.Layout{}), engine.Wanted{Top: 1, Bottom: 1}, engine.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%v %.2f\n", r.Nodes.Labels, r.Eigenvalues)
	// Output: [ann bob cy di] [0.50 -0.50]
}

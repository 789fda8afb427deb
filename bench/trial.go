package bench

import (
	"context"
	"math/rand/v2"
	"time"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/kernels"
)

// The phases.
const (
	Degrees  = "degrees"  // the whole of a job that samples and counts, and stores nothing
	Sample   = "sample"   // sampling into storage, with the degrees
	Product  = "product"  // one pass that multiplies the stored graph by eight vectors
	Krylov   = "krylov"   // the block Krylov search
	Estimate = "estimate" // from eigenvectors to positions and their errors
	Dsyevr   = "dsyevr"   // the dense solve
)

// Phases lists them in the order of a report.
var Phases = []string{Degrees, Sample, Product, Krylov, Estimate, Dsyevr}

const productWidth = 8

// A trial runs one job, and returns its result and the seconds of each phase that it is run for.
type trial func(context.Context, model.Model, engine.Options) (*result.Result, map[string]float64, error)

func degreesTrial(ctx context.Context, m model.Model, o engine.Options) (*result.Result, map[string]float64, error) {
	r, err := engine.Degrees(ctx, engine.Sampled(m), o)
	if err != nil {
		return nil, nil, err
	}
	return r, map[string]float64{Degrees: r.Seconds.Total}, nil
}

func runTrial(ctx context.Context, m model.Model, o engine.Options) (*result.Result, map[string]float64, error) {
	r, err := engine.Run(ctx, m, o)
	if err != nil {
		return nil, nil, err
	}
	if o.Solver == engine.Dsyevr {
		return r, map[string]float64{Dsyevr: r.Seconds.Eigen}, nil
	}
	return r, map[string]float64{Sample: r.Seconds.Sample, Krylov: r.Seconds.Eigen, Estimate: r.Seconds.Estimate}, nil
}

// productTrial multiplies by vectors of ±1, which take one digit each. A first pass allocates, and is not timed.
func productTrial(ctx context.Context, m model.Model, o engine.Options) (*result.Result, map[string]float64, error) {
	const tolerance = 0.05
	tier, err := kernels.Select(o.Kernel)
	if err != nil {
		return nil, nil, err
	}
	plan, err := engine.PlanRun(m, o)
	if err != nil {
		return nil, nil, err
	}
	g, err := sample(ctx, m, plan.Storage == graph.StoragePacked, kernels.Config{Tier: tier, Threads: o.Threads})
	if err != nil {
		return nil, nil, err
	}
	var x, y [productWidth][]float64
	for k := range x {
		x[k], y[k] = make([]float64, m.N), make([]float64, m.N)
		for i := range x[k] {
			x[k][i] = float64(2*rand.IntN(2) - 1)
		}
	}
	var start time.Time
	for pass := 0; pass < 2 && err == nil; pass++ {
		start = time.Now()
		err = g.MulBlock(ctx, y[:], x[:], tolerance)
	}
	return &result.Result{Backend: result.Backend{Storage: g.Storage()}}, map[string]float64{Product: time.Since(start).Seconds()}, err
}

func sample(ctx context.Context, m model.Model, store bool, c kernels.Config) (graph.Graph, error) {
	points, err := m.Points(ctx, c.Threads)
	if err != nil {
		return nil, err
	}
	return graph.Sample(ctx, m, points, store, c)
}

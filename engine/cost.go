package engine

import (
	"math"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

// roughSeconds predicts the time of a plan from rates measured on one Zen 3 core.
func (p Plan) roughSeconds(m model.Model, w needs) float64 {
	const (
		perNode       = 250.0 // nanoseconds, like the rest
		perCoordinate = 0.02  // of a pair
		perProduct    = 0.008 // of a pair with one vector
		perDenseFlop  = 0.05
	)
	n := float64(m.N)
	pairs := n * n / 2 * map[string]float64{"portable": 12, "avx2": 1, "avx512": 0.6}[p.Kernel]
	if p.sorted { // the share of tiles that are neither empty nor full
		pairs *= min(1, 1.2*float64(m.D)*math.Pow(kernels.TileSide/n, 1/float64(m.D)))
	}
	sampling := pairs * (perCoordinate*float64(m.D) + linkNanoseconds(m.Link))
	total := n*perNode*(1+float64(m.D)/4) + (1+w.sweeps)*sampling
	switch p.Solver {
	case Dsyevr:
		total += perDenseFlop * 4 / 3 * n * n * n
	case Krylov:
		total += w.passes * pairs * perProduct * float64(2+w.shape(m.N, 0).Width)
		if p.Storage == graph.StorageRegenerated {
			total += (w.passes - 1) * sampling
		}
	}
	return total / 1e9 / float64(p.Threads)
}

// linkNanoseconds is the time to decide a pair from its inner product.
func linkNanoseconds(link model.Link) float64 {
	switch link.(type) {
	case model.Threshold:
		return 0.02
	case model.Linear, model.Constant:
		return 0.08
	case model.PowerLaw:
		return 0.14
	case model.Logistic:
		return 0.2
	}
	return 0.45
}

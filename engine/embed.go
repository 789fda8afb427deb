package engine

import (
	"context"

	"example.com/rggbench/engine/estimate"
)

// embed puts in the result the adjacency spectral embedding in d dimensions, or
// for d = 0 in as many as come before the elbow of the spectrum.
func (j *job) embed(ctx context.Context, p estimate.Problem, d int) (estimate.Pairs, error) {
	r := j.result
	pairs, vectors, err := p.Largest(ctx, j.embeddingPairs(r.N, d))
	if err != nil {
		return pairs, err
	}
	if d == 0 {
		d, r.Candidates = estimate.Elbow(pairs.Values)
	}
	r.D, r.Estimator = d, ASE
	r.Nodes.Positions, r.Embedding = estimate.ASE(vectors, pairs.Values, estimate.ByMagnitude(pairs.Values)[:d])
	return pairs, nil
}

// embeddingPairs returns how many eigenpairs an embedding in d dimensions takes, or one that must find its d.
func (j *job) embeddingPairs(n, d int) int {
	if d > 0 {
		return d
	}
	return min(n, j.MaxD+1)
}

func embeddingNeeds(n, pairs int) needs {
	const matrices = 3 // the vectors as columns and as rows, and the positions
	return needs{bytes: matrices * 8 * int64(n) * int64(pairs), shape: extremesShape(pairs), vectors: pairs, passes: 10}
}

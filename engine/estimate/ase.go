package estimate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/engine/result"
)

// ByMagnitude returns the indices of values by falling |λ|. Of two that are
// equal to rounding, as in a bipartite graph, the positive one comes first.
func ByMagnitude(values []float64) []int {
	order := make([]int, len(values))
	for k := range order {
		order[k] = k
	}
	size := func(k int) float64 { return math.Abs(values[k]) + 1e-6*values[k] }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	return order
}

// Elbow chooses the dimension of an embedding from eigenvalues by falling |λ|. It
// splits the magnitudes after λ₀ into a high and a low group, as Zhu and Ghodsi's
// profile likelihood does. A score is the share of their variance that the split explains.
func Elbow(values []float64) (d int, candidates []result.Candidate) {
	var sizes []float64
	for _, value := range values[1:] {
		sizes = append(sizes, math.Abs(value))
	}
	scatter := func(group []float64) float64 { return stat.PopVariance(group, nil) * float64(len(group)) }
	d, best := 1, 0.0
	for high := 1; high < len(sizes) && sizes[0]-sizes[len(sizes)-1] > 1e-6*values[0]; high++ {
		score := 1 - (scatter(sizes[:high])+scatter(sizes[high:]))/scatter(sizes)
		if candidates = append(candidates, result.Candidate{D: high + 1, Score: score}); score > best {
			d, best = high+1, score
		}
	}
	return d, candidates
}

// ASE returns the adjacency spectral embedding V·√|Λ|, for unit eigenvectors V of
// A and the values Λ/n, with the sign of each value. Then A ≈ X·diag(signs)·Xᵀ.
func ASE(vectors *mat.Dense, values []float64) (positions *mat.Dense, signs []int) {
	n, d := vectors.Dims()
	scales, signs := make([]float64, d), make([]int, d)
	for a, value := range values {
		scales[a], signs[a] = math.Sqrt(float64(n)*math.Abs(value)), int(math.Copysign(1, value))
	}
	positions = mat.NewDense(n, d, nil)
	positions.Apply(func(_, a int, v float64) float64 { return v * scales[a] }, vectors)
	return positions, signs
}

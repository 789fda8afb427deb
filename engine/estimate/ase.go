package estimate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/result"
)

// ByMagnitude returns the indices of values by falling |λ|. Of two that are
// equal to rounding, as in a bipartite graph, the positive one comes first.
func ByMagnitude(values []float64) []int {
	order := eigen.Span(0, len(values))
	size := func(k int) float64 { return math.Abs(values[k]) + 1e-6*values[k] }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	return order
}

// Elbow chooses the dimension of an embedding from descending eigenvalues. It
// splits the magnitudes after λ₀ into a high and a low group, as Zhu and Ghodsi's
// profile likelihood does. A score is the share of their variance that the split explains.
func Elbow(values []float64) (d int, candidates []result.Candidate) {
	var sizes []float64
	for _, k := range ByMagnitude(values)[1:] {
		sizes = append(sizes, math.Abs(values[k]))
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

// ASE returns the adjacency spectral embedding X = V·√|Λ| on some of the unit
// eigenvectors V of A, whose values are Λ/n. Each column points the way of its skew,
// so that the solver and the order of the nodes do not choose its sign.
func ASE(vectors *mat.Dense, values []float64, columns []int) (*mat.Dense, *result.Embedding) {
	n, _ := vectors.Dims()
	scales, e := make([]float64, len(columns)), new(result.Embedding)
	for i := range n {
		row := vectors.RawRowView(i)
		for a, k := range columns {
			scales[a] += row[k] * row[k] * row[k]
		}
	}
	for a, k := range columns {
		scales[a] = math.Copysign(math.Sqrt(float64(n)*math.Abs(values[k])), scales[a])
		e.Eigenvalues, e.Signs = append(e.Eigenvalues, values[k]), append(e.Signs, int(math.Copysign(1, values[k])))
	}
	positions := mat.NewDense(n, len(columns), nil)
	for i := range n {
		row, position := vectors.RawRowView(i), positions.RawRowView(i)
		for a, k := range columns {
			position[a] = row[k]*scales[a] + 0 // −0 is 0
		}
	}
	return positions, e
}

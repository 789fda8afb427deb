package estimate

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
)

// HEiC returns the published positions V·√(n/(d + 2ν + 1)), for the n×d unit
// eigenvectors V of a window.
func HEiC(vectors *mat.Dense, ball model.Ball) *mat.Dense {
	n, _ := vectors.Dims()
	var positions mat.Dense
	positions.Scale(math.Sqrt(float64(n)*ball.Variance()), vectors)
	return &positions
}

// NoiseEdge returns ρ = 2√(maxᵢ degᵢ(1 − degᵢ/n))/n, about the largest |λ| of A/n
// that the randomness of the edges alone can make.
func NoiseEdge(degrees []int32) float64 {
	n, most := int64(len(degrees)), int64(0)
	for _, k := range degrees {
		most = max(most, int64(k)*(n-int64(k)))
	}
	return 2 * math.Sqrt(float64(most)/float64(n)) / float64(n)
}

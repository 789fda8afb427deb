package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/kernels"
	"example.com/rggbench/kernels/lapack"
)

// padded rounds a length up to what the block kernels take.
func padded(n int) int { return (n + kernels.BlockStep - 1) / kernels.BlockStep * kernels.BlockStep }

// rows is a matrix of the projected problem. Its rows end in zeros, up to a
// length that suits the block kernels.
type rows = [][]float64

// small does the algebra of the projected problem, on rows of one length.
type small struct {
	tier    *kernels.Tier
	length  int
	used    int // entries of a row that may differ from zero, padded
	weights kernels.Weights
}

func newSmall(tier *kernels.Tier, length int) small {
	return small{tier: tier, length: padded(length), used: padded(length)}
}

func (s *small) zeros(count int) rows { return split(make([]float64, count*s.length), count) }

func split(data []float64, count int) [][]float64 {
	vectors := make([][]float64, count)
	for k := range vectors {
		size := len(data) / count
		vectors[k] = data[k*size : (k+1)*size : (k+1)*size]
	}
	return vectors
}

// units returns rows lo to hi−1 of the identity.
func (s *small) units(lo, hi int) rows {
	m := s.zeros(hi - lo)
	for k := range m {
		m[k][lo+k] = 1
	}
	return m
}

// mul returns a·b.
func (s *small) mul(a, b rows) rows {
	product := s.zeros(len(a))
	if len(b) > 0 {
		s.weights = s.weights.Arrange(a, len(b))
		s.tier.Combine(product, b, s.weights, 0, s.used)
	}
	return product
}

// mulT returns a·bᵀ.
func (s *small) mulT(a, b rows) rows {
	product := s.zeros(len(a))
	s.tier.Dots(product, a, b, 0, s.used)
	return product
}

// project returns a·m·aᵀ.
func (s *small) project(a, m rows) rows { return s.mulT(s.mul(a, m), a) }

// border adds rows, and the same columns, to a symmetric matrix.
func (s *small) border(m, added rows) rows {
	old := len(m)
	m = append(m, s.zeros(len(added))...)
	for j, row := range added {
		for i, x := range row[:old+j+1] {
			m[old+j][i], m[i][old+j] = x, x
		}
	}
	return m
}

// orthonormal runs Gram–Schmidt on the candidates, in order and in place, under
// the inner product of the Gram matrix metric and against the orthonormal rows
// of basis. It returns at most limit of them, skipping those that keep less than
// share of their norm or less than floor.
func (s *small) orthonormal(candidates, basis, metric rows, limit int, share, floor float64) rows {
	images, least := s.mul(candidates, metric), make([]float64, len(candidates))
	for k, c := range candidates {
		least[k] = max(share*share*floats.Dot(c, images[k]), floor*floor)
	}
	if len(basis) > 0 {
		for k, along := range s.mul(s.mulT(images, basis), basis) {
			floats.Sub(candidates[k], along)
		}
		images = s.mul(candidates, metric)
	}
	var kept, keptImages rows
	for k, image := range images {
		if len(kept) == limit {
			break
		}
		c := candidates[k]
		for j := range kept {
			along := floats.Dot(c, keptImages[j])
			floats.AddScaled(c, -along, kept[j])
			floats.AddScaled(image, -along, keptImages[j])
		}
		if square := floats.Dot(c, image); square > least[k] {
			floats.Scale(1/math.Sqrt(square), c)
			floats.Scale(1/math.Sqrt(square), image)
			kept, keptImages = append(kept, c), append(keptImages, image)
		}
	}
	return kept
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for k, i := range indices {
		picked[k] = all[i]
	}
	return picked
}

// Span returns lo, lo+1, …, hi−1.
func Span(lo, hi int) []int {
	indices := make([]int, hi-lo)
	for k := range indices {
		indices[k] = lo + k
	}
	return indices
}

// eigen returns the eigenvalues of the symmetric m, descending, and an eigenvector for each.
func (s *small) eigen(ctx context.Context, m rows) ([]float64, rows, error) {
	n := len(m)
	a := slices.Concat(window(m, 0, n)...)
	if n > 40 {
		e, err := lapack.Pairs(ctx, a, n, 0, n, 1)
		return e.Values, e.Vectors, err
	}
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, a), true) {
		return nil, nil, errors.New("the projected eigenproblem did not converge")
	}
	values, vectors := e.RawValues(), s.zeros(n)
	slices.Reverse(values)
	for k, v := range vectors {
		mat.Col(v[:n], n-1-k, e.RawQ())
	}
	return values, vectors, nil
}

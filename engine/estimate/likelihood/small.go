package likelihood

import (
	"math"

	"example.com/rggbench/engine/model"
)

// The algebra of one node. At these sizes a library call would cost more than the work.

func norm(x []float64) float64 { return math.Sqrt(model.Dot(x, x)) }

func scale(x []float64, factor float64) {
	for k := range x {
		x[k] *= factor
	}
}

// addScaled adds factor·x to y.
func addScaled(y []float64, factor float64, x []float64) {
	for k, xk := range x {
		y[k] += factor * xk
	}
}

func intoBall(x []float64) { scale(x, 1/max(1, norm(x))) }

// square is a symmetric matrix, row by row.
type square struct {
	order int
	data  []float64
}

func newSquare(order int) square { return square{order, make([]float64, order*order)} }

func (s square) row(k int) []float64 { return s.data[k*s.order:][:s.order] }

func (s square) trace() (sum float64) {
	for k := range s.order {
		sum += s.row(k)[k]
	}
	return sum
}

// addOuter adds factor·xxᵀ. A short x ends in zeros.
func (s square) addOuter(factor float64, x []float64) {
	for k, xk := range x {
		addScaled(s.row(k), factor*xk, x)
	}
}

func (s square) addDiagonal(value float64) {
	for k := range s.order {
		s.row(k)[k] += value
	}
}

// times sets y = s·x.
func (s square) times(y, x []float64) {
	for k := range y {
		y[k] = model.Dot(s.row(k), x)
	}
}

// factor replaces a positive definite s by its lower Cholesky factor, with the diagonal inverted.
func (s square) factor() {
	for k := range s.order {
		row := s.row(k)
		for l := range k {
			row[l] = (row[l] - model.Dot(row[:l], s.row(l))) * s.row(l)[l]
		}
		// The floor keeps rounding from making a pivot negative.
		row[k] = 1 / math.Sqrt(max(row[k]-model.Dot(row[:k], row), 1e-12*row[k], 1e-100))
	}
}

// solve replaces x by s⁻¹x, for a factored s.
func (s square) solve(x []float64) {
	for k := range x {
		x[k] = (x[k] - model.Dot(x[:k], s.row(k))) * s.row(k)[k]
	}
	for k := len(x) - 1; k >= 0; k-- {
		x[k] *= s.row(k)[k]
		addScaled(x, -x[k], s.row(k)[:k])
	}
}

// invertTo sets inverse to s⁻¹, for a factored s.
func (s square) invertTo(inverse square) {
	clear(inverse.data)
	inverse.addDiagonal(1)
	for k := range s.order {
		s.solve(inverse.row(k))
	}
}

// bisect returns where below stops being true in [lo, 1], after that many halvings.
func bisect(lo float64, halvings int, below func(x float64) bool) float64 {
	hi := 1.0
	for range halvings {
		if middle := (lo + hi) / 2; below(middle) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return (lo + hi) / 2
}

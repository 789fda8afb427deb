package band

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// A square is a column-major block M, held as the row-major Mᵀ.
type square blas64.General

func vector(x []float64) blas64.Vector { return blas64.Vector{N: len(x), Data: x, Inc: 1} }

// multiplyPortable sets out = M x.
func (m square) multiplyPortable(x, out []float64) {
	blas64.Gemv(blas.Trans, 1, blas64.General(m), vector(x), 0, vector(out))
}

// multiplyTransposedPortable adds Mᵀ x to out.
func (m square) multiplyTransposedPortable(x, out []float64) {
	blas64.Gemv(blas.NoTrans, 1, blas64.General(m), vector(x), 1, vector(out))
}

// updatePortable subtracts p aᵀ + q bᵀ from M.
func (m square) updatePortable(p, a, q, b []float64) {
	blas64.Ger(-1, vector(a), vector(p), blas64.General(m))
	blas64.Ger(-1, vector(b), vector(q), blas64.General(m))
}

// squareKernels are the operations on squares of one side.
type squareKernels struct {
	multiply, multiplyTransposed func(m square, x, out []float64)
	update                       func(m square, p, a, q, b []float64)
}

var portable = squareKernels{square.multiplyPortable, square.multiplyTransposedPortable, square.updatePortable}

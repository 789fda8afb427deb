package eigen

import "example.com/rggbench/kernels"

// Shape sizes a [Krylov] solver.
type Shape struct {
	Width int // most vectors that one pass multiplies, and most copies of an eigenvalue that it is sure to find
	Basis int // most vectors held, at least twice the width
}

// Fit returns the shape of that width and basis, with less basis, down to the least, if it would not fit in bytes.
func Fit(n, width, basis int, bytes int64) Shape {
	s := Shape{width, basis}
	for s.Basis > 2*s.Width && s.Bytes(n) > bytes {
		s.Basis--
	}
	return s
}

// Bytes returns the memory of a solver of this shape on an operator of order n.
func (s Shape) Bytes(n int) int64 {
	const smallMatrices = 32 // that a pass holds or leaves as garbage
	return 8 * int64(s.Basis) * (2*int64(padded(n)+kernels.BlockStep) + smallMatrices*int64(padded(s.Basis)))
}

package eigen

import "example.com/rggbench/kernels"

// Shape sizes a [Krylov] solver.
type Shape struct {
	Width int // most vectors that one pass multiplies, and most copies of an eigenvalue that it is sure to find
	Basis int // most vectors held, at least twice the width
	Spare int // vectors for a polynomial between passes on a dense operator: three blocks, or none
}

// Fit returns the shape of that width and basis. If it would not fit in bytes, it has no spare vectors and less basis, down to the least.
func Fit(n, width, basis int, bytes int64) Shape {
	s := Shape{Width: width, Basis: basis}
	if roomy := (Shape{width, basis, 3 * width}); filterPays(n, basis, 1, 0) && roomy.Bytes(n) <= bytes {
		return roomy
	}
	for s.Basis > 2*s.Width && s.Bytes(n) > bytes {
		s.Basis--
	}
	return s
}

// Bytes returns the memory of a solver of this shape on an operator of order n.
func (s Shape) Bytes(n int) int64 {
	const smallMatrices = 32 // that a pass holds or leaves as garbage
	vector := 8 * int64(padded(n)+kernels.BlockStep)
	return int64(2*s.Basis+s.Spare)*vector + smallMatrices*8*int64(s.Basis)*int64(padded(s.Basis))
}

//go:build !purego

package band

import "github.com/klauspost/cpuid/v2"

func kernelsFor(side int) squareKernels {
	if side%32 != 0 || !cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3) {
		return portable
	}
	return squareKernels{
		func(m square, x, out []float64) { multiplyAVX2(&m.Data[0], m.Stride, side, &x[0], &out[0]) },
		func(m square, x, out []float64) { multiplyTransposedAVX2(&m.Data[0], m.Stride, side, &x[0], &out[0]) },
		func(m square, p, a, q, b []float64) {
			updateAVX2(&m.Data[0], m.Stride, side, &p[0], &a[0], &q[0], &b[0])
		},
	}
}

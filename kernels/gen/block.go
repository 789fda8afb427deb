package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const sliceHeader = 24 // bytes

// vectorsAt loads the addresses of the first count slices at headers, each indexed by at.
func (g *generator) vectorsAt(headers Mem, count int, at reg.Register) []Mem {
	vectors := make([]Mem, count)
	for k := range vectors {
		vectors[k] = Mem{Base: g.GP64(), Index: at, Scale: 8}
		g.MOVQ(headers.Offset(k*sliceHeader), vectors[k].Base)
	}
	return vectors
}

// span emits a loop of at over the arguments [lo, hi).
func (g *generator) span(at reg.Register, step int, body func()) {
	hi, top := g.param("hi"), g.symbol("loop")
	g.Load(g.Param("lo"), at)
	g.Label(top)
	body()
	g.ADDQ(I32(step), at)
	g.CMPQ(at, hi)
	g.JLT(LabelRef(top))
}

// dots emits the inner products of four vectors with four.
func (g *generator) dots() {
	g.kernel("dots", "func(out *[4][4]float64, a, b *[4][]float64, lo, hi int)", func() {
		together, at := g.width/16, g.GP64()
		for first := 0; first < 4; first += together {
			a, b := g.vectorsAt(g.pointer("a").Offset(first*sliceHeader), together, at), g.vectorsAt(g.pointer("b"), 4, at)
			sums := g.zeros(4 * together)
			g.span(at, g.width/8, func() {
				x := vecs(together, func(i int) reg.VecVirtual { return g.load(a[i]) })
				for j := range b {
					y := g.load(b[j])
					for i := range x {
						g.VFMADD231PD(x[i], y, sums[4*i+j])
					}
				}
			})
			for i := range together {
				g.VMOVUPS(g.totals(sums[4*i:]), g.pointer("out").Offset(32*(first+i)))
			}
		}
	})
}

// totals returns the sum of the float64 in each of the first four vectors.
func (g *generator) totals(v []reg.VecVirtual) reg.VecVirtual {
	var halves [4]Op
	for k := range halves {
		halves[k] = v[k].AsY()
		if g.wide() {
			upper := g.YMM()
			g.VEXTRACTF64X4(U8(1), v[k], upper)
			g.VADDPD(v[k].AsY(), upper, upper)
			halves[k] = upper
		}
	}
	// These two have no EVEX form, so they get registers below 16 by name.
	g.VMOVUPS(halves[0], reg.Y14)
	g.VMOVUPS(halves[1], reg.Y15)
	g.VHADDPD(reg.Y15, reg.Y14, reg.Y13)
	g.VMOVUPS(halves[2], reg.Y14)
	g.VMOVUPS(halves[3], reg.Y15)
	g.VHADDPD(reg.Y15, reg.Y14, reg.Y14)
	g.VPERM2F128(U8(0x20), reg.Y14, reg.Y13, reg.Y15)
	g.VPERM2F128(U8(0x31), reg.Y14, reg.Y13, reg.Y14)
	sum := g.YMM()
	g.VADDPD(reg.Y14, reg.Y15, sum)
	return sum
}

// combine emits four linear combinations of count vectors.
func (g *generator) combine() {
	g.kernel("combine", "func(dst *[4][]float64, src *[]float64, weights *[4]float64, count, lo, hi int)", func() {
		together, at := g.width/16, g.GP64()
		dst := g.vectorsAt(g.pointer("dst"), 4, at)
		g.span(at, together*g.width/8, func() {
			src, weights, sums := g.pointer("src"), g.pointer("weights"), g.zeros(4*together)
			g.repeat(g.param("count"), func() {
				from := g.vectorsAt(src, 1, at)[0]
				x := vecs(together, func(v int) reg.VecVirtual { return g.load(from.Offset(v * g.width)) })
				for j := range dst {
					weight := g.apply(g.VBROADCASTSD, weights.Offset(8*j))
					for v := range x {
						g.VFMADD231PD(x[v], weight, sums[together*j+v])
					}
				}
				g.advance(src, sliceHeader)
				g.advance(weights, 32)
			})
			for k, sum := range sums {
				g.VMOVUPS(sum, dst[k/together].Offset(k%together*g.width))
			}
		})
	})
}

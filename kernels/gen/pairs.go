package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// mulPairs emits the product of compressed rows with two vectors, which are in cache. It takes four entries a step.
func (g *generator) mulPairs() {
	g.kernel("mulPairs", "func(y, x *[2]float32, offsets *int64, neighbours *int32, lo, hi int)", func() {
		y, x, offsets, neighbours, row := g.pointer("y"), g.pointer("x"), g.pointer("offsets"), g.pointer("neighbours"), g.GP64()
		g.span(row, 1, func() {
			entry, end, sums := g.GP64(), g.GP64(), []reg.VecVirtual{g.XMM(), g.XMM()}
			for _, sum := range sums {
				g.VXORPS(sum, sum, sum)
			}
			g.MOVQ(offsets.Idx(row, 8), entry)
			g.MOVQ(offsets.Idx(row, 8).Offset(8), end)
			g.PREFETCHNTA(neighbours.Idx(entry, 4).Offset(1024))
			for _, together := range []int{4, 1} {
				top, test, next := g.symbol("loop"), g.symbol("test"), g.GP64()
				g.JMP(LabelRef(test))
				g.Label(top)
				for k := range together {
					node, pair := g.GP64(), g.XMM()
					g.MOVLQSX(neighbours.Idx(entry, 4).Offset(4*k), node)
					g.VCVTPS2PD(x.Idx(node, 8), pair)
					g.VADDPD(pair, sums[k%2], sums[k%2])
				}
				g.MOVQ(next, entry)
				g.Label(test)
				g.LEAQ(Mem{Base: entry, Disp: together}, next)
				g.CMPQ(next, end)
				g.JLE(LabelRef(top))
			}
			g.VADDPD(sums[1], sums[0], sums[0])
			g.VCVTPD2PSX(sums[0], sums[0])
			g.VMOVSD(sums[0], y.Idx(row, 8))
		})
	})
}

// advancePairs emits, for AVX2, one step of a recurrence on 64 pairs, with their sketch and their squares.
func (g *generator) advancePairs() {
	const signature = "func(next, a, b *[64][2]float32, terms *[3]float64, sketch, weights *[128]float64, squares *[4]float64)"
	g.kernel("advance", signature, func() {
		next, sketch, weights := g.pointer("next"), g.pointer("sketch"), g.pointer("weights")
		sources, squares := []Mem{g.pointer("a"), g.pointer("b"), next}, g.zeros(2)
		terms := vecs(3, func(k int) reg.VecVirtual { return g.apply(g.VBROADCASTSD, g.pointer("terms").Offset(8*k)) })
		g.times(16, func() {
			for half, square := range squares {
				x := g.zero()
				for k, source := range sources {
					g.VFMADD231PD(g.apply(g.VCVTPS2PD, source.Offset(16*half)), terms[k], x)
				}
				g.VCVTPD2PSY(x, x.AsX())
				g.VMOVUPS(x.AsX(), next.Offset(16*half))
				g.VCVTPS2PD(x.AsX(), x)
				g.VFMADD231PD(x, x, square)
				sum := g.load(sketch.Offset(32 * half))
				g.VFMADD231PD(weights.Offset(32*half), x, sum)
				g.VMOVUPS(sum, sketch.Offset(32*half))
			}
			for _, source := range sources {
				g.advance(source, 32)
			}
			g.advance(sketch, 64)
			g.advance(weights, 64)
		})
		out := g.pointer("squares")
		g.VMOVUPS(g.apply(g.VADDPD, out, g.apply(g.VADDPD, squares[0], squares[1])), out)
	})
}

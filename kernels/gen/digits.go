package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// measure emits, for AVX2, the largest absolute sum of eight and the sum of squares, each in four parts.
func (g *generator) measure() {
	g.kernel("measure", "func(parts *[2][4]float64, x *[256]float64)", func() {
		x, magnitude, most, squares := g.pointer("x"), g.splat(1<<63-1), g.zero(), g.zeros(4)
		g.times(tileSide/32, func() {
			sums := vecs(4, func(k int) reg.VecVirtual {
				a, b := g.load(x.Offset(64*k)), g.load(x.Offset(64*k+32))
				g.VFMADD231PD(a, a, squares[k])
				g.VFMADD231PD(b, b, squares[k])
				return g.apply(g.VADDPD, g.apply(g.VANDPS, magnitude, a), g.apply(g.VANDPS, magnitude, b))
			})
			g.VMAXPD(g.totals(sums), most, most)
			g.advance(x, 256)
		})
		g.VMOVUPS(most, g.pointer("parts"))
		g.VMOVUPS(g.totals(squares), g.pointer("parts").Offset(32))
	})
}

// round emits, for AVX2, the digits of a panel and their tables, two at a time.
// An entry adds the positive digits of its set bits, and the negated negative ones of the others.
func (g *generator) round() {
	g.kernel("round", "func(tables *[64][16]byte, sums *[2][8]int32, rounded, x *[256]float64, step *[2]float64)", func() {
		tables, rounded, x := g.pointer("tables"), g.pointer("rounded"), g.pointer("x")
		step, inverse := g.apply(g.VBROADCASTSD, g.pointer("step")), g.apply(g.VBROADCASTSD, g.pointer("step").Offset(8))
		zero, negatives, positives := g.zero(), g.zero(), g.zero()
		choices := vecs(4, func(digit int) reg.VecVirtual {
			var bytes [2]uint64
			for entry := range 16 {
				bytes[entry/8] |= uint64(4*digit+1-entry>>digit&1) << (entry % 8 * 8)
			}
			return g.lanes(g.data(bytes[:]...))
		})
		g.times(tileGroups, func() {
			halves := vecs(2, func(half int) reg.VecVirtual {
				sum, digits := g.load(rounded.Offset(32*half)), g.vec()
				g.VCVTPD2DQY(g.apply(g.VMULPD, inverse, g.apply(g.VSUBPD, sum, g.load(x.Offset(32*half)))), digits.AsX())
				g.VMOVUPS(g.apply(g.VADDPD, sum, g.apply(g.VMULPD, step, g.apply(g.VCVTDQ2PD, digits.AsX()))), rounded.Offset(32*half))
				return digits
			})
			digits := halves[0]
			g.VINSERTI128(U8(1), halves[1].AsX(), digits, digits)
			positive := g.apply(g.VPMAXSD, zero, digits)
			negative := g.apply(g.VPSUBD, digits, positive)
			g.VPADDD(negative, negatives, negatives)
			g.VPADDD(positive, positives, positives)
			both := g.apply(g.VORPS, positive, g.apply(g.VPSLLD, U8(8), negative))
			entries := g.apply(g.VPSHUFB, choices[0], both)
			for _, choice := range choices[1:] {
				g.VPADDB(g.apply(g.VPSHUFB, choice, both), entries, entries)
			}
			g.VMOVUPS(entries, tables)
			g.advance(tables, 32)
			g.advance(rounded, 64)
			g.advance(x, 64)
		})
		g.VMOVUPS(negatives, g.pointer("sums"))
		g.VMOVUPS(positives, g.pointer("sums").Offset(32))
	})
}

// addScaled emits, for AVX2, the way back from sums to numbers. Four vectors hold every fourth of 32 rows.
func (g *generator) addScaled() {
	g.kernel("addScaled", "func(y *[256]float64, sums *[256]int32, shift int32, step float64)", func() {
		y, sums, scalar := g.pointer("y"), g.pointer("sums"), g.XMM()
		g.VMOVD(g.Load(g.Param("shift"), g.GP32()), scalar)
		shift := g.apply(g.VPBROADCASTD, scalar)
		step := g.apply(g.VBROADCASTSD, g.address(g.Param("step")))
		g.times(tileSide/32, func() {
			v := vecs(4, func(k int) reg.VecVirtual { return g.apply(g.VPSUBD, shift, g.load(sums.Offset(32*k))) })
			for pair, interleave := range []func(...Op){g.VPUNPCKLDQ, g.VPUNPCKHDQ} {
				first, second := g.apply(interleave, v[1], v[0]), g.apply(interleave, v[3], v[2])
				for k, join := range []func(...Op){g.VPUNPCKLQDQ, g.VPUNPCKHQDQ} {
					rows, upper := g.apply(join, second, first), g.XMM()
					g.VEXTRACTI128(U8(1), rows, upper)
					for lane, four := range []Op{rows.AsX(), upper} {
						to := y.Offset(32 * (4*lane + 2*pair + k))
						g.VMOVUPS(g.apply(g.VADDPD, to, g.apply(g.VMULPD, step, g.apply(g.VCVTDQ2PD, four))), to)
					}
				}
			}
			g.advance(y, 256)
			g.advance(sums, 128)
		})
	})
}

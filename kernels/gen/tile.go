package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose emits the transposition of a tile: of its 32×32 words, and of the
// 8×8 bits in each word. The AVX-512 form needs GFNI.
func (g *generator) transpose() {
	g.kernel("transpose", "func(dst, src *[32][256]byte)", func() {
		dst, src, side := g.pointer("dst"), g.pointer("src"), g.width/8
		flip := g.bitTransposer()
		g.times(tileGroups/side, func() {
			g.times(tileGroups/side, func() {
				block := vecs(side, func(k int) reg.VecVirtual { return flip(g.load(src.Offset(k * tileSide))) })
				for k, v := range g.transposeWords(block) {
					g.VMOVUPS(v, dst.Offset(k*tileSide))
				}
				g.advance(src, g.width)
				g.advance(dst, side*tileSide)
			})
			g.advance(src, (side-1)*tileSide)
			g.advance(dst, g.width-tileGroups*tileSide)
		})
	})
}

func (g *generator) bitTransposer() func(reg.VecVirtual) reg.VecVirtual {
	if g.wide() {
		reverse, identity := g.lanes(g.data(0x0001020304050607, 0x08090a0b0c0d0e0f)), g.splat(0x8040201008040201)
		return func(v reg.VecVirtual) reg.VecVirtual {
			return g.apply(g.VGF2P8AFFINEQB, U8(0), g.apply(g.VPSHUFB, reverse, v), identity)
		}
	}
	masks := []reg.VecVirtual{g.splat(0x00aa00aa00aa00aa), g.splat(0x0000cccc0000cccc), g.splat(0x00000000f0f0f0f0)}
	return func(v reg.VecVirtual) reg.VecVirtual {
		for k, mask := range masks { // swap the off-diagonal corners of blocks of side 2, 4 and 8
			distance := U8(7 << k)
			differ := g.apply(g.VANDPS, mask, g.apply(g.VXORPS, v, g.apply(g.VPSRLQ, distance, v)))
			g.VXORPS(differ, v, v)
			g.VXORPS(g.apply(g.VPSLLQ, distance, differ), v, v)
		}
		return v
	}
}

// transposeWords transposes a square of 64-bit words, one row a vector. Each
// stage deals the even and odd words (then lanes) of neighbouring vectors apart.
func (g *generator) transposeWords(rows []reg.VecVirtual) []reg.VecVirtual {
	half := len(rows) / 2
	for stage := 1; stage < len(rows); stage *= 2 {
		rows = vecs(len(rows), func(k int) reg.VecVirtual {
			a, b, odd := rows[k%half*2], rows[k%half*2+1], k/half
			switch {
			case stage == 1:
				return g.apply([]func(...Op){g.VPUNPCKLQDQ, g.VPUNPCKHQDQ}[odd], b, a)
			case g.wide():
				return g.apply(g.VSHUFI64X2, []U8{0x88, 0xdd}[odd], b, a)
			}
			v := g.vec()
			g.VPERM2I128([]U8{0x20, 0x31}[odd], b, a, v)
			return v
		})
	}
	return rows
}

// nibbles returns the low and high halves of the bytes at m.
func (g *generator) nibbles(m Mem, mask reg.VecVirtual) (low, high reg.VecVirtual) {
	v := g.load(m)
	return g.apply(g.VANDPS, mask, v), g.apply(g.VANDPS, mask, g.apply(g.VPSRLW, U8(4), v))
}

const lowNibbles = 0x0f0f0f0f0f0f0f0f

// countRows emits the population count of each row of a tile. The AVX-512 form needs BITALG.
func (g *generator) countRows() {
	g.kernel("countRows", "func(counts *[256]int32, tile *[32][256]byte)", func() {
		counts, tile := g.pointer("counts"), g.pointer("tile")
		ones := func(m Mem) reg.VecVirtual { return g.apply(g.VPOPCNTB, m) }
		if !g.wide() {
			mask, table := g.splat(lowNibbles), g.lanes(g.data(0x0302020102010100, 0x0403030203020201))
			ones = func(m Mem) reg.VecVirtual {
				low, high := g.nibbles(m, mask)
				return g.apply(g.VPADDB, g.apply(g.VPSHUFB, low, table), g.apply(g.VPSHUFB, high, table))
			}
		}
		halves := g.AllocLocal(2 * tileSide) // a whole row could overflow a byte
		for half := range 2 {
			sums := g.zeros(tileSide / g.width)
			g.times(tileGroups/2, func() {
				for v, sum := range sums {
					g.VPADDB(ones(tile.Offset(v*g.width)), sum, sum)
				}
				g.advance(tile, tileSide)
			})
			for v, sum := range sums {
				g.VMOVUPS(sum, halves.Offset(half*tileSide+v*g.width))
			}
		}
		for i := 0; i < tileSide; i += g.width / 4 {
			sum := g.apply(g.VPADDD, g.apply(g.VPMOVZXBD, halves.Offset(i)), g.apply(g.VPMOVZXBD, halves.Offset(tileSide+i)))
			g.addTo(counts.Offset(4*i), sum)
		}
	})
}

// addTo adds the 32-bit integers of v to those at m.
func (g *generator) addTo(m Mem, v reg.VecVirtual) { g.VMOVUPS(g.apply(g.VPADDD, m, v), m) }

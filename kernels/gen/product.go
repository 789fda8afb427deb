package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

// split emits the kernel that spreads a tile into one byte a nibble.
func (g *generator) split() {
	g.kernel("split", "func(nibbles *[64][256]byte, tile *[32][256]byte)", func() {
		out, tile, mask := g.pointer("nibbles"), g.pointer("tile"), g.splat(lowNibbles)
		g.times(tileGroups, func() {
			for at := 0; at < tileSide; at += g.width {
				low, high := g.nibbles(tile.Offset(at), mask)
				g.VMOVUPS(low, out.Offset(at))
				g.VMOVUPS(high, out.Offset(tileSide+at))
			}
			g.advance(tile, tileSide)
			g.advance(out, 2*tileSide)
		})
	})
}

// accumulate emits bits × digits: a byte shuffle looks up four columns for a whole vector of rows.
// Meanwhile it fetches the quarter of a tile at ahead.
func (g *generator) accumulate() {
	g.kernel("accumulate", "func(sums *[256]int32, nibbles *[64][256]byte, tables *[64][16]byte, ahead *byte)", func() {
		const together = 4 // vectors of rows
		sums, nibbles, lowWords := g.pointer("sums"), g.pointer("nibbles"), g.splat(0x0000ffff0000ffff)
		g.times(tileSide/g.width/together, func() {
			// Words add a pair of rows at once. Less the odd rows, summed apart, they leave the even ones.
			tables, ahead, pairs, odds := g.pointer("tables"), g.pointer("ahead"), g.zeros(together), g.zeros(together)
			g.times(tileGroups, func() {
				g.PREFETCHT1(ahead)
				g.advance(ahead, 64)
				low, high := g.lanes(tables), g.lanes(tables.Offset(16))
				for v := range together {
					at := nibbles.Offset(v * g.width)
					sum := g.apply(g.VPADDB, g.apply(g.VPSHUFB, at, low), g.apply(g.VPSHUFB, at.Offset(tileSide), high))
					g.VPADDW(sum, pairs[v], pairs[v])
					g.VPADDW(g.apply(g.VPSRLW, U8(8), sum), odds[v], odds[v])
				}
				g.advance(tables, 32)
				g.advance(nibbles, 2*tileSide)
			})
			for v, odd := range odds {
				even := g.apply(g.VPSUBW, g.apply(g.VPSLLW, U8(8), odd), pairs[v])
				at := sums.Offset(4 * v * g.width)
				g.addTo(at, g.apply(g.VANDPS, lowWords, even))
				g.addTo(at.Offset(g.width), g.apply(g.VANDPS, lowWords, odd))
				g.addTo(at.Offset(2*g.width), g.apply(g.VPSRLD, U8(16), even))
				g.addTo(at.Offset(3*g.width), g.apply(g.VPSRLD, U8(16), odd))
			}
			g.advance(sums, 4*together*g.width)
			g.advance(nibbles, together*g.width-2*tileSide*tileGroups)
		})
	})
}

func (g *generator) drain() {
	g.kernel("drain", "func(total, part *[256]int32)", func() {
		total, part, zero := g.pointer("total"), g.pointer("part"), g.zero()
		for at := 0; at < 4*tileSide; at += g.width {
			g.addTo(total.Offset(at), g.load(part.Offset(at)))
			g.VMOVUPS(zero, part.Offset(at))
		}
	})
}

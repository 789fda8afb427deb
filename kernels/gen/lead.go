package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lead emits ARS-5 over the counters of one strip, on the AES instructions of set.
func (g *generator) lead(set isa) {
	defer func(own isa) { g.isa = own }(g.isa)
	g.isa = set
	g.kernel("lead", "func(lead *[32][256]int16, key *[6][4]uint32, first *[4]uint32)", func() {
		const together = 4 // independent blocks in flight
		out, key := g.pointer("lead"), g.pointer("key")
		keys := vecs(6, func(r int) reg.VecVirtual { return g.lanes(key.Offset(16 * r)) })
		counter := g.apply(g.VPADDD, g.data(0, 0, 1, 0, 2, 0, 3, 0), g.lanes(g.pointer("first")))
		nextRows := g.lanes(g.data(uint64(g.width/16), 0))
		nextColumn := g.lanes(g.data(1<<32|(1<<32-tileGroups), 0))
		g.times(8*stripGroups, func() {
			g.times(2*tileSide/g.width/together, func() {
				blocks := vecs(together, func(int) reg.VecVirtual {
					block := g.apply(g.VXORPS, keys[0], counter)
					g.VPADDD(nextRows, counter, counter)
					return block
				})
				for _, k := range keys[1:5] {
					for _, block := range blocks {
						g.VAESENC(k, block, block)
					}
				}
				for b, block := range blocks {
					g.VAESENCLAST(keys[5], block, block)
					g.VMOVUPS(block, out.Offset(b*g.width))
				}
				g.advance(out, together*g.width)
			})
			g.VPADDD(nextColumn, counter, counter)
		})
	})
}

// encrypt emits ARS-5 of one counter.
func (g *generator) encrypt() {
	g.kernel("encrypt", "func(key *[4]uint32, first, second uint64) (low, high uint64)", func() {
		key, block, half := g.pointer("key"), g.vec(), g.GP64()
		g.VMOVQ(g.param("first"), block)
		g.VPINSRQ(U8(1), g.param("second"), block, block)
		g.VXORPS(key, block, block)
		for r := 1; r < 5; r++ {
			g.VAESENC(key.Offset(16*r), block, block)
		}
		g.VAESENCLAST(key.Offset(16*5), block, block)
		g.VMOVQ(block, half)
		g.Store(half, g.Return("low"))
		g.VPEXTRQ(U8(1), block, half)
		g.Store(half, g.Return("high"))
	})
}

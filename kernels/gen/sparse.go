package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// recur emits one step of a recurrence over compressed rows. A node's sixteen
// values are one cache line, which is fetched well before it is added.
func (g *generator) recur() {
	const signature = "func(previous, current, source *[16]float32, offsets *int64, neighbours *int32, lo, hi int, terms *[4][16]float64)"
	g.kernel("recur", signature, func() {
		const lookahead = 48 // entries
		current, offsets, neighbours, terms := g.pointer("current"), g.pointer("offsets"), g.pointer("neighbours"), g.pointer("terms")
		parts, row, last := 128/g.width, g.GP64(), g.GP64()
		widen := func(m Mem, part int) reg.VecVirtual { return g.apply(g.VCVTPS2PD, m.Offset(part*g.width/2)) }
		line := func(entry reg.Register) Mem {
			node := g.GP64()
			g.MOVLQSX(neighbours.Idx(entry, 4), node)
			g.SHLQ(U8(6), node)
			return current.Idx(node, 1)
		}
		g.MOVQ(offsets.Idx(g.param("hi"), 8), last)
		g.DECQ(last)
		g.span(row, 1, func() {
			sums, entry, end := g.zeros(parts), g.GP64(), g.GP64()
			g.MOVQ(offsets.Idx(row, 8), entry)
			g.MOVQ(offsets.Idx(row, 8).Offset(8), end)
			top, test := g.symbol("loop"), g.symbol("test")
			g.JMP(LabelRef(test))
			g.Label(top)
			ahead := g.GP64()
			g.LEAQ(Mem{Base: entry, Disp: lookahead}, ahead)
			g.CMPQ(ahead, last)
			g.CMOVQGT(last, ahead)
			g.PREFETCHT0(line(ahead))
			from := line(entry)
			for p, sum := range sums {
				g.VADDPD(widen(from, p), sum, sum)
			}
			g.INCQ(entry)
			g.Label(test)
			g.CMPQ(entry, end)
			g.JLT(LabelRef(top))

			at := g.copyOf(row)
			g.SHLQ(U8(6), at)
			previous := g.pointer("previous").Idx(at, 1)
			others := []Mem{current.Idx(at, 1), previous, g.pointer("source").Idx(at, 1)}
			for p, sum := range sums {
				g.VMULPD(terms.Offset(p*g.width), sum, sum)
				for k, other := range others {
					g.VFMADD231PD(terms.Offset(128*(k+1)+p*g.width), widen(other, p), sum)
				}
				if g.wide() {
					g.VCVTPD2PS(sum, sum.AsY())
					g.VMOVUPS(sum.AsY(), previous.Offset(32*p))
				} else {
					g.VCVTPD2PSY(sum, sum.AsX())
					g.VMOVUPS(sum.AsX(), previous.Offset(16*p))
				}
			}
		})
	})
}

package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The slots of kernels.Rule.constants, each one 64-byte vector.
const (
	slotOffset = iota
	slotEdge
	slotMaybe
	slotShape
)

// A shape turns two vectors of float32 scores into one vector each of 16-bit
// lower and upper levels; it returns the same register twice if they are equal.
type shape struct {
	name    string
	random  bool
	prepare func(g *generator, constants Mem) levels
}

type levels func(a, b reg.VecVirtual) (low, high reg.VecVirtual)

var shapes = []shape{
	{"Step", false, affine},
	{"Affine", true, affine},
	{"Sigmoid", true, sigmoid},
	{"InverseSquare", true, inverseSquare},
	{"Table", true, table},
}

func slot(constants Mem, k int) Mem { return constants.Offset(64 * k) }

func affine(g *generator, _ Mem) levels {
	return func(a, b reg.VecVirtual) (low, high reg.VecVirtual) {
		g.VCVTPS2DQ(a, a)
		g.VCVTPS2DQ(b, b)
		g.VPACKSSDW(b, a, a)
		return a, a
	}
}

func sigmoid(g *generator, constants Mem) levels {
	var c [4]Op
	for k := range c {
		c[k] = g.hold(slot(constants, slotShape+k))
	}
	monic := func(square reg.VecVirtual, c1, c0 Op) reg.VecVirtual {
		v := g.apply(g.VADDPS, c1, square)
		g.VFMADD213PS(c0, square, v)
		return v
	}
	return func(a, b reg.VecVirtual) (low, high reg.VecVirtual) {
		for _, x := range []reg.VecVirtual{a, b} {
			square := g.apply(g.VMULPS, x, x)
			g.VMULPS(monic(square, c[0], c[1]), x, x)
			if below := monic(square, c[2], c[3]); g.wide() {
				g.VMULPS(g.apply(g.VRCP14PS, below), x, x)
			} else {
				g.VDIVPS(below, x, x)
			}
		}
		return affine(g, constants)(a, b)
	}
}

func inverseSquare(g *generator, constants Mem) levels {
	floor, ratio, sign := g.hold(slot(constants, slotShape)), g.hold(slot(constants, slotShape+1)), g.hold(slot(constants, slotShape+2))
	return func(a, b reg.VecVirtual) (low, high reg.VecVirtual) {
		for _, x := range []reg.VecVirtual{a, b} {
			g.VFMADD213PS(floor, x, x)
			if g.wide() {
				g.VRCP14PS(x, x)
			} else {
				g.VRCPPS(x, x)
			}
			g.VCVTPS2DQ(x, x)
		}
		g.VPACKUSDW(b, a, a)
		g.VPMULHUW(ratio, a, b)
		g.VXORPS(sign, a, a)
		g.VXORPS(sign, b, b)
		return b, a
	}
}

func table(g *generator, _ Mem) levels {
	cells := g.param("cells")
	gather := func(x reg.VecVirtual) (low, high reg.VecVirtual) {
		g.VCVTPS2DQ(x, x)
		cell, at := g.zero(), Mem{Base: cells, Index: x, Scale: 4}
		if g.wide() {
			all := g.K()
			g.KXNORW(reg.K0, reg.K0, all)
			g.VPGATHERDD(at, all, cell)
		} else {
			g.VPGATHERDD(g.apply(g.VPCMPEQD, x, x), at, cell)
		}
		g.VPSRAD(U8(16), cell, x) // reusing x keeps it apart from cell, as a gather requires
		g.VPSLLD(U8(16), cell, cell)
		g.VPSRAD(U8(16), cell, cell)
		return cell, x
	}
	return func(a, b reg.VecVirtual) (low, high reg.VecVirtual) {
		low, high = gather(a)
		lowB, highB := gather(b)
		g.VPACKSSDW(lowB, low, low)
		g.VPACKSSDW(highB, high, high)
		return low, high
	}
}

// sample emits the kernel that decides a strip, one vector of bytes (rows × 8 columns) at a time.
func (g *generator) sample(s shape) {
	const signature = "func(edges, unsure *[4][256]byte, rows, cols *float32, d int, lead *[32][256]int16, constants *[8][16]uint32, cells *uint32) (dirty uint32)"
	g.kernel("sample"+s.name, signature, func() {
		constants, edges, cols, lead, d := g.pointer("constants"), g.pointer("edges"), g.pointer("cols"), g.pointer("lead"), g.param("d")
		offset, edgeAbove, maybeAbove := g.hold(slot(constants, slotOffset)), g.hold(slot(constants, slotEdge)), g.hold(slot(constants, slotMaybe))
		levels := s.prepare(g, constants)
		collect, order := g.collector(), g.packOrder()
		columns := g.width / 16 // that fit in registers together
		dirty := g.GP32()
		g.XORL(dirty, dirty)

		g.times(stripGroups, func() {
			rows := g.pointer("rows")
			g.times(tileSide/g.width, func() {
				edge, maybe := g.zero(), g.zero()
				var rowsEnd reg.Register
				for first := 0; first < 8; first += columns {
					var scores [][]reg.VecVirtual
					scores, rowsEnd = g.scores(rows, cols.Offset(4*first), d, offset, columns)
					for c, score := range scores {
						low, high := g.margins(score, levels, s.random, lead.Offset(2*tileSide*(first+c)))
						collect(edge, low, edgeAbove, first+c)
						collect(maybe, high, maybeAbove, first+c)
					}
				}
				g.MOVQ(rowsEnd, rows.Base)
				g.VXORPS(edge, maybe, maybe)
				g.VMOVUPS(order(edge), edges)
				g.ifNonzero(maybe, func() {
					at := g.GP64()
					g.MOVQ(edges.Base, at)
					g.SUBQ(g.param("edges"), at)
					g.VMOVUPS(order(maybe), g.pointer("unsure").Idx(at, 1))
					g.SHRQ(U8(5), at)
					g.BTSL(at.As32(), dirty)
				})
				g.advance(edges, g.width)
				g.advance(lead, 2*g.width)
			})
			g.advance(lead, 2*tileSide*7)
			step := g.copyOf(d)
			g.SHLQ(U8(5), step)
			g.ADDQ(step, cols.Base)
		})
		g.Store(dirty, g.Return("dirty"))
	})
}

// scores returns offset + ⟨row, column⟩ as four vectors a column, and the end of the rows that it read.
func (g *generator) scores(rows, cols Mem, d reg.Register, offset Op, columns int) ([][]reg.VecVirtual, reg.Register) {
	rows.Base, cols.Base = g.copyOf(rows.Base), g.copyOf(cols.Base)
	scores := make([][]reg.VecVirtual, columns)
	for c := range scores {
		scores[c] = vecs(4, func(int) reg.VecVirtual { return g.load(offset) })
	}
	g.repeat(d, func() {
		y := vecs(columns, func(c int) reg.VecVirtual { return g.apply(g.VBROADCASTSS, cols.Offset(4*c)) })
		for v := range 4 {
			x := g.load(rows.Offset(v * g.width))
			for c := range scores {
				g.VFMADD231PS(x, y[c], scores[c][v])
			}
		}
		g.advance(rows, 4*g.width)
		g.advance(cols, 32)
	})
	return scores, rows.Base
}

// margins returns one column's levels less its random numbers, saturated to bytes.
func (g *generator) margins(score []reg.VecVirtual, levels levels, random bool, lead Mem) (low, high reg.VecVirtual) {
	var lows, highs [2]reg.VecVirtual
	for half := range 2 {
		lows[half], highs[half] = levels(score[2*half], score[2*half+1])
		if random {
			g.VPSUBSW(lead.Offset(half*g.width), lows[half], lows[half])
			if highs[half] != lows[half] {
				g.VPSUBSW(lead.Offset(half*g.width), highs[half], highs[half])
			}
		}
	}
	g.VPACKSSWB(lows[1], lows[0], lows[0])
	if highs != lows {
		g.VPACKSSWB(highs[1], highs[0], highs[0])
	}
	return lows[0], highs[0]
}

// collector returns the step that sets one bit in each byte of acc where margin > limit.
// It must be called for bits 0 to 7 in order, starting from zero.
func (g *generator) collector() func(acc, margin reg.VecVirtual, limit Op, bit int) {
	if !g.wide() {
		return func(acc, margin reg.VecVirtual, limit Op, _ int) {
			g.VPAVGB(g.apply(g.VPCMPGTB, limit, margin), acc, acc) // shifts the outcome in at the top
		}
	}
	bits := g.data(1*0x0101010101010101, 2*0x0101010101010101, 4*0x0101010101010101, 8*0x0101010101010101,
		16*0x0101010101010101, 32*0x0101010101010101, 64*0x0101010101010101, 128*0x0101010101010101)
	var value reg.VecVirtual
	last := -1
	return func(acc, margin reg.VecVirtual, limit Op, bit int) {
		if bit != last {
			value, last = g.apply(g.VPBROADCASTQ, bits.Offset(8*bit)), bit
		}
		above := g.K()
		g.VPCMPGTB(limit, margin, above)
		g.VPADDB(value, acc, above, acc)
	}
}

// packOrder returns the step that undoes the interleaving of lanes by VPACKSSWB.
func (g *generator) packOrder() func(reg.VecVirtual) reg.VecVirtual {
	if !g.wide() {
		return func(v reg.VecVirtual) reg.VecVirtual { return g.apply(g.VPERMQ, U8(0b11_01_10_00), v) }
	}
	order := g.load(g.data(0, 2, 4, 6, 1, 3, 5, 7))
	return func(v reg.VecVirtual) reg.VecVirtual { return g.apply(g.VPERMQ, v, order) }
}

func (g *generator) ifNonzero(v reg.VecVirtual, body func()) {
	if g.wide() {
		k := g.K()
		g.VPTESTMD(v, v, k)
		g.KORTESTW(k, k)
	} else {
		g.VPTEST(v, v)
	}
	skip := g.symbol("skip")
	g.JZ(LabelRef(skip))
	body()
	g.Label(skip)
}

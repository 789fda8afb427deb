package main

import (
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	featureBytes = 4 * tileSide
	lookupBits   = 11 // of the number of cells in a kernels.Lookup
)

// likelihood emits the kernels of the likelihood, which exist for 32-byte vectors only.
func (g *generator) likelihood() {
	g.weigh()
	g.sumRows()
	g.sumColumns()
	g.sumPairs()
}

// spread returns a vector full of a float32 argument.
func (g *generator) spread(name string) reg.VecVirtual {
	return g.apply(g.VBROADCASTSS, g.address(g.Param(name)))
}

func (g *generator) splat32(word uint32) reg.VecVirtual { return g.splat(uint64(word) * (1<<32 + 1)) }

// weigh emits the look-up of eight columns of pairs by inner product and bit.
func (g *generator) weigh() {
	const signature = "func(weights *[8][256]float32, bits *[256]byte, rows, cols *float32, d int, cells *[2][2048]float32, scale, offset float32)"
	g.kernel("weigh", signature, func() {
		weights, bits, rows, cells := g.pointer("weights"), g.pointer("bits"), g.pointer("rows"), g.param("cells")
		scale, offset, last, zero := g.spread("scale"), g.spread("offset"), g.splat32(1<<lookupBits-1), g.zero()
		const second = 1 << lookupBits * (1<<32 + 1)
		secondHalf := g.data(second, second, second, second)
		g.times(tileSide/8, func() {
			t, x, y := g.zeros(8), Mem{Base: g.copyOf(rows.Base)}, g.pointer("cols")
			g.repeat(g.param("d"), func() {
				row := g.load(x)
				for j := range t {
					g.VFMADD231PS(g.apply(g.VBROADCASTSS, y.Offset(4*j)), row, t[j])
				}
				g.advance(x, featureBytes)
				g.advance(y, featureBytes)
			})
			edges := g.apply(g.VPMOVZXBD, bits)
			for j, cell := range t {
				g.VFMADD213PS(offset, scale, cell)
				g.VCVTPS2DQ(cell, cell)
				g.VPMAXSD(zero, cell, cell)
				g.VPMINSD(last, cell, cell)
				g.VORPS(g.apply(g.VANDPS, secondHalf, g.apply(g.VPSLLD, U8(lookupBits-j), edges)), cell, cell)
				g.VMOVUPS(cell, weights.Offset(j*featureBytes))
			}
			g.advance(weights, 32)
			g.advance(rows, 32)
			g.advance(bits, 8)
		})
		g.replaceIndices(g.pointer("weights"), cells, 8*tileSide)
	})
}

// replaceIndices replaces count 32-bit indices by their values in table. It loads
// them one by one, because a gather is microcoded on many CPUs, and slower.
func (g *generator) replaceIndices(at Mem, table reg.Register, count int) {
	const together = 2 // vectors
	g.times(count/8/together, func() {
		for v := range together {
			two := g.GP64()
			values := vecs(8, func(lane int) reg.VecVirtual {
				index := two
				if lane%2 == 0 {
					index = g.GP64()
					g.MOVQ(at.Offset(32*v+4*lane), two)
					g.MOVL(two.As32(), index.As32())
				} else {
					g.SHRQ(U8(32), two)
				}
				return g.apply(g.VBROADCASTSS, Mem{Base: table, Index: index, Scale: 4})
			})
			for _, lanes := range []U8{0xaa, 0xcc, 0xf0} {
				values = vecs(len(values)/2, func(k int) reg.VecVirtual {
					g.VBLENDPS(lanes, values[2*k+1], values[2*k], values[2*k])
					return values[2*k]
				})
			}
			g.VMOVUPS(values[0], at.Offset(32*v))
		}
		g.advance(at, 32*together)
	})
}

const sumSignature = "func(sums *float32, weights *[8][256]float32, terms *float32, count int)"

// sumRows emits weights × the terms of eight columns.
func (g *generator) sumRows() {
	g.kernel("sumRows", sumSignature, func() {
		const together = 4 // vectors of rows
		sums, terms := g.pointer("sums"), g.pointer("terms")
		g.repeat(g.param("count"), func() {
			weights := g.pointer("weights")
			y := vecs(8, func(j int) reg.VecVirtual { return g.apply(g.VBROADCASTSS, terms.Offset(4*j)) })
			g.times(tileSide/8/together, func() {
				part := vecs(together, func(v int) reg.VecVirtual { return g.apply(g.VMULPS, weights.Offset(32*v), y[0]) })
				for j := 1; j < len(y); j++ {
					for v := range part {
						g.VFMADD231PS(weights.Offset(j*featureBytes+32*v), y[j], part[v])
					}
				}
				for v := range part {
					g.VMOVUPS(g.apply(g.VADDPS, sums.Offset(32*v), part[v]), sums.Offset(32*v))
				}
				g.advance(weights, 32*together)
				g.advance(sums, 32*together)
			})
			g.advance(terms, featureBytes)
		})
	})
}

// sumColumns emits the transposed weights × the terms of all rows.
func (g *generator) sumColumns() {
	g.kernel("sumColumns", sumSignature, func() {
		sums, terms := g.pointer("sums"), g.pointer("terms")
		g.repeat(g.param("count"), func() {
			weights, part := g.pointer("weights"), g.zeros(8)
			g.times(tileSide/8, func() {
				x := g.load(terms)
				for j := range part {
					g.VFMADD231PS(weights.Offset(j*featureBytes), x, part[j])
				}
				g.advance(weights, 32)
				g.advance(terms, 32)
			})
			for len(part) > 2 {
				part = vecs(len(part)/2, func(k int) reg.VecVirtual {
					g.VHADDPS(part[2*k+1], part[2*k], part[2*k])
					return part[2*k]
				})
			}
			low, high := g.vec(), g.vec()
			g.VPERM2F128(U8(0x20), part[1], part[0], low)
			g.VPERM2F128(U8(0x31), part[1], part[0], high)
			g.VMOVUPS(g.apply(g.VADDPS, sums, g.apply(g.VADDPS, low, high)), sums)
			g.advance(sums, featureBytes)
		})
	})
}

// sumPairs emits the normal equations of a list of pairs.
func (g *generator) sumPairs() {
	const signature = "func(sums *float32, pairs *uint32, count int, rows, cols *float32, d int, margin float32) (square float32)"
	g.kernel("sumPairs", signature, func() {
		pairs, d, stride, block := g.pointer("pairs"), g.param("d"), g.GP64(), g.GP64()
		g.LEAQ(Mem{Base: d, Disp: 7}, stride)
		g.ANDQ(I8(-8), stride)
		g.SHLQ(U8(2), stride)
		g.LEAQ(Mem{Base: d, Disp: 1}, block)
		g.IMULQ(stride, block)
		entry := func(name string, index Mem, size reg.Register) Mem {
			at := g.GP64()
			g.MOVBQZX(index, at)
			g.IMULQ(size, at)
			g.ADDQ(g.address(g.Param(name)), at)
			return Mem{Base: at}
		}
		eachVector := func(body func(at reg.Register)) {
			at, top := g.GP64(), g.symbol("loop")
			g.XORQ(at, at)
			g.Label(top)
			body(at)
			g.ADDQ(I8(32), at)
			g.CMPQ(at, stride)
			g.JLT(LabelRef(top))
		}
		margin, sign, square := g.spread("margin"), g.splat32(1<<31), g.zero()
		g.repeat(g.param("count"), func() {
			x, y, score := entry("rows", pairs, stride), entry("cols", pairs.Offset(1), stride), g.zero()
			eachVector(func(at reg.Register) { g.VFMADD231PS(x.Idx(at, 1), g.load(y.Idx(at, 1)), score) })
			swapped := g.vec()
			g.VPERM2F128(U8(1), score, score, swapped)
			g.VADDPS(swapped, score, score)
			for _, order := range []U8{0b01_00_11_10, 0b10_11_00_01} {
				g.VADDPS(g.apply(g.VPERMILPS, order, score), score, score)
			}
			residual := g.apply(g.VSUBPS, score, g.apply(g.VORPS, margin, g.apply(g.VANDPS, sign, g.apply(g.VBROADCASTSS, pairs))))
			g.VFMADD231PS(residual, residual, square)

			sums := entry("sums", pairs, block)
			eachVector(func(at reg.Register) {
				part, factors, sum := g.load(y.Idx(at, 1)), Mem{Base: g.copyOf(y.Base)}, Mem{Base: g.copyOf(sums.Base)}
				add := func(factor reg.VecVirtual) {
					g.VFMADD213PS(sum, part, factor)
					g.VMOVUPS(factor, sum)
				}
				g.ADDQ(at, sum.Base)
				g.repeat(d, func() {
					add(g.apply(g.VBROADCASTSS, factors))
					g.advance(factors, 4)
					g.ADDQ(stride, sum.Base)
				})
				add(g.load(residual))
			})
			g.advance(pairs, 4)
		})
		g.VMOVSS(square.AsX(), g.address(g.Return("square")))
	})
}

// address returns the place of an argument or result on the stack.
func (g *generator) address(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

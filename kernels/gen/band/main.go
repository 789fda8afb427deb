// Command band writes the AVX2 assembly of package kernels/band, whose portable twins say what
// each kernel computes. It names its vector registers, so that none needs AVX-512.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorBytes = 32

var y = []reg.VecPhysical{
	reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7, reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
}

func main() {
	build.ConstraintExpr("!purego")
	multiply()
	multiplyTransposed()
	update()
	build.Generate()
}

// A strip is some whole vectors of rows of a column-major square, read column by column.
type strip struct {
	column      Mem
	stride, row reg.Register // in bytes
	j           reg.Register // the number of the column
}

// kernel emits a function of a square and these vectors, which runs body on each strip of that many vectors of rows.
func kernel(name, vectors string, height int, body func(strip)) {
	build.TEXT(name+"AVX2", build.NOSPLIT, "func(m *float64, stride, side int, "+vectors+" *float64)")
	build.Pragma("noescape")
	s := strip{stride: param("stride"), row: build.GP64(), j: build.GP64()}
	build.SHLQ(U8(3), s.stride)
	loop(s.row, height*vectorBytes, 3, func() {
		s.column = Mem{Base: param("m")}
		build.ADDQ(s.row, s.column.Base)
		body(s)
	})
	build.VZEROUPPER()
	build.RET()
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// loop emits a loop of counter from 0 to side << shift.
func loop(counter reg.Register, step int, shift uint8, body func()) {
	end, top := param("side"), fmt.Sprint("loop", shift)
	build.SHLQ(U8(shift), end)
	build.XORQ(counter, counter)
	build.Label(top)
	body()
	build.ADDQ(I32(step), counter)
	build.CMPQ(counter, end)
	build.JLT(LabelRef(top))
}

// byRow and byColumn address a vector argument at the strip's first row, and at its current column.
func (s strip) byRow(name string) Mem    { return Mem{Base: param(name), Index: s.row, Scale: 1} }
func (s strip) byColumn(name string) Mem { return Mem{Base: param(name), Index: s.j, Scale: 8} }
func (s strip) next()                    { build.ADDQ(s.stride, s.column.Base) }

func at(m Mem, vector int) Mem { return m.Offset(vector * vectorBytes) }

func multiply() {
	sums, weight := y[:8], y[8]
	kernel("multiply", "x, out", len(sums), func(s strip) {
		x, out := s.byColumn("x"), s.byRow("out")
		for _, sum := range sums {
			build.VXORPD(sum, sum, sum)
		}
		loop(s.j, 1, 0, func() {
			build.VBROADCASTSD(x, weight)
			for k, sum := range sums {
				build.VFMADD231PD(at(s.column, k), weight, sum)
			}
			s.next()
		})
		for k, sum := range sums {
			build.VMOVUPD(sum, at(out, k))
		}
	})
}

func multiplyTransposed() {
	held, sums := y[:8], y[8:12]
	kernel("multiplyTransposed", "x, out", len(held), func(s strip) {
		x, out := s.byRow("x"), s.byColumn("out")
		for k, v := range held {
			build.VMOVUPD(at(x, k), v)
		}
		loop(s.j, len(sums), 0, func() {
			for _, sum := range sums {
				build.VMULPD(s.column, held[0], sum)
				for k := 1; k < len(held); k++ {
					build.VFMADD231PD(at(s.column, k), held[k], sum)
				}
				s.next()
			}
			build.VHADDPD(sums[1], sums[0], sums[0])
			build.VHADDPD(sums[3], sums[2], sums[2])
			build.VPERM2F128(U8(0x20), sums[2], sums[0], sums[1])
			build.VPERM2F128(U8(0x31), sums[2], sums[0], sums[3])
			build.VADDPD(sums[1], sums[3], sums[0])
			build.VADDPD(out, sums[0], sums[0])
			build.VMOVUPD(sums[0], out)
		})
	})
}

func update() {
	p, q, entries, aj, bj := y[:4], y[4:8], y[8:12], y[12], y[13]
	kernel("update", "p, a, q, b", len(p), func(s strip) {
		left, right := s.byRow("p"), s.byRow("q")
		for k := range p {
			build.VMOVUPD(at(left, k), p[k])
			build.VMOVUPD(at(right, k), q[k])
		}
		a, b := s.byColumn("a"), s.byColumn("b")
		loop(s.j, 1, 0, func() {
			build.VBROADCASTSD(a, aj)
			build.VBROADCASTSD(b, bj)
			for k, entry := range entries {
				build.VMOVUPD(at(s.column, k), entry)
				build.VFNMADD231PD(p[k], aj, entry)
				build.VFNMADD231PD(q[k], bj, entry)
				build.VMOVUPD(entry, at(s.column, k))
			}
			s.next()
		})
	})
}

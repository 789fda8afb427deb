package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The shape of a tile, as in package kernels.
const (
	tileSide    = 256
	tileGroups  = tileSide / 8
	stripGroups = 4
)

// isa is an instruction set and the bytes in its vectors.
type isa struct {
	name  string
	width int
}

func (s isa) wide() bool   { return s.width == 64 }
func (s isa) file() string { return strings.ToLower(s.name) + "_amd64" }

// generator emits kernels for one isa, and hides where the instruction sets differ.
type generator struct {
	*build.Context
	isa
	symbols int
}

// kernel emits the function name+isa around body.
func (g *generator) kernel(name, signature string, body func()) {
	g.Function(name + g.name)
	g.Attributes(attr.NOSPLIT)
	g.Pragma("noescape")
	g.SignatureExpr(signature)
	body()
	g.VZEROUPPER()
	g.RET()
}

// param loads a pointer or integer argument.
func (g *generator) param(name string) reg.Register { return g.Load(g.Param(name), g.GP64()) }

func (g *generator) pointer(name string) Mem { return Mem{Base: g.param(name)} }

func (g *generator) copyOf(r reg.Register) reg.Register {
	c := g.GP64()
	g.MOVQ(r, c)
	return c
}

func (g *generator) advance(m Mem, bytes int) { g.ADDQ(I32(bytes), m.Base) }

func (g *generator) symbol(kind string) string {
	g.symbols++
	return fmt.Sprintf("%s%d", kind, g.symbols)
}

// repeat emits a loop that runs body count times, at least once.
func (g *generator) repeat(count Op, body func()) {
	left, top := g.GP64(), g.symbol("loop")
	g.MOVQ(count, left)
	g.Label(top)
	body()
	g.DECQ(left)
	g.JNZ(LabelRef(top))
}

func (g *generator) times(count int, body func()) { g.repeat(U32(count), body) }

func (g *generator) vec() reg.VecVirtual {
	switch g.width {
	case 16:
		return g.XMM()
	case 32:
		return g.YMM()
	}
	return g.ZMM()
}

// vecs returns count vectors, each made by init.
func vecs(count int, init func(k int) reg.VecVirtual) []reg.VecVirtual {
	v := make([]reg.VecVirtual, count)
	for k := range v {
		v[k] = init(k)
	}
	return v
}

func (g *generator) load(src Op) reg.VecVirtual {
	v := g.vec()
	g.VMOVUPS(src, v)
	return v
}

func (g *generator) zero() reg.VecVirtual {
	v := g.vec()
	g.VXORPS(v, v, v)
	return v
}

func (g *generator) zeros(count int) []reg.VecVirtual {
	return vecs(count, func(int) reg.VecVirtual { return g.zero() })
}

// apply returns a new vector holding instruction(operands...).
func (g *generator) apply(instruction func(...Op), operands ...Op) reg.VecVirtual {
	v := g.vec()
	instruction(append(operands, v)...)
	return v
}

// hold keeps a constant in a register where there are thirty-two, and in memory otherwise.
func (g *generator) hold(m Mem) Op {
	if g.wide() {
		return g.load(m)
	}
	return m
}

// data returns read-only memory that holds words.
func (g *generator) data(words ...uint64) Mem {
	m := g.StaticGlobal(g.symbol("data"))
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for k, w := range words {
		g.AddDatum(8*k, U64(w))
	}
	return m
}

// splat returns a vector full of word.
func (g *generator) splat(word uint64) reg.VecVirtual { return g.apply(g.VPBROADCASTQ, g.data(word)) }

// lanes returns a vector with the 16 bytes at m in each of its lanes.
func (g *generator) lanes(m Mem) reg.VecVirtual {
	v := g.vec()
	switch g.width {
	case 16:
		g.VMOVDQU(m, v)
	case 32:
		g.VBROADCASTI128(m, v)
	default:
		g.VBROADCASTI32X4(m, v)
	}
	return v
}

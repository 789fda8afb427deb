package kernels

import "math"

// A shape is the function that a sampling kernel applies to its scores.
type shape int

const (
	step shape = iota
	affine
	sigmoid
	inverseSquare
	table
	shapeCount
)

// The slots of Rule.constants.
const (
	slotOffset = iota
	slotEdge
	slotMaybe
	slotShape
)

// levelCount is the number of values of a pair's leading random bits.
const levelCount = 1 << 16

// Rule tells a kernel how to decide most pairs in low precision, and never wrongly.
//
// The kernel forms the float32 score scale·t + offset, and shapes it into a low
// and a high 16-bit level around P = 2¹⁶·f(t). With u the pair's 16 leading
// random bits, there is an edge if u + 1 ≤ P and none if u ≥ P. The kernel
// calls it an edge if low − u exceeds the edge limit, and otherwise unsure if
// high − u exceeds the maybe limit. Each constructor sets those limits beyond
// all rounding errors. Levels and u are stored less 2¹⁵, as signed numbers.
type Rule struct {
	constants [8][16]uint32 // each slot one value, repeated to fill a vector
	shape     shape
	scale     float64
	cells     []uint32 // of a table: the high level, then the low one
}

// Scope describes the points that a rule must be right for.
type Scope struct {
	D     int
	Reach float64 // the largest squared norm, at most 1 + 2⁻¹⁰
}

// scoreError bounds the error of a score. Rounding the factors, and the
// products if they are not fused, costs 3 units of 2⁻²⁴ of the largest sum; each
// addition costs one more. The last percent covers second-order terms, and the
// float64 inner product that the score stands for.
func (s Scope) scoreError(scale, offset float64) float64 {
	return 1.01 * float64(s.D+3) * 0x1p-24 * (math.Abs(scale)*s.Reach + math.Abs(offset))
}

func newRule(shape shape, scale, offset float64, edgeLimit, maybeLimit int) *Rule {
	r := &Rule{shape: shape, scale: scale}
	r.setFloat(slotOffset, offset)
	r.set(slotEdge, uint32(uint8(edgeLimit))*0x01010101)
	r.set(slotMaybe, uint32(uint8(maybeLimit))*0x01010101)
	return r
}

func (r *Rule) set(slot int, word uint32) {
	for k := range r.constants[slot] {
		r.constants[slot][k] = word
	}
}

func (r *Rule) setFloat(slot int, x float64) { r.set(slot, math.Float32bits(float32(x))) }

// Step is the rule for f(t) = 1 if t ≥ tau, else 0. It draws no random bits.
func (s Scope) Step(tau float64) *Rule {
	// With an error below ½, only a score that rounds to 0 can have the wrong sign.
	scale := min(0.49/s.scoreError(1, tau), 0x1p60)
	return newRule(step, scale, -tau*scale, 0, -1)
}

// Affine is the rule for f(t) = slope·t + intercept, clipped to [0, 1], with both within [−1, 1].
func (s Scope) Affine(slope, intercept float64) *Rule {
	scale, offset := levelCount*slope, levelCount*(intercept-0.5)
	band := int(math.Ceil(s.scoreError(scale, offset) + 0.5))
	return newRule(affine, scale, offset, band, -band)
}

// With x = sigmoidScale·z, the level of 1/(1 + exp(−z)) is within sigmoidError of
// x(x⁴ + p₁x² + p₀)/(x⁴ + q₁x² + q₀) once that saturates. The error is 1.86 from
// this minimax fit, 2 from a 14-bit reciprocal, and ½ from rounding.
const (
	sigmoidScale = 834.18525324683
	sigmoidError = 4.5
	sigmoidUnit  = sigmoidScale * sigmoidScale
)

var sigmoidFit = [4]float64{ // p₁, p₀, q₁, q₀
	639.6154035495 * sigmoidUnit, 25356.87365551 * sigmoidUnit * sigmoidUnit,
	139.95491421197 * sigmoidUnit, 1291.3540122226468 * sigmoidUnit * sigmoidUnit,
}

// Sigmoid is the rule for f(t) = 1/(1 + exp(−steepness·t)). It is nil if that
// is too steep for float32, where a [Scope.Table] does better.
func (s Scope) Sigmoid(steepness float64) *Rule {
	band := math.Ceil(sigmoidError + levelCount/4*s.scoreError(steepness, 0))
	if band > 24 || math.Abs(steepness) > 1e6 {
		return nil
	}
	r := newRule(sigmoid, sigmoidScale*steepness, 0, int(band), -int(band))
	for k, c := range sigmoidFit {
		r.setFloat(slotShape+k, c)
	}
	return r
}

// InverseSquare is the rule for f(t) = min(1, alpha/t²).
func (s Scope) InverseSquare(alpha float64) *Rule {
	// If t is off by at most δ, then (√α ± δ)²/t² bound f from above and below.
	// The reciprocal is good to 1.5·2⁻¹², and the floor that keeps it finite costs 2⁻¹⁴.
	const slack = 1 + 0x1p-11
	root, delta := math.Sqrt(alpha), s.scoreError(1, 0)+0x1p-50
	outer, inner := (root+delta)*math.Sqrt(slack), max(0, root-delta)/math.Sqrt(slack)
	r := newRule(inverseSquare, 1/(math.Sqrt(levelCount)*outer), 0, 1, -1)
	r.setFloat(slotShape, 0x1p-30)
	r.set(slotShape+1, uint32(levelCount*(inner/outer)*(inner/outer))*0x00010001) // low = high × this
	r.set(slotShape+2, 0x80008000)
	return r
}

// tableCells is the number of cells that a table spreads over the range of t. They fill 16 KiB.
const tableCells = 4096

// Table is the rule for any f, given its bounds on an interval.
func (s Scope) Table(bounds func(lo, hi float64) (least, most float64)) *Rule {
	const middle = tableCells / 2
	reach := max(s.Reach, 0x1p-50) * (1 + 0x1p-30)
	scale := (middle - 2) / reach
	half := 0.5 + s.scoreError(scale, middle)
	level := func(p float64) uint32 { return uint32(min(max(p, 0), levelCount-1)) ^ 0x8000 }
	t := func(score float64) float64 { return min(max((score-middle)/scale, -reach), reach) }

	r := newRule(table, scale, middle, 0, -1)
	r.cells = make([]uint32, tableCells)
	for k := range r.cells {
		least, most := bounds(t(float64(k)-half), t(float64(k)+half))
		const slack = 1e-6 // f as computed need not be monotone in its last bits
		r.cells[k] = level(levelCount*most+slack)<<16 | level(levelCount*least-slack)
	}
	return r
}

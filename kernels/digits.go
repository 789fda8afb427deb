package kernels

import (
	"encoding/binary"
	"math"
)

// A tile multiplies a vector of small integers, its digits, exactly. Each four
// columns get a table of the 16 sums of their digits, shifted to be at least 0,
// which one nibble of the tile indexes. Digits are scaled so that the two
// look-ups of a byte add up to at most 255.
type sumTables = [2 * tileGroups][16]byte

// Digits is one panel of a rounded vector, ready to be multiplied.
type Digits struct{ tables sumTables }

// digitBudget bounds the absolute digits of a byte's eight columns before
// rounding, which adds up to ½ to each.
const digitBudget = 255 - 4

// FinerStep times a step is a step that can hold what rounding to it has left.
const FinerStep = 4.001 / digitBudget

// RoundScratch is the working memory of one goroutine that rounds.
type RoundScratch struct {
	parts  [2][4]float64
	step   [2]float64
	signed [2][8]int32
}

// Measure returns the smallest step to which [Tier.Round] can round x, and the squared norm of x.
func (t *Tier) Measure(x *[TileSide]float64, scratch *RoundScratch) (step, square float64) {
	t.measure(&scratch.parts, x)
	most, squares := &scratch.parts[0], &scratch.parts[1]
	return max(most[0], most[1], most[2], most[3]) / digitBudget, squares[0] + squares[1] + squares[2] + squares[3]
}

// Uniform is what [Tier.Multiply] adds to a row without edges, which is the shift of the digits, and to one with all.
type Uniform struct{ Empty, Full int32 }

// Round sets d to the integers nearest to (x − rounded)/step, and adds step × d to rounded.
func (t *Tier) Round(d *Digits, rounded, x *[TileSide]float64, step float64, scratch *RoundScratch) (u Uniform) {
	scratch.step = [2]float64{step, 1 / step}
	t.round(&d.tables, &scratch.signed, rounded, x, &scratch.step)
	for k, negative := range &scratch.signed[0] {
		u.Empty, u.Full = u.Empty+negative, u.Full+scratch.signed[1][k]
	}
	return u
}

func measurePortable(parts *[2][4]float64, x *[TileSide]float64) {
	var most, square float64
	for g := 0; g < TileSide; g += 8 {
		v := (*[8]float64)(x[g:])
		pair := func(k int) float64 { return math.Abs(v[k]) + math.Abs(v[k+4]) }
		most = max(most, (pair(0)+pair(1))+(pair(2)+pair(3)))
		square += (v[0]*v[0] + v[1]*v[1]) + (v[2]*v[2] + v[3]*v[3]) + ((v[4]*v[4] + v[5]*v[5]) + (v[6]*v[6] + v[7]*v[7]))
	}
	*parts = [2][4]float64{{most}, {square}}
}

// roundPortable is given the step and its inverse. It sums the negative digits, negated, and the positive ones.
func roundPortable(tables *sumTables, sums *[2][8]int32, rounded, x *[TileSide]float64, step *[2]float64) {
	const (
		magic = 0x1.8p52 // adding it leaves the nearest integer in the low bits
		all   = 0x0101010101010101
	)
	digit := func(i int) int64 {
		f := float64((x[uint8(i)]-rounded[uint8(i)])*step[1]) + magic
		rounded[uint8(i)] += float64((f - magic) * step[0])
		return int64(int32(math.Float64bits(f)))
	}
	var negative, positive int64
	for t := range tables {
		q0, q1, q2, q3 := digit(4*t), digit(4*t+1), digit(4*t+2), digit(4*t+3)
		lift := -(q0&(q0>>63) + q1&(q1>>63) + q2&(q2>>63) + q3&(q3>>63))
		first := lift*all + q0*0x0100010001000100 + q1*0x0101000001010000 + q2*0x0101010100000000
		binary.LittleEndian.PutUint64(tables[t][:], uint64(first))
		binary.LittleEndian.PutUint64(tables[t][8:], uint64(first+q3*all))
		negative, positive = negative+lift, positive+lift+q0+q1+q2+q3
	}
	*sums = [2][8]int32{{int32(negative)}, {int32(positive)}}
}

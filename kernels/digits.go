package kernels

import (
	"encoding/binary"
	"math"
)

// A tile multiplies a vector of small integers, its digits, exactly. Each four
// columns get a table of the 16 sums of their digits, shifted to be at least 0,
// which one nibble of the tile indexes. Digits are scaled so that the two
// look-ups of a byte add up to at most 255.
type (
	sumTables  = [2 * tileGroups][16]byte
	nibbleTile = [2 * tileGroups][TileSide]byte
)

// Digits is one panel of a rounded vector, ready to be multiplied.
type Digits struct{ tables sumTables }

// Sums is one panel of a product, in the tier's own order; see [Tier.AddScaled].
// It wraps round, so it may be added up in any order.
type Sums = [TileSide]int32

// digitBudget bounds the absolute digits of a byte's eight columns before
// rounding, which adds up to ½ to each.
const digitBudget = 255 - 4

// FinerStep times a step is a step that can hold what rounding to it has left.
const FinerStep = 4.001 / digitBudget

// MeasureDigits returns the smallest step to which [Digits.Round] can round x, and the squared norm of x.
func MeasureDigits(x *[TileSide]float64) (step, square float64) {
	for g := 0; g < TileSide; g += 8 {
		v := (*[8]float64)(x[g:])
		sum := (math.Abs(v[0]) + math.Abs(v[1])) + (math.Abs(v[2]) + math.Abs(v[3])) +
			((math.Abs(v[4]) + math.Abs(v[5])) + (math.Abs(v[6]) + math.Abs(v[7])))
		if sum > step {
			step = sum
		}
		square += (v[0]*v[0] + v[1]*v[1]) + (v[2]*v[2] + v[3]*v[3]) + ((v[4]*v[4] + v[5]*v[5]) + (v[6]*v[6] + v[7]*v[7]))
	}
	return step / digitBudget, square
}

// Uniform is what [Tier.Multiply] adds to a row without edges, which is the shift of the digits, and to one with all.
type Uniform struct{ Empty, Full int32 }

// Round sets d to the integers nearest to (x − rounded)/step, and adds step × d to rounded.
func (d *Digits) Round(rounded, x *[TileSide]float64, step float64) (u Uniform) {
	const (
		magic = 0x1.8p52 // adding it leaves the nearest integer in the low bits
		all   = 0x0101010101010101
	)
	inverse := 1 / step
	for t := range d.tables {
		v, r := (*[4]float64)(x[4*t:]), (*[4]float64)(rounded[4*t:])
		f0, f1, f2, f3 := (v[0]-r[0])*inverse+magic, (v[1]-r[1])*inverse+magic, (v[2]-r[2])*inverse+magic, (v[3]-r[3])*inverse+magic
		r[0], r[1], r[2], r[3] = r[0]+(f0-magic)*step, r[1]+(f1-magic)*step, r[2]+(f2-magic)*step, r[3]+(f3-magic)*step

		digit := func(f float64) int64 { return int64(int32(math.Float64bits(f))) }
		q0, q1, q2, q3 := digit(f0), digit(f1), digit(f2), digit(f3)
		lift := -(q0&(q0>>63) + q1&(q1>>63) + q2&(q2>>63) + q3&(q3>>63))
		first := lift*all + q0*0x0100010001000100 + q1*0x0101000001010000 + q2*0x0101010100000000
		binary.LittleEndian.PutUint64(d.tables[t][:], uint64(first))
		binary.LittleEndian.PutUint64(d.tables[t][8:], uint64(first+q3*all))
		u.Empty, u.Full = u.Empty+int32(lift), u.Full+int32(lift+q0+q1+q2+q3)
	}
	return u
}

// ProductScratch is the working memory of one goroutine that multiplies.
type ProductScratch struct{ nibbles nibbleTile }

// Multiply adds tile × digits[k], and the shift of digits[k], to sums[k].
// Meanwhile it brings next into the cache.
func (t *Tier) Multiply(sums []Sums, tile, next *Tile, digits []Digits, scratch *ProductScratch) {
	t.split(&scratch.nibbles, (*tileBytes)(tile))
	for k := range digits {
		t.accumulate(&sums[k], &scratch.nibbles, &digits[k].tables, &next[k%4*tileGroups/4][0])
	}
}

// Drain adds part to total, and clears part.
func (t *Tier) Drain(total, part *Sums) { t.drain(total, part) }

// AddToAll adds x to every row.
func AddToAll(sums *Sums, x int32) {
	for i := 0; i < TileSide; i += 4 {
		s := (*[4]int32)(sums[i:])
		s[0], s[1], s[2], s[3] = s[0]+x, s[1]+x, s[2]+x, s[3]+x
	}
}

// AddScaled adds step × (sums − shift) to y, in the order of the rows. Within
// each vector of rows, sums holds every fourth row together.
func (t *Tier) AddScaled(y *[TileSide]float64, sums *Sums, shift int32, step float64) {
	quarter := t.width / 4
	for first := 0; first < TileSide; first += t.width {
		for e := range quarter {
			v, at := (*[4]float64)(y[first+4*e:]), first+e
			v[0] += step * float64(sums[uint8(at)]-shift)
			v[1] += step * float64(sums[uint8(at+quarter)]-shift)
			v[2] += step * float64(sums[uint8(at+2*quarter)]-shift)
			v[3] += step * float64(sums[uint8(at+3*quarter)]-shift)
		}
	}
}

func splitPortable(nibbles *nibbleTile, tile *tileBytes) {
	for g := range tile {
		for i, b := range &tile[g] {
			nibbles[2*g][i], nibbles[2*g+1][i] = b&15, b>>4
		}
	}
}

func accumulatePortable(sums *Sums, nibbles *nibbleTile, tables *sumTables, _ *byte) {
	for i := 0; i < TileSide; i += 4 {
		var s0, s1, s2, s3 int32
		for t := range tables {
			table, n := &tables[t], (*[4]byte)(nibbles[t][i:])
			s0, s1 = s0+int32(table[n[0]&15]), s1+int32(table[n[1]&15])
			s2, s3 = s2+int32(table[n[2]&15]), s3+int32(table[n[3]&15])
		}
		out := sums[i&^7+i>>2&1:] // two rows to each quarter of a vector of eight
		out[0], out[2], out[4], out[6] = out[0]+s0, out[2]+s1, out[4]+s2, out[6]+s3
	}
}

func drainPortable(total, part *Sums) {
	for i, s := range part {
		total[i] += s
	}
	clear(part[:])
}

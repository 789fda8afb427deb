package kernels

import (
	"math"
	"unsafe"

	"example.com/rggbench/kernels/ars"
)

func leadPortable(lead *leadStrip, key *[6][4]uint32, first *[4]uint32) {
	var keys ars.Key
	for r := range keys {
		keys[r] = key[r]
	}
	for j := range lead {
		for g := range tileGroups {
			low, high := keys.Random(first[0]+uint32(g), first[1]+uint32(j), first[2], first[3])
			for k := range 4 {
				lead[j][8*g+k], lead[j][8*g+4+k] = int16(low>>(16*k)), int16(high>>(16*k))
			}
		}
	}
}

func samplePortable(shape shape) sampleKernel {
	return func(edges, unsure *strip, rowData, colData *float32, d int, lead *leadStrip, c *[8][16]uint32, cells *uint32) (dirty uint32) {
		rows, cols := unsafe.Slice(rowData, TileSide*d), unsafe.Slice(colData, StripColumns*d)
		edgeLimit, maybeLimit := int32(int8(c[slotEdge][0])), int32(int8(c[slotMaybe][0]))
		*edges, *unsure = strip{}, strip{}
		var scores [TileSide]float32
		var low, high [TileSide]int32
		for j := range StripColumns {
			g, bit := j/8, j%8
			scoreColumn(&scores, rows, cols[8*g*d+bit:], d, math.Float32frombits(c[slotOffset][0]))
			shape.levels(&low, &high, &scores, c, cells)
			for i := range scores {
				var u int32
				if shape != step {
					u = int32(lead[j][i])
				}
				edge, maybe := byte(uint32(edgeLimit-low[i]+u)>>31), byte(uint32(maybeLimit-high[i]+u)>>31)
				edges[g][i] |= edge << bit
				if edge != maybe {
					unsure[g][i] |= 1 << bit
					dirty |= 1 << ((g*TileSide + i) / 32)
				}
			}
		}
		return dirty
	}
}

func scoreColumn(scores *[TileSide]float32, rows, col []float32, d int, offset float32) {
	for i := 0; i < TileSide; i += 8 {
		s0, s1, s2, s3, s4, s5, s6, s7 := offset, offset, offset, offset, offset, offset, offset, offset
		for k := range d {
			x, y := (*[8]float32)(rows[i*d+8*k:]), col[8*k]
			s0, s1, s2, s3 = s0+x[0]*y, s1+x[1]*y, s2+x[2]*y, s3+x[3]*y
			s4, s5, s6, s7 = s4+x[4]*y, s5+x[5]*y, s6+x[6]*y, s7+x[7]*y
		}
		*(*[8]float32)(scores[i:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}

// levels shapes scores into signed 16-bit levels.
func (s shape) levels(low, high *[TileSide]int32, scores *[TileSide]float32, c *[8][16]uint32, cells *uint32) {
	float := func(k int) float32 { return math.Float32frombits(c[slotShape+k][0]) }
	switch s {
	case sigmoid:
		p1, p0, q1, q0 := float(0), float(1), float(2), float(3)
		for i, x := range scores {
			square := x * x
			scores[i] = x * ((square+p1)*square + p0) / ((square+q1)*square + q0)
		}
		fallthrough
	case step, affine:
		for i, x := range scores {
			low[i] = min(max(nearest(x), math.MinInt16), math.MaxInt16)
		}
		*high = *low
	case inverseSquare:
		floor, ratio := float(0), c[slotShape+1][0]>>16
		for i, x := range scores {
			level := min(uint32(nearest(1/(x*x+floor))), math.MaxUint16)
			low[i], high[i] = int32(level*ratio>>16)+math.MinInt16, int32(level)+math.MinInt16
		}
	default:
		all := unsafe.Slice(cells, tableCells)
		for i, x := range scores {
			cell := all[nearest(x)]
			low[i], high[i] = int32(int16(cell)), int32(cell)>>16
		}
	}
}

// nearest rounds x, for |x| < 2³¹. Adding 1.5·2⁵² leaves the integer in the low bits.
func nearest(x float32) int32 { return int32(math.Float64bits(float64(x) + 0x1.8p52)) }

package kernels

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// marginLevels is the margin in units of the step kernel's rounded score.
const marginLevels = 8

// Margins finds the pairs that a guess at a step link fits badly, and sums their
// normal equations. Each node has a row vector and a column vector. The score of
// a pair is their inner product, and its target is the margin if it is an edge,
// or minus the margin if not. A pair is short if its score has not passed its
// target, to within a sixteenth of the margin. Scores must stay below 10⁸ margins.
//
// Once every node is set, many goroutines may share it.
type Margins struct {
	sampler    *Sampler
	margin     float32
	stride     int       // the dimension, padded to whole vectors
	rows, cols []float32 // by node
}

// NewMargins returns the margins of that many panels of vectors in d dimensions.
func (t *Tier) NewMargins(panels, d int) *Margins {
	size, stride := panels*TileSide, marginStride(d)
	rule := newRule(step, 1, 0, marginLevels-1, -marginLevels)
	return &Margins{
		sampler: &Sampler{tier: t, rule: rule, d: d, rows: make([]float32, size*d), cols: make([]float32, size*d)},
		stride:  stride, rows: make([]float32, size*stride), cols: make([]float32, size*stride),
	}
}

func marginStride(d int) int { return (d + 7) &^ 7 }

// MarginsBytes returns the memory of [Tier.NewMargins].
func MarginsBytes(panels, d int) int64 {
	return int64(panels) * TileSide * 8 * int64(d+marginStride(d))
}

// SetMargin sets the margin, after which every node must be set again.
func (m *Margins) SetMargin(margin float64) {
	m.margin, m.sampler.rule.scale = float32(margin), (marginLevels-0.5)/margin
}

// SetNode gives node i its two vectors.
func (m *Margins) SetNode(i int, row, col []float64) {
	s := m.sampler
	s.SetPoint(i, row)
	for k := range s.d {
		s.cols[i&^7*s.d+8*k+i&7] = float32(col[k])
		m.rows[i*m.stride+k], m.cols[i*m.stride+k] = float32(row[k]), float32(col[k])
	}
}

// Equations are the sums over the short pairs of one panel of rows.
type Equations struct {
	Short, Near int     // pairs that are short, and those of them that score within the margin of 0
	Square      float64 // of target − score

	d, stride    int
	sums         []float32 // by row: d rows of Σ y·yᵀ, then Σ (target − score)·y, for column vectors y
	above, close strip
	lead         leadStrip // never read by the step kernel
	pairs        []uint32  // row + column<<8, with the top bit set if there is no edge
}

// NewEquations returns empty equations, for one goroutine.
func (m *Margins) NewEquations() *Equations {
	d := m.sampler.d
	return &Equations{d: d, stride: m.stride, sums: make([]float32, TileSide*(d+1)*m.stride)}
}

// Clear empties the equations.
func (e *Equations) Clear() {
	e.Short, e.Near, e.Square = 0, 0, 0
	clear(e.sums)
}

// Sum returns, for row i of the panel, Σ y[k]·y if k < d, and Σ (target − score)·y if k = d.
func (e *Equations) Sum(i, k int) []float32 { return e.sums[(i*(e.d+1)+k)*e.stride:][:e.d] }

// Add adds the short pairs of the tile of two panels to e. It leaves out pairs
// of a node with itself, and with nodes from n on.
func (m *Margins) Add(e *Equations, tile *Tile, row, col, n int) {
	s := m.sampler
	height, width := min(TileSide, n-row*TileSide), min(TileSide, n-col*TileSide)
	for g := 0; 8*g < width; g += stripGroups {
		first := col*TileSide + 8*g
		s.tier.sample[step](&e.above, &e.close, &s.rows[row*TileSide*s.d], &s.cols[first*s.d], s.d, &e.lead, &s.rule.constants, nil)
		e.pairs = e.pairs[:0]
		edges, above, near := stripBytes((*strip)(tile[g:])), stripBytes(&e.above), stripBytes(&e.close)
		for at := 0; at <= len(edges)-8; at += 8 {
			edge, within := binary.LittleEndian.Uint64(edges[at:]), binary.LittleEndian.Uint64(near[at:])
			for w := edge ^ binary.LittleEndian.Uint64(above[at:]) | within; w != 0; w &= w - 1 {
				bit := bits.TrailingZeros64(w)
				i, j := at%TileSide+bit/8, 8*(g+at/TileSide)+bit%8
				if i < height && j < width && (i != j || row != col) {
					e.pairs = append(e.pairs, uint32(i|j<<8)|uint32(^edge>>bit)<<31)
					e.Near += int(within >> bit & 1)
				}
			}
		}
		e.close = strip{} // the kernel writes only the vectors that are not zero
		if len(e.pairs) > 0 {
			e.Short += len(e.pairs)
			e.Square += float64(s.tier.sumPairs(&e.sums[0], &e.pairs[0], len(e.pairs), &m.rows[row*TileSide*m.stride], &m.cols[col*TileSide*m.stride], s.d, m.margin))
		}
	}
}

func stripBytes(s *strip) *[stripGroups * TileSide]byte {
	return (*[stripGroups * TileSide]byte)(unsafe.Pointer(s))
}

func sumPairsPortable(sums *float32, pairs *uint32, count int, rows, cols *float32, d int, margin float32) (square float32) {
	stride := marginStride(d)
	all, xs, ys := unsafe.Slice(sums, TileSide*(d+1)*stride), unsafe.Slice(rows, TileSide*stride), unsafe.Slice(cols, TileSide*stride)
	for _, pair := range unsafe.Slice(pairs, count) {
		i, j := int(uint8(pair)), int(uint8(pair>>8))
		x, y, sum := xs[i*stride:][:d], ys[j*stride:][:d], all[i*(d+1)*stride:]
		residual := math.Float32frombits(math.Float32bits(margin) | pair&(1<<31))
		for k, yk := range y {
			residual -= x[k] * yk
			for l, yl := range y {
				sum[k*stride+l] += yk * yl
			}
		}
		for k, yk := range y {
			sum[d*stride+k] += residual * yk
		}
		square += residual * residual
	}
	return square
}

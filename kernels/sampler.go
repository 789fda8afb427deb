package kernels

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"example.com/rggbench/kernels/ars"
)

// A strip is the part of a tile that one kernel call decides. Its random numbers fill 16 KiB.
const (
	stripGroups  = 4
	StripColumns = 8 * stripGroups
)

// Known marks the strips of a tile that need no sampling, the first in the lowest bit.
type Known struct{ Empty, Full uint8 }

var fullStrip = func() (s strip) {
	for g := range s {
		copy(s[g][:], bytes.Repeat([]byte{0xff}, TileSide))
	}
	return s
}()

type (
	strip     = [stripGroups][TileSide]byte
	leadStrip = [StripColumns][TileSide]int16
)

// A sampleKernel decides a strip under the constants and cells of a [Rule]. Bit
// b of dirty says that the vector at byte 32b of unsure was written, and marks
// pairs that it could not decide; those are clear in edges.
type sampleKernel = func(edges, unsure *strip, rows, cols *float32, d int, lead *leadStrip, constants *[8][16]uint32, cells *uint32) (dirty uint32)

// Sampler decides the tiles of one graph. Once every panel is set, many goroutines may share it.
type Sampler struct {
	tier   *Tier
	rule   *Rule
	key    [ars.Rounds + 1][4]uint32
	stream uint32
	d      int
	rows   []float32 // scaled, as [vector of rows][coordinate][row, in the kernel's order]
	cols   []float32 // as [group of 8][coordinate][column]
}

// NewSampler returns a sampler for that many panels of points in d dimensions.
// The leading bits of pair (i, j) are word i mod 8 of key at the counter (⌊i/8⌋, j, stream, 0).
func (t *Tier) NewSampler(rule *Rule, key *ars.Key, stream uint32, panels, d int) *Sampler {
	if rule.scale == 0 {
		d = 1 // the points do not matter
	}
	s := &Sampler{tier: t, rule: rule, stream: stream, d: d}
	s.rows, s.cols = make([]float32, panels*TileSide*d), make([]float32, panels*TileSide*d)
	for r := range key {
		s.key[r] = key[r]
	}
	for k := range s.key[ars.Rounds] {
		s.key[ars.Rounds][k] ^= 0x80008000 // makes the output signed
	}
	return s
}

// SetPoint places node i at x.
func (s *Sampler) SetPoint(i int, x []float64) {
	width := s.tier.width
	lane := i & (width - 1)
	rows, cols := s.rows[(i-lane)*s.d+s.tier.scorePlace(lane):], s.cols[i&^7*s.d+i&7:]
	for k, xk := range x[:s.d] {
		rows[k*width], cols[k*8] = float32(s.rule.scale*xk), float32(xk)
	}
}

// PanelBytes returns the memory that sampling reads for one row panel and one column panel.
func (s *Sampler) PanelBytes() int { return 2 * 4 * TileSide * s.d }

// scorePlace returns where a row must stand among four vectors of scores, so
// that packing pairs of them to 16 bits, lane by lane, puts the rows in order.
func (t *Tier) scorePlace(row int) int {
	if t == portable {
		return row
	}
	half := t.width / 2
	return row&half + row&4*t.width/16 + row&(half-1)>>3<<2 + row&3
}

// SampleScratch is the working memory of one goroutine that samples.
type SampleScratch struct {
	lead    leadStrip
	unsure  strip
	counter [4]uint32
}

// Sample fills tile with the pairs of two panels. Where the rule cannot tell,
// settle decides the pair of nodes i and j.
func (s *Sampler) Sample(tile *Tile, row, col int, known Known, scratch *SampleScratch, settle func(i, j int) bool) {
	rule, kernel := s.rule, s.tier.sample[s.rule.shape]
	rows := &s.rows[row*TileSide*s.d]
	var cells *uint32
	if rule.shape == table {
		cells = &rule.cells[0]
	}
	for g := 0; g < tileGroups; g += stripGroups {
		if bit := uint8(1) << (g / stripGroups); known.Empty&bit != 0 {
			*(*strip)(tile[g:]) = strip{}
			continue
		} else if known.Full&bit != 0 {
			*(*strip)(tile[g:]) = fullStrip
			continue
		}
		first := col*TileSide + 8*g
		if rule.shape != step {
			scratch.counter = [4]uint32{uint32(row * tileGroups), uint32(first), s.stream}
			s.tier.lead(&scratch.lead, &s.key, &scratch.counter)
		}
		dirty := kernel((*strip)(tile[g:]), &scratch.unsure, rows, &s.cols[first*s.d], s.d, &scratch.lead, &rule.constants, cells)
		for ; dirty != 0; dirty &= dirty - 1 {
			at := 32 * bits.TrailingZeros32(dirty)
			group, from := at/TileSide, at%TileSide
			for top := from; top < from+max(32, s.tier.width); top += 8 {
				for w := binary.LittleEndian.Uint64(scratch.unsure[group][top:]); w != 0; w &= w - 1 {
					bit := bits.TrailingZeros64(w)
					if i, j := top+bit/8, 8*(g+group)+bit%8; settle(row*TileSide+i, col*TileSide+j) {
						tile.Set(i, j)
					}
				}
			}
		}
	}
}

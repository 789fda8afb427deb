package kernels

import (
	"encoding/binary"
	"math/bits"
)

// TileSide is the number of rows and of columns in a [Tile]. A panel is that
// many consecutive nodes.
const TileSide = 256

const tileGroups = TileSide / 8

// Tile is a square of the adjacency matrix, one bit an entry: bit k of
// Tile[g][i] is entry (i, 8g+k). A vector of bytes thus holds the same eight
// columns of many rows, which is what both sampling and the product want.
type Tile [tileGroups][TileSide]byte

type tileBytes = [tileGroups][TileSide]byte

// Has reports whether entry (i, j) is set.
func (t *Tile) Has(i, j int) bool { return t[j>>3][i]>>(j&7)&1 != 0 }

// Set sets entry (i, j).
func (t *Tile) Set(i, j int) { t[j>>3][i] |= 1 << (j & 7) }

// KeepColumns clears the columns from count on.
func (t *Tile) KeepColumns(count int) {
	for g := count / 8; g < tileGroups; g++ {
		keep := byte(1)<<max(0, count-8*g) - 1
		for i := range t[g] {
			t[g][i] &= keep
		}
	}
}

// KeepUpper clears the diagonal and everything below it.
func (t *Tile) KeepUpper() {
	for g := range t {
		for k := range 8 {
			t[g][8*g+k] &= 0xfe << k
		}
		clear(t[g][8*g+8:])
	}
}

// Transpose sets dst, which must not be src, to the transpose of src.
func (t *Tier) Transpose(dst, src *Tile) { t.transpose((*tileBytes)(dst), (*tileBytes)(src)) }

// CountRows adds the number of entries set in row i to counts[i].
func (t *Tier) CountRows(counts *[TileSide]int32, tile *Tile) {
	t.countRows(counts, (*tileBytes)(tile))
}

func transposePortable(dst, src *tileBytes) {
	for g := range src {
		for h := range dst {
			w := binary.LittleEndian.Uint64(src[g][8*h:])
			for k, mask := range [...]uint64{0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0} {
				differ := (w ^ w>>(7<<k)) & mask
				w ^= differ ^ differ<<(7<<k)
			}
			binary.LittleEndian.PutUint64(dst[h][8*g:], w)
		}
	}
}

func countRowsPortable(counts *[TileSide]int32, tile *tileBytes) {
	for g := range tile {
		for i, b := range &tile[g] {
			counts[i] += int32(bits.OnesCount8(b))
		}
	}
}

// Word returns the 64 columns of row i from first, a multiple of 8, the first in the lowest bit.
func (t *Tile) Word(i, first int) (word uint64) {
	for k := range 8 {
		word |= uint64(t[first/8+k][uint8(i)]) << (8 * k)
	}
	return word
}

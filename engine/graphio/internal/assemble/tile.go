package assemble

import (
	"encoding/binary"

	"example.com/rggbench/kernels"
)

// A tile is stored by groups of eight columns and a file by rows, so going
// from one to the other transposes bytes. That is done eight by eight.

// gather copies tile c of a band of rows.
func gather(t *kernels.Tile, rows []Bits, c int) {
	for i := 0; i <= side-8; i += 8 {
		for g := 0; g <= side/8-8; g += 8 {
			var block [8]uint64
			for k := range min(8, len(rows)-i) {
				block[k] = binary.LittleEndian.Uint64(rows[i+k][c*side/8+g:])
			}
			transposeBytes(&block)
			for k := range block {
				binary.LittleEndian.PutUint64(t[g+k][i:], block[k])
			}
		}
	}
}

// Spread copies a tile to rows of words that start stride apart and are all zeros.
func Spread(rows []uint64, stride int, t *kernels.Tile) {
	for i := 0; i <= side-8; i += 8 {
		for g := 0; g <= side/8-8; g += 8 {
			groups, load := (*[8][side]byte)(t[g:]), binary.LittleEndian.Uint64
			block := [8]uint64{
				load(groups[0][i:]), load(groups[1][i:]), load(groups[2][i:]), load(groups[3][i:]),
				load(groups[4][i:]), load(groups[5][i:]), load(groups[6][i:]), load(groups[7][i:]),
			}
			if block[0]|block[1]|block[2]|block[3]|block[4]|block[5]|block[6]|block[7] == 0 {
				continue
			}
			transposeBytes(&block)
			for k := range block {
				rows[(i+k)*stride+g/8] = block[k]
			}
		}
	}
}

// transposeBytes transposes 8×8 bytes, by exchanging blocks of 4×4, 2×2 and 1×1.
func transposeBytes(block *[8]uint64) {
	const fours, twos, ones = 0x00000000FFFFFFFF, 0x0000FFFF0000FFFF, 0x00FF00FF00FF00FF
	a, e := exchange(block[0], block[4], 32, fours)
	b, f := exchange(block[1], block[5], 32, fours)
	c, g := exchange(block[2], block[6], 32, fours)
	d, h := exchange(block[3], block[7], 32, fours)
	a, c = exchange(a, c, 16, twos)
	b, d = exchange(b, d, 16, twos)
	e, g = exchange(e, g, 16, twos)
	f, h = exchange(f, h, 16, twos)
	block[0], block[1] = exchange(a, b, 8, ones)
	block[2], block[3] = exchange(c, d, 8, ones)
	block[4], block[5] = exchange(e, f, 8, ones)
	block[6], block[7] = exchange(g, h, 8, ones)
}

// exchange swaps the bits of y under the mask with those of x under the shifted mask.
func exchange(x, y uint64, shift uint, mask uint64) (_, _ uint64) {
	differ := (x>>shift ^ y) & mask
	return x ^ differ<<shift, y ^ differ
}

// Package ars is the counter-based generator ARS-5 of Salmon, Moraes, Dror and
// Shaw, "Parallel random numbers: as easy as 1, 2, 3" (SC 2011): five AES rounds
// under a Weyl key schedule. The CPU's AES instructions compute it where they can,
// here and in the vector kernels. It imports nothing of the project.
package ars

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
)

// Rounds is the fewest AES rounds with which ARS passes BigCrush.
const Rounds = 5

// Block is a counter or its random image: 16 bytes as little-endian words.
type Block [4]uint32

// Key holds the round keys of one seed.
type Key [Rounds + 1]Block

// NewKey returns the key of a seed: the first 16 bytes of the SHA-256 of its
// 8 little-endian bytes, so that neighbouring seeds have unrelated keys.
func NewKey(seed uint64) *Key {
	var plain [8]byte
	binary.LittleEndian.PutUint64(plain[:], seed)
	sum := sha256.Sum256(plain[:])
	key := new(Key)
	schedule(key[:], binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:]))
	return key
}

func schedule(keys []Block, low, high uint64) {
	for r := range keys {
		keys[r] = Block{uint32(low), uint32(low >> 32), uint32(high), uint32(high >> 32)}
		low += 0x9E3779B97F4A7C15  // the golden ratio
		high += 0xBB67AE8584CAA73B // √3 − 1
	}
}

// Random returns the 128 random bits of the counter (a, b, c, d), as two little-endian halves.
func (k *Key) Random(a, b, c, d uint32) (low, high uint64) {
	return k.random(a, b, c, d)
}

func encrypt(keys []Block, a, b, c, d uint32) (low, high uint64) {
	a, b, c, d = a^keys[0][0], b^keys[0][1], c^keys[0][2], d^keys[0][3]
	last := len(keys) - 1
	for r := 1; r < last; r++ {
		k := &keys[r]
		a, b, c, d = mixed(a, b, c, d)^k[0], mixed(b, c, d, a)^k[1], mixed(c, d, a, b)^k[2], mixed(d, a, b, c)^k[3]
	}
	k := &keys[last]
	a, b, c, d = unmixed(a, b, c, d)^k[0], unmixed(b, c, d, a)^k[1], unmixed(c, d, a, b)^k[2], unmixed(d, a, b, c)^k[3]
	return uint64(a) | uint64(b)<<32, uint64(c) | uint64(d)<<32
}

// mixed is one column of ShiftRows, SubBytes and MixColumns.
func mixed(a, b, c, d uint32) uint32 {
	return mix[0][byte(a)] ^ mix[1][byte(b>>8)] ^ mix[2][byte(c>>16)] ^ mix[3][d>>24]
}

// unmixed is one column of the last round, which has no MixColumns.
func unmixed(a, b, c, d uint32) uint32 {
	return uint32(sbox[byte(a)]) | uint32(sbox[byte(b>>8)])<<8 | uint32(sbox[byte(c>>16)])<<16 | uint32(sbox[d>>24])<<24
}

var sbox, mix = aesTables()

// aesTables derives the S-box and its MixColumns images from their definition in FIPS 197.
func aesTables() (sbox [256]byte, mix [4][256]uint32) {
	double := func(x byte) byte { return x<<1 ^ x>>7*0x1b }
	var power [255]byte // of 3, which generates GF(2⁸)
	for k, x := 0, byte(1); k < len(power); k, x = k+1, x^double(x) {
		power[k] = x
	}
	for k, x := range power {
		sbox[x] = power[(255-k)%255]
	}
	for x, inverse := range sbox {
		s := byte(0x63)
		for k := range 5 {
			s ^= bits.RotateLeft8(inverse, k)
		}
		sbox[x] = s
		column := binary.LittleEndian.Uint32([]byte{double(s), s, s, double(s) ^ s})
		for row := range mix {
			mix[row][x] = bits.RotateLeft32(column, 8*row)
		}
	}
	return sbox, mix
}

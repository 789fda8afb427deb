//go:build !purego

package ars

import "github.com/klauspost/cpuid/v2"

var hasAES = cpuid.CPU.Supports(cpuid.AESNI, cpuid.AVX)

func (k *Key) random(a, b, c, d uint32) (low, high uint64) {
	if hasAES {
		return encryptAESNI((*[4]uint32)(&k[0]), uint64(a)|uint64(b)<<32, uint64(c)|uint64(d)<<32)
	}
	return encrypt(k[:], a, b, c, d)
}

//go:build !amd64 || purego

package ars

func (k *Key) random(a, b, c, d uint32) (low, high uint64) { return encrypt(k[:], a, b, c, d) }

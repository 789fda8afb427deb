package ars

import "testing"

// Random123 publishes known answers for ten rounds; the rounds are all alike.
func TestKnownAnswer(t *testing.T) {
	keys := make([]Block, 11)
	schedule(keys, 0, 0)
	if low, high := encrypt(keys, 0, 0, 0, 0); low != 0x506401ef_8d73ee19 || high != 0x0cbe9c0d_13c2dbe4 {
		t.Errorf("ARS-10 of zero is %x %x", low, high)
	}
}

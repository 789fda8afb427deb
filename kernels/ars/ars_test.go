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

func TestTheCPUAgreesWithTheTables(t *testing.T) {
	key := NewKey(7)
	var low, high uint64
	for range 1000 {
		a, b, c, d := uint32(low), uint32(low>>32), uint32(high), uint32(high>>32)
		wantLow, wantHigh := encrypt(key[:], a, b, c, d)
		if low, high = key.Random(a, b, c, d); low != wantLow || high != wantHigh {
			t.Fatalf("counter %x %x %x %x gives %x %x", a, b, c, d, low, high)
		}
	}
}

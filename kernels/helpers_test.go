package kernels

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"unsafe"
)

// testedTiers are the tiers that this CPU can run, with any variants for CPUs that have less.
var testedTiers = Available()

// eachTier runs test on every tier, with the same random numbers. A short run
// takes only the portable tier, the one that the race detector can see into.
func eachTier(t *testing.T, test func(t *testing.T, tier *Tier, random *rand.Rand)) {
	for _, tier := range some(testedTiers) {
		t.Run(tier.Name, func(t *testing.T) { test(t, tier, rand.New(rand.NewPCG(1, 2))) })
	}
}

// some returns all cases, or the first in a short run.
func some[T any](cases []T) []T {
	if testing.Short() {
		return cases[:1]
	}
	return cases
}

// guarded copies values, which must hold no pointers, to memory between guard
// bytes, and fails the test in the end if those have changed.
func guarded[T any](t *testing.T, values ...T) []T {
	const guardBytes = 1024
	var zero T
	size := len(values) * int(unsafe.Sizeof(zero))
	memory := bytes.Repeat([]byte{0xa5}, size+2*guardBytes)
	inside := unsafe.Slice((*T)(unsafe.Pointer(&memory[guardBytes])), len(values))
	copy(inside, values)
	t.Cleanup(func() {
		if bytes.Count(memory[:guardBytes], []byte{0xa5})+bytes.Count(memory[guardBytes+size:], []byte{0xa5}) != 2*guardBytes {
			t.Errorf("a kernel wrote outside %d values of type %T", len(values), zero)
		}
	})
	return inside
}

func expectSame[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	for k := range want {
		if got[k] != want[k] {
			t.Fatalf("%s: entry %d is %v, not %v", what, k, got[k], want[k])
		}
	}
}

func randomTile(random *rand.Rand) *Tile {
	tile := new(Tile)
	for g := range tile {
		for i := range tile[g] {
			tile[g][i] = byte(random.Uint32())
		}
	}
	return tile
}

func dot(x, y []float64) (sum float64) {
	for k := range x {
		sum += x[k] * y[k]
	}
	return sum
}

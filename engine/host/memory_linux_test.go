package host

import (
	"runtime/debug"
	"testing"
)

func TestPeakStartsAgain(t *testing.T) {
	const size = 64 << 20
	block := make([]byte, size)
	for i := 0; i < len(block); i += 1024 {
		block[i] = 1
	}
	before := PeakBytes()
	debug.FreeOSMemory()
	ResetPeak()
	if after := PeakBytes(); after > before-size/2 {
		t.Errorf("the peak went from %d to %d", before, after)
	}
}

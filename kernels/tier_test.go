package kernels

import (
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	tiers := Available()
	for name, want := range map[string]*Tier{"": tiers[len(tiers)-1], "auto": tiers[len(tiers)-1], "portable": portable} {
		if got, err := Select(name); got != want {
			t.Errorf("%q is not %s: %v", name, want.Name, err)
		}
	}
	if _, err := Select("neon"); err == nil || !strings.Contains(err.Error(), "use auto, portable") {
		t.Errorf("an unknown tier gives %v", err)
	}
}

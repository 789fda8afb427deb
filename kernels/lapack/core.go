//go:build openblas && cgo

package lapack

import (
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// generations lists OpenBLAS's x86-64 cores by the vectors that their kernels use, widest first.
// The first name of each is the one to ask for.
var generations = []struct {
	cores []string
	needs []cpuid.FeatureID
}{
	{
		[]string{"SkylakeX", "Cooperlake", "SapphireRapids"},
		[]cpuid.FeatureID{cpuid.AVX512F, cpuid.AVX512CD, cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL},
	},
	{[]string{"Haswell", "Zen", "Excavator"}, []cpuid.FeatureID{cpuid.AVX2, cpuid.FMA3}},
	{[]string{"Sandybridge", "Bulldozer", "Piledriver", "Steamroller"}, []cpuid.FeatureID{cpuid.AVX}},
	{[]string{"Prescott", "Katmai", "Core2", "Penryn", "Dunnington", "Nehalem", "Atom", "Opteron", "Barcelona"}, nil},
}

// betterCore returns a core with wider vectors than current that the CPU can run, or "".
// A core that is not listed is newer than this table, or not x86, and is left alone.
func betterCore(config []string, current string, supports func(...cpuid.FeatureID) bool) string {
	if !slices.Contains(config, "DYNAMIC_ARCH") {
		return ""
	}
	best := ""
	for _, g := range generations {
		if slices.ContainsFunc(g.cores, func(core string) bool { return strings.EqualFold(core, current) }) {
			return best
		}
		if best == "" && supports(g.needs...) {
			best = g.cores[0]
		}
	}
	return ""
}

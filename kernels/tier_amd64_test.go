//go:build !purego

package kernels

import (
	"reflect"
	"testing"

	"github.com/klauspost/cpuid/v2"
)

func tiersWithout(features ...cpuid.FeatureID) []*Tier {
	cpu := cpuid.CPU
	cpu.Disable(features...)
	return vectorTiers(&cpu)
}

func init() {
	for _, tier := range tiersWithout(cpuid.VAES, cpuid.GFNI) {
		tier.Name += " without VAES and GFNI"
		testedTiers = append(testedTiers, tier)
	}
}

func TestTiersKeepToTheFeaturesOfTheCPU(t *testing.T) {
	for _, feature := range []cpuid.FeatureID{cpuid.AVX2, cpuid.FMA3, cpuid.AESNI} {
		if tiers := tiersWithout(feature); len(tiers) > 0 {
			t.Errorf("%s runs without %v", tiers[0].Name, feature)
		}
	}
	if tiers := tiersWithout(cpuid.AVX512BW); len(tiers) > 1 {
		t.Errorf("%s runs without AVX512BW", tiers[1].Name)
	}
	for _, tier := range tiersWithout(cpuid.VAES) {
		if reflect.ValueOf(tier.lead).Pointer() != reflect.ValueOf(leadAESNI).Pointer() {
			t.Errorf("%s draws random bits with VAES on a CPU without it", tier.Name)
		}
	}
}

// This holds for a tier that the CPU cannot run, too.
func TestEveryTierHasEveryKernel(t *testing.T) {
	var cpu cpuid.CPUInfo
	cpu.Enable(cpuid.AVX2, cpuid.FMA3, cpuid.AESNI, cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL)
	tiers := append(vectorTiers(&cpu), portable)
	if len(tiers) != 3 {
		t.Fatalf("got %d tiers", len(tiers))
	}
	for _, tier := range tiers {
		for _, field := range reflect.VisibleFields(reflect.TypeFor[Tier]()) {
			if reflect.ValueOf(*tier).FieldByIndex(field.Index).IsZero() {
				t.Errorf("%s lacks %s", tier.Name, field.Name)
			}
		}
	}
}

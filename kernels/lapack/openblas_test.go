//go:build openblas && cgo

package lapack

import (
	"math"
	"slices"
	"testing"

	"github.com/klauspost/cpuid/v2"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestTwoStagesAgreeWithDsyevr(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, 10)
		width := min(p.n-2, rapid.OneOf(rapid.IntRange(2, 88), rapid.SampledFrom([]int{32, 64})).Draw(t, "width"))
		want, err := Values(t.Context(), p.input(), p.n, 1)
		if err != nil || want.Routine != "dsyevr" {
			t.Fatal(want.Routine, err)
		}
		staged, err := tridiagonalize(t.Context(), p.input(), p.n, width, 0, p.n, 1)
		if err != nil || staged.Routine() != "dsyevr_2stage" {
			t.Fatal(err)
		}
		if !floats.EqualApprox(staged.Values(), want.Values, p.tolerance()) {
			t.Fatalf("got %v, want %v", staged.Values(), want.Values)
		}
		vectors, err := staged.Vectors(t.Context(), 0, p.n)
		if err == nil {
			err = p.checkPairs(want.Values, vectors)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestNarrowRangesByBisection(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t, 50)
		lo := rapid.IntRange(0, p.n-1).Draw(t, "lo")
		want, err := Values(t.Context(), p.input(), p.n, 1)
		if err != nil {
			t.Fatal(err)
		}
		staged, err := tridiagonalize(t.Context(), p.input(), p.n, 1, lo, lo+1, 1)
		if err != nil || math.Abs(staged.values[lo]-want.Values[lo]) > p.tolerance() {
			t.Fatal(staged.values[lo], want.Values[lo], err)
		}
	})
}

func TestLargeMatricesRunInStages(t *testing.T) {
	if testing.Short() {
		t.Skip("large matrices")
	}
	for n, routine := range map[int]string{stagedOrder + 1: "dsyevr", bandOrder + 1: "dsyevr_2stage"} {
		p := cycle(n)
		e, err := Pairs(t.Context(), p.input(), n, 2, 6, 2)
		if err != nil || e.Routine != routine || !floats.EqualApprox(e.Values, p.values[2:6], 1e-12) {
			t.Fatal(e.Routine, e.Values, err)
		}
		if err := p.checkPairs(e.Values, e.Vectors); err != nil {
			t.Error(err)
		}
	}
}

func TestBetterCore(t *testing.T) {
	avx2 := []cpuid.FeatureID{cpuid.AVX, cpuid.AVX2, cpuid.FMA3}
	knights := append([]cpuid.FeatureID{cpuid.AVX512F, cpuid.AVX512CD}, avx2...)
	avx512 := append([]cpuid.FeatureID{cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL}, knights...)
	for _, c := range []struct {
		build, current string
		cpu            []cpuid.FeatureID
		want           string
	}{
		{"DYNAMIC_ARCH", "Prescott", avx512, "SkylakeX"},
		{"DYNAMIC_ARCH", "Prescott", avx2, "Haswell"},
		{"DYNAMIC_ARCH", "Prescott", knights, "Haswell"},
		{"DYNAMIC_ARCH", "Prescott", nil, ""},
		{"DYNAMIC_ARCH", "Zen", avx512, "SkylakeX"},
		{"DYNAMIC_ARCH", "Zen", avx2, ""},
		{"DYNAMIC_ARCH", "Cooperlake", avx512, ""},
		{"DYNAMIC_ARCH", "neoversen1", nil, ""},
		{"DYNAMIC_ARCH", "NotYetKnown", avx512, ""},
		{"NO_AFFINITY", "PRESCOTT", avx512, ""},
	} {
		supports := func(needs ...cpuid.FeatureID) bool {
			return !slices.ContainsFunc(needs, func(f cpuid.FeatureID) bool { return !slices.Contains(c.cpu, f) })
		}
		if got := betterCore([]string{"OpenBLAS", c.build}, c.current, supports); got != c.want {
			t.Errorf("%s %s on %v: got %q, want %q", c.build, c.current, c.cpu, got, c.want)
		}
	}
}

package paper

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/rggbench/engine/sweep"
)

func TestQuickStudy(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs hundreds of graphs")
	}
	dir := t.TempDir()
	findings, err := Reproduce(t.Context(), dir, Options{Quick: true})
	if err != nil {
		t.Fatal(err)
	}
	// Theory says that these three are wrong.
	wrong := map[string]bool{"§5": true, "Theorem 8, Figure 7": true, "Formula (3)": true}
	for _, claim := range findings.Claims {
		if claim.Holds == wrong[claim.Source] || strings.Contains(claim.Evidence, "NaN") {
			t.Errorf("%s %s: %s", claim.Statement, claim.Verdict(), claim.Evidence)
		}
	}
	if len(findings.Claims) != 16 {
		t.Errorf("got %d claims", len(findings.Claims))
	}
	for _, name := range strings.Fields("figure2 figure3 figure4 figure5 figure6 figure7 figure8 estimators eigenvalues") {
		if _, err := os.Stat(filepath.Join(dir, "figures", name+".svg")); err != nil {
			t.Error(err)
		}
	}
}

func TestFitTailFindsAParetoExponent(t *testing.T) {
	degrees := make([]int32, 100000)
	for k := range degrees {
		degrees[k] = int32(1000 * math.Pow(float64(k+1)/1e5, -1/1.5))
	}
	if got := fitTail(degrees); math.Abs(got.exponent-2.5) > 0.01 || got.r2 < 0.9999 {
		t.Errorf("got %+v", got)
	}
}

func TestLimitOfACurve(t *testing.T) {
	c := curve{{Cell: sweep.Cell{N: 100}, Mean: math.Sqrt(0.25 + 0.08)}, {Cell: sweep.Cell{N: 400}, Mean: math.Sqrt(0.25 + 0.02)}}
	if got := c.limit(); math.Abs(got-0.5) > 1e-12 {
		t.Errorf("got %v, want 0.5", got)
	}
}

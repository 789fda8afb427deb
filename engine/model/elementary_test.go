package model

import (
	"math"
	"math/rand/v2"
	"testing"
)

func ulps(got, want float64) float64 {
	return math.Abs(got-want) / (math.Nextafter(math.Abs(want), math.Inf(1)) - math.Abs(want))
}

// Each side may be off by 2 ulp.
func TestExpAndLogAgreeWithMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100000 {
		x := (2*random.Float64() - 1) * 708 * math.Pow(10, -6*random.Float64())
		if got, want := exp(x), math.Exp(x); !(ulps(got, want) <= 4) {
			t.Fatalf("exp(%v) is %v, want %v", x, got, want)
		}
		if y := math.Exp(x); !(ulps(log(y), math.Log(y)) <= 4) {
			t.Fatalf("log(%v) is %v, want %v", y, log(y), math.Log(y))
		}
	}
}

func TestExpAndLogAtTheirEnds(t *testing.T) {
	for x, want := range map[float64]float64{0: 1, -709: 0, -1e300: 0, 710: math.Inf(1), 1e300: math.Inf(1)} {
		if got := exp(x); got != want {
			t.Errorf("exp(%v) is %v", x, got)
		}
	}
	if ulps(exp(709), 8.218407461554972e307) > 2 || ulps(exp(-708), 3.307553003638408e-308) > 2 {
		t.Errorf("exp(709) is %v and exp(−708) is %v", exp(709), exp(-708))
	}
	if log(1) != 0 || ulps(log(0x1p-53), -53*math.Ln2) > 2 {
		t.Errorf("log(1) is %v and log(2⁻⁵³) is %v", log(1), log(0x1p-53))
	}
}

package stats

import (
	"math"
	"testing"
)

func TestMedianOfOddAndEvenCounts(t *testing.T) {
	if odd, even := Median([]float64{9, 1, 2}), Median([]float64{9, 1, 4, 2}); odd != 2 || even != 3 {
		t.Errorf("got %v and %v, want 2 and 3", odd, even)
	}
}

func TestAnExactPowerLawIsFound(t *testing.T) {
	p := FitPowerLaw([]float64{1, 4, 100}, func(x float64) (float64, float64) { return x, 3 / math.Sqrt(x) })
	if math.Abs(p.Constant-3)+math.Abs(p.Exponent+0.5)+math.Abs(p.RSquared-1) > 1e-12 {
		t.Errorf("got %+v, want 3·x^−0.5", p)
	}
}

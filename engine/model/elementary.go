package model

import "math"

// The last bit of math.Exp and math.Log depends on the CPU, and a graph must
// not. These two use only correctly rounded operations, and are good to 2 ulp.

const (
	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = math.Ln2 - ln2High
)

// exp returns eˣ, flushed to 0 below e⁻⁷⁰⁸ and to +Inf above e⁷⁰⁹.
func exp(x float64) float64 {
	switch {
	case x < -708:
		return 0
	case x > 709:
		return math.Inf(1)
	}
	k := math.Floor(math.FMA(x, math.Log2E, 0.5))
	r := math.FMA(-k, ln2Low, math.FMA(-k, ln2High, x))
	return float64(polynomial(&expSeries, r) * math.Float64frombits(uint64(int64(k)+1023)<<52))
}

// log returns the logarithm of a positive normal number, from log m = 2 atanh((m − 1)/(m + 1)).
func log(x float64) float64 {
	const halfRoot2 = 0x3fe6a09e667f3bcd
	k := int64(math.Float64bits(x)-halfRoot2) >> 52
	m := math.Float64frombits(math.Float64bits(x) - uint64(k)<<52) // in [√½, √2)
	s := (m - 1) / (m + 1)
	return math.FMA(float64(k), ln2High, math.FMA(2*s, polynomial(&atanhSeries, s*s), float64(k)*ln2Low))
}

// Taylor coefficients of eˣ, and of atanh(√x)/√x.
var (
	expSeries = [14]float64{
		1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
		1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800,
	}
	atanhSeries = [14]float64{1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17, 1. / 19, 1. / 21}
)

// polynomial sums the odd and the even powers apart, which halves the chain of dependent operations.
func polynomial(c *[14]float64, x float64) float64 {
	square, even, odd := x*x, c[12], c[13]
	for k := 10; k > 0; k -= 2 {
		even, odd = math.FMA(even, square, c[k]), math.FMA(odd, square, c[k+1])
	}
	return math.FMA(math.FMA(even, x, math.FMA(odd, square, c[1])), x, c[0])
}

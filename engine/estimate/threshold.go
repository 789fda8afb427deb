package estimate

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"example.com/rggbench/engine/model"
)

// thresholdNormTable returns the paper's estimate of the norm, under the threshold
// link with tau > 0, for each degree up to maxDegree among n nodes.
//
// The norm is tau/s, where a coordinate exceeds s with probability p = degree/(n − 1).
// Walking down from s = 0, p = ½, each stretch of p takes one incomplete Beta
// function, at its start, and a Taylor series from there.
func thresholdNormTable(maxDegree, n int, ball model.Ball, tau float64) []float64 {
	const reach = 0.25 // of the series' radius of convergence, which is p

	table, others := make([]float64, maxDegree+1), float64(n-1)
	k := maxDegree
	for ; k > 0 && 2*k >= n-1; k-- {
		table[k] = 1
	}
	for s, shape := 0.0, ball.Gamma()+0.5; k > 0 && s < 1; {
		p, series := quantileSeries(s, shape)
		for ; k > 0 && float64(k) >= (1-reach)*p*others; k-- {
			table[k] = min(1, tau/series.at(float64(k)/(p*others)-1))
		}
		s = max(series.at(-reach), math.Nextafter(s, 2))
	}
	for ; k >= 0; k-- {
		table[k] = tau
	}
	return table
}

// taylor holds the coefficients of a power series.
type taylor [20]float64

func (c *taylor) at(x float64) float64 {
	var even, odd float64
	for k := len(c) - 2; k >= 0; k -= 2 {
		even, odd = even*(x*x)+c[k], odd*(x*x)+c[k+1]
	}
	return even + odd*x
}

// quantileSeries returns p = P(T > s) for T of density ∝ (1 − t²)^(a − 1), and
// the series in x of the q with P(T > q) = p(1 + x). It solves (1 − q²)q″ = 2(a − 1)qq′².
func quantileSeries(s, a float64) (p float64, q taylor) {
	var room, slope, slopeSquared, bend taylor // 1 − q², q′, q′² and q″
	room[0] = (1 - s) * (1 + s)
	p = mathext.RegIncBeta(a, 0.5, room[0]) / 2
	q[0], q[1] = s, -p*math.Exp(mathext.Lbeta(a, 0.5)-(a-1)*math.Log(room[0]))
	for k := range len(q) - 2 {
		slope[k] = float64(k+1) * q[k+1]
		slopeSquared[k] = productTerm(&slope, &slope, k)
		if k > 0 {
			room[k] = -productTerm(&q, &q, k)
		}
		bend[k] = (2*(a-1)*productTerm(&q, &slopeSquared, k) - productTerm(&room, &bend, k)) / room[0]
		q[k+2] = bend[k] / float64((k+1)*(k+2))
	}
	return p, q
}

// productTerm returns the coefficient of xᵏ in the product of two series.
func productTerm(a, b *taylor, k int) (sum float64) {
	for j := range k + 1 {
		sum += a[j] * b[k-j]
	}
	return sum
}

package model

import (
	"math"
	"strconv"
)

// Link gives the probability of an edge from the inner product t of two points.
// Any type can be a link. Its methods must be pure and safe to call from many
// goroutines, and accept t a rounding error outside [−1, 1].
type Link interface {
	// Prob returns f(t), in [0, 1].
	Prob(t float64) float64
	// Slope returns f′(t), or either one-sided derivative at a kink.
	Slope(t float64) float64
	// Bounds returns limits on f over [lo, hi]. Loose limits only slow
	// sampling down; wrong ones change the graph.
	Bounds(lo, hi float64) (least, most float64)
	// String names the link in results.
	String() string
}

// Kinked is a link that is not smooth everywhere. Quadrature splits at its kinks.
type Kinked interface {
	// Kinks returns the t, in increasing order, where f or f′ jumps.
	Kinks() []float64
}

// Threshold joins the pairs with t ≥ Tau, for 0 ≤ Tau < 1.
type Threshold struct{ Tau float64 }

// Prob implements [Link].
func (l Threshold) Prob(t float64) float64 {
	if t >= l.Tau {
		return 1
	}
	return 0
}

// Slope implements [Link].
func (Threshold) Slope(float64) float64 { return 0 }

// Bounds implements [Link].
func (l Threshold) Bounds(lo, hi float64) (least, most float64) { return atEnds(l, lo, hi) }

// Kinks implements [Kinked].
func (l Threshold) Kinks() []float64 { return []float64{l.Tau} }

func (l Threshold) String() string { return spec("threshold", l.Tau) }

// Logistic is f(t) = 1/(1 + exp(R·t)), which rises for R < 0.
type Logistic struct{ R float64 }

// Prob implements [Link].
func (l Logistic) Prob(t float64) float64 { return 1 / (1 + exp(l.R*t)) }

// Slope implements [Link].
func (l Logistic) Slope(t float64) float64 {
	p := l.Prob(math.Copysign(t, l.R)) // the smaller of f and 1 − f, which keeps its digits
	return -l.R * p * (1 - p)
}

// Bounds implements [Link].
func (l Logistic) Bounds(lo, hi float64) (least, most float64) { return atEnds(l, lo, hi) }

func (l Logistic) String() string { return spec("logistic", l.R) }

// Linear is f(t) = (1 − t)/2.
type Linear struct{}

// Prob implements [Link].
func (Linear) Prob(t float64) float64 { return min(1, max(0, (1-t)/2)) }

// Slope implements [Link].
func (Linear) Slope(float64) float64 { return -0.5 }

// Bounds implements [Link].
func (l Linear) Bounds(lo, hi float64) (least, most float64) { return atEnds(l, lo, hi) }

func (Linear) String() string { return "linear" }

// PowerLaw is f(t) = min(1, Alpha/t²), for Alpha > 0.
type PowerLaw struct{ Alpha float64 }

// Prob implements [Link].
func (l PowerLaw) Prob(t float64) float64 { return min(1, l.Alpha/(t*t)) }

// Slope implements [Link].
func (l PowerLaw) Slope(t float64) float64 {
	if p := l.Prob(t); p < 1 {
		return -2 * p / t
	}
	return 0
}

// Bounds implements [Link].
func (l PowerLaw) Bounds(lo, hi float64) (least, most float64) {
	least, most = atEnds(l, lo, hi)
	if lo <= 0 && 0 <= hi {
		most = 1
	}
	return least, most
}

// Kinks implements [Kinked].
func (l PowerLaw) Kinks() []float64 { return []float64{-math.Sqrt(l.Alpha), math.Sqrt(l.Alpha)} }

func (l PowerLaw) String() string { return spec("powerlaw", l.Alpha) }

// Constant is f(t) = P: the Erdős–Rényi graph.
type Constant struct{ P float64 }

// Prob implements [Link].
func (l Constant) Prob(float64) float64 { return l.P }

// Slope implements [Link].
func (Constant) Slope(float64) float64 { return 0 }

// Bounds implements [Link].
func (l Constant) Bounds(_, _ float64) (least, most float64) { return l.P, l.P }

func (l Constant) String() string { return spec("constant", l.P) }

// atEnds bounds a link that is monotone on [lo, hi].
func atEnds(l Link, lo, hi float64) (least, most float64) {
	a, b := l.Prob(lo), l.Prob(hi)
	return min(a, b), max(a, b)
}

// spec spells a link so that [ParseLink] returns it exactly.
func spec(name string, value float64) string {
	return name + ":" + strconv.FormatFloat(value, 'g', -1, 64)
}

package model

import "example.com/rggbench/kernels/ars"

// The third word of a counter keeps the uses of a seed apart.
const (
	pointStream = iota
	// LeadStream holds the 16 leading bits of each pair's uniform number,
	// which is all that the vector kernels draw.
	LeadStream
	tailStream
)

// Dot is the inner product that defines edges: rounded products, summed in order.
func Dot(x, y []float64) float64 {
	var t float64
	for k, xk := range x {
		t += float64(xk * y[k])
	}
	return t
}

// Edge is the one definition of an edge: nodes i < j at points x and y are
// joined when the pair's uniform number is below f(⟨x, y⟩). That number has 69
// bits, and they are drawn only as far as the comparison needs them.
func Edge(key *ars.Key, link Link, i, j int, x, y []float64) bool {
	p := link.Prob(Dot(x, y))
	if p <= 0 || p >= 1 {
		return p >= 1
	}
	lead, high := key.Random(uint32(i/8), uint32(j), LeadStream, 0)
	if i%8 >= 4 {
		lead = high
	}
	rest := float64(p*0x1p16) - float64(uint16(lead>>(i%4*16)))
	if rest <= 0 || rest >= 1 {
		return rest >= 1
	}
	tail, _ := key.Random(uint32(i), uint32(j), tailStream, 0)
	return float64(tail>>11)*0x1p-53 < rest
}

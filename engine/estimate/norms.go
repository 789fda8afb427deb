package estimate

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/theory"
)

// Norms are the radii that degrees tell.
type Norms struct {
	Values  []float64
	Floor   float64 // radii up to this all expect the same degree
	IsBound []bool  // the value is Floor, and only says "about this or less"
}

// NormsFromDegrees returns, for each node, the radius whose expected degree is
// the node's, or the nearest there is. It returns nil if degrees do not tell,
// because the link's degree function is constant or not monotone.
func NormsFromDegrees(degrees []int32, ball model.Ball, link model.Link) *Norms {
	n, most := len(degrees), int(slices.Max(degrees))
	norms := new(Norms)
	var table []float64
	if threshold, ok := link.(model.Threshold); ok && threshold.Tau > 0 {
		table, norms.Floor = thresholdNormTable(most, n, ball, threshold.Tau), threshold.Tau
	} else if table, norms.Floor = inverseDegreeTable(most, n, ball, link); table == nil {
		return nil
	}
	norms.Values, norms.IsBound = make([]float64, n), make([]bool, n)
	for i, k := range degrees {
		norms.Values[i], norms.IsBound[i] = table[k], table[k] <= norms.Floor
	}
	return norms
}

// degreesVary reports whether the expected degree depends on the radius, by more
// than the error of quadrature.
func degreesVary(p *theory.Profile) bool {
	most := floats.Max(p.Degree)
	return most-floats.Min(p.Degree) > 1e-4*most
}

// inverseDegreeTable returns the radius for each degree up to maxDegree among n
// nodes, and the least of them. The table is nil if there is no inverse.
func inverseDegreeTable(maxDegree, n int, ball model.Ball, link model.Link) (table []float64, floor float64) {
	if !degreesVary(theory.ProfileOf(ball, link, n)) {
		return nil, 0
	}
	radii, shares := theory.DegreeCurve(ball, link, n)
	perDegree := 1 / float64(max(1, n-1))
	if shares[len(shares)-1] < shares[0] {
		floats.Scale(-1, shares)
		perDegree = -perDegree
	}

	// Keep the knots where the curve rises. It may stall, but not turn back.
	slack, kept := 1e-4*(floats.Max(shares)-floats.Min(shares)), 1
	for k, share := range shares {
		switch last := shares[kept-1]; {
		case share < last-slack:
			return nil, 0
		case share > last+1e-8*slack:
			radii[kept], shares[kept] = radii[k], share
			kept++
		}
	}
	if kept < 3 {
		return nil, 0
	}
	var inverse interp.FritschButland
	if inverse.Fit(shares[:kept], radii[:kept]) != nil {
		return nil, 0
	}
	table = make([]float64, maxDegree+1)
	for k := range table {
		table[k] = inverse.Predict(float64(k) * perDegree)
	}
	return table, radii[0]
}

package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"example.com/rggbench/engine/model"
)

// effort sets the cost and the accuracy of a quadrature.
type effort struct {
	tolerance float64 // of the link's roughness between two cuts
	maxCuts   int
	nodes     int     // in each panel
	panels    int     // at least, over the whole law
	reach     float64 // standard deviations of the law that are covered
}

var (
	quick = effort{tolerance: 1e-3, maxCuts: 40, nodes: 5, panels: 2, reach: 7}
	fine  = effort{tolerance: 1e-6, maxCuts: 96, nodes: 6, panels: 20, reach: 10}
	exact = effort{tolerance: 1e-10, maxCuts: 2048, nodes: 12, panels: 24, reach: 12}
)

// node is a point of a quadrature rule.
type node struct{ t, weight float64 }

// quadrature takes means of f(u·t) times a polynomial over the law with density
// ∝ (1 − t²)^(γ − ½). That is one coordinate of a point for the ball's γ, and the
// cosine of two directions for γ = d/2 − 1. It uses Gauss–Legendre panels in the
// angle asin t, split wherever u·t crosses a cut of the link.
//
// It is for one goroutine.
type quadrature struct {
	link  model.Link
	gamma float64
	cuts  []float64
	x, w  []float64 // the Gauss–Legendre rule on [0, 1]
	edges []float64 // of the panels
	whole []node    // the nodes of the panels that no cut splits
	nodes []node    // scratch
}

func newQuadrature(ball model.Ball, link model.Link, gamma float64, e effort) *quadrature {
	q := &quadrature{link: link, gamma: gamma, cuts: linkCuts(ball, link, e)}
	q.x, q.w = make([]float64, e.nodes), make([]float64, e.nodes)
	quad.Legendre{}.FixedLocations(q.x, q.w, 0, 1)

	deviation := 1 / math.Sqrt(2*gamma+1)
	end := min(math.Pi/2, e.reach*deviation)
	panels := max(e.panels, int(math.Ceil(2*end/(1.75*deviation))))
	for k := range panels + 1 {
		q.edges = append(q.edges, end*(2*float64(k)/float64(panels)-1))
	}
	if power := 2 * gamma; power < 4 && power != math.Floor(power) {
		// The weight cos^power is singular at the ends, so panels shrink toward them.
		for k, width := 0, 2*end/float64(panels); k < e.nodes; k++ {
			width /= 4
			q.edges = append(q.edges, width-end, end-width)
		}
		slices.Sort(q.edges)
	}
	for k, hi := range q.edges[1:] {
		q.whole = q.appendPanel(q.whole, q.edges[k], hi)
	}
	return q
}

func (q *quadrature) appendPanel(nodes []node, lo, hi float64) []node {
	for k, x := range q.x {
		sin, cos := math.Sincos(lo + x*(hi-lo))
		nodes = append(nodes, node{sin, q.w[k] * (hi - lo) * math.Pow(math.Abs(cos), 2*q.gamma)})
	}
	return nodes
}

// rule returns nodes for the scale u ≥ 0, valid until the next call, with weights that sum to 1.
func (q *quadrature) rule(u float64) []node {
	nodes, cuts, size := q.nodes[:0], between(q.cuts, -u, u), len(q.x)
	var angle float64 // of the next cut
	advance := func() {
		if angle = math.Inf(1); len(cuts) > 0 {
			angle, cuts = math.Asin(cuts[0]/u), cuts[1:]
		}
	}
	advance()
	for k, hi := range q.edges[1:] {
		lo := q.edges[k]
		for ; angle < hi; advance() {
			if angle > lo {
				nodes, lo = q.appendPanel(nodes, lo, angle), angle
			}
		}
		if lo == q.edges[k] {
			nodes = append(nodes, q.whole[k*size:][:size]...)
		} else {
			nodes = q.appendPanel(nodes, lo, hi)
		}
	}
	var total float64
	for _, p := range nodes {
		total += p.weight
	}
	for k := range nodes {
		nodes[k].weight /= total
	}
	q.nodes = nodes
	return nodes
}

// moments sets out[ℓ] to the mean of f(u·t)·P_ℓ(t), where P_ℓ is the law's
// Gegenbauer polynomial with P_ℓ(1) = 1.
func (q *quadrature) moments(out []float64, u float64) {
	clear(out)
	for _, p := range q.rule(u) {
		previous := p.weight * q.link.Prob(u*p.t)
		if previous == 0 {
			continue
		}
		out[0] += previous
		for l, current := 1, previous*p.t; l < len(out); l++ {
			out[l] += current
			next := p.t * current
			previous, current = current, next+float64(l)/(float64(l)+2*q.gamma)*(next-previous)
		}
	}
}

// mean returns the mean of f(u·t).
func (q *quadrature) mean(u float64) float64 {
	var out [1]float64
	q.moments(out[:], u)
	return out[0]
}

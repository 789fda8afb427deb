package theory

import (
	"math"
	"reflect"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine/model"
)

// Profile tells what a node of each shell looks like in a large graph. Its row
// is the one in √n·V, for the unit eigenvectors V of the linear eigenspace.
//
// A variance is n times that which is left in a graph on n nodes once the
// sampling noise along the top and the linear eigenfunctions is taken out.
// A Profile is shared, and must not be changed.
type Profile struct {
	Shells
	Top    float64 // λ₀
	Linear float64 // λ₁, or 0 if there is no linear eigenspace

	Degree         []float64 // the degree function
	DegreeVariance []float64

	// The rest is nil if there is no linear eigenspace.
	Length         []float64 // √d·g(r), the row along the node's direction
	LengthVariance []float64
	AcrossVariance []float64 // of the row, summed over the other d − 1 axes

	// Outside counts the eigenvalues of λ₁'s sign that lie beyond it, λ₀ aside. It is computed on first use.
	Outside func() float64
}

// RowNoise returns the mean variance of an entry of a row in a graph on n nodes, where there is a linear eigenspace.
func (p *Profile) RowNoise(n, d int) float64 {
	return (p.mean(p.LengthVariance) + p.mean(p.AcrossVariance)) / float64(n*d)
}

// ProfileOf returns the profile of a model, as accurate as a graph on n nodes
// needs. It computes it once for all goroutines.
func ProfileOf(ball model.Ball, link model.Link, n int) *Profile {
	const capacity = 256
	key := profileKey{ball, link, shellCount(n)}
	if !reflect.ValueOf(link).Comparable() {
		return key.compute()
	}
	profiles.Lock()
	get, known := profiles.byKey[key]
	if !known {
		if profiles.byKey == nil || len(profiles.byKey) == capacity {
			profiles.byKey = map[profileKey]func() *Profile{}
		}
		get = sync.OnceValue(key.compute)
		profiles.byKey[key] = get
	}
	profiles.Unlock()
	return get()
}

var profiles struct {
	sync.Mutex
	byKey map[profileKey]func() *Profile
}

type profileKey struct {
	ball   model.Ball
	link   model.Link
	shells int
}

// quickModes is the size of a Krylov space that finds the leading mode to about 10⁻⁴.
const quickModes = 4

func (key profileKey) compute() *Profile {
	op, d := newOperator(key.ball, key.link, key.shells, 4, quick), float64(key.ball.D)
	k0, k1 := op.order(0), op.order(1)
	top, linear := k0.modes(quickModes)[0], k1.modes(quickModes)[0]
	if negligible(linear.value, top.value) {
		linear.value = 0
	}
	phi, g := top.factor, linear.factor
	p := &Profile{Shells: op.Shells, Top: top.value, Linear: linear.value, Degree: k0.apply()}

	// The two eigenspaces explain a + b·t of the edge between radii r and s, with
	// a = λ₀φ(r)φ(s) and b = λ₁d·g(r)g(s). Each variance is a mean of (A − a − b·t)².
	p.DegreeVariance = make([]float64, len(g))
	for i, degree := range p.Degree {
		a, b := top.value*phi[i], linear.value*d*g[i]
		p.DegreeVariance[i] = max(0, degree-a*a-b*b/d)
	}
	if linear.value == 0 {
		return p
	}

	p.Outside = sync.OnceValue(func() float64 { return key.outside(linear.value) })

	// A row weighs each edge by d·g(s)²/λ₁², and its length by t² as well. Means of
	// f·t² and f·t³ follow from d·t² = (d − 1)P₂ + 1 and (d + 2)t³ = (d − 1)P₃ + 3t.
	k2, k3 := op.order(2), op.order(3)
	f0, f2 := k0.apply(g, g), k2.apply(g, g)
	a0, a2 := k0.apply(g, g, phi), k2.apply(g, g, phi)
	b1, b3 := k1.apply(g, g, g), k3.apply(g, g, g)
	aa, bb := op.mean(g, g, phi, phi), op.mean(g, g, g, g)
	p.Length = floats.ScaleTo(make([]float64, len(g)), math.Sqrt(d), g)
	p.LengthVariance, p.AcrossVariance = make([]float64, len(g)), make([]float64, len(g))
	for i := range g {
		a, b, weight := top.value*phi[i], linear.value*d*g[i], d/(linear.value*linear.value)
		all := f0[i] - 2*a*a0[i] - 2*b*b1[i] + a*a*aa + b*b*bb/d
		along := ((d-1)*f2[i]+f0[i]-2*a*((d-1)*a2[i]+a0[i])+a*a*aa)/d +
			(3*b*b*bb/d-2*b*((d-1)*b3[i]+3*b1[i]))/(d+2)
		p.LengthVariance[i], p.AcrossVariance[i] = weight*max(0, along), weight*max(0, all-along)
	}
	return p
}

func (key profileKey) outside(linear float64) (count float64) {
	switch key.link.(type) {
	case model.Threshold, model.Logistic, model.Linear:
		return 0 // mixtures of caps, for which no order has a larger kernel than the first
	}
	const orders = 16
	op := newOperator(key.ball, key.link, key.shells, orders, quick)
	for l := range orders {
		for k, mode := range op.order(l).modes(2 * quickModes) {
			if (l > 1 || k > 0) && mode.value/linear > 1 {
				count += multiplicity(key.ball.D, l)
			}
		}
	}
	return count
}

// negligible reports whether an eigenvalue is within the error of quadrature of 0.
func negligible(value, top float64) bool { return math.Abs(value) <= 1e-7*top }

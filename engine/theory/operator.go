package theory

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
)

// operator is a model's integral operator on shells, for the first few orders.
type operator struct {
	Shells
	ball model.Ball
	dead float64 // see deadRadius

	// kernels[ℓ][k] is k_ℓ(scales[k]). The scales crowd quadratically toward the
	// first, where steep links and thresholds bend the kernels most.
	scales  []float64
	kernels [][]float64
}

func newOperator(ball model.Ball, link model.Link, shells, orders int, e effort) *operator {
	op := &operator{ball: ball, dead: deadRadius(link), scales: make([]float64, 3*shells/2)}
	op.Shells = newShells(ball, op.dead, shells)
	first := max(op.dead, op.Radius[0]*op.Radius[0])
	last := max(first+1e-15, op.Radius[len(op.Radius)-1]*op.Radius[len(op.Radius)-1])

	cosines, moments := newQuadrature(ball, link, float64(ball.D)/2-1, e), make([]float64, orders)
	for range orders {
		op.kernels = append(op.kernels, make([]float64, len(op.scales)))
	}
	for k := range op.scales {
		x := float64(k) / float64(len(op.scales)-1)
		op.scales[k] = first + (last-first)*x*x
		cosines.moments(moments, min(1, op.scales[k]))
		for l, moment := range moments {
			op.kernels[l][k] = moment
		}
	}
	return op
}

// radialKernel is k_ℓ(r·s) on every two shells, a row for each r.
type radialKernel struct {
	Shells
	values []float64
}

// order interpolates the kernel of order l.
func (op *operator) order(l int) radialKernel {
	m, scales, table := len(op.Radius), op.scales, op.kernels[l]
	slopes := make([]float64, len(scales)-1)
	for k := range slopes {
		if width := scales[k+1] - scales[k]; width > 0 {
			slopes[k] = (table[k+1] - table[k]) / width
		}
	}
	values := make([]float64, m*m)
	for i, r := range op.Radius {
		k := 0
		for j, s := range op.Radius[:i+1] {
			u := r * s
			if u < op.dead {
				continue
			}
			for k < len(slopes)-1 && scales[k+1] < u {
				k++
			}
			value := table[k] + (u-scales[k])*slopes[k]
			values[i*m+j], values[j*m+i] = value, value
		}
	}
	return radialKernel{op.Shells, values}
}

// apply returns, for each r, the mean over s of k(r·s) times the product of the factors at s.
func (k radialKernel) apply(factors ...[]float64) []float64 {
	m := len(k.Mass)
	weighted, out := slices.Clone(k.Mass), make([]float64, m)
	for _, factor := range factors {
		floats.Mul(weighted, factor)
	}
	for i := range out {
		out[i] = floats.Dot(k.values[i*m:][:m], weighted)
	}
	return out
}

// mode is an eigenvalue of one order with its radial factor, of mean square 1
// and not negatively correlated with the radius.
type mode struct {
	value  float64
	factor []float64
}

// modes returns Ritz pairs from a Krylov space of at most the given size, by
// falling |λ|. The spectrum decays fast, so the first few are accurate.
func (k radialKernel) modes(size int) []mode {
	var basis, images [][]float64
	next := make([]float64, len(k.Mass))
	for i, r := range k.Radius {
		next[i] = 1 + r/k.Radius[len(next)-1]
	}
	for len(basis) < size {
		before := k.mean(next, next)
		for range 2 {
			for _, q := range basis {
				floats.AddScaled(next, -k.mean(q, next), q)
			}
		}
		after := k.mean(next, next)
		if after <= 1e-20*before {
			break
		}
		floats.Scale(1/math.Sqrt(after), next)
		basis, images = append(basis, next), append(images, k.apply(next))
		next = slices.Clone(images[len(images)-1])
	}

	projected := mat.NewSymDense(len(basis), nil)
	for i, q := range basis {
		for j := i; j < min(i+2, len(basis)); j++ {
			projected.SetSym(i, j, k.mean(q, images[j]))
		}
	}
	var eigen mat.EigenSym
	var vectors mat.Dense
	if !eigen.Factorize(projected, true) {
		return []mode{{0, basis[0]}} // only a link that returns NaN comes here
	}
	eigen.VectorsTo(&vectors)
	modes := make([]mode, len(basis))
	for j, value := range eigen.RawValues() {
		factor := make([]float64, len(next))
		for i, q := range basis {
			floats.AddScaled(factor, vectors.At(i, j), q)
		}
		floats.Scale(math.Copysign(1, k.mean(factor, k.Radius)), factor)
		modes[j] = mode{value, factor}
	}
	slices.SortStableFunc(modes, func(a, b mode) int { return cmp.Compare(math.Abs(b.value), math.Abs(a.value)) })
	return modes
}

// multiplicity returns the number of spherical harmonics of order l in dimension d.
func multiplicity(d, l int) float64 {
	if l == 0 {
		return 1
	}
	count := float64(2*l + d - 2)
	for k := 1; k < l; k++ {
		count = count * float64(d-2+k) / float64(k+1)
	}
	return math.Round(count)
}

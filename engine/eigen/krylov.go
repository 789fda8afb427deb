package eigen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine/sched"
)

// Krylov is a block Krylov solver in Davidson's form: each pass multiplies the
// residuals of chosen Ritz pairs, and projects the operator on all it has seen.
//
// That form lets the operator round each new vector coarsely, which makes dense
// products several times cheaper. The rounded vector is the one that joins the
// basis, so the projection stays exact and later passes remove the rounding.
// The basis is never orthonormalised; its Gram matrix is kept instead.
type Krylov struct {
	Ritz

	op    Operator
	shape Shape
	tall  *tall
	small small

	q, aq    [][]float64 // the basis Q and its image AQ
	reserved int         // vectors that each of those holds, past its length too
	gram     rows        // QᵀQ
	quotient rows        // QᵀAQ
	square   rows        // (AQ)ᵀAQ

	vectors   rows // each Ritz vector, as coefficients of Q
	residuals rows // the Gram matrix of the Ritz vectors' residuals
	previous  rows // the Ritz vectors that the last pass set out to improve
	filter    filter
}

const (
	// coarse is the rounding of a new vector. It is near what a pass gains on a well separated pair.
	coarse = 0.05
	// fine is the rounding of one that has gained more. It costs a dense product twice as much.
	fine = 1e-3
	// resolution times ‖A‖ is the least residual that differences of squares can show.
	resolution = 1e-7
	// independent is the share of its norm that a vector must add to the basis.
	independent = 1e-3
)

// reserve returns the count vectors that stand after the basis. It makes them, and their images, on first use.
func (k *Krylov) reserve(count int) [][]float64 {
	end := len(k.q) + count
	k.small.used = padded(end)
	if more := end - k.reserved; more > 0 {
		fresh := k.tall.zeros(2 * more)
		copy(k.q[k.reserved:end], fresh[:more])
		copy(k.aq[k.reserved:end], fresh[more:])
		k.reserved = end
	}
	return k.q[len(k.q):end]
}

// Vectors implements [Solution]. Where the pairs have converged, it returns the
// images of their Ritz vectors, which are one step of the power method better.
func (k *Krylov) Vectors(ctx context.Context, indices []int) ([][]float64, error) {
	c := combination{k.tall.zeros(len(indices)), k.q, pick(k.vectors, indices)}
	rough := func(i int) bool {
		return k.Residuals[i] >= 2e-3*math.Abs(k.Values[i]) || math.Abs(k.Values[i]) < 1e-3*k.Norm()
	}
	if !slices.ContainsFunc(indices, rough) {
		c.src, c.coefficients = k.aq, k.small.zeros(len(indices))
		for j, i := range indices {
			floats.ScaleTo(c.coefficients[j], 1/math.Copysign(math.Hypot(k.Values[i], k.Residuals[i]), k.Values[i]), k.vectors[i])
		}
	}
	return k.tall.trim(c.dst), k.tall.combine(ctx, false, c)
}

// Step implements [Solver].
func (k *Krylov) Step(ctx context.Context, f Focus) error {
	first := f
	first.Refine = f.Refine[:min(len(f.Refine), k.shape.Width)]
	if p := k.filter.plan(k, first); p != nil && f.Top+f.Bottom+len(first.Refine) <= k.shape.Basis {
		return k.addCorrections(ctx, first, p)
	}
	return k.addResiduals(ctx, f, pick(k.vectors, first.Refine))
}

// addResiduals extends the basis by the residuals to refine or, if those have nothing left, by fresh noise.
func (k *Krylov) addResiduals(ctx context.Context, f Focus, refined rows) error {
	directions := k.small.zeros(len(f.Refine))
	for j, i := range f.Refine {
		directions[j][i] = 1
	}
	directions = k.small.orthonormal(directions, nil, k.residuals, k.shape.Width, independent, resolution*k.Norm())
	expansion, count := k.residualsAlong(directions), cmp.Or(len(directions), k.shape.Width)
	var shrink []combination
	if room := k.room(f, count, 5); len(k.q) > room {
		shrink, _ = k.restart(f, room, count, refined)
	} else {
		k.previous = refined
	}
	block := k.reserve(count)
	expansion.dst = block[:len(directions)]
	err := k.tall.combine(ctx, shrink != nil, append(shrink, expansion)...)
	if err == nil && len(directions) == 0 {
		err = k.tall.randomise(ctx, block, uint64(k.Passes))
	}
	if err != nil {
		return err
	}
	return k.extend(ctx, count, coarse)
}

// addCorrections extends the basis by what a polynomial makes of the residuals to refine.
// It restarts first, which puts the pairs of the focus themselves in the basis.
func (k *Krylov) addCorrections(ctx context.Context, f Focus, p *polynomial) error {
	count := len(f.Refine)
	shrink, pairs := k.restart(f, k.room(f, count, p.blocks()), count, pick(k.vectors, f.Refine))
	if err := k.tall.combine(ctx, true, shrink...); err != nil {
		return err
	}
	block, deflated := k.reserve(count), make([][]float64, len(p.deflate))
	for j, i := range p.deflate {
		deflated[j] = k.q[slices.Index(pairs, i)]
	}
	err := sched.For(ctx, k.tall.threads(16*count), count, func(_, j int) {
		i := f.Refine[j]
		at := slices.Index(pairs, i)
		floats.Scale(1/k.Residuals[i], floats.AddScaledTo(block[j], k.aq[at], -k.Values[i], k.q[at]))
	})
	if err == nil {
		count, err = k.filter.apply(ctx, k, block, p, deflated)
	}
	if err != nil {
		return err
	}
	return k.extend(ctx, count, p.tolerance(p.steps))
}

// residualsAlong returns the combination, as yet with no destination, that mixes the residuals in these
// directions, which it overwrites. The residual of the Ritz vector Qs is AQs − θQs.
func (k *Krylov) residualsAlong(directions rows) combination {
	onImages := k.small.mul(directions, k.vectors)
	for _, d := range directions {
		for j, value := range k.Values {
			d[j] *= -value
		}
	}
	c := combination{src: slices.Concat(k.q, k.aq)}
	for j, onBasis := range k.small.mul(directions, k.vectors) {
		c.coefficients = append(c.coefficients, slices.Concat(onBasis[:len(k.q)], onImages[j][:len(k.q)]))
	}
	return c
}

// extend multiplies the count vectors that stand after the basis, adds them to it, and projects.
func (k *Krylov) extend(ctx context.Context, count int, tolerance float64) error {
	old := len(k.q)
	k.q, k.aq = k.q[:old+count], k.aq[:old+count]
	if count > 0 {
		block, images := k.q[old:], k.aq[old:]
		if err := k.op.MulBlock(ctx, k.tall.trim(images), k.tall.trim(block), tolerance); err != nil {
			return err
		}
		dots, err := k.tall.dots(ctx, pairing{block, k.q}, pairing{images, k.q}, pairing{images, k.aq})
		if err != nil {
			return err
		}
		k.gram, k.quotient, k.square = k.small.border(k.gram, dots[0]), k.small.border(k.quotient, dots[1]), k.small.border(k.square, dots[2])
	}
	k.Passes, k.depth = k.Passes+1, k.depth+1
	added := k.small.orthonormal(k.small.units(old, old+count), k.vectors, k.gram, k.op.N()-len(k.vectors), independent, 0)
	return k.project(ctx, append(k.vectors, added...))
}

// project finds the Ritz pairs in the span of an orthonormal basis.
func (k *Krylov) project(ctx context.Context, basis rows) error {
	values, rotation, err := k.small.eigen(ctx, k.small.project(basis, k.quotient))
	if err != nil {
		return err
	}
	k.vectors = k.small.mul(rotation, basis)
	k.residuals = k.small.project(k.vectors, k.square)
	k.Values, k.Residuals, k.Exact = values, make([]float64, len(values)), len(values) == k.op.N()
	for i, value := range values {
		k.residuals[i][i] -= value * value
		k.Residuals[i] = math.Sqrt(max(0, k.residuals[i][i]))
	}
	return nil
}

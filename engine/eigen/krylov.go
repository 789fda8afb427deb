package eigen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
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

// Step implements [Solver]. If the pairs to refine have no residual left, it looks for others with fresh noise.
func (k *Krylov) Step(ctx context.Context, f Focus) error {
	first := f.Refine[:min(len(f.Refine), k.shape.Width)]
	within := f
	within.Refine = first
	plan := k.filter.plan(k, within)
	directions := k.directions(f.Refine, plan == nil)
	expansion, count := k.residualsAlong(directions), cmp.Or(len(directions), k.shape.Width)

	// A narrow block gains little from a large basis, whose projected problem would cost more than its product.
	followed, blocks := pick(k.vectors, first), 5
	if plan != nil {
		followed, blocks = append(followed, pick(k.vectors, plan.deflate)...), plan.blocks()
	}
	var shrink []combination
	if room := min(k.shape.Basis, f.Top+f.Bottom+max(12, blocks*count)) - count; len(k.q) > room {
		shrink, followed = k.restart(f, room, count, followed)
	}
	k.previous = followed[:len(first)]

	block, tolerance := k.reserve(count), coarse
	expansion.dst = block[:len(directions)]
	err := k.tall.combine(ctx, shrink != nil, append(shrink, expansion)...)
	switch {
	case err != nil:
	case len(directions) == 0:
		err = k.tall.randomise(ctx, block, uint64(k.Passes))
	case plan != nil:
		tolerance = plan.tolerance(plan.steps)
		count, err = k.filter.apply(ctx, k, block, plan, followed[len(first):])
	}
	if err != nil {
		return err
	}
	return k.extend(ctx, count, tolerance)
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

// directions returns unit vectors in the span of the residuals to refine, as
// coefficients of all residuals. Unless they are mixed, each is one residual.
func (k *Krylov) directions(refine []int, mixed bool) rows {
	candidates := k.small.zeros(len(refine))
	for j, i := range refine {
		candidates[j][i] = 1
	}
	if mixed {
		return k.small.orthonormal(candidates, nil, k.residuals, k.shape.Width, independent, resolution*k.Norm())
	}
	for j, i := range refine {
		candidates[j][i] /= k.Residuals[i]
	}
	return candidates[:min(len(refine), k.shape.Width)]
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

package eigen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/kernels"
)

// Shape sizes a [Krylov] solver.
type Shape struct {
	Width int // most vectors that one pass multiplies, and most copies of an eigenvalue that it is sure to find
	Basis int // most vectors held, at least twice the width
}

// Fit returns the shape of that width and basis, with less basis, down to the least, if it would not fit in bytes.
func Fit(n, width, basis int, bytes int64) Shape {
	s := Shape{width, basis}
	for s.Basis > 2*s.Width && s.Bytes(n) > bytes {
		s.Basis--
	}
	return s
}

// Bytes returns the memory of a solver of this shape on an operator of order n.
func (s Shape) Bytes(n int) int64 {
	const smallMatrices = 32 // that a pass holds or leaves as garbage
	return 8 * int64(s.Basis) * (2*int64(padded(n)+kernels.BlockStep) + smallMatrices*int64(padded(s.Basis)))
}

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
	// resolution times ‖A‖ is the least residual that differences of squares can show.
	resolution = 1e-7
	// independent is the share of its norm that a vector must add to the basis.
	independent = 1e-3
)

// Start is the block from which a [Krylov] solver sets out. The zero value is noise.
type Start struct {
	// Corner holds as many vectors as the width, for a corner of the operator, or none.
	// They are padded with zeros, and a product that costs only the corner's columns extends them.
	Corner [][]float64
	// Powers is a number of passes of subspace iteration. They favour the largest |λ|, and need no basis.
	Powers int
}

// NewKrylov makes the passes up to the first view.
func NewKrylov(ctx context.Context, op Operator, shape Shape, start Start, c Config) (*Krylov, error) {
	k, err := setOut(ctx, op, shape, start, c)
	if err != nil {
		return nil, err
	}
	return k, k.extend(ctx, shape.Width)
}

// Dominant returns count orthonormal vectors after that many passes of subspace iteration from noise.
func Dominant(ctx context.Context, op Operator, count, passes int, c Config) ([][]float64, error) {
	k, err := setOut(ctx, op, Shape{count, count}, Start{Powers: passes}, c)
	return k.tall.trim(k.reserve(count)), err
}

// setOut returns a solver whose first block stands ready after its empty basis.
func setOut(ctx context.Context, op Operator, shape Shape, start Start, c Config) (*Krylov, error) {
	k := &Krylov{op: op, shape: shape, tall: newTall(op.N(), 2*shape.Basis, c), small: small{tier: c.Tier, length: padded(shape.Basis)}}
	k.q, k.aq = make([][]float64, 0, shape.Basis), make([][]float64, 0, shape.Basis)
	block := k.reserve(shape.Width)
	for j, v := range start.Corner {
		copy(block[j], v)
	}
	err := k.tall.randomise(ctx, block[len(start.Corner):], 0)
	if err == nil && len(start.Corner) > 0 {
		err = k.power(ctx, block)
	}
	for ; err == nil && k.Passes < start.Powers; k.Passes++ {
		err = k.power(ctx, block)
	}
	return k, err
}

// reserve returns the count vectors that stand after the basis. It makes them, and their images, on first use.
func (k *Krylov) reserve(count int) [][]float64 {
	end := len(k.q) + count
	if more := end - k.reserved; more > 0 {
		fresh := k.tall.zeros(2 * more)
		copy(k.q[k.reserved:end], fresh[:more])
		copy(k.aq[k.reserved:end], fresh[more:])
		k.reserved = end
	}
	return k.q[len(k.q):end]
}

// power replaces the first block by an orthonormal basis of its image, filled up with noise.
func (k *Krylov) power(ctx context.Context, block [][]float64) error {
	images := k.aq[:len(block)]
	if err := k.op.MulBlock(ctx, k.tall.trim(images), k.tall.trim(block), coarse); err != nil {
		return err
	}
	dots, err := k.tall.dots(ctx, pairing{images, images})
	if err != nil {
		return err
	}
	basis := k.small.orthonormal(k.small.units(0, len(block)), nil, k.small.border(nil, dots[0]), len(block), independent, 0)
	if err := k.tall.combine(ctx, false, combination{block[:len(basis)], images, basis}); err != nil {
		return err
	}
	return k.tall.randomise(ctx, block[len(basis):], ^uint64(k.Passes))
}

// Vectors implements [Solver]. Where the pairs have converged, it returns the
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
	plan := k.filter.plan(k, f)
	directions := k.directions(f.Refine, plan == nil)
	count := len(directions)
	if count == 0 {
		count = k.shape.Width
	}
	// The residual of the Ritz vector Qs is AQs − θQs.
	onImages := k.small.mul(directions, k.vectors)
	for _, d := range directions {
		for j, value := range k.Values {
			d[j] *= -value
		}
	}
	expansion := combination{src: slices.Concat(k.q, k.aq)}
	for j, onBasis := range k.small.mul(directions, k.vectors) {
		expansion.coefficients = append(expansion.coefficients, slices.Concat(onBasis[:len(k.q)], onImages[j][:len(k.q)]))
	}

	refined := pick(k.vectors, f.Refine[:min(len(f.Refine), k.shape.Width)])
	var shrink []combination
	// A narrow block gains little from a large basis, whose projected problem would cost more than its product.
	if room := min(k.shape.Basis, f.Top+f.Bottom+max(12, 5*count)) - count; len(k.q) > room {
		shrink, refined = k.restart(f, room, count, refined)
	}
	k.previous = refined
	block := k.reserve(count)
	expansion.dst = block[:len(directions)]
	err := k.tall.combine(ctx, shrink != nil, append(shrink, expansion)...)
	switch {
	case err != nil:
	case len(directions) == 0:
		err = k.tall.randomise(ctx, block, uint64(k.Passes))
	case plan != nil:
		count, err = k.accelerate(ctx, block, plan)
	}
	if err != nil {
		return err
	}
	return k.extend(ctx, count)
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

// restart shrinks the projected problem to room vectors, before count more are added. It
// returns the combinations that shrink the basis alike, and refined in the new basis.
//
// It keeps the Ritz vectors nearest the ends, and the previous pass's, which
// carry the momentum of the recurrence (Stathopoulos 2007).
func (k *Krylov) restart(f Focus, room, count int, refined rows) ([]combination, rows) {
	wanted := min(f.Top+f.Bottom, len(k.Values))
	momentum := max(0, min(len(k.previous), count, room-wanted))
	extra := max(0, min(len(k.Values), room-momentum)-wanted) / 2
	ends := min(wanted+extra, room)
	top := (ends*f.Top + (f.Top+f.Bottom)/2) / (f.Top + f.Bottom)
	kept := slices.Concat(k.vectors[:top], k.vectors[len(k.vectors)-(ends-top):])
	// What the previous vectors add is small, so it is taken from the dropped Ritz vectors, where nothing cancels.
	if dropped := k.vectors[top : len(k.vectors)-(ends-top)]; momentum > 0 && len(dropped) > 0 {
		along := k.small.mulT(k.small.mul(k.previous, k.gram), dropped)
		along = k.small.orthonormal(along, nil, k.small.units(0, len(dropped)), momentum, independent, 1e-12)
		kept = append(kept, k.small.mul(along, dropped)...)
	}

	shrink := []combination{{k.q[:len(kept)], k.q, kept}, {k.aq[:len(kept)], k.aq, kept}}
	refined = k.small.mulT(k.small.mul(refined, k.gram), kept)
	k.q, k.aq = k.q[:len(kept)], k.aq[:len(kept)]
	k.gram, k.quotient, k.square = k.small.project(kept, k.gram), k.small.project(kept, k.quotient), k.small.project(kept, k.square)
	k.vectors = k.small.units(0, len(kept))
	return shrink, refined
}

// extend multiplies the count vectors that stand after the basis, adds them to it, and projects.
func (k *Krylov) extend(ctx context.Context, count int) error {
	old := len(k.q)
	k.q, k.aq = k.q[:old+count], k.aq[:old+count]
	if count > 0 {
		block, images := k.q[old:], k.aq[old:]
		if err := k.op.MulBlock(ctx, k.tall.trim(images), k.tall.trim(block), coarse); err != nil {
			return err
		}
		dots, err := k.tall.dots(ctx, pairing{block, k.q}, pairing{images, k.q}, pairing{images, k.aq})
		if err != nil {
			return err
		}
		k.gram, k.quotient, k.square = k.small.border(k.gram, dots[0]), k.small.border(k.quotient, dots[1]), k.small.border(k.square, dots[2])
	}
	k.Passes++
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

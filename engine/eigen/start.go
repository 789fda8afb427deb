package eigen

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/kernels"
)

// Start is the block from which a [Krylov] solver sets out. The zero value is noise.
type Start struct {
	// Corner holds as many vectors as the width, for a corner of the operator, or none.
	// They are padded with zeros, and a product that costs only the corner's columns extends them.
	Corner [][]float64
	// Powers is a number of passes of subspace iteration. They favour the largest |λ|, and need no basis.
	Powers int
	// Momentum makes each of those gain about as much as a pass with a basis, and lets them go on
	// for longer. The block may then end up at one end alone, so fresh noise joins it afterwards.
	Momentum bool
}

// NewKrylov makes the passes up to the first view.
func NewKrylov(ctx context.Context, op Operator, shape Shape, start Start, c kernels.Config) (*Krylov, error) {
	const fresh = 2
	it, err := setOut(ctx, op, shape, start, c)
	k, count := it.Krylov, shape.Width
	if k.depth = k.Passes; err == nil && start.Momentum {
		k.depth, count = 0, count+fresh
		err = k.tall.randomise(ctx, k.reserve(count)[shape.Width:], 1<<32)
	}
	if err != nil {
		return nil, err
	}
	return k, k.extend(ctx, count, it.tolerance)
}

// Dominant returns count orthonormal vectors after that many passes of subspace iteration from noise.
func Dominant(ctx context.Context, op Operator, count, passes int, c kernels.Config) ([][]float64, error) {
	it, err := setOut(ctx, op, Shape{Width: count, Basis: count}, Start{Powers: passes}, c)
	return it.tall.trim(it.block), err
}

// iteration is subspace iteration on the first block of a solver, whose basis is still empty.
type iteration struct {
	*Krylov
	block, previous [][]float64
	momentum        float64 // the next block is A·block − momentum·previous, made orthonormal
	tolerance       float64
}

func setOut(ctx context.Context, op Operator, shape Shape, start Start, c kernels.Config) (*iteration, error) {
	// With momentum, the first passes size up the bulk, and the last would stall on coarse rounding.
	const plainPasses, coarsePasses = 2, 6
	k := &Krylov{op: op, shape: shape, tall: newTall(op.N(), 2*shape.Basis, c), small: newSmall(c.Tier, shape.Basis), filter: filterFor(op)}
	k.q, k.aq = make([][]float64, 0, shape.Basis), make([][]float64, 0, shape.Basis)
	it := &iteration{Krylov: k, block: k.reserve(shape.Width), tolerance: coarse}
	for j, v := range start.Corner {
		copy(it.block[j], v)
	}
	err := k.tall.randomise(ctx, it.block[len(start.Corner):], 0)
	if err == nil && len(start.Corner) > 0 {
		err = it.step(ctx, false)
	}
	for err == nil && k.Passes < start.Powers {
		k.Passes++
		err = it.step(ctx, start.Momentum && k.Passes > plainPasses && k.Passes < start.Powers)
		if start.Momentum && k.Passes >= coarsePasses {
			it.tolerance = fine
		}
	}
	return it, err
}

// step replaces the block by an orthonormal basis of its image, filled up with noise. With carry, the next step has momentum.
func (it *iteration) step(ctx context.Context, carry bool) error {
	t, width := it.tall, len(it.block)
	images := it.aq[:width]
	if err := it.op.MulBlock(ctx, t.trim(images), t.trim(it.block), it.tolerance); err != nil {
		return err
	}
	for j, v := range it.previous {
		floats.AddScaled(images[j], -it.momentum, v)
	}
	dots, err := t.dots(ctx, pairing{images, images})
	if err != nil {
		return err
	}
	basis := it.small.orthonormal(it.small.units(0, width), nil, it.small.border(nil, dots[0]), width, independent, 0)
	if it.previous = nil; carry && len(basis) == width {
		it.previous = it.reserve(2 * width)[width:]
		if err := t.combine(ctx, false, combination{it.previous, it.block, basis}); err != nil {
			return err
		}
		if it.momentum == 0 {
			// The vector that grew least shows the size b of the bulk. A momentum of b²/4 is Chebyshev's for [−b, b].
			bulk := math.Inf(1)
			for j := range basis {
				bulk = min(bulk, 1/basis[j][j])
			}
			it.momentum = bulk * bulk / 4
		}
	}
	if err := t.combine(ctx, false, combination{it.block[:len(basis)], images, basis}); err != nil {
		return err
	}
	return t.randomise(ctx, it.block[len(basis):], ^uint64(it.Passes))
}

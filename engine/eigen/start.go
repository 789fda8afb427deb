package eigen

import "context"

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

package eigen

import (
	"context"
	"math"
	"math/rand/v2"
	"unsafe"

	"gonum.org/v1/gonum/blas/blas32"

	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// Paired is an operator that multiplies two vectors far faster than a block. A large
// sparse matrix does, because it reads them at random and only two fit in cache.
type Paired interface {
	N() int
	MulPairs(ctx context.Context, y, x []kernels.Pair) error
}

// recurrence is the Lanczos recurrence of diag(A, A), from noise. It keeps no
// basis: only its last two vectors, in float32 and not yet divided by their norms.
type recurrence struct {
	tridiagonal
	kernels.Config
	op                       Paired
	previous, current, image []kernels.Pair // padded with zeros
}

const recurrenceChunk = 128 * kernels.SketchRows

func newRecurrence(ctx context.Context, op Paired, c kernels.Config) (*recurrence, error) {
	n := op.N()
	length := (n + kernels.SketchRows - 1) / kernels.SketchRows * kernels.SketchRows
	r := &recurrence{op: op, Config: c}
	r.previous, r.current, r.image = pages.Make[kernels.Pair](length), pages.Make[kernels.Pair](length), pages.Make[kernels.Pair](length)
	if err := sched.Ranges(ctx, c.Threads, n, recurrenceChunk, func(_, lo, hi int) {
		source := rand.New(rand.NewPCG(1, uint64(lo)))
		for i := lo; i < hi; i++ {
			r.image[i] = kernels.Pair{float32(source.NormFloat64()), float32(source.NormFloat64())}
		}
	}); err != nil {
		return nil, err
	}
	return r, r.advance(ctx, [3]float64{1})
}

// step adds a row to the tridiagonal matrix.
func (r *recurrence) step(ctx context.Context) error {
	if err := r.op.MulPairs(ctx, r.image, r.current); err != nil {
		return err
	}
	dots, err := r.sum(ctx, 2, func(sums []float64, lo, hi int) {
		flat := func(pairs []kernels.Pair) blas32.Vector {
			return blas32.Vector{N: 2 * (hi - lo), Inc: 1, Data: unsafe.Slice(&pairs[lo][0], 2*(hi-lo))}
		}
		sums[0], sums[1] = blas32.DDot(flat(r.current), flat(r.image)), blas32.DDot(flat(r.current), flat(r.previous))
	})
	if err != nil {
		return err
	}
	last := len(r.norms) - 1
	norm, back := r.norms[last], 0.0
	if last > 0 {
		back = norm / r.norms[last-1]
	}
	alpha := (dots[0]/norm - back*dots[1]) / norm
	r.diagonal = append(r.diagonal, alpha)
	return r.advance(ctx, [3]float64{1 / norm, -alpha / norm, -back})
}

// advance makes the next vector from these multiples of the image, the current vector and the previous one.
func (r *recurrence) advance(ctx context.Context, terms [3]float64) error {
	sums, err := r.sum(ctx, 1+len(kernels.Sketch{}), func(sums []float64, lo, hi int) {
		sums[0] = r.Tier.Advance(r.previous, r.image, r.current, &terms, (*kernels.Sketch)(sums[1:]), lo, hi)
	})
	r.previous, r.current = r.current, r.previous
	r.norms, r.sketches = append(r.norms, math.Sqrt(sums[0])), append(r.sketches, kernels.Sketch(sums[1:]))
	return err
}

// sum adds up what work finds for each chunk of rows, in an order that the threads do not change.
func (r *recurrence) sum(ctx context.Context, size int, work func(sums []float64, lo, hi int)) ([]float64, error) {
	const chunksPerThread = 4 // fewer do not repay waking a core
	chunks := (len(r.current) + recurrenceChunk - 1) / recurrenceChunk
	parts := split(make([]float64, chunks*size), chunks)
	err := sched.Ranges(ctx, min(r.Threads, 1+chunks/chunksPerThread), len(r.current), recurrenceChunk, func(_, lo, hi int) {
		work(parts[lo/recurrenceChunk], lo, hi)
	})
	return total(parts), err
}

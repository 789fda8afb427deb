package eigen

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// tall does the algebra of vectors of n entries, padded with zeros. It takes a
// chunk of rows of all vectors at a time, so each is read from memory once.
type tall struct {
	kernels.Config
	n, length int
	chunk     int
	spare     [][][]float64      // for each worker, a chunk of each vector that it is replacing
	weights   [3]kernels.Weights // of the combinations in hand
}

func newTall(n, vectors int, c kernels.Config) *tall {
	// The chunk fixes the order of sums, so it must not depend on the machine.
	const cacheDoubles = 256 << 10 / 8
	length := padded(n)
	if length%512 == 0 {
		length += kernels.BlockStep // or all vectors would compete for the same cache sets
	}
	chunk := min(length, padded(max(512, cacheDoubles/vectors)))
	return &tall{Config: c, n: n, length: length, chunk: chunk, spare: make([][][]float64, c.Threads)}
}

func (t *tall) zeros(count int) [][]float64 { return split(pages.Make[float64](count*t.length), count) }

// trim returns the vectors without their padding.
func (t *tall) trim(vectors [][]float64) [][]float64 { return window(vectors, 0, t.n) }

func window(vectors [][]float64, lo, hi int) [][]float64 {
	parts := make([][]float64, len(vectors))
	for k, v := range vectors {
		parts[k] = v[lo:hi]
	}
	return parts
}

// threads leaves alone work too short to repay waking another core.
func (t *tall) threads(operations int) int {
	return max(1, min(t.Threads, t.length*operations>>20))
}

// A pairing asks for the inner products of each of a with each of b.
type pairing struct{ a, b [][]float64 }

// dots returns one matrix for each pairing, with a row for each of its a.
func (t *tall) dots(ctx context.Context, pairings ...pairing) ([]rows, error) {
	const mostParts = 256
	size := 0
	for _, p := range pairings {
		size += len(p.a) * len(p.b)
	}
	unpack := func(data []float64) []rows {
		matrices := make([]rows, len(pairings))
		for k, p := range pairings {
			matrices[k], data = split(data[:len(p.a)*len(p.b)], len(p.a)), data[len(p.a)*len(p.b):]
		}
		return matrices
	}
	// Partial sums take no more memory than a few vectors.
	chunks := (t.length + t.chunk - 1) / t.chunk
	parts := max(1, min(chunks, mostParts, 4*t.length/size))
	partial := split(make([]float64, parts*size), parts)
	// Where that leaves few, the threads also share out the columns of each, which changes no sum.
	threads := t.threads(size)
	slabs := min(threads, (4*threads+parts-1)/parts)
	err := sched.For(ctx, threads, parts*slabs, func(_, item int) {
		part, slab := item/slabs, item%slabs
		out, right := unpack(partial[part]), make([][][]float64, len(pairings))
		for k, p := range pairings {
			bound := func(slab int) int { return min(len(p.b), (len(p.b)+3)/4*slab/slabs*4) }
			out[k], right[k] = window(out[k], bound(slab), bound(slab+1)), p.b[bound(slab):bound(slab+1)]
		}
		for c := chunks * part / parts; c < chunks*(part+1)/parts && ctx.Err() == nil; c++ {
			for k, p := range pairings {
				t.Tier.Dots(out[k], p.a, right[k], c*t.chunk, min(t.length, (c+1)*t.chunk))
			}
		}
	})
	return unpack(total(partial)), err
}

// total adds the other parts to the first, and returns it.
func total(parts [][]float64) []float64 {
	for _, p := range parts[1:] {
		floats.Add(parts[0], p)
	}
	return parts[0]
}

// A combination sets each dst[j] to the sum of coefficients[j][k]·src[k].
type combination struct {
	dst, src     [][]float64
	coefficients rows
}

// combine makes up to three combinations. With inPlace they all read the old vectors,
// and may replace them; without, no dst may be a src.
func (t *tall) combine(ctx context.Context, inPlace bool, combinations ...combination) error {
	var all [][]float64
	weights, operations := &t.weights, 0
	for k, c := range combinations {
		all, weights[k] = append(all, c.dst...), weights[k].Arrange(c.coefficients, len(c.src))
		operations += len(c.dst) * len(c.src)
	}
	return sched.Ranges(ctx, t.threads(operations), t.length, t.chunk, func(worker, lo, hi int) {
		if !inPlace {
			for k, c := range combinations {
				t.Tier.Combine(c.dst, c.src, weights[k], lo, hi)
			}
			return
		}
		if len(t.spare[worker]) < len(all) {
			t.spare[worker] = split(make([]float64, len(all)*t.chunk), len(all))
		}
		spare := t.spare[worker]
		for k, c := range combinations {
			t.Tier.Combine(spare[:len(c.dst)], window(c.src, lo, hi), weights[k], 0, hi-lo)
			spare = spare[len(c.dst):]
		}
		for k, dst := range all {
			copy(dst[lo:hi], t.spare[worker][k])
		}
	})
}

// project sets each dst[j] to the part of vectors[j] in the span of the orthonormal onto, if there is any.
func (t *tall) project(ctx context.Context, dst, vectors, onto [][]float64) error {
	if len(onto) == 0 {
		return nil
	}
	dots, err := t.dots(ctx, pairing{vectors, onto})
	if err != nil {
		return err
	}
	return t.combine(ctx, false, combination{dst, onto, dots[0]})
}

// orthonormalise runs Gram–Schmidt on vectors that are far from dependent.
func (t *tall) orthonormalise(ctx context.Context, vectors [][]float64) error {
	dots, err := t.dots(ctx, pairing{vectors, vectors})
	if err != nil {
		return err
	}
	s := newSmall(t.Tier, len(vectors))
	basis := s.orthonormal(s.units(0, len(vectors)), nil, s.border(nil, dots[0]), len(vectors), 0, 0)
	return t.combine(ctx, true, combination{vectors[:len(basis)], vectors, basis})
}

// randomise fills the vectors with the noise of a seed.
func (t *tall) randomise(ctx context.Context, vectors [][]float64, seed uint64) error {
	return sched.Ranges(ctx, t.threads(16*len(vectors)), t.n, 4096, func(_, lo, hi int) {
		source := rand.NewPCG(seed, uint64(lo))
		for _, v := range vectors {
			for pair := range slices.Chunk(v[lo:hi], 2) {
				word := source.Uint64()
				pair[0], pair[len(pair)-1] = float64(int32(word))*0x1p-31, float64(int32(word>>32))*0x1p-31
			}
		}
	})
}

package graph

import (
	"context"
	"slices"
	"sort"

	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// Sparse is a graph held as compressed rows.
type Sparse struct {
	config     kernels.Config
	offsets    []int64
	neighbours []int32
	degrees    []int32
	runs       []int             // bounds of runs of rows that cost about the same
	lines      [3][]kernels.Line // working vectors, made on first use
}

// NewSparse returns the graph in which node i has neighbours[offsets[i]:offsets[i+1]].
// The rows must be sorted, symmetric and free of loops. It keeps both slices.
func NewSparse(offsets []int64, neighbours []int32, c kernels.Config) *Sparse {
	const runCost = 1 << 15 // entries, with a row counted as four
	g := &Sparse{config: c, offsets: offsets, neighbours: neighbours, runs: []int{0}}
	for lo, n := 0, g.N(); lo < n; {
		lo += 1 + sort.Search(n-lo-1, func(k int) bool { return offsets[lo+k+1]-offsets[lo]+4*int64(k) >= runCost })
		g.runs = append(g.runs, lo)
	}
	return g
}

// SparseProductBytes returns the memory that products with a sparse graph of n nodes take.
func SparseProductBytes(n int) int64 { return 3 * 4 * kernels.LineWidth * int64(n) }

// Neighbours returns the sorted neighbours of node i, which the caller must not change.
func (g *Sparse) Neighbours(i int) []int32 { return g.neighbours[g.offsets[i]:g.offsets[i+1]] }

// N implements [Graph].
func (g *Sparse) N() int { return len(g.offsets) - 1 }

// Storage implements [Graph].
func (*Sparse) Storage() string { return StorageSparse }

// Bytes implements [Graph].
func (g *Sparse) Bytes() int64 { return 8*int64(len(g.offsets)) + 4*int64(len(g.neighbours)) }

// Degrees implements [Graph].
func (g *Sparse) Degrees(context.Context) ([]int32, error) {
	if g.degrees == nil {
		g.degrees = make([]int32, g.N())
		for i := range g.degrees {
			g.degrees[i] = int32(g.offsets[i+1] - g.offsets[i])
		}
	}
	return g.degrees, nil
}

// Tiles implements [Graph].
func (g *Sparse) Tiles() func(row, col int) *kernels.Tile {
	tile := new(kernels.Tile)
	return func(row, col int) *kernels.Tile {
		*tile = kernels.Tile{}
		for i := row * side; i < min(g.N(), (row+1)*side); i++ {
			neighbours := g.Neighbours(i)
			at, _ := slices.BinarySearch(neighbours, int32(col*side))
			for ; at < len(neighbours) && int(neighbours[at]) < (col+1)*side; at++ {
				tile.Set(i%side, int(neighbours[at])%side)
			}
		}
		return tile
	}
}

// MulBlock implements [Graph]. It rounds x to float32 whatever the tolerance.
func (g *Sparse) MulBlock(ctx context.Context, y, x [][]float64, _ float64) error {
	// The kernel rounds its sums to float32. A second call, on lines still in cache, returns what that lost.
	product, remainder := sameTerms(1, 0, 0, 0), sameTerms(1, 0, -1, 0)
	return g.eachLineOf(ctx, x, func(first, last int, source []kernels.Line) error {
		sums := g.buffer(1)
		return g.eachRun(ctx, sched.Pass, func(lo, hi int) {
			for ; lo < hi; lo += packRows {
				end := min(hi, lo+packRows)
				clear(sums[lo:end])
				g.config.Tier.Recur(sums, source, source, g.offsets, g.neighbours, lo, end, product)
				unpack(y[first:last], 0, sums, lo, end)
				g.config.Tier.Recur(sums, source, source, g.offsets, g.neighbours, lo, end, remainder)
				unpack(y[first:last], 1, sums, lo, end)
			}
		})
	})
}

// MulPairs sets y = A·x for two vectors side by side.
func (g *Sparse) MulPairs(ctx context.Context, y, x []kernels.Pair) error {
	return g.eachRun(ctx, sched.Pass, func(lo, hi int) { g.config.Tier.MulPairs(y, x, g.offsets, g.neighbours, lo, hi) })
}

func sameTerms(values ...float64) *kernels.Terms {
	t := new(kernels.Terms)
	for term, value := range values {
		for k := range t[term] {
			t[term][k] = value
		}
	}
	return t
}

// Recur replaces each x[k] by t(steps), in float32, where t(−1) = 0, t(0) = x[k] and
//
//	t(s+1) = a·A·t(s) + b·t(s) + c·t(s−1) + d·x[k], with (a, b, c, d) = terms(k, s).
//
// That applies a polynomial in A for little more than the cost of its products.
func (g *Sparse) Recur(ctx context.Context, x [][]float64, steps int, terms func(k, step int) [4]float64) error {
	return g.eachLineOf(ctx, x, func(first, last int, source []kernels.Line) error {
		current := source
		for step := range steps {
			var t kernels.Terms
			for k := first; k < last; k++ {
				for term, value := range terms(k, step) {
					t[term][k-first] = value
				}
			}
			previous := g.buffer(1 + step%2)
			if err := g.eachRun(ctx, sched.Pass, func(lo, hi int) {
				switch step {
				case 0:
					clear(previous[lo:hi])
				case 1:
					copy(previous[lo:hi], source[lo:hi])
				}
				g.config.Tier.Recur(previous, current, source, g.offsets, g.neighbours, lo, hi, &t)
			}); err != nil {
				return err
			}
			current = previous
		}
		return g.eachRun(ctx, sched.For, func(lo, hi int) { unpack(x[first:last], 0, current, lo, hi) })
	})
}

// eachLineOf packs as many vectors as a line holds at a time, x[first:last], and works on them.
func (g *Sparse) eachLineOf(ctx context.Context, x [][]float64, work func(first, last int, packed []kernels.Line) error) error {
	for first := 0; first < len(x); first += kernels.LineWidth {
		last, packed := min(len(x), first+kernels.LineWidth), g.buffer(0)
		if err := g.eachRun(ctx, sched.For, func(lo, hi int) { pack(packed, x[first:last], lo, hi) }); err != nil {
			return err
		}
		if err := work(first, last, packed); err != nil {
			return err
		}
	}
	return nil
}

func (g *Sparse) buffer(k int) []kernels.Line {
	if g.lines[k] == nil {
		g.lines[k] = pages.Make[kernels.Line](g.N())
	}
	return g.lines[k]
}

func (g *Sparse) eachRun(ctx context.Context, schedule func(context.Context, int, int, func(int, int)) error, work func(lo, hi int)) error {
	return schedule(ctx, g.config.Threads, len(g.runs)-1, func(_, run int) { work(g.runs[run], g.runs[run+1]) })
}

// packRows keeps the lines that pack and unpack work on in the first-level cache.
const packRows = 256

// pack rounds rows [lo, hi) of the vectors to float32, in place, and copies them to lines.
func pack(lines []kernels.Line, vectors [][]float64, lo, hi int) {
	for ; lo < hi; lo += packRows {
		part := lines[lo:min(hi, lo+packRows)]
		for k, vector := range vectors {
			vector = vector[lo:][:len(part)]
			for i := range part {
				x := float32(vector[i])
				part[i][k%kernels.LineWidth], vector[i] = x, float64(x)
			}
		}
	}
}

// unpack sets rows [lo, hi) of the vectors to the lines plus keep times what they were.
func unpack(vectors [][]float64, keep float64, lines []kernels.Line, lo, hi int) {
	for ; lo < hi; lo += packRows {
		part := lines[lo:min(hi, lo+packRows)]
		for k, vector := range vectors {
			vector = vector[lo:][:len(part)]
			for i := range part {
				vector[i] = keep*vector[i] + float64(part[i][k%kernels.LineWidth])
			}
		}
	}
}

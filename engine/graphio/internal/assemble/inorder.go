package assemble

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
)

// inOrder returns the graph of entries that are compressed rows already, as in a METIS file:
// row after row, with each edge once in each direction. For other entries it returns nil.
func (p *Pairs) inOrder(ctx context.Context, n int) (graph.Graph, error) {
	slices.SortFunc(p.chunks, func(a, b []Pair) int {
		return cmp.Or(cmp.Compare(a[0].From, b[0].From), cmp.Compare(a[len(a)-1].From, b[len(b)-1].From))
	})
	starts, symmetric, err := p.surveyRows(ctx)
	if err != nil || !symmetric {
		return nil, err
	}
	// A row that goes on in the next chunk gets its end from there.
	offsets, neighbours := pages.Make[int64](n+1), pages.Make[int32](int(starts[len(p.chunks)]))
	if err := sched.For(ctx, p.job.Config.Threads, len(p.chunks), func(_, k int) {
		at, goesOn := starts[k], uint32(n)
		if k+1 < len(p.chunks) {
			goesOn = p.chunks[k+1][0].From
		}
		for _, e := range p.chunks[k] {
			if e.From != e.To {
				neighbours[at] = int32(e.To)
				at++
			}
			if e.From != goesOn {
				offsets[e.From+1] = at
			}
		}
	}); err != nil {
		return nil, err
	}
	for i := range n {
		offsets[i+1] = max(offsets[i+1], offsets[i])
	}
	var repeated atomic.Bool
	if err := sched.Ranges(ctx, p.job.Config.Threads, n, 1024, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := neighbours[offsets[i]:offsets[i+1]]
			if !slices.IsSorted(row) {
				slices.Sort(row)
			}
			if len(slices.Compact(row)) < len(row) {
				repeated.Store(true)
			}
		}
	}); err != nil || repeated.Load() {
		return nil, err
	}
	p.job.Edges, p.job.Merged = offsets[n]/2, offsets[n]/2
	return graph.NewSparse(offsets, neighbours, p.job.Config), nil
}

// surveyRows returns the number of entries that are no loops before each chunk, and after the
// last. It reports whether they come row after row, and whether each has its reverse. That is
// told from a sum of 64-bit hashes under a random key, which cancels only for such entries.
func (p *Pairs) surveyRows(ctx context.Context) (starts []int64, symmetric bool, err error) {
	var (
		key       = rand.Uint64()
		imbalance atomic.Uint64
		unordered atomic.Bool
	)
	hash := func(from, to uint32) uint64 {
		x := key ^ (uint64(from)<<32 | uint64(to))
		x = (x ^ x>>32) * 0xBF58476D1CE4E5B9
		x = (x ^ x>>29) * 0x94D049BB133111EB
		return x ^ x>>32
	}
	starts = make([]int64, len(p.chunks)+1)
	err = sched.For(ctx, p.job.Config.Threads, len(p.chunks), func(_, k int) {
		var row uint32
		if k > 0 {
			row = p.chunks[k-1][len(p.chunks[k-1])-1].From
		}
		sum, entries := uint64(0), int64(0)
		for _, e := range p.chunks[k] {
			if e.From < row {
				unordered.Store(true)
				return
			}
			if row = e.From; e.From != e.To {
				sum, entries = sum+hash(e.From, e.To)-hash(e.To, e.From), entries+1
			}
		}
		imbalance.Add(sum)
		starts[k+1] = entries
	})
	for k := range p.chunks {
		starts[k+1] += starts[k]
	}
	return starts, !unordered.Load() && imbalance.Load() == 0, err
}

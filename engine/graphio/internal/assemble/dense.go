package assemble

import (
	"context"
	"encoding/binary"
	"iter"
	"math/bits"
	"sync/atomic"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

const side = kernels.TileSide

// Bits is a row of a matrix, padded to whole tiles. Entry j is bit j mod 8 of byte ⌊j/8⌋.
type Bits []byte

// RowBytes returns the length of a row of n entries.
func RowBytes(n int) int { return graph.Panels(n) * side / 8 }

// NewRows returns empty rows of n entries each.
func NewRows(count, n int) []Bits {
	size := RowBytes(n)
	storage, rows := pages.Make[byte](count*size), make([]Bits, count)
	for i := range rows {
		rows[i] = storage[i*size : (i+1)*size]
	}
	return rows
}

// Set sets entry j.
func (b Bits) Set(j int) { b[j>>3] |= 1 << (j & 7) }

// Has reports whether entry j is set.
func (b Bits) Has(j int) bool { return b[j>>3]>>(j&7)&1 != 0 }

// All yields the entries that are set, in order.
func (b Bits) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := 0; k < len(b); k += 8 {
			for word := binary.LittleEndian.Uint64(b[k:]); word != 0; word &= word - 1 {
				if !yield(8*k + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Dense returns the graph of an n×n matrix, whose diagonal it ignores. It calls
// band for consecutive ranges of rows, and is done with each before the next.
func (j *Job) Dense(ctx context.Context, n int, band func(lo, hi int) ([]Bits, error)) (graph.Graph, error) {
	g, err := j.NewPacked(n)
	if err != nil {
		return nil, err
	}
	var entries, both atomic.Int64
	tiles := graph.Panels(n)
	scratch := make([][2]kernels.Tile, min(tiles, j.Config.Threads))
	for r := range tiles {
		rows, err := band(r*side, min(n, (r+1)*side))
		if err != nil {
			return nil, err
		}
		err = sched.For(ctx, j.Config.Threads, tiles, func(worker, c int) {
			tile, mirror := &scratch[worker][0], &scratch[worker][1]
			gather(tile, rows, c)
			add := func(t *kernels.Tile) {
				if c == r {
					t.KeepUpper()
				}
				added, shared := merge(g.Upper(min(r, c), max(r, c)), t)
				entries.Add(added)
				both.Add(shared)
			}
			if c <= r {
				j.Config.Tier.Transpose(mirror, tile)
				add(mirror)
			}
			if c >= r {
				add(tile)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	j.Merged, j.Edges = both.Load(), entries.Load()-both.Load()
	return j.Smaller(ctx, g)
}

// merge adds the entries of t to sum. It returns their number, and how many were there before.
func merge(sum, t *kernels.Tile) (entries, shared int64) {
	for g := range t {
		for i := 0; i < side; i += 8 {
			before, added := binary.LittleEndian.Uint64(sum[g][i:]), binary.LittleEndian.Uint64(t[g][i:])
			binary.LittleEndian.PutUint64(sum[g][i:], before|added)
			entries += int64(bits.OnesCount64(added))
			shared += int64(bits.OnesCount64(before & added))
		}
	}
	return entries, shared
}

// Entries returns the number of entries set in t.
func Entries(t *kernels.Tile) int64 {
	entries, _ := merge(t, t)
	return entries
}

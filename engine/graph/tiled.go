package graph

import (
	"bytes"
	"context"
	"sync"

	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// Tiled is a dense graph: the tiles on and above the diagonal, holding the pairs i < j.
type Tiled struct {
	config  kernels.Config
	n       int
	store   []kernels.Tile // column by column, so that a corner is a prefix; nil if regenerated
	boxes   *boxes         // nil if no tile is known to be empty or full
	slots   []int32        // with boxes, where the store holds each of the other tiles
	sampler *sampler       // nil once the store is filled
	degrees []int32        // nil until a pass has seen every tile
	buffers *buffers
}

// PackedBytes returns the size of the stored tiles of n nodes.
func PackedBytes(n int) int64 { return int64(sched.Triangle(Panels(n))) * side * side / 8 }

// NewPacked returns a stored graph without edges, to be filled before any other use.
func NewPacked(n int, c kernels.Config) *Tiled {
	return &Tiled{config: c, n: n, store: pages.Make[kernels.Tile](sched.Triangle(Panels(n))), buffers: newBuffers(c)}
}

// Upper returns the stored tile of panels row ≤ col. Only pairs i < j < n may be set in it.
func (g *Tiled) Upper(row, col int) *kernels.Tile {
	if g.slots != nil {
		return &g.store[g.slots[sched.Triangle(col)+row]]
	}
	return &g.store[sched.Triangle(col)+row]
}

// Join stores an edge between two different nodes.
func (g *Tiled) Join(i, j int) {
	i, j = min(i, j), max(i, j)
	g.Upper(i/side, j/side).Set(i%side, j%side)
}

// Corner returns the graph on about the first eighth of the nodes, on the first panel if
// those are few, or nil if g is hardly larger. It shares memory with g, so only one of them may be in use at a time.
func (g *Tiled) Corner() *Tiled {
	corner := *g
	if corner.n, corner.degrees = cornerPanels(g.n)*side, nil; corner.n == 0 {
		return nil
	}
	return &corner
}

func cornerPanels(n int) int {
	const share, least = 8, 8
	if panels := n / side / share; panels >= least {
		return panels
	}
	return min(1, n/side/3)
}

// N implements [Graph].
func (g *Tiled) N() int { return g.n }

// Storage implements [Graph].
func (g *Tiled) Storage() string {
	if g.store == nil {
		return StorageRegenerated
	}
	return StoragePacked
}

// Bytes implements [Graph].
func (g *Tiled) Bytes() int64 { return int64(len(g.store)) * side * side / 8 }

// Degrees implements [Graph]. Any earlier pass over all tiles has counted them already.
func (g *Tiled) Degrees(ctx context.Context) ([]int32, error) {
	if g.degrees == nil {
		if err := g.pass(ctx, nil); err != nil {
			return nil, err
		}
	}
	return g.degrees, nil
}

// Tiles implements [Graph].
func (g *Tiled) Tiles() func(row, col int) *kernels.Tile {
	var w *worker
	return func(row, col int) *kernels.Tile {
		if w == nil {
			w = new(worker)
		}
		if f := g.boxes.fill(min(row, col), max(row, col)); f != mixed {
			return uniformTiles()[f]
		}
		tile := g.upperTile(min(row, col), max(row, col), w)
		if row < col {
			return tile
		}
		g.config.Tier.Transpose(&w.transposed, tile)
		if row == col {
			for group := range tile {
				for i, b := range &tile[group] {
					w.transposed[group][i] |= b
				}
			}
		}
		return &w.transposed
	}
}

var uniformTiles = sync.OnceValue(func() [full + 1]*kernels.Tile {
	ones := new(kernels.Tile)
	for group := range ones {
		copy(ones[group][:], bytes.Repeat([]byte{0xff}, side))
	}
	return [...]*kernels.Tile{empty: new(kernels.Tile), full: ones}
})

// upperTile returns the mixed tile of panels row ≤ col, sampling it if it is not stored yet.
func (g *Tiled) upperTile(row, col int, w *worker) *kernels.Tile {
	tile := &w.tile
	if g.store != nil {
		tile = g.Upper(row, col)
	}
	if g.sampler != nil {
		g.sampler.fill(tile, row, col, g.boxes.known(row, col), &w.sample)
	}
	return tile
}

package graph

import (
	"context"
	"math/bits"

	"example.com/rggbench/kernels"
)

const side = kernels.TileSide

// The kinds of storage.
const (
	StoragePacked      = "packed"
	StorageRegenerated = "regenerated"
	StorageSparse      = "sparse"
)

// Graph is the adjacency matrix A of a simple undirected graph. Its methods
// shard their own work, and must be called one at a time.
type Graph interface {
	// N returns the number of nodes.
	N() int
	// Degrees returns the row sums of A, which the caller must not change.
	Degrees(ctx context.Context) ([]int32, error)
	// MulBlock rounds each x[k] in place, and sets y[k] = A·x[k] for the rounded
	// vector. Rounding moves a vector by at most tolerance times its norm, or by
	// 1e-7 if that is more. A looser tolerance makes a dense product faster.
	MulBlock(ctx context.Context, y, x [][]float64, tolerance float64) error
	// Tiles returns a reader of any tile of A, above the diagonal or not. Each
	// goroutine needs its own; a tile is read-only, and valid until the next read.
	Tiles() func(row, col int) *kernels.Tile
	// Storage returns one of the Storage constants.
	Storage() string
	// Bytes returns the memory that holds the graph.
	Bytes() int64
}

// Panels returns the number of tiles along one side of a graph of n nodes.
func Panels(n int) int { return (n + side - 1) / side }

// EachRow calls visit with the sorted neighbours of each node in turn, until it
// fails. The neighbours are read-only, and valid during the call.
func EachRow(ctx context.Context, g Graph, visit func(i int, neighbours []int32) error) error {
	row := tileRows(g)
	if sparse, ok := g.(*Sparse); ok {
		row = sparse.Neighbours
	}
	for i := range g.N() {
		if err := ctx.Err(); err != nil {
			return context.Cause(ctx)
		}
		if err := visit(i, row(i)); err != nil {
			return err
		}
	}
	return nil
}

// tileRows returns a reader of consecutive rows that holds one panel of tiles.
func tileRows(g Graph) func(i int) []int32 {
	var panel []kernels.Tile
	var neighbours []int32
	read := g.Tiles()
	return func(i int) []int32 {
		if i%side == 0 {
			panel = panel[:0]
			for col := range Panels(g.N()) {
				panel = append(panel, *read(i/side, col))
			}
		}
		neighbours = neighbours[:0]
		for col := range panel {
			for first := 0; first < side; first += 64 {
				for word := panel[col].Word(i%side, first); word != 0; word &= word - 1 {
					neighbours = append(neighbours, int32(col*side+first+bits.TrailingZeros64(word)))
				}
			}
		}
		return neighbours
	}
}

package graph

import (
	"context"
	"math/bits"

	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// Matrix returns the part of A above the diagonal as n×n numbers, row by row.
// It writes only the ones, so in a large matrix the pages below the diagonal take no memory.
func Matrix(ctx context.Context, g Graph, threads int) ([]float64, error) {
	const hugeUpTo = 6000 // huge pages make the reduction faster, but they span the diagonal
	n, allocate := g.N(), pages.Make[float64]
	if n > hugeUpTo {
		allocate = func(size int) []float64 { return make([]float64, size) }
	}
	a, readers := allocate(n*n), make([]func(row, col int) *kernels.Tile, threads)
	return a, sched.Pass(ctx, threads, Panels(n), func(worker, row int) {
		if readers[worker] == nil {
			readers[worker] = g.Tiles()
		}
		for col := row; col < Panels(n); col++ {
			tile := readers[worker](row, col)
			for i := row * side; i < min(n, (row+1)*side); i++ {
				for first := 0; first < side; first += 64 {
					for word := tile.Word(i%side, first); word != 0; word &= word - 1 {
						if j := col*side + first + bits.TrailingZeros64(word); j > i {
							a[i*n+j] = 1
						}
					}
				}
			}
		}
	})
}

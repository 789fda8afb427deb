package graphio

import (
	"context"
	"io"

	"golang.org/x/sync/errgroup"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// eachUpperTile visits the pairs i < j of g, tile by tile and column by column.
// The tiles of one column are made in parallel.
func eachUpperTile(ctx context.Context, g graph.Graph, threads int, visit func(*kernels.Tile) error) error {
	readers := make([]func(row, col int) *kernels.Tile, max(1, threads))
	for k := range readers {
		readers[k] = g.Tiles()
	}
	tiles := make([]kernels.Tile, graph.Panels(g.N()))
	for col := range tiles {
		if err := sched.For(ctx, threads, col+1, func(worker, row int) { tiles[row] = *readers[worker](row, col) }); err != nil {
			return err
		}
		tiles[col].KeepUpper()
		for row := range col + 1 {
			if err := visit(&tiles[row]); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeRows writes the start and then what format appends for each row of g.
// One goroutine formats while another writes.
func writeRows(ctx context.Context, w io.Writer, g graph.Graph, start []byte, format func(text []byte, i int, neighbours []int32) []byte) error {
	const buffers, bufferSize = 3, 256 << 10
	full, free := make(chan []byte, buffers), make(chan []byte, buffers)
	for range buffers - 1 {
		free <- nil
	}
	stages, ctx := errgroup.WithContext(ctx)
	stages.Go(func() error {
		for text := range full {
			if _, err := w.Write(text); err != nil {
				return err
			}
			free <- text[:0]
		}
		return nil
	})
	stages.Go(func() error {
		defer close(full)
		text := start
		return graph.EachRow(ctx, g, func(i int, neighbours []int32) error {
			if text = format(text, i, neighbours); len(text) >= bufferSize || i == g.N()-1 {
				full <- text
				select {
				case text = <-free:
				case <-ctx.Done():
					return context.Cause(ctx)
				}
			}
			return nil
		})
	})
	return stages.Wait()
}

package graphio

import (
	"cmp"
	"context"
	"io"
	"math/bits"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

const (
	side = kernels.TileSide
	// roundBytes is about how much text is formatted at a time, unless one row a thread is more.
	roundBytes = 4 << 20
	// entryBytes is the most text that one edge takes.
	entryBytes = 2 * len(numeral{})
)

// WriteBytes returns the most memory that a [Writer] takes for a graph of n nodes.
func WriteBytes(n, threads int) int64 {
	const perNode = side/8 + len(numeral{}) // of a band or a column of tiles, and of the numerals
	const perThread = 2*entryBytes + 4      // and node: two rows of text, and one of neighbours
	return int64(n)*int64(perNode+threads*perThread) + 2*roundBytes + int64(threads)*4*gzipBlock
}

// tileReaders returns a reader of tiles for each thread.
func tileReaders(g graph.Graph, threads int) []func(row, col int) *kernels.Tile {
	readers := make([]func(row, col int) *kernels.Tile, max(1, threads))
	for k := range readers {
		readers[k] = g.Tiles()
	}
	return readers
}

// eachUpperTile visits the pairs i < j of g, tile by tile and column by column.
// The tiles of one column are made in parallel.
func eachUpperTile(ctx context.Context, g graph.Graph, threads int, visit func(*kernels.Tile) error) error {
	readers, tiles := tileReaders(g, threads), make([]kernels.Tile, graph.Panels(g.N()))
	return eachPanel(ctx, g, func(col int) error {
		if err := sched.For(ctx, threads, col+1, func(worker, row int) { tiles[row] = *readers[worker](row, col) }); err != nil {
			return err
		}
		tiles[col].KeepUpper()
		for row := range col + 1 {
			if err := visit(&tiles[row]); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachPanel calls work for each panel of g in turn, until it fails, as a pass that shows its progress.
func eachPanel(ctx context.Context, g graph.Graph, work func(panel int) error) (err error) {
	stopped := sched.Pass(ctx, 1, graph.Panels(g.N()), func(_, panel int) {
		if err == nil {
			err = work(panel)
		}
	})
	return cmp.Or(err, stopped)
}

// part is which of a node's neighbours a format lists.
type part int

const (
	everyNeighbour part = iota
	lowerNeighbours
	higherNeighbours
)

// rowFormat is a format that has some text for each node in turn.
type rowFormat struct {
	start    []byte
	part     part
	rowBytes int // the most that a node's text takes
	// appendRow is given an empty text, and the node's neighbours in order. It runs on many goroutines.
	appendRow func(text []byte, i int, neighbours []int32) []byte
}

// write formats rounds of rows in parallel, each while the one before is being written.
func (f rowFormat) write(ctx context.Context, w io.Writer, g graph.Graph, threads int) error {
	if _, err := w.Write(f.start); err != nil {
		return err
	}
	const rounds = 2
	full, free := make(chan [][]byte, rounds), make(chan [][]byte, rounds)
	for range rounds {
		free <- make([][]byte, min(side, max(1, threads, roundBytes/max(1, f.rowBytes))))
	}
	stages, ctx := errgroup.WithContext(ctx)
	stages.Go(func() error {
		for texts := range full {
			for _, text := range texts {
				if _, err := w.Write(text); err != nil {
					return err
				}
			}
			free <- texts[:cap(texts)]
		}
		return nil
	})
	stages.Go(func() error {
		defer close(full)
		b := newBand(g, f.part, threads)
		return eachPanel(ctx, g, func(panel int) error {
			err := b.fill(ctx, panel)
			for first, end := panel*side, min(g.N(), (panel+1)*side); first < end && err == nil; {
				select {
				case texts := <-free:
					texts = texts[:min(len(texts), end-first)]
					if err = sched.For(ctx, threads, len(texts), func(worker, k int) {
						texts[k] = f.appendRow(texts[k][:0], first+k, b.take(worker, first+k))
					}); err == nil {
						first += len(texts)
						full <- texts
					}
				case <-ctx.Done():
					err = context.Cause(ctx)
				}
			}
			return err
		})
	})
	return stages.Wait()
}

// band is the rows of one panel, as bits. Each row must be taken before the next panel is filled in.
type band struct {
	part       part
	panels     int
	lo, hi     int // the tiles in use
	words      []uint64
	stride     int
	readers    []func(row, col int) *kernels.Tile
	neighbours [][]int32 // one a thread
}

const tileWords = side / 64 // in a row

func newBand(g graph.Graph, p part, threads int) *band {
	b := &band{part: p, panels: graph.Panels(g.N()), readers: tileReaders(g, threads)}
	b.stride = b.panels * tileWords
	b.words, b.neighbours = pages.Make[uint64](side*b.stride), make([][]int32, len(b.readers))
	return b
}

func (b *band) fill(ctx context.Context, panel int) error {
	switch b.lo, b.hi = 0, b.panels; b.part {
	case lowerNeighbours:
		b.hi = panel + 1
	case higherNeighbours:
		b.lo = panel
	}
	return sched.For(ctx, len(b.readers), b.hi-b.lo, func(worker, k int) {
		assemble.Spread(b.words[(b.lo+k)*tileWords:], b.stride, b.readers[worker](panel, b.lo+k))
	})
}

// take clears the row of node i and returns its neighbours, which last until the worker's next call.
func (b *band) take(worker, i int) []int32 {
	row, found := b.words[i%side*b.stride:][:b.hi*tileWords], b.neighbours[worker][:0]
	for k := b.lo * tileWords; k < len(row); k++ {
		if word := row[k]; word != 0 {
			for row[k] = 0; word != 0; word &= word - 1 {
				found = append(found, int32(64*k+bits.TrailingZeros64(word)))
			}
		}
	}
	b.neighbours[worker] = found
	switch at, _ := slices.BinarySearch(found, int32(i)); b.part {
	case lowerNeighbours:
		return found[:at]
	case higherNeighbours:
		return found[at:]
	}
	return found
}

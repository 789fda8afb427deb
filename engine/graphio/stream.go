package graphio

import (
	"cmp"
	"context"
	"encoding/binary"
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
	// appendRow must read the row. It runs on many goroutines.
	appendRow func(text []byte, r *row) []byte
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
						texts[k] = f.appendRow(texts[k][:0], b.row(worker, first+k))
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

// band is the rows of one panel, as bits. Each row must be read before the next panel is filled in.
type band struct {
	part    part
	panels  int
	lo, hi  int // the tiles in use
	words   []uint64
	stride  int
	readers []func(row, col int) *kernels.Tile
	rows    []row // one a thread
}

const tileWords = side / 64 // in a row

func newBand(g graph.Graph, p part, threads int) *band {
	b := &band{part: p, panels: graph.Panels(g.N()), readers: tileReaders(g, threads)}
	b.stride = b.panels * tileWords
	b.words, b.rows = pages.Make[uint64](side*b.stride), make([]row, len(b.readers))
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

// row is the row of a node in a band. Reading it clears it, so it can be read only once.
type row struct {
	node  int
	words []uint64
	first int // the words before this are not in use
	part  part
	found []int32
	_     [64]byte // keeps threads off each other's cache lines
}

// row returns that of node i, which lasts until the worker's next call.
func (b *band) row(worker, i int) *row {
	r := &b.rows[worker]
	r.node, r.words, r.first, r.part = i, b.words[i%side*b.stride:][:b.hi*tileWords], b.lo*tileWords, b.part
	return r
}

// neighbours returns those of the band's part, in order.
func (r *row) neighbours() []int32 {
	words, found := r.words, r.found[:0]
	for k := r.first; k < len(words); k++ {
		if word := words[k]; word != 0 {
			for words[k] = 0; word != 0; word &= word - 1 {
				found = append(found, int32(64*k+bits.TrailingZeros64(word)))
			}
		}
	}
	r.found = found
	switch at, _ := slices.BinarySearch(found, int32(r.node)); r.part {
	case lowerNeighbours:
		return found[:at]
	case higherNeighbours:
		return found[at:]
	}
	return found
}

// appendEntries appends a byte, 0 or 1, for each bit.
func (r *row) appendEntries(text []byte) []byte {
	const ones = 0x0101010101010101
	start := len(text)
	text = slices.Grow(text, 64*len(r.words))[:start+64*len(r.words)]
	for k, word := range r.words {
		entries := (*[64]byte)(text[start+64*k:])
		for at := 0; at <= 56; at, word = at+8, word>>8 {
			// Byte j keeps bit j of eight, and the sum carries that to its top.
			binary.LittleEndian.PutUint64(entries[at:], (word&0xFF*ones&0x8040201008040201+0x7F*ones)>>7&ones)
		}
	}
	clear(r.words)
	return text
}

package assemble

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/pages"
)

// Pair is a directed entry between two keys. A key is a node's number, or comes
// from [Batch.Key]. An entry from a key to itself says only that the node exists.
type Pair struct{ From, To uint32 }

const pairBytes = 8

// Pairs collects entries, in any order, from many goroutines. It lists them
// until a square of bits would be smaller, so a dense file needs little memory.
type Pairs struct {
	job    *Job
	names  names
	mu     sync.Mutex
	chunks [][]Pair
	room   []Pair // for the next chunks
	listed int64  // entries in chunks
	square []Bits // entries between keys below len(square)
	marked int64  // entries in square
	span   int    // numeric keys are below this
	named  bool   // some key is not numeric
}

// NewPairs returns an empty collection.
func (j *Job) NewPairs() *Pairs {
	return &Pairs{job: j, names: names{maphash.MakeSeed(), make([]nameShard, nameShards)}}
}

// Add copies the entries of chunk, which it may reorder.
func (p *Pairs) Add(chunk []Pair) error {
	var top, flags int32 // a name's key is negative as an int32
	for _, e := range chunk {
		top, flags = max(top, int32(e.From), int32(e.To)), flags|int32(e.From|e.To)
	}
	p.mu.Lock()
	p.span, p.named = max(p.span, int(top)+1), p.named || flags < 0
	chunk = p.mark(chunk)
	p.mu.Unlock()
	if len(chunk) == 0 {
		return nil
	}
	if err := p.job.Reserve(pairBytes * int64(len(chunk))); err != nil {
		return err
	}
	chunk = append(p.allot(len(chunk)), chunk...)

	p.mu.Lock()
	defer p.mu.Unlock()
	p.chunks, p.listed = append(p.chunks, chunk), p.listed+int64(len(chunk))
	if !p.named && pairBytes*p.listed > squareBytes(p.span) {
		return p.toSquare(p.span)
	}
	return nil
}

// allot returns an empty slice with room for so many entries. Once there are many, it is on huge pages.
func (p *Pairs) allot(entries int) []Pair {
	const most = 8 << 20 / pairBytes
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.room) < entries {
		p.room = pages.Make[Pair](max(entries, int(min(most, p.listed/2))))
	}
	room := p.room[:0:entries]
	p.room = p.room[entries:]
	return room
}

func squareBytes(n int) int64 { return 8 * int64(RowBytes(n)) * int64(RowBytes(n)) }

// mark moves to the square the entries that it has room for, and returns the others.
func (p *Pairs) mark(chunk []Pair) []Pair {
	if p.square == nil {
		return chunk
	}
	rest, square, repeats := chunk[:0], p.square, int64(0)
	for _, e := range chunk {
		if int(max(e.From, e.To)) >= len(square) {
			rest = append(rest, e)
		} else if row := square[e.From]; !row.Has(int(e.To)) {
			row.Set(int(e.To))
			p.marked++
		} else if e.From != e.To {
			repeats++
		}
	}
	p.job.Repeats += repeats
	return rest
}

// toSquare moves every entry to a square with room for the keys below n.
func (p *Pairs) toSquare(n int) error {
	if n > len(p.square) {
		if err := p.job.Reserve(squareBytes(n)); err != nil {
			return err
		}
		square := NewRows(8*RowBytes(n), n)
		for i, row := range p.square {
			copy(square[i], row)
		}
		p.job.release(squareBytes(len(p.square)))
		p.square = square
	}
	for _, chunk := range p.chunks {
		p.mark(chunk)
	}
	p.job.release(pairBytes * p.listed)
	p.chunks, p.room, p.listed = nil, nil, 0
	return nil
}

// toList moves every entry out of the square.
func (p *Pairs) toList() error {
	if err := p.job.Reserve(pairBytes * p.marked); err != nil {
		return err
	}
	entries := make([]Pair, 0, p.marked)
	for i, row := range p.square {
		for j := range row.All() {
			entries = append(entries, Pair{uint32(i), uint32(j)})
		}
	}
	p.job.release(squareBytes(len(p.square)))
	p.chunks = slices.AppendSeq(p.chunks, slices.Chunk(entries, 1<<15))
	p.square, p.listed, p.marked = nil, p.listed+p.marked, 0
	return nil
}

// settle puts all entries, between numeric keys below n, in the form that suits them.
func (p *Pairs) settle(n int) error {
	if !p.named && sparseBytes(n, p.listed+p.marked) > graph.PackedBytes(n) {
		return p.toSquare(n)
	}
	return p.toList()
}

// Graph returns the graph on n nodes whose entries have their numbers for keys.
// The collection is of no use afterwards.
func (p *Pairs) Graph(ctx context.Context, n int) (graph.Graph, error) {
	if err := p.settle(n); err != nil {
		return nil, err
	}
	if p.square == nil {
		return p.compress(ctx, n)
	}
	return p.job.Dense(ctx, n, func(lo, hi int) ([]Bits, error) { return p.square[lo:hi], nil })
}

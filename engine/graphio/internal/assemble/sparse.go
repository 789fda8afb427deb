package assemble

import (
	"context"
	"math/bits"
	"slices"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/pages"
	"example.com/rggbench/engine/sched"
)

// Writing each entry straight to its two rows would miss the cache twice an
// entry. So entries are first dealt to buckets of consecutive rows, few enough
// for the ends of all to stay in cache, and then each bucket is sorted in cache.
const (
	bucketTarget = 1 << 14 // records
	maxBuckets   = 1 << 11
	maxDigitBits = 11
)

// buckets holds two records for each entry, one in the row of each end.
type buckets struct {
	n      int
	shift  int      // a bucket has 1<<shift rows
	starts []int64  // of each bucket, and the end
	rows   []uint16 // a record's row within its bucket
	others []int32  // twice its other end, plus 1 if the entry starts at this row
}

// compress returns the graph of the listed entries in compressed rows.
func (p *Pairs) compress(ctx context.Context, n int) (graph.Graph, error) {
	const rowBytes = 2 * 2 // of buckets.rows, an entry
	if err := p.job.Reserve(sparseBytes(n, p.listed) + rowBytes*p.listed); err != nil {
		return nil, err
	}
	if g, err := p.inOrder(ctx, n); g != nil || err != nil {
		return g, err
	}
	threads := p.job.Config.Threads
	b, err := deal(ctx, threads, n, p.chunks, p.listed)
	if err != nil {
		return nil, err
	}
	p.chunks, p.room = nil, nil

	offsets := pages.Make[int64](n + 1) // first the degrees
	kept := make([]int64, len(b.starts)-1)
	sorters := make([]sorter, threads)
	err = sched.For(ctx, threads, len(kept), func(worker, k int) {
		kept[k] = sorters[worker].simplify(b, k, offsets[1+k<<b.shift:])
	})
	if err != nil {
		return nil, err
	}
	for i := range n {
		offsets[i+1] += offsets[i]
	}
	for k, size := range kept {
		if to := offsets[k<<b.shift]; to != b.starts[k] {
			copy(b.others[to:], b.others[b.starts[k]:][:size])
		}
	}
	neighbours := b.others[:offsets[n]]
	if len(neighbours) < 3*len(b.others)/4 {
		neighbours = slices.Clone(neighbours)
	}
	for _, s := range sorters {
		p.job.Repeats += s.repeats
		p.job.Merged += s.merged
	}
	p.job.Edges = offsets[n] / 2
	return graph.NewSparse(offsets, neighbours, p.job.Config), nil
}

// deal gives each thread a share of the chunks and its own place in every bucket.
func deal(ctx context.Context, threads, n int, chunks [][]Pair, entries int64) (*buckets, error) {
	wanted := int(min(maxBuckets, 1+2*entries/bucketTarget))
	shift := min(16, bits.Len(uint((n-1)/wanted)))
	b := &buckets{n: n, shift: shift, starts: make([]int64, (n-1)>>shift+2)}

	places := make([][]int64, min(threads, len(chunks)))
	eachChunk := func(visit func(place []int64, chunk []Pair)) error {
		return sched.For(ctx, threads, len(places), func(_, share int) {
			for k := share; k < len(chunks) && ctx.Err() == nil; k += len(places) {
				visit(places[share], chunks[k])
			}
		})
	}
	for share := range places {
		places[share] = make([]int64, len(b.starts)-1, len(b.starts)+16) // no cache line is shared
	}
	if err := eachChunk(b.count); err != nil {
		return nil, err
	}
	var total int64
	for k := range len(b.starts) - 1 {
		for _, place := range places {
			place[k], total = total, total+place[k]
		}
		b.starts[k+1] = total
	}
	b.rows, b.others = pages.Make[uint16](int(total)), pages.Make[int32](int(total))
	return b, eachChunk(b.put)
}

func (b *buckets) count(sizes []int64, chunk []Pair) {
	shift := b.shift & 31
	for _, e := range chunk {
		if e.From != e.To {
			sizes[e.From>>shift]++
			sizes[e.To>>shift]++
		}
	}
}

func (b *buckets) put(place []int64, chunk []Pair) {
	shift, mask, rows, others := b.shift&31, uint32(1)<<b.shift-1, b.rows, b.others
	for _, e := range chunk {
		if e.From == e.To {
			continue
		}
		at := place[e.From>>shift]
		place[e.From>>shift] = at + 1
		rows[at], others[at] = uint16(e.From&mask), int32(e.To<<1|1)
		at = place[e.To>>shift]
		place[e.To>>shift] = at + 1
		rows[at], others[at] = uint16(e.To&mask), int32(e.From<<1)
	}
}

// sorter is the state of one thread.
type sorter struct {
	keys, spare     []uint64
	repeats, merged int64
}

// simplify turns bucket k into sorted rows without repeats, at its own start.
// It sets the degrees of those rows and returns their sum.
func (s *sorter) simplify(b *buckets, k int, degrees []int64) int64 {
	rows, others := b.rows[b.starts[k]:b.starts[k+1]], b.others[b.starts[k]:b.starts[k+1]]
	nodeBits := bits.Len(uint(b.n-1)) & 31
	s.keys = slices.Grow(s.keys[:0], len(rows))[:len(rows)]
	for r, row := range rows {
		s.keys[r] = uint64(row)<<(nodeBits+1) | uint64(uint32(others[r]))
	}
	keys := s.sort(1, b.shift+nodeBits)

	var kept, repeats, merged int64
	for r := 0; r < len(keys); kept++ {
		pair := keys[r] >> 1
		row, other := pair>>nodeBits, pair&(1<<nodeBits-1)
		others[kept] = int32(other)
		degrees[row]++
		first, outgoing := r, int(keys[r]&1)
		for r++; r < len(keys) && keys[r]>>1 == pair; r++ {
			outgoing += int(keys[r] & 1)
		}
		if r-first > 1 && outgoing > 0 {
			repeats += int64(outgoing - 1)
			if outgoing < r-first && uint64(k<<b.shift)+row < other {
				merged++
			}
		}
	}
	s.repeats, s.merged = s.repeats+repeats, s.merged+merged
	return kept
}

// sort returns s.keys ordered by width bits from bit low up, by a radix sort from the lowest digit.
func (s *sorter) sort(low, width int) []uint64 {
	if len(s.keys) < 256 {
		slices.Sort(s.keys)
		return s.keys
	}
	from, to := s.keys, slices.Grow(s.spare[:0], len(s.keys))[:len(s.keys)]
	s.spare = to
	for passes := (width + maxDigitBits - 1) / maxDigitBits; passes > 0; passes-- {
		digit := (width + passes - 1) / passes
		sortByDigit(to, from, low&63, uint64(1)<<digit-1)
		from, to, low, width = to, from, low+digit, width-digit
	}
	return from
}

func sortByDigit(to, from []uint64, shift int, mask uint64) {
	var places [1 << maxDigitBits]int
	shift, mask = shift&63, mask&(1<<maxDigitBits-1)
	for _, key := range from {
		places[key>>shift&mask]++
	}
	total := 0
	for digit, size := range places[:mask+1] {
		places[digit], total = total, total+size
	}
	for _, key := range from {
		digit := key >> shift & mask
		to[places[digit]] = key
		places[digit]++
	}
}

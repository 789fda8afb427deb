package assemble

import (
	"context"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/rggbench/engine/sched"
)

// labelBytes is the memory of a numeric label: a string and its digits.
const labelBytes = 16 + 8

// Declare makes nodes of the numeric labels below n, whether or not an entry has them.
func (p *Pairs) Declare(n int64) error {
	if err := p.job.CheckRoom(n); err != nil {
		return err
	}
	var chunk []Pair
	for key := range uint32(n) {
		if chunk = append(chunk, Pair{key, key}); len(chunk) == 1<<15 {
			if err := p.Add(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
	}
	return p.Add(chunk)
}

// Number replaces keys by the numbers of their nodes, in an order that depends
// on the set of labels alone. It returns the count of nodes and their labels,
// which are nil if they are 0, 1, 2, …
func (p *Pairs) Number(ctx context.Context) (int, []string, error) {
	set, err := p.numericKeys(ctx)
	if err != nil {
		return 0, nil, err
	}
	n := len(set.keys)
	if !p.named && n == p.span {
		return n, nil, CheckNodes(int64(n))
	}
	labels, err := p.job.Labels("", n, func(i int) int { return int(set.keys[i]) })
	if err != nil {
		return 0, nil, err
	}
	number := set.rank
	if p.named {
		var places []uint32
		if labels, places, err = p.names.order(ctx, p.job.Config.Threads, labels); err != nil {
			return 0, nil, err
		}
		number = func(key uint32) uint32 {
			if key&nameFlag != 0 {
				return places[uint32(n)+key&^nameFlag]
			}
			return places[set.rank(key)]
		}
	}
	if err := CheckNodes(int64(len(labels))); err != nil {
		return 0, nil, err
	}
	return len(labels), labels, p.renumber(ctx, number)
}

// NumberSides is [Pairs.Number] for a bipartite file, whose two columns count
// their nodes separately. Its keys are twice a number, plus 1 on the right.
func (p *Pairs) NumberSides(ctx context.Context) (int, []string, error) {
	set, err := p.numericKeys(ctx)
	if err != nil {
		return 0, nil, err
	}
	// Left nodes come first.
	var sides [2][]uint32
	places := make([]uint32, len(set.keys))
	for rank, key := range set.keys {
		places[rank] = uint32(len(sides[key&1]))
		sides[key&1] = append(sides[key&1], key>>1)
	}
	var labels []string
	for k, prefix := range []string{"left ", "right "} {
		side, err := p.job.Labels(prefix, len(sides[k]), func(i int) int { return int(sides[k][i]) })
		if err != nil {
			return 0, nil, err
		}
		labels = append(labels, side...)
	}
	if err := p.toList(); err != nil {
		return 0, nil, err
	}
	return len(labels), labels, p.renumber(ctx, func(key uint32) uint32 {
		return places[set.rank(key)] + key&1*uint32(len(sides[0]))
	})
}

// renumber needs number to keep the order of keys, and raise none, if there is a square.
func (p *Pairs) renumber(ctx context.Context, number func(key uint32) uint32) error {
	p.named = false
	spare := NewRows(1, len(p.square))[0]
	for i, row := range p.square {
		if ctx.Err() != nil {
			break
		}
		empty := true
		for j := range row.All() {
			spare.Set(int(number(uint32(j))))
			empty = false
		}
		if !empty {
			clear(row)
			copy(p.square[number(uint32(i))], spare)
			clear(spare)
		}
	}
	return sched.For(ctx, p.job.Config.Threads, len(p.chunks), func(_, k int) {
		for r, e := range p.chunks[k] {
			p.chunks[k][r] = Pair{number(e.From), number(e.To)}
		}
	})
}

// Labels returns the n labels that spell a prefix and number(i).
func (j *Job) Labels(prefix string, n int, number func(i int) int) ([]string, error) {
	if err := j.Reserve(int64(n) * int64(labelBytes+len(prefix))); err != nil {
		return nil, err
	}
	labels := make([]string, n)
	var (
		text   strings.Builder // shared by many labels
		digits [20]byte
	)
	for i := range labels {
		if text.Cap()-text.Len() < len(prefix)+len(digits) {
			text = strings.Builder{}
			text.Grow(4096)
		}
		start := text.Len()
		text.WriteString(prefix)
		text.Write(strconv.AppendInt(digits[:0], int64(number(i)), 10))
		labels[i] = text.String()[start:]
	}
	return labels, nil
}

// keySet is a set of numeric keys. It is searched through a bitmap unless that would dwarf the entries.
type keySet struct {
	keys   []uint32 // ascending
	words  []uint64
	before []uint32 // the number of keys in earlier words
}

// rank returns the number of keys below key.
func (s *keySet) rank(key uint32) uint32 {
	if s.words == nil {
		rank, _ := slices.BinarySearch(s.keys, key)
		return uint32(rank)
	}
	return s.before[key/64] + uint32(bits.OnesCount64(s.words[key/64]&(1<<(key%64)-1)))
}

func (p *Pairs) numericKeys(ctx context.Context) (*keySet, error) {
	if err := p.settle(p.span); err != nil {
		return nil, err
	}
	s, words := new(keySet), p.span/64+1
	if int64(words) > 4*(p.listed+p.marked) {
		for _, chunk := range p.chunks {
			for _, e := range chunk {
				s.keys = append(s.keys, e.From, e.To)
			}
		}
		slices.Sort(s.keys)
		s.keys = slices.DeleteFunc(slices.Compact(s.keys), func(key uint32) bool { return key&nameFlag != 0 })
		return s, nil
	}
	if err := p.job.Reserve(12 * int64(words)); err != nil {
		return nil, err
	}
	defer p.job.release(12 * int64(words))
	s.words, s.before = make([]uint64, words), make([]uint32, words)
	add := func(key uint32) {
		if bit := uint64(1) << (key % 64); key&nameFlag == 0 && atomic.LoadUint64(&s.words[key/64])&bit == 0 {
			atomic.OrUint64(&s.words[key/64], bit)
		}
	}
	columns := NewRows(1, len(p.square))[0]
	for i, row := range p.square {
		var filled byte
		for k, b := range row {
			columns[k], filled = columns[k]|b, filled|b
		}
		if filled != 0 {
			add(uint32(i))
		}
	}
	for j := range columns.All() {
		add(uint32(j))
	}
	err := sched.For(ctx, p.job.Config.Threads, len(p.chunks), func(_, k int) {
		for _, e := range p.chunks[k] {
			add(e.From)
			add(e.To)
		}
	})
	for w, word := range s.words {
		for s.before[w] = uint32(len(s.keys)); word != 0; word &= word - 1 {
			s.keys = append(s.keys, uint32(64*w+bits.TrailingZeros64(word)))
		}
	}
	return s, err
}

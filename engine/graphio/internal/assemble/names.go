package assemble

import (
	"hash/maphash"
	"math"
	"math/rand/v2"
	"sync"

	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
)

const (
	nameFlag     = 1 << 31
	nameShards   = 64
	nameOverhead = 128 // bytes that a name needs besides its text, until the nodes are numbered
)

// names gives keys to the labels that are no plain numbers.
type names struct {
	seed   maphash.Seed
	shards []nameShard
}

// nameShard is a hash table with linear probing. Unlike a map, it can fetch
// the memory of many labels at once, which makes a large file read twice as fast.
type nameShard struct {
	sync.Mutex
	slots   []name // a power of two of them, at most half in use
	text    []byte
	count   uint32
	fetched byte // keeps the loads of fetch from being optimised away
	_       [64]byte
}

// name is a label in some text. In a shard, an empty slot has the key 0.
type name struct{ hash, key, start, end uint32 }

// Batch collects the labels of the entries that one goroutine is about to add.
type Batch struct {
	pairs   *Pairs
	text    []byte
	byShard [nameShards][]name // the key of each is its place in keys
	keys    []uint32
}

// NewBatch returns an empty batch.
func (p *Pairs) NewBatch() *Batch { return &Batch{pairs: p} }

// Key returns a key for a label, which holds until the next [Batch.Add]. A number
// below [MaxNodes], spelt plainly, is its own key: 7 but not 007. Any other
// label gets a new key each time. No label is empty.
func (b *Batch) Key(label []byte) uint32 {
	if len(label) <= len("999999999") && (label[0] != '0' || len(label) == 1) {
		if value, ok := scan.Integer(label); ok {
			return uint32(value)
		}
	}
	hash, place, start := maphash.Bytes(b.pairs.names.seed, label), uint32(len(b.keys)), uint32(len(b.text))
	b.text, b.keys = append(b.text, label...), append(b.keys, 0)
	waiting := &b.byShard[hash>>32%nameShards]
	*waiting = append(*waiting, name{uint32(hash), place, start, uint32(len(b.text))})
	return nameFlag | place
}

// Add is [Pairs.Add] for entries whose keys come from [Batch.Key]. It empties the batch.
func (b *Batch) Add(chunk []Pair) error {
	if len(b.keys) == 0 {
		return b.pairs.Add(chunk)
	}
	first := rand.Uint32() // so that threads do not queue for one shard after another
	for k := range uint32(nameShards) {
		if err := b.lookUp((first + k) % nameShards); err != nil {
			return err
		}
	}
	lasting := func(key uint32) uint32 {
		if key&nameFlag == 0 {
			return key
		}
		return b.keys[key&^nameFlag]
	}
	for k, e := range chunk {
		chunk[k] = Pair{lasting(e.From), lasting(e.To)}
	}
	b.text, b.keys = b.text[:0], b.keys[:0]
	return b.pairs.Add(chunk)
}

// lookUp finds or makes the keys of the labels that belong to one shard.
func (b *Batch) lookUp(index uint32) error {
	s, waiting := &b.pairs.names.shards[index], b.byShard[index]
	b.byShard[index] = waiting[:0]
	s.Lock()
	defer s.Unlock()
	s.fetch(waiting)
	count, size := s.count, len(s.text)
	for _, w := range waiting {
		if 2*int(s.count) >= len(s.slots) {
			s.grow()
		}
		label := b.text[w.start:w.end]
		slot := s.find(w.hash, label)
		if slot.key == 0 {
			if s.count == nameFlag/nameShards || len(s.text)+len(label) > math.MaxUint32 {
				return input.Errorf("the labels pass the limit of %d nodes or %d GiB", MaxNodes, nameShards*4)
			}
			*slot = name{w.hash, nameFlag | s.count*nameShards | index, uint32(len(s.text)), uint32(len(s.text) + len(label))}
			s.text, s.count = append(s.text, label...), s.count+1
		}
		b.keys[w.key] = slot.key
	}
	return b.pairs.job.Reserve(nameOverhead*int64(s.count-count) + 2*int64(len(s.text)-size))
}

// fetch brings into the cache what looking up these names will read. Its loads overlap, as none waits for another.
func (s *nameShard) fetch(waiting []name) {
	if s.count == 0 {
		return
	}
	var sum byte
	for _, w := range waiting {
		sum += byte(s.slots[int(w.hash)&(len(s.slots)-1)].key)
	}
	for _, w := range waiting {
		slot := &s.slots[int(w.hash)&(len(s.slots)-1)]
		if slot.hash != w.hash {
			slot = &s.slots[int(w.hash+1)&(len(s.slots)-1)]
		}
		sum += s.text[slot.start] + s.text[max(1, slot.end)-1]
	}
	s.fetched = sum
}

// find returns the slot of a label, or else the empty one where it belongs.
func (s *nameShard) find(hash uint32, label []byte) *name {
	for at := int(hash); ; at++ {
		slot := &s.slots[at&(len(s.slots)-1)]
		if slot.key == 0 || slot.hash == hash && string(s.text[slot.start:slot.end]) == string(label) {
			return slot
		}
	}
}

func (s *nameShard) grow() {
	old := s.slots
	s.slots = make([]name, max(16, 2*len(old)))
	for _, slot := range old {
		if slot.key != 0 {
			*s.find(slot.hash, nil) = slot // no label is empty, so this finds an empty slot
		}
	}
}

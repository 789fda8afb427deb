package assemble

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
)

const (
	nameFlag     = 1 << 31
	nameShards   = 64
	nameOverhead = 128 // bytes that a name needs besides its text, until the nodes are numbered
)

// Names gives keys to labels. It is safe for concurrent use.
type Names struct {
	job    *Job
	seed   maphash.Seed
	shards []nameShard
}

type nameShard struct {
	sync.Mutex
	keys map[string]uint32
	_    [48]byte
}

func newNames(job *Job) Names { return Names{job, maphash.MakeSeed(), make([]nameShard, nameShards)} }

// Key returns the key of a label. A number below [MaxNodes], spelt plainly, is its own key: 7 but not 007.
func (n *Names) Key(label []byte) (uint32, error) {
	if value, ok := scan.Integer(label); ok && value < MaxNodes && (label[0] != '0' || len(label) == 1) {
		return uint32(value), nil
	}
	index := uint32(maphash.Bytes(n.seed, label) % nameShards)
	shard := &n.shards[index]
	shard.Lock()
	defer shard.Unlock()
	if key, known := shard.keys[string(label)]; known {
		return key, nil
	}
	if bytes.IndexByte(label, 0) >= 0 {
		return 0, input.Errorf("the label %.40q has a NUL byte, so the file is damaged or is no text", label)
	}
	if len(shard.keys) == nameFlag/nameShards {
		return 0, CheckNodes(nameFlag)
	}
	if shard.keys == nil {
		shard.keys = map[string]uint32{}
	}
	key := nameFlag | uint32(len(shard.keys))*nameShards | index
	shard.keys[string(label)] = key
	return key, n.job.Reserve(nameOverhead + int64(len(label)))
}

// node is a label as it is sorted: numbers come first, by value, and then text, by bytes.
type node struct {
	value       float64 // +Inf for text
	text, label string  // text has its accents composed, so that the two spellings of é are one node
	slot        uint32
}

func newNode(label string, slot uint32) node {
	value, isNumber := scan.Number(label)
	if !isNumber {
		value = math.Inf(1)
	}
	return node{value, norm.NFC.String(label), label, slot}
}

// order sorts the names together with the given numeric labels. It returns all
// labels, and the place among them of each slot. The slots of the numeric labels
// come first; a name's slot is their count plus its key without the flag.
func (n *Names) order(numeric []string) (labels []string, places []uint32) {
	names, most := 0, 0
	for k := range n.shards {
		names, most = names+len(n.shards[k].keys), max(most, len(n.shards[k].keys))
	}
	nodes := make([]node, 0, len(numeric)+names)
	for slot, label := range numeric {
		nodes = append(nodes, newNode(label, uint32(slot)))
	}
	for k := range n.shards {
		for label, key := range n.shards[k].keys {
			nodes = append(nodes, newNode(label, uint32(len(numeric))+key&^nameFlag))
		}
	}
	n.shards = nil
	slices.SortFunc(nodes, func(a, b node) int {
		if a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		if a.text != b.text {
			return strings.Compare(a.text, b.text)
		}
		return strings.Compare(b.label, a.label)
	})
	labels, places = make([]string, 0, len(nodes)), make([]uint32, len(numeric)+most*nameShards)
	for k, node := range nodes {
		if k == 0 || node.text != nodes[k-1].text {
			labels = append(labels, node.label)
		}
		places[node.slot] = uint32(len(labels) - 1)
	}
	return labels, places
}

package assemble

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/sched"
)

// node is a label as it is sorted: numbers come first, by value, and then text, by bytes.
type node struct {
	value float64   // +Inf for text
	start [2]uint64 // of its text, which settles most comparisons
	slot  uint32
}

// spelling is a label, and its text with the accents composed, so that the two spellings of é are one node.
type spelling struct{ label, text string }

// order sorts the names together with the given numeric labels. It returns all
// labels, and the place among them of each slot. The slots of the numeric labels
// come first; a name's slot is their count plus its key without the flag.
func (n *names) order(ctx context.Context, threads int, numeric []string) (labels []string, places []uint32, err error) {
	var total, most int
	for k := range n.shards {
		total, most = total+int(n.shards[k].count), max(most, int(n.shards[k].count))
	}
	nodes, spellings := make([]node, 0, len(numeric)+total), make([]spelling, len(numeric)+most*nameShards)
	add := func(label string, slot uint32) {
		value, isNumber := scan.Number(label)
		if !isNumber {
			value = math.Inf(1)
		}
		var start [16]byte
		spellings[slot] = spelling{label, norm.NFC.String(label)}
		copy(start[:], spellings[slot].text)
		nodes = append(nodes, node{value, [2]uint64{binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint64(start[8:])}, slot})
	}
	for slot, label := range numeric {
		add(label, uint32(slot))
	}
	for k := range n.shards {
		text := string(n.shards[k].text)
		for _, slot := range n.shards[k].slots {
			if slot.key != 0 {
				add(text[slot.start:slot.end], uint32(len(numeric))+slot.key&^nameFlag)
			}
		}
		n.shards[k].text, n.shards[k].slots = nil, nil
	}
	err = sortInParallel(ctx, threads, nodes, func(a, b node) int {
		switch {
		case a.value != b.value:
			return cmp.Compare(a.value, b.value)
		case a.start[0] != b.start[0]:
			return cmp.Compare(a.start[0], b.start[0])
		case a.start[1] != b.start[1]:
			return cmp.Compare(a.start[1], b.start[1])
		}
		x, y := spellings[a.slot], spellings[b.slot]
		return cmp.Or(strings.Compare(x.text, y.text), strings.Compare(y.label, x.label))
	})
	labels, places = make([]string, 0, len(nodes)), make([]uint32, len(spellings))
	for k, node := range nodes {
		if k == 0 || node.start != nodes[k-1].start || spellings[node.slot].text != spellings[nodes[k-1].slot].text {
			labels = append(labels, spellings[node.slot].label)
		}
		places[node.slot] = uint32(len(labels) - 1)
	}
	return labels, places, err
}

// sortInParallel splits the nodes at the median of a sample, and sorts each side on half of the threads.
func sortInParallel(ctx context.Context, threads int, nodes []node, compare func(a, b node) int) error {
	const samples = 255
	if threads < 2 || len(nodes) < 16*samples {
		slices.SortFunc(nodes, compare)
		return nil
	}
	sample := make([]node, samples)
	for k := range sample {
		sample[k] = nodes[len(nodes)/samples*k]
	}
	slices.SortFunc(sample, compare)
	below := 0
	for k, node := range nodes {
		if compare(node, sample[samples/2]) < 0 {
			nodes[k], nodes[below], below = nodes[below], node, below+1
		}
	}
	sides := [2][]node{nodes[:below], nodes[below:]}
	return sched.For(ctx, 2, 2, func(_, k int) {
		_ = sortInParallel(ctx, (threads+k)/2, sides[k], compare) // fails only if ctx has ended, as then does this
	})
}

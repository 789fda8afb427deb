package graphio

import (
	"context"
	"strings"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
)

// metisHeader is the line "n m [fmt [ncon]]". Each later line belongs to the next node.
type metisHeader struct {
	n, edges int64
	leading  int64 // numbers before a node's neighbours: its size and its weights
	weighted bool  // each neighbour is followed by a weight
	body     scan.Block
}

var metisHeaderLine = scan.NewPattern(`^(\d{1,18})\s+(\d{1,18})(?:\s+0*([01]{1,3})(?:\s+(\d{1,6}))?)?\s*(%.*)?$`)

func readMETISHeader(b scan.Block) (h metisHeader, err error) {
	var line []byte
	for len(b.Data) > 0 && (len(line) == 0 || scan.IsComment(line)) {
		line = scan.Trim(b.Next())
	}
	parts := metisHeaderLine().FindStringSubmatch(string(line[:min(len(line), 256)]))
	if parts == nil {
		return h, scan.Errorf(b.Line-1, "%.60q is no METIS header, which gives the nodes, the edges and perhaps a format such as 011", line)
	}
	h.n, _ = scan.Integer(parts[1])
	h.edges, _ = scan.Integer(parts[2])
	format := strings.Repeat("0", 3-len(parts[3])) + parts[3]
	if weights, _ := scan.Integer(parts[4]); format[1] == '1' {
		h.leading = max(1, weights)
	}
	h.leading += int64(format[0] - '0')
	h.weighted, h.body = format[2] == '1', b
	return h, nil
}

// neighbours calls visit with each neighbour on a node's line, counted from 0, and its weight if it has one.
func (h *metisHeader) neighbours(line []byte, visit func(node uint32, weight []byte) error) error {
	word, rest := scan.Word(line)
	for k := int64(0); k < h.leading && len(word) > 0; k++ {
		if _, ok := scan.Number(word); !ok {
			return input.Errorf("the node weight %.40q is not a number", word)
		}
		word, rest = scan.Word(rest)
	}
	for ; len(word) > 0; word, rest = scan.Word(rest) {
		node, _ := scan.Integer(word)
		if node < 1 || node > h.n {
			return input.Errorf("%.40q is no node from 1 to %d", word, h.n)
		}
		var weight []byte
		if h.weighted {
			if weight, rest = scan.Word(rest); len(weight) == 0 {
				return input.Errorf("the last neighbour has no weight")
			}
		}
		if err := visit(uint32(node-1), weight); err != nil {
			return err
		}
	}
	return nil
}

// appendPlainNeighbours takes the valid neighbours of a node from the start of its line, as far as
// they are plain numbers with one space between. It returns the rest for [metisHeader.neighbours].
func appendPlainNeighbours(chunk []assemble.Pair, node uint32, line []byte, n uint32) (_ []assemble.Pair, rest []byte) {
	for len(line) > 0 && cap(line) >= 64 { // a blank or a line end follows the line
		window := (*[64]byte)(line[:64])
		number, end := plainNumber(window, 0)
		if number-1 >= n || number-1 == node || int(end) < len(line) && line[end] != ' ' {
			break
		}
		chunk, line = append(chunk, assemble.Pair{From: node, To: number - 1}), line[min(int(end)+1, len(line)):]
	}
	return chunk, line
}

// nextNodeLine returns the next line that is no comment. An empty one is an isolated node.
func nextNodeLine(b *scan.Block) (line []byte, found bool) {
	for len(b.Data) > 0 {
		if line = scan.Trim(b.Next()); len(line) == 0 || !scan.IsComment(line) {
			return line, true
		}
	}
	return nil, false
}

// judgeMETIS reads the first lines as METIS, and sees whether their nodes list each other.
func judgeMETIS(text *scan.Text, extension string) verdict {
	h, err := readMETISHeader(text.Head)
	if extension == ".metis" || extension == ".chaco" {
		return certain
	} else if err != nil || h.n == 0 {
		return excluded
	}
	const enough = 1 << 14 // entries to look at
	var (
		listed         = map[assemble.Pair]bool{}
		lengths        = map[int]bool{}
		nodes, entries int64
		valid          = true
		b              = h.body
	)
	for valid && entries < enough && nodes < enough {
		line, found := nextNodeLine(&b)
		if !found {
			break
		}
		if nodes == h.n {
			valid = len(line) == 0
			continue
		}
		before := entries
		valid = h.neighbours(line, func(node uint32, _ []byte) error {
			if entries++; entries < 2*enough {
				listed[assemble.Pair{From: uint32(nodes), To: node}] = true
			}
			return nil
		}) == nil
		lengths[int(entries-before)], nodes = true, nodes+1
	}
	var mutual, oneWay int
	for e := range listed {
		if e.From != e.To && listed[assemble.Pair{From: e.To, To: e.From}] {
			mutual++
		} else if e.From != e.To && int64(e.To) < nodes {
			oneWay++
		}
	}
	delete(lengths, 0) // an edge list may have empty lines too
	consistent := valid && 10*oneWay <= mutual
	exact := consistent && text.Ended && len(b.Data) == 0 && entries == 2*h.edges
	named, ragged := extension == ".graph", len(lengths) > 1
	switch {
	case named && (exact || ragged || mutual > oneWay), consistent && (mutual >= 16 || len(lengths) > 3):
		return certain
	case exact && (ragged || !lengths[2] && !lengths[3] && !h.weighted && (entries > 0 || nodes == h.n)):
		return certain
	case exact && entries > 0:
		return possible
	}
	return excluded
}

func (r *reader) readMETIS(ctx context.Context) error {
	r.Input.Format, r.mirrored = METIS, true
	h, err := readMETISHeader(r.text.Head)
	if err != nil {
		return err
	}
	if err := r.job.CheckRoom(h.n); err != nil {
		return scan.At(h.body.Line-1, err)
	}
	var (
		pairs, t       = r.job.NewPairs(), &r.tallies[0]
		chunk          []assemble.Pair
		nodes, entries int64
	)
	visit := func(node uint32, cell []byte) (err error) {
		weight := 1.0
		if entries++; h.weighted {
			weight, err = r.listWeight(cell)
		}
		chunk = t.add(chunk, uint32(nodes), node, weight)
		return err
	}
	err = r.text.Each(1, h.body, func(_ int, b *scan.Block) error {
		chunk = chunk[:0]
		for line, found := nextNodeLine(b); found; line, found = nextNodeLine(b) {
			if nodes >= h.n && len(line) > 0 {
				return scan.Errorf(b.Line-1, "the METIS header announces %d nodes, but there are more lines (an empty one is a node too)", h.n)
			}
			if h.leading == 0 && !h.weighted {
				before := len(chunk)
				chunk, line = appendPlainNeighbours(chunk, uint32(nodes), line, uint32(h.n))
				entries += int64(len(chunk) - before)
			}
			if err := h.neighbours(line, visit); err != nil {
				return scan.At(b.Line-1, err)
			}
			nodes++
		}
		return pairs.Add(chunk)
	})
	if err != nil {
		return err
	}
	// Editors drop the empty lines of the last nodes. Writers differ on whether
	// the header counts an edge once or twice, and a loop.
	counted := entries == 2*h.edges || entries+t.loops == 2*h.edges || entries-t.loops == 2*h.edges
	if nodes < h.n && !counted {
		return scan.Errorf(r.text.Lines(), "the file is truncated after %d of the %d nodes that its METIS header announces", nodes, h.n)
	}
	if !counted && entries != h.edges {
		return scan.Errorf(r.text.Lines(), "the METIS header announces %d edges, which need %d entries, but the file has %d", h.edges, 2*h.edges, entries)
	}
	return r.numberedFromOne(ctx, pairs, int(h.n))
}

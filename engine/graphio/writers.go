package graphio

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/result"
)

// numeral is a short text that one fixed-size copy appends. Its last byte is its length.
type numeral [16]byte

// numerals returns the numbers of n nodes, counted from first, each followed by suffix.
func numerals(n, first int, suffix string) []numeral {
	table := make([]numeral, n)
	for i := range table {
		table[i] = newNumeral(first+i, suffix)
	}
	return table
}

func newNumeral(number int, suffix string) (text numeral) {
	text[15] = byte(len(append(strconv.AppendInt(text[:0], int64(number), 10), suffix...)))
	return text
}

// appendEach appends, for each node, the prefix and the node's numeral.
func appendEach(text []byte, prefix numeral, table []numeral, nodes []int32) []byte {
	at := len(text)
	text = slices.Grow(text, 2*len(prefix)*len(nodes))
	text = text[:cap(text)]
	for _, node := range nodes {
		*(*numeral)(text[at:]) = prefix
		at += int(prefix[15])
		*(*numeral)(text[at:]) = table[node]
		at += int(table[node][15])
	}
	return text[:at]
}

// split returns the sorted neighbours of node i that are below it, and those above.
func split(i int, neighbours []int32) (below, above []int32) {
	at, _ := slices.BinarySearch(neighbours, int32(i))
	return neighbours[:at], neighbours[at:]
}

// writePairs writes each edge i < j as i, the separator, j and the suffix. If lone
// is not empty, it also writes each isolated node as a loop that ends in lone.
func writePairs(ctx context.Context, w io.Writer, g graph.Graph, start []byte, separator, suffix, lone string) error {
	table := numerals(g.N(), 0, suffix)
	return writeRows(ctx, w, g, start, func(text []byte, i int, neighbours []int32) []byte {
		if len(neighbours) == 0 && lone != "" {
			return fmt.Appendf(text, "%d%s%d%s", i, separator, i, lone)
		}
		_, above := split(i, neighbours)
		return appendEach(text, newNumeral(i, separator), table, above)
	})
}

// edgeWriter states the range of nodes in a comment, if there are isolated ones.
func edgeWriter(separator rune) Writer {
	return func(ctx context.Context, w io.Writer, g graph.Graph, _ Origin) error {
		degrees, err := g.Degrees(ctx)
		if err != nil {
			return err
		}
		var start []byte
		if slices.Contains(degrees, 0) || g.N() <= 3 { // so few edges could pass for a matrix
			start = fmt.Appendf(nil, nodeRange, g.N()-1)
		}
		return writePairs(ctx, w, g, start, string(separator), "\n", "")
	}
}

// writeBareEdges is for igraph, whose reader allows no comments.
func writeBareEdges(ctx context.Context, w io.Writer, g graph.Graph, _ Origin) error {
	return writePairs(ctx, w, g, nil, " ", "\n", "\n")
}

func writeCSV(ctx context.Context, w io.Writer, g graph.Graph, _ Origin) error {
	return writePairs(ctx, w, g, []byte("source,target,weight\n"), ",", ",1\n", ",0\n")
}

func countEdges(ctx context.Context, g graph.Graph) (int64, error) {
	degrees, err := g.Degrees(ctx)
	var sum int64
	for _, degree := range degrees {
		sum += int64(degree)
	}
	return sum / 2, err
}

func writeMatrixMarket(ctx context.Context, w io.Writer, g graph.Graph, _ Origin) error {
	edges, err := countEdges(ctx, g)
	if err != nil {
		return err
	}
	start := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %d %d\n", g.N(), g.N(), edges)
	table := numerals(g.N(), 1, "\n")
	return writeRows(ctx, w, g, start, func(text []byte, i int, neighbours []int32) []byte {
		below, _ := split(i, neighbours)
		return appendEach(text, newNumeral(i+1, " "), table, below)
	})
}

func writeMETIS(ctx context.Context, w io.Writer, g graph.Graph, _ Origin) error {
	edges, err := countEdges(ctx, g)
	if err != nil {
		return err
	}
	table := numerals(g.N(), 1, " ")
	return writeRows(ctx, w, g, fmt.Appendf(nil, "%d %d\n", g.N(), edges), func(text []byte, _ int, neighbours []int32) []byte {
		if text = appendEach(text, numeral{}, table, neighbours); len(neighbours) > 0 {
			text = text[:len(text)-1]
		}
		return append(text, '\n')
	})
}

func writeNPY(ctx context.Context, w io.Writer, g graph.Graph, _ Origin) error {
	n := g.N()
	return writeRows(ctx, w, g, result.NPYHeader("|u1", n, n), func(text []byte, _ int, neighbours []int32) []byte {
		text = append(text, make([]byte, n)...)
		row := text[len(text)-n:]
		for _, j := range neighbours {
			row[j] = 1
		}
		return text
	})
}

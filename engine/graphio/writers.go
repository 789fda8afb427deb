package graphio

import (
	"bytes"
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
	text = slices.Grow(text, entryBytes*len(nodes))
	text = text[:cap(text)]
	for _, node := range nodes {
		*(*numeral)(text[at:]) = prefix
		at += int(prefix[15])
		*(*numeral)(text[at:]) = table[node]
		at += int(table[node][15])
	}
	return text[:at]
}

// census is what the formats state before the edges, or need in order to list them.
type census struct {
	degrees  []int32
	edges    int64
	rowBytes int // the most text that the edges of a node take
}

// byRows returns the writer of a format that goes node by node.
func byRows(format func(n int, c census) rowFormat) Writer {
	return func(ctx context.Context, w io.Writer, g graph.Graph, o Origin) error {
		degrees, err := g.Degrees(ctx)
		if err != nil {
			return err
		}
		c := census{degrees: degrees, rowBytes: entryBytes * int(slices.Max(degrees))}
		for _, degree := range degrees {
			c.edges += int64(degree)
		}
		c.edges /= 2
		return format(g.N(), c).write(ctx, w, g, o.Threads)
	}
}

// pairs lists each edge i < j as i, the separator, j and the suffix. If lone is
// not empty, it also lists each isolated node as a loop that ends in lone.
func (c census) pairs(start []byte, separator, suffix, lone string) rowFormat {
	table := numerals(len(c.degrees), 0, suffix)
	return rowFormat{start, higherNeighbours, c.rowBytes, func(text []byte, r *row) []byte {
		if c.degrees[r.node] == 0 && lone != "" {
			text = fmt.Appendf(text, "%d%s%[1]d%[3]s", r.node, separator, lone)
		}
		return appendEach(text, newNumeral(r.node, separator), table, r.neighbours())
	}}
}

// edgeRows states the range of nodes in a comment, if there are isolated ones.
func edgeRows(separator string) func(int, census) rowFormat {
	return func(n int, c census) rowFormat {
		var start []byte
		if slices.Contains(c.degrees, 0) || n <= 3 { // so few edges could pass for a matrix
			start = fmt.Appendf(nil, nodeRange, n-1)
		}
		return c.pairs(start, separator, "\n", "")
	}
}

// bareEdgeRows is for igraph, whose reader allows no comments.
func bareEdgeRows(_ int, c census) rowFormat { return c.pairs(nil, " ", "\n", "\n") }

func csvRows(_ int, c census) rowFormat {
	return c.pairs([]byte("source,target,weight\n"), ",", ",1\n", ",0\n")
}

func matrixMarketRows(n int, c census) rowFormat {
	start := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %d %d\n", n, n, c.edges)
	table := numerals(n, 1, "\n")
	return rowFormat{start, lowerNeighbours, c.rowBytes, func(text []byte, r *row) []byte {
		return appendEach(text, newNumeral(r.node+1, " "), table, r.neighbours())
	}}
}

func metisRows(n int, c census) rowFormat {
	start, table := fmt.Appendf(nil, "%d %d\n", n, c.edges), numerals(n, 1, " ")
	return rowFormat{start, everyNeighbour, c.rowBytes, func(text []byte, r *row) []byte {
		return append(bytes.TrimSuffix(appendEach(text, numeral{}, table, r.neighbours()), []byte(" ")), '\n')
	}}
}

func npyRows(n int, _ census) rowFormat {
	return rowFormat{result.NPYHeader("|u1", n, n), everyNeighbour, n, func(text []byte, r *row) []byte {
		return r.appendEntries(text)[:len(text)+n]
	}}
}

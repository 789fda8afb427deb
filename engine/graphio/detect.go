package graphio

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
)

// foreign lists files that would otherwise pass for an edge list, or for mere binary.
var foreign = []struct {
	start scan.Pattern
	what  string
}{
	{scan.NewPattern(`^PK\x03\x04`), "a zip archive, workbook or .npz file"},
	{scan.NewPattern(`^BZh\d1AY&SY|^.7zXZ\x00`), "compressed, but not with gzip"},
	{scan.NewPattern(`(?s)^.{257}ustar[ \x00]`), "a tar archive"},
	{scan.NewPattern(`(?i)^\s*<(\?xml|!doctype|html|graphml|gexf)`), "XML or HTML"},
	{scan.NewPattern(`^\s*(\{\s*"[^"]*"\s*:|\[\s*[\[{])`), "JSON"},
	{scan.NewPattern(`(?m)^\s*graph\s*\[`), "GML"},
	{scan.NewPattern(`(?m)^\s*(strict )?(di)?graph( \S+)?\s*\{`), "Graphviz DOT"},
	{scan.NewPattern(`(?im)^\*(vertices|network)\s`), "a Pajek network"},
	{scan.NewPattern(`^nodedef>`), "a GDF file"},
	{scan.NewPattern(`^version https://git-lfs`), "a Git LFS pointer and not the data"},
}

// refuseForeign returns an input error that names what a file is, if it is of no format read here.
func refuseForeign(head []byte, guess bool) error {
	head = head[:min(len(head), 2048)]
	for _, kind := range foreign {
		if guess && kind.start().Match(head) {
			return input.Errorf("this is %s: save the graph as an edge list, a matrix, Matrix Market, METIS or .npy", kind.what)
		}
	}
	return scan.Block{Data: head, Line: 1}.CheckText()
}

// extension returns that of path in lower case, looking past .gz.
func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// readText reads a text file in the format given, or else in the one that its content shows.
func (r *reader) readText(ctx context.Context) error {
	sample := r.text.Sample()
	stated := readPreamble(sample.Comments)
	switch {
	case r.Format == MatrixMarket:
		return r.readMatrixMarket(ctx, sample)
	case r.Format == METIS:
		return r.readMETIS(ctx)
	case r.Format == EdgeList || r.Format == auto && stated.isList:
		return r.readEdgeList(ctx, sample, stated)
	case len(sample.Rows) == 0 && !hasBanner(sample):
		return input.Errorf("the file has only comments and empty lines")
	case r.Format == Matrix && len(sample.Rows) > 0:
		return r.readMatrix(ctx, sample, findGrid(sample))
	case hasBanner(sample) || lostItsBanner(sample, extension(r.Input.Path)):
		return r.readMatrixMarket(ctx, sample)
	case r.Header != auto || namedHeader(sample.Rows) >= 0:
		return r.readEdgeList(ctx, sample, stated)
	}

	grid := findGrid(sample)
	asMatrix, asMETIS := grid.judge(), judgeMETIS(r.text, extension(r.Input.Path))
	switch {
	case asMETIS == certain:
		return r.readMETIS(ctx)
	case asMatrix == certain:
		return r.readMatrix(ctx, sample, grid)
	case slices.Contains([]string{".edges", ".edgelist", ".el", ".ncol"}, extension(r.Input.Path)):
	case asMETIS == possible:
		return input.Errorf("this could be a METIS file or an edge list: use --format metis or --format edgelist")
	case asMatrix == possible:
		return input.Errorf("this could be a %d×%[1]d matrix or an edge list: use --format matrix or --format edgelist", grid.n)
	}
	return r.readEdgeList(ctx, sample, stated)
}

// verdict says whether a file has some format, as opposed to being an edge list.
type verdict int

const (
	excluded verdict = iota
	possible
	certain
)

// mostly reports whether more than half of the items pass the test.
func mostly[T any](items []T, test func(T) bool) bool { return 2*scan.Count(items, test) > len(items) }

func all[T any](items []T, test func(T) bool) bool { return scan.Count(items, test) == len(items) }

// usual returns the most frequent measure of the rows, and among equals the one that a later row has.
func usual(rows []scan.Row, measure func(scan.Row) int) (most int) {
	counts := map[int]int{}
	for _, row := range rows {
		m := measure(row)
		if counts[m]++; counts[m] >= counts[most] {
			most = m
		}
	}
	return most
}

func width(row scan.Row) int { return scan.Width(row.Cells) }

// column returns cell k of each row.
func column(rows []scan.Row, k int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = row.Cell(k)
	}
	return cells
}

// counts reports whether the cells are consecutive integers from 0 or from 1.
func counts(cells []string) bool {
	for k, cell := range cells {
		first, _ := scan.Integer(cells[0])
		if value, ok := scan.Integer(cell); !ok || first > 1 || value != first+int64(k) {
			return false
		}
	}
	return len(cells) > 0
}

func distinct(cells []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
}

func isInteger(cell string) bool {
	_, ok := scan.Integer(cell)
	return ok
}

// isText reports whether a cell is filled, and not with a weight.
func isText(cell string) bool { return cell != "" && !isWeight(cell) }

var punctuation = scan.NewPattern(`[^\pL\pN]+`)

// plain returns a name in lower case, with only its letters and digits.
func plain(name string) string {
	return punctuation().ReplaceAllString(strings.ToLower(norm.NFC.String(name)), "")
}

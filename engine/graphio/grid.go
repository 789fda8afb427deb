package graphio

import (
	"math"
	"slices"
	"strings"

	"example.com/rggbench/engine/graphio/internal/scan"
)

// grid is the top of a text file, taken for a dense matrix.
type grid struct {
	n        int      // columns of numbers
	names    []string // of those columns; nil without a header
	labelled bool     // each row starts with its label
	body     []scan.Row
	whole    bool // the file has no more rows
}

// findGrid skips titles, and tells labels from numbers.
func findGrid(sample scan.Sample) grid {
	rows := sample.Rows
	cells := usual(rows, func(row scan.Row) int { return len(row.Cells) })
	// Empty cells may be zeros, but a last column that is empty throughout is no column.
	span := 0
	for _, row := range rows {
		if len(row.Cells) == cells {
			span = max(span, width(row))
		}
	}
	for titles := 0; titles < maxTitleRows && len(rows) > 1; titles++ {
		row := rows[0]
		if (row.Filled() > 1 || !isText(row.Cells[0])) && len(row.Cells) >= span-1 && width(row) <= span || !slices.ContainsFunc(row.Cells, isText) {
			break
		}
		rows = rows[1:]
	}
	g := grid{body: rows, whole: sample.Whole}
	if head := rows[0]; len(rows) > 1 {
		names := head.Cells[:min(span, len(head.Cells))]
		labels := column(rows[1:], 0)
		switch {
		case width(head) == span-1 && len(head.Cells) == cells-1 && distinct(head.Cells[:span-1]): // R leaves the corner out
			g.names, g.labelled = head.Cells[:span-1], true
		case len(names) < span:
		case distinct(names[1:]) && distinct(labels) && (names[0] == "" || !isWeight(names[0]) && sameNames(names[1:], labels)):
			g.names, g.labelled = names[1:], true
		case mostly(names[1:], isText) && sample.Separator == scan.Blanks && rows[1].AfterGap && !rows[len(rows)-1].AfterGap:
			g.body = rows[1:] // a title that happens to have a word for each column
		case mostly(names[1:], isText):
			g.names = names
		case distinct(names) && scan.Count(names, isInteger) == span && g.namesAreNumbers(names, len(labels)):
			g.names = names
		}
	}
	if g.names != nil {
		g.body = rows[1:]
	}
	if labels := column(g.body, 0); !g.labelled && distinct(labels) &&
		(mostly(labels, isText) || span > 4 && counts(labels) && (len(labels) == span-1 || !g.whole)) {
		g.labelled = true
		g.names = g.names[min(1, len(g.names)):]
	}
	if g.n = span; g.labelled {
		g.n--
	}
	return g
}

// namesAreNumbers reports whether a first row of distinct integers, above so many rows, is a header.
func (g grid) namesAreNumbers(names []string, rows int) bool {
	if g.whole {
		return rows == len(names) && (len(names) > 3 || len(names) == 3 && counts(names))
	}
	return counts(names) && rows <= len(names)
}

// sameNames reports whether the row labels seen are all among the column names.
func sameNames(names, labels []string) bool {
	known := map[string]bool{}
	for _, name := range names {
		known[name] = true
	}
	return len(labels) > 0 && len(labels) <= len(names) && !slices.ContainsFunc(labels, func(label string) bool { return !known[label] })
}

// values returns the numbers of a row, as text.
func (g grid) values(row scan.Row) scan.Row {
	if g.labelled {
		row.Cells = row.Cells[1:]
	}
	return row
}

// judge tells a matrix from an edge list. A matrix that is not square is still a matrix, for its reader to refuse.
func (g grid) judge() verdict {
	const tiny, small, wide = 3, 6, 32 // in columns; an edge list is often tiny, and never wide
	isValue := func(cell string) bool { return !isText(cell) }
	if g.n < 2 || !mostly(g.body, func(row scan.Row) bool {
		values := g.values(row)
		return scan.Count(values.Cells, isText) <= 1 && mostly(values.Cells, isValue)
	}) || 2*scan.Count(g.body, func(row scan.Row) bool { return isText(g.values(row).Cell(0)) }) > max(2, len(g.body)) {
		return excluded
	}
	square := len(g.body) == g.n || !g.whole && len(g.body) < g.n
	switch {
	case g.labelled && g.names != nil && sameNames(g.names, column(g.body, 0)) && len(g.body) > 1 && (square || isText(g.names[0]) || g.n > tiny):
		return certain
	case !square && g.n > tiny && (!g.listsPairs() || g.n > wide && len(g.body) <= 2*g.n):
		return certain
	case !square:
		return excluded
	case g.n > small || g.n > tiny && (g.typical() || !g.listsPairs()):
		return certain
	case g.n > tiny:
		return possible
	case !g.labelled && slices.ContainsFunc(g.body, func(row scan.Row) bool { return isFraction(row.Cell(0)) || isFraction(row.Cell(1)) }):
		return certain
	case g.typical():
		return possible
	}
	return excluded
}

func isFraction(cell string) bool {
	x, _ := scan.Number(cell)
	return x != math.Trunc(x)
}

// listsPairs reports whether the first two numbers of most rows could be an edge of a larger graph.
func (g grid) listsPairs() bool {
	return mostly(g.body, func(row scan.Row) bool {
		first, second := g.values(row).Cell(0), g.values(row).Cell(1)
		a, _ := scan.Number(first)
		b, _ := scan.Number(second)
		return a != b && max(a, b) > 1 && !isFraction(first) && !isFraction(second) || isText(second)
	})
}

// typical reports whether a small square has an empty diagonal, only zeros and ones, or symmetry.
func (g grid) typical() bool {
	hollow, binary, symmetric := true, true, g.n > 2
	for i, row := range g.body {
		for j := range g.n {
			cell := g.values(row).Cell(j)
			weight, ok := parseWeight([]byte(cell))
			if i != j && !ok && cell != "" {
				return false
			}
			hollow = hollow && (i != j || weight == 0)
			binary = binary && (weight == 0 || weight == 1)
			symmetric = symmetric && j < len(g.body) && strings.EqualFold(cell, g.values(g.body[j]).Cell(i))
		}
	}
	return hollow || binary || symmetric
}

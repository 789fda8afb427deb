package graphio

import (
	"cmp"
	"slices"
	"strings"

	"example.com/rggbench/engine/graphio/internal/scan"
)

var (
	dimacsEdge  = scan.NewPattern(`^[ae] \d+ \d+( \S+)?$`)
	openBracket = scan.NewPattern(`^[(\[{][^)\]}]*$`)
	beforeColon = scan.NewPattern(`:$|^\d+ ?:|^\S+: \S+$`)
	endedNumber = scan.NewPattern(`^[-\d.]+;$`)
	sifKind     = scan.NewPattern(`^(pp|pd|pr|rc|cr|gl|pm|mp)$`)
)

// refuseLookalike refuses rows that split into two labels and more, but mean something else.
func (c *columns) refuseLookalike(sample scan.Sample) error {
	refuse := func(row scan.Row, cause string) error {
		return scan.Errorf(row.From.Line, "%s, or use --format edgelist to take columns %d and %d as they are", cause, c.ends[0]+1, c.ends[1]+1)
	}
	if len(c.body) == 0 {
		return nil
	}
	if k := findDIMACS(sample.Rows); k >= 0 {
		return refuse(sample.Rows[k], "this looks like a DIMACS file: keep only the edges, without the letter in front")
	}
	from, to := column(c.body, c.ends[0]), column(c.body, c.ends[1])
	switch first := c.body[0]; {
	case mostly(from, openBracket().MatchString):
		return refuse(first, "the rows start with a bracket, like Python's tuples: remove the brackets")
	case mostly(from, beforeColon().MatchString) && !mostly(to, beforeColon().MatchString) && !mostly(from, dateOrTime().MatchString):
		return refuse(first, "the first label has a colon, as in an adjacency list: write one pair a row without it")
	case mostly(to, func(cell string) bool { return strings.HasSuffix(cell, ";") || strings.HasSuffix(cell, ",") }),
		mostly(column(c.body, c.ends[1]+1), endedNumber().MatchString):
		return refuse(first, "a semicolon or comma ends the edges, and would be part of a cell: remove it")
	case slices.ContainsFunc(to, func(cell string) bool { return cell == "{}" || strings.HasPrefix(cell, "{'") }):
		return refuse(first, "this looks like NetworkX's multiline adjacency list: save it with write_edgelist")
	case c.names != nil:
		return nil
	case c.ends[1] == 1 && hasKindBetween(c.body):
		return refuse(first, `column 2 looks like a kind of link, as in Cytoscape's SIF: write one pair a row below the header "source type target"`)
	case c.ends[1] == 1 && hasTimeFirst(c.body):
		return refuse(first, `column 1 looks like a time, and the next two like the nodes: add the header "time source target"`)
	}
	labels := setOf(from, to)
	if k := findNeighbours(c.body, c.ends[1]+1, labels); k >= 0 || c.ends[1] == 1 && hasSecondNeighbour(c.body) {
		return refuse(c.body[max(k, 0)], "this looks like an adjacency list, with a node and all its neighbours in a row: write one pair a row")
	}
	rows := c.body
	if !rows[0].AfterGap && slices.ContainsFunc(sample.Rows[:c.titles], func(row scan.Row) bool { return shared(setOf(row.Cells), labels) > 0 }) {
		rows = sample.Rows // a title that names a node may be an edge
	}
	if k := findLooseWords(rows); k >= 0 && sample.Separator == scan.Blanks {
		return refuse(rows[k], "the row has more words than others: put quotes round labels with spaces")
	}
	if sample.Separator == scan.Blanks && hasFourNames(c.body) || hasFurtherNames(c.body, c.ends[1]+1, labels) {
		return refuse(c.body[0], "further columns hold names too, as in an adjacency list or labels with spaces: write one pair a row, with quotes round such labels")
	}
	return nil
}

// findDIMACS returns the first row such as "e 1 2", if all others are of that format too, or -1.
func findDIMACS(rows []scan.Row) int {
	isEdge := func(row scan.Row) bool { return dimacsEdge().MatchString(strings.Join(row.Cells, " ")) }
	if slices.ContainsFunc(rows, func(row scan.Row) bool { return !slices.Contains([]string{"c", "p", "n"}, row.Cell(0)) && !isEdge(row) }) {
		return -1
	}
	return slices.IndexFunc(rows, isEdge)
}

// hasKindBetween reports whether the second column holds a few words that stand between nodes.
func hasKindBetween(rows []scan.Row) bool {
	kinds, targets := column(rows, 1), column(rows, 2)
	if !mostly(kinds, isText) || slices.Max(targets) == "" {
		return false
	}
	first, second, third := setOf(column(rows, 0)), setOf(kinds), setOf(targets)
	known, linked := mostly(kinds, sifKind().MatchString), shared(first, third) > 0
	switch {
	case shared(first, second) > 0:
		return false
	case mostly(targets, isText):
		return known || len(second) < len(third) && (linked || len(second) == 1)
	}
	// Numbers may be the ratings that numbered users give to named items.
	return len(second) == 1 && (known || linked) || linked && (known || 4*len(second) <= len(third))
}

// findNeighbours returns the first row with further nodes from column extra on, or -1. In an
// adjacency list no two rows start alike, and they differ in length, or are long and numbered.
func findNeighbours(rows []scan.Row, extra int, labels map[string]bool) int {
	heads, found := column(rows, 0), -1
	ragged := slices.ContainsFunc(rows, func(row scan.Row) bool { return width(row) != width(rows[0]) })
	if !distinct(heads) || !ragged && (width(rows[0]) < extra+2 || len(rows) < leastNodes || !counts(heads)) {
		return -1
	}
	numbered := mostly(heads, isInteger)
	for k, row := range slices.Backward(rows) {
		cells := row.Cells[:width(row)]
		if !distinct(cells[1:]) {
			return -1
		}
		for _, cell := range cells[min(extra, len(cells)):] {
			if labels[cell] || numbered && isInteger(cell) && cell != "0" && ragged {
				found = k
			} else if numbered && (!isInteger(cell) || cell == "0") {
				return -1
			}
		}
	}
	return found
}

// findLooseWords returns the first row of names that has more cells, and more of text, than the shortest, or -1.
func findLooseWords(rows []scan.Row) int {
	rows = slices.Clone(rows)
	for k, row := range rows {
		if at := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.HasPrefix(cell, "{") }); at >= 2 {
			rows[k].Cells = row.Cells[:at] // without NetworkX's dictionary
		}
	}
	shortest := slices.MinFunc(rows, func(a, b scan.Row) int { return cmp.Compare(width(a), width(b)) })
	return slices.IndexFunc(rows, func(row scan.Row) bool {
		return width(shortest) > 1 && width(row) > width(shortest) && slices.ContainsFunc(row.Cells[:2], isText) &&
			slices.ContainsFunc(row.Cells[2:], isText) && scan.Count(row.Cells, isText) > scan.Count(shortest.Cells, isText)
	})
}

package graphio

import (
	"slices"
	"strings"

	"example.com/rggbench/engine/graphio/internal/scan"
)

// maxTitleRows is how far down an edge list may start.
const maxTitleRows = 20

// Column names, as [plain] spells them.
var (
	endNames = [...]scan.Pattern{
		scan.NewPattern(`^(node|vertex|id)?(source|src|from|sender|origin|orig|startnode|startid)(node|vertex)?(id|name|label)?$`),
		scan.NewPattern(`^(node|vertex|id)?(target|tgt|trg|dst|dest|destination|to|receiver|recipient|sink|endnode|endid)(node|vertex)?(id|name|label)?$`),
	}
	weightNames = [...]scan.Pattern{ // the first that a column has wins
		scan.NewPattern(`^(edge)?weights?$`),
		scan.NewPattern(`^(w|wt|wgt|value|count|strength|sign)$|^(edge)?weight[^e]|weight$`),
	}
	indexName = scan.NewPattern(`^(unnamed0|index|id|edgeid|edge|row|no)$`)
	timeName  = scan.NewPattern(`^(t|time|timestamp|date|datetime|day|year)$`)
	// kindName matches words that are far more often the name of a column than of a node.
	kindName = scan.NewPattern(`^(node|vertex|user|person|actor|author|character|hero|member|player|student|employee|customer|` +
		`friend|follower|following|neighbou?r|ego|parent|child|caller|citing|cited|gene|protein|species|predator|city|country|airport|` +
		`word|page|item|product|paper|movie|group|name|id|source|target|from)(id|name)?$`)
	// pairedName splits a name such as node1 or "Person A" from its mark.
	pairedName = scan.NewPattern(`^(.*?)(\d+|[a-z])$`)
	markPairs  = []string{"01", "12", "ab", "ij", "uv", "xy"}
)

// columns is where an edge list starts, and what its columns hold.
type columns struct {
	ends   [2]int
	weight int      // -1 if there is none
	names  []string // nil without a header
	header []string // as the file has it
	titles int      // rows above the header or the data
	body   []scan.Row
}

// findColumns reads the top of an edge list. The rule is one of [HeaderRules].
func findColumns(sample scan.Sample, rule string) columns {
	var c columns
	rows := sample.Rows
	at := namedHeader(rows)
	if rule == "no" || at < 0 {
		for at = -1; at < 0 && c.titles < len(rows); c.titles++ {
			row, body := rows[c.titles], rows[c.titles+1:]
			if rule == auto && isHeader(row, body) || rule == "yes" && row.Filled() > 1 {
				at = c.titles
			} else if c.titles == maxTitleRows || !isTitle(row, body, sample.Separator, rule) {
				break
			}
		}
	}
	if c.body = rows[c.titles:]; at >= 0 {
		c.titles, c.header, c.body = at, rows[at].Cells, rows[at+1:]
		c.names = alignNames(rows[at], c.body)
	} else if rule == auto {
		c.names = commentedNames(sample)
	}
	c.assignRoles()
	return c
}

// namedHeader returns the row that names a source and a target column, or -1.
func namedHeader(rows []scan.Row) int {
	for k, row := range rows[:min(len(rows), maxTitleRows)] {
		if _, named := namedEnds(row.Cells); named && (k == 0 || !recurs(row, rows[k+1:])) {
			if len(row.Cells) < 4 || row.Cells[0] != "" || !sameNames(row.Cells[1:], column(rows[k+1:], 0)) {
				return k
			}
		}
	}
	return -1
}

func namedEnds(names []string) (ends [2]int, named bool) {
	for end, pattern := range endNames {
		if ends[end] = findName(names[:min(len(names), 256)], pattern); ends[end] < 0 {
			return ends, false
		}
	}
	return ends, true
}

func findName(names []string, pattern scan.Pattern) int {
	return slices.IndexFunc(names, func(name string) bool { return !isInteger(name) && pattern().MatchString(plain(name)) })
}

// recurs reports whether one of the row's first two cells is a label in another row.
func recurs(row scan.Row, others []scan.Row) bool {
	return slices.ContainsFunc(others, func(other scan.Row) bool {
		return !slices.Equal(other.Cells, row.Cells) && slices.ContainsFunc([]string{row.Cell(0), row.Cell(1)}, func(cell string) bool {
			return cell != "" && (cell == other.Cell(0) || cell == other.Cell(1))
		})
	})
}

// isHeader reports whether a row that names no source and target is a header all the same.
func isHeader(row scan.Row, body []scan.Row) bool {
	if len(body) == 0 || row.Filled() < 2 {
		return len(body) > 0 && slices.Equal(row.Cells, []string{"", "", "0"}) // pandas' stacked matrix
	}
	usualWidth := usual(body, width)
	switch {
	case hasRowNames(row, body):
		return true
	case width(row) != usualWidth && len(row.Cells) != len(body[0].Cells):
		return false
	case row.Cells[0] == "": // above an index
		return body[0].Cell(0) != "" && isText(row.Cell(1)) == isText(row.Cell(2))
	case row.Cells[0] == "0" && counts(row.Cells[:width(row)]): // pandas' default names
		return mostly(column(body, 0), isText) && mostly(column(body, 1), isText) && !recurs(row, body)
	case !isText(row.Cells[0]) || !isText(row.Cells[1]) || strings.HasPrefix(row.Cell(2), "{"):
		return false
	case width(row) > 2 && findName(row.Cells, weightNames[0]) >= 0:
		return true
	case recurs(row, body):
		return false
	case findName(row.Cells[:2], kindName) >= 0:
		return true
	}
	for k, name := range row.Cells {
		if cells := column(body, k); isText(name) && 10*scan.Count(cells, isWeight) >= 9*len(cells) {
			return true
		}
	}
	stem, paired := commonStem(row.Cells[0], row.Cells[1])
	return paired && !slices.ContainsFunc(append(column(body, 0), column(body, 1)...), func(label string) bool {
		parts := pairedName().FindStringSubmatch(plain(label))
		return parts != nil && parts[1] == stem
	})
}

// commonStem reports whether two names differ only as node1 and node2, or u and v, do.
func commonStem(first, second string) (stem string, paired bool) {
	a, b := pairedName().FindStringSubmatch(plain(first)), pairedName().FindStringSubmatch(plain(second))
	if a == nil || b == nil || a[1] != b[1] {
		return "", false
	}
	return a[1], slices.Contains(markPairs, a[2]+b[2]) || slices.Contains(markPairs, b[2]+a[2])
}

// isTitle reports whether a row above the data is no part of the table.
func isTitle(row scan.Row, body []scan.Row, separator byte, rule string) bool {
	if len(body) == 0 || row.Filled() < 2 {
		return slices.ContainsFunc(body, func(r scan.Row) bool { return r.Filled() > 1 }) && !scan.IsNumber(strings.Join(row.Cells, "")) && !recurs(row, body)
	}
	if rule != auto || scan.IsNumber(row.Cell(0)) && scan.IsNumber(row.Cell(1)) || recurs(row, body) {
		return false
	}
	below := body[1:]
	switch numbered := mostly(column(body, 0), scan.IsNumber) && mostly(column(body, 1), scan.IsNumber); {
	case isHeader(body[0], below) || numbered && (body[0].AfterGap || width(row) != usual(body, width)):
		return true
	case separator != scan.Blanks:
		return false
	case width(row) != usual(body, width):
		return !isWeight(row.Cell(2)) && (width(row) > 2 || body[0].AfterGap)
	}
	return body[0].AfterGap && len(below) > 1 && !slices.ContainsFunc(below, func(r scan.Row) bool { return r.AfterGap })
}

// hasRowNames reports whether the rows start with a cell that the header does
// not name, as R's write.table and pandas with spaces leave them.
func hasRowNames(header scan.Row, body []scan.Row) bool {
	if len(body) == 0 || len(header.Cells) != len(body[0].Cells)-1 || !isText(header.Cells[0]) || !distinct(column(body, 0)) {
		return false
	}
	if header.Quoted && body[0].Quoted && isInteger(body[0].Cells[0]) {
		return true
	}
	// The first column of a weighted path or cycle counts too, but its second has no node twice.
	return len(body) > 2 && counts(column(body, 0)) &&
		(header.From.Data[0] == ' ' || len(body) >= 10 && !body[0].AfterGap && !distinct(column(body, 1)))
}

// alignNames returns the name of each column, or nil if the header's words are not one to a column.
func alignNames(header scan.Row, body []scan.Row) []string {
	if hasRowNames(header, body) {
		return append([]string{""}, header.Cells...)
	}
	if len(body) > 0 && len(header.Cells) > usual(body, func(r scan.Row) int { return len(r.Cells) }) {
		if ends, named := namedEnds(header.Cells); !named || max(ends[0], ends[1]) > 1 {
			return nil
		}
	}
	return header.Cells
}

var nameSeparators = scan.NewPattern(`\s*[,;\t]\s*|\s+`)

// commentedNames returns the names in a last comment such as "# source, target, time".
func commentedNames(sample scan.Sample) []string {
	if len(sample.Comments) == 0 || len(sample.Rows) == 0 {
		return nil
	}
	names := nameSeparators().Split(strings.TrimLeft(sample.Comments[len(sample.Comments)-1], "#% \t"), -1)
	ends, named := namedEnds(names)
	if _, paired := commonStem(names[0], names[min(1, len(names)-1)]); (paired || named && ends == [2]int{0, 1}) && len(names) == usual(sample.Rows, width) {
		return names
	}
	return nil
}

func (c *columns) assignRoles() {
	c.weight = -1
	for _, pattern := range weightNames {
		if c.weight < 0 && len(c.names) > 2 {
			c.weight = findName(c.names, pattern)
		}
	}
	var named bool
	if c.ends, named = namedEnds(c.names); !named {
		c.ends = c.firstTwo()
	}
	// A third column that no header names is the weight, unless it holds text.
	if third := max(c.ends[0], c.ends[1]) + 1; len(c.names) <= third && c.weight < 0 || len(c.names) > third && isInteger(c.names[third]) {
		if cells := column(c.body, third); scan.Count(cells, isText) <= scan.Count(cells, isWeight) {
			c.weight = third
		}
	} else if c.weight >= 0 && !slices.ContainsFunc(column(c.body, c.weight), isWeight) && findName(c.names, weightNames[0]) < 0 {
		c.weight = -1 // a column such as "value" that holds no numbers
	}
}

// firstTwo returns the first two columns that are not empty, an arrow, an index, a time or the weight.
func (c *columns) firstTwo() [2]int {
	var free []int
	for k := range min(usual(c.body, width), 256) {
		if k != c.weight && (k >= len(c.names) || c.names[k] != "") && mostly(column(c.body, k), func(cell string) bool { return strings.Trim(cell, "<-=>|:") != "" }) {
			free = append(free, k)
		}
	}
	if len(free) < 2 {
		return [2]int{0, 1}
	}
	if len(free) > 2 && free[0] == 0 {
		numbered := counts(column(c.body, 0))
		if len(c.names) > free[2] {
			_, paired := commonStem(c.names[free[1]], c.names[free[2]])
			if indexName().MatchString(plain(c.names[0])) && (numbered || paired) || timeName().MatchString(plain(c.names[0])) {
				free = free[1:]
			}
		} else if numbered && len(c.body) > 2 && mostly(column(c.body, free[1]), isText) && mostly(column(c.body, free[2]), isText) {
			free = free[1:]
		}
	}
	return [2]int{free[0], free[1]}
}

package scan

import (
	"bytes"
	"slices"
)

// How much of the head a sample takes.
const (
	sampleRows  = 1000
	sampleCells = 1 << 15
)

// Row is a row of a [Sample].
type Row struct {
	Cells    []string
	From     Block // the head from this row on
	AfterGap bool  // an empty line comes before it
	Quoted   bool  // it starts with a quote
	tag      bool
}

// Cell returns cell k, which is empty past the row's end.
func (r Row) Cell(k int) string {
	if k >= len(r.Cells) {
		return ""
	}
	return r.Cells[k]
}

// Filled returns the number of cells that are not empty.
func (r Row) Filled() int {
	return Count(r.Cells, func(cell string) bool { return cell != "" })
}

// Sample is the first rows of a text, split at the separator that suits them.
type Sample struct {
	Dialect
	Rows     []Row
	Comments []string // those above the first row, with their marks
	Tagged   []Row    // comments that could be rows whose first label is a hashtag
	Whole    bool     // the file has no more rows
}

// Sample returns the first rows of t.
func (t *Text) Sample() Sample { return t.SampleAt(t.separator()) }

// SampleAt is [Text.Sample] for a known separator.
func (t *Text) SampleAt(separator byte) Sample {
	s := t.sample(Dialect{Separator: separator, TagWidth: -1}, sampleRows)
	// Where hashtags are labels, they show in the second column too.
	if k := slices.IndexFunc(s.Rows, func(r Row) bool { return len(r.Cell(1)) > 1 && r.Cell(1)[0] == '#' && isTag([]byte(r.Cell(1))) }); k >= 0 {
		s.TagWidth = len(s.Rows[k].Cells)
	} else {
		s.TagWidth = 0
	}
	s.Margin = maxCells
	for _, r := range s.Rows {
		if !r.tag {
			s.Margin = min(s.Margin, slices.IndexFunc(r.Cells, func(cell string) bool { return cell != "" }))
		}
	}
	s.Margin %= maxCells
	if tagged := slices.DeleteFunc(slices.Clone(s.Rows), func(r Row) bool { return !r.tag }); s.Margin > 0 || len(tagged) > 0 {
		s = t.sample(s.Dialect, sampleRows)
		s.Tagged = tagged
	}
	return s
}

// sample ends with a row of one cell at a line that it cannot split, which the parser will report.
func (t *Text) sample(d Dialect, rows int) Sample {
	s, splitter := Sample{Dialect: d}, Splitter{Dialect: d}
	b, gap := t.Head, false
	for cells := 0; len(b.Data) > 0 && len(s.Rows) < rows && (cells < sampleCells || len(s.Rows) < 8); {
		from := b
		found, err := splitter.Split(&b)
		line := Trim(splitter.Raw)
		switch {
		case found:
			row := Row{From: from, AfterGap: gap, Quoted: line[0] == '"', tag: IsComment(line)}
			for _, cell := range splitter.Cells {
				row.Cells = append(row.Cells, string(cell))
			}
			s.Rows, cells, gap = append(s.Rows, row), cells+len(row.Cells), false
		case err != nil:
			s.Rows = append(s.Rows, Row{Cells: []string{"?"}, From: from})
			return s
		case len(line) == 0 || !IsComment(line):
			gap = true
		case len(s.Rows) == 0 && len(s.Comments) < sampleRows:
			s.Comments = append(s.Comments, string(line))
		}
	}
	s.Whole = t.Ended && len(b.Data) == 0
	return s
}

// severalCells matches a cell that is really several, set apart by blanks:
// numbers, or an edge and NetworkX's dictionary.
var severalCells = NewPattern(`^\d+[ \t]+\d+(,?$|[ \t]+[-+.\d])|^\S+ \S+ \{`)

// separator returns the one that splits the most rows, or Blanks if none splits half of them.
func (t *Text) separator() byte {
	best, most := byte(Blanks), 0
	for _, separator := range []byte("\t;,") {
		rows := t.sample(Dialect{Separator: separator}, 100).Rows
		if len(rows) == 0 { // every row may start with a hashtag
			rows = t.sample(Dialect{Separator: separator, TagWidth: -1}, 100).Rows
		}
		split := Count(rows, func(r Row) bool {
			if len(r.Cells) < 2 || bytes.IndexByte(r.From.Next(), separator) < 0 {
				return false
			}
			return !severalCells().MatchString(r.Cells[0]) && (!IsNumber(r.Cells[0]) || !severalCells().MatchString(r.Cells[1]))
		})
		if split > most && 2*split >= len(rows) {
			best, most = separator, split
		}
	}
	return best
}

// Count returns the number of items that pass the test.
func Count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

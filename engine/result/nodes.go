package result

import (
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var signedNumber = regexp.MustCompile(`^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// GuardCell returns text as a CSV cell that no spreadsheet takes for a formula.
// Text that starts like one, with =, +, - or @, and is no plain number, gets an
// apostrophe in front; all else is unchanged. Apostrophes and spaces before the
// sign do not hide it, so two texts never give the same cell.
func GuardCell(text string) string {
	bare := strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) })
	switch first, _ := utf8.DecodeRuneInString(bare); first {
	case '=', '+', '-', '@', '＝', '＋', '－', '＠':
		if !signedNumber.MatchString(bare) {
			return "'" + text
		}
	}
	return text
}

func (nodes *Nodes) count() int {
	n := max(len(nodes.Labels), len(nodes.Degrees), len(nodes.Norms))
	if nodes.Positions != nil {
		n, _ = nodes.Positions.Dims()
	}
	return n
}

func (nodes *Nodes) dimension() (d int) {
	if nodes.Positions != nil {
		_, d = nodes.Positions.Dims()
	}
	return d
}

// column is a column of nodes.csv. Its cell appends the value for node i.
type column struct {
	name string
	cell func(line []byte, i int) []byte
}

func (nodes *Nodes) columns() []column {
	columns := []column{{"node", nodes.appendLabel}}
	if nodes.Degrees != nil {
		columns = append(columns, column{"degree", func(line []byte, i int) []byte {
			return strconv.AppendInt(line, int64(nodes.Degrees[i]), 10)
		}})
	}
	if nodes.Norms != nil {
		columns = append(columns, column{"norm", func(line []byte, i int) []byte { return AppendFloat(line, nodes.Norms[i]) }})
	}
	for k := range nodes.dimension() {
		columns = append(columns, column{"x" + strconv.Itoa(k+1), func(line []byte, i int) []byte {
			return AppendFloat(line, nodes.Positions.At(i, k))
		}})
	}
	if nodes.NormIsBound != nil {
		columns = append(columns, column{"norm_is_bound", func(line []byte, i int) []byte {
			if nodes.NormIsBound[i] {
				return append(line, '1')
			}
			return append(line, '0')
		}})
	}
	return columns
}

func (nodes *Nodes) writeCSV(w io.Writer) error {
	columns := nodes.columns()
	var line []byte
	for _, c := range columns {
		line = append(append(line, c.name...), ',')
	}
	for i, n := 0, nodes.count(); ; i++ {
		line[len(line)-1] = '\n'
		if _, err := w.Write(line); err != nil || i == n {
			return err
		}
		line = line[:0]
		for _, c := range columns {
			line = append(c.cell(line, i), ',')
		}
	}
}

func (nodes *Nodes) appendLabel(line []byte, i int) []byte {
	if nodes.Labels == nil {
		return strconv.AppendInt(line, int64(i), 10)
	}
	return AppendCell(line, nodes.Labels[i])
}

// AppendCell appends text as a guarded CSV cell. It quotes more than encoding/csv
// would: a spreadsheet may be set to split on semicolons, tabs or spaces, and
// what follows one could be a formula.
func AppendCell(line []byte, text string) []byte {
	if text = GuardCell(text); strings.ContainsAny(text, "\",; \t\r\n") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(line, text...)
}

// AppendFloat appends the shortest text that reads back as x, and nothing for NaN.
func AppendFloat(line []byte, x float64) []byte {
	if math.IsNaN(x) {
		return line
	}
	return strconv.AppendFloat(line, x, 'g', -1, 64)
}

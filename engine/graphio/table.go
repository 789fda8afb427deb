package graphio

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// Column names, as [plain] spells them.
var (
	rowName        = scan.NewPattern(`^(unnamed0|index|id|row|no|node|nodeid|label|name|point)$`)
	coordinateName = scan.NewPattern(`^x\d+$`)
	knotNames      = [...]scan.Pattern{scan.NewPattern(`^(t|x|innerproduct)$`), scan.NewPattern(`^(f|ft|p|y|prob|probability)$`)}
)

// ReadPoints reads one point a row from a .npy file or a text table. The layout does not apply.
func ReadPoints(ctx context.Context, path string, o Options) (*mat.Dense, error) {
	return scan.Read(ctx, path, o.Stdin, func(s *scan.Source) (*mat.Dense, error) {
		points, err := readTable(s, o, pointColumns, func(point []float64) error {
			if norm := math.Sqrt(model.Dot(point, point)); norm > 1+roundingSlack {
				return input.Errorf("the point has norm %.6g, outside the unit ball: scale the points, or remove a column that is no coordinate", norm)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if n, d := points.Dims(); d < 2 || d > model.MaxD {
			return nil, input.Errorf("the table is %d×%d, but it needs a point in each row and from 2 to %d columns", n, d, model.MaxD)
		}
		return points, nil
	})
}

// roundingSlack lets in unit vectors that were saved with four decimals.
const roundingSlack = 0x1p-12

// ReadLinkTable reads the link "table:path" from rows of t and f(t), in a .npy file or a text table.
func ReadLinkTable(path string) (*model.Table, error) {
	const memory = 32 << 20 // a million knots
	knots, err := scan.Read(context.Background(), path, nil, func(s *scan.Source) (*mat.Dense, error) {
		knots, err := readTable(s, Options{Memory: memory}, knotColumns, func([]float64) error { return nil })
		if err == nil && knots.RawMatrix().Cols != 2 {
			err = input.Errorf("a link table needs two columns, t and f, not %d", knots.RawMatrix().Cols)
		}
		return knots, err
	})
	if err != nil {
		return nil, err
	}
	return model.NewTable(path, mat.Col(nil, 0, knots), mat.Col(nil, 1, knots))
}

// pointColumns picks x1, x2, … if the header has them, as nodes.csv does.
func pointColumns(names []string) (picked []int) {
	for k, name := range names {
		if coordinateName().MatchString(plain(name)) {
			picked = append(picked, k)
		}
	}
	slices.SortStableFunc(picked, func(a, b int) int {
		first, _ := scan.Integer(plain(names[a])[1:])
		second, _ := scan.Integer(plain(names[b])[1:])
		return int(first - second)
	})
	if named := []int{findName(names, axisNames[0]), findName(names, axisNames[1])}; len(picked) < 2 && slices.Min(named) >= 0 && findName(names, axisNames[3]) < 0 {
		return slices.DeleteFunc(append(named, findName(names, axisNames[2])), func(k int) bool { return k < 0 })
	}
	return picked
}

var axisNames = [...]scan.Pattern{scan.NewPattern(`^x$`), scan.NewPattern(`^y$`), scan.NewPattern(`^z$`), scan.NewPattern(`^[a-w]$`)}

func knotColumns(names []string) []int {
	if picked := []int{findName(names, knotNames[0]), findName(names, knotNames[1])}; slices.Min(picked) >= 0 {
		return picked
	}
	return nil
}

// readTable reads a table of finite numbers, each row of which must pass check.
// From a header, pick may choose two or more columns; otherwise all that hold numbers and are no index serve.
func readTable(s *scan.Source, o Options, pick func(names []string) []int, check func(row []float64) error) (*mat.Dense, error) {
	job := &assemble.Job{Memory: o.Memory}
	if s.StartsWith(result.NPYMagic) {
		return readArrayTable(s, job, check)
	}
	text, err := scan.NewText(s)
	if err != nil {
		return nil, err
	}
	if err := refuseForeign(text.Head.Data, false); err != nil {
		return nil, err
	}
	sample := text.Sample()
	names, body := findTable(sample.Rows)
	if len(body) == 0 {
		return nil, input.Errorf("the file has no rows of numbers")
	}
	picked := pick(names)
	if len(picked) < 2 {
		picked = numberColumns(names, body)
	}
	if len(picked) == 0 {
		return nil, scan.Errorf(body[0].From.Line, "no column holds numbers")
	}
	var (
		mu    sync.Mutex
		parts = map[int64][]float64{} // the values of each block, by its first line
	)
	span := max(len(names), usual(body, width))
	err = text.Each(max(1, o.Config.Threads), body[0].From, func(_ int, b *scan.Block) error {
		first := b.Line
		values, err := readTableRows(b, sample.Dialect, span, picked, check)
		mu.Lock()
		defer mu.Unlock()
		parts[first] = values
		return cmp.Or(err, job.Reserve(2*8*int64(len(values))))
	})
	if err != nil {
		return nil, err
	}
	var inOrder [][]float64
	for _, line := range slices.Sorted(maps.Keys(parts)) {
		inOrder = append(inOrder, parts[line])
	}
	values := slices.Concat(inOrder...)
	return mat.NewDense(len(values)/len(picked), len(picked), values), nil
}

// readTableRows returns the picked cells of each row of a block. The table has span columns.
func readTableRows(b *scan.Block, dialect scan.Dialect, span int, picked []int, check func(row []float64) error) (values []float64, err error) {
	s, last := scan.Splitter{Dialect: dialect}, slices.Max(picked)
	for {
		if found, err := s.Next(b); !found {
			return values, err
		}
		if scan.Width(s.Cells) > span || len(s.Cells) <= last {
			return nil, scan.Errorf(s.Line, "the row has %s, but the table has %d columns", plural(int64(scan.Width(s.Cells)), "cell"), span)
		}
		for _, k := range picked {
			value, ok := scan.Number(s.Cells[k])
			if values = append(values, value); !ok {
				return nil, scan.Errorf(s.Line, "%.40q, in column %d, is not a finite number", s.Cells[k], k+1)
			}
		}
		if err := check(values[len(values)-len(picked):]); err != nil {
			return nil, scan.At(s.Line, err)
		}
	}
}

// findTable returns the column names, if any, and the rows from the first that holds numbers.
func findTable(rows []scan.Row) (names []string, body []scan.Row) {
	span := usual(rows, width)
	first := slices.IndexFunc(rows, func(row scan.Row) bool {
		numbers := scan.Count(row.Cells, scan.IsNumber)
		return numbers == row.Filled() || numbers > 1 && width(row) >= span-1 || 2*numbers >= span && width(row) == span
	})
	if first < 0 {
		return nil, nil
	}
	if isDefaultHeader(rows[first], rows[first+1:]) {
		first++
	}
	if body = rows[first:]; first == 0 {
		return nil, body
	}
	switch header := rows[first-1]; {
	case len(header.Cells) == len(body[0].Cells)-1 && (body[0].Quoted || counts(column(body, 0)) && len(body) > 2):
		names = append([]string{""}, header.Cells...)
	case width(header) == span:
		names = header.Cells
	}
	return names, body
}

// isDefaultHeader reports whether a row is pandas' 0,1,2,… and no data. Pandas writes the number 1 as 1.0.
func isDefaultHeader(row scan.Row, body []scan.Row) bool {
	names := row.Cells[:width(row)]
	if len(body) == 0 || len(names) < 2 || !counts(names[1:]) || !counts(names) && (names[0] != "" || len(names) == 2) {
		return false
	}
	if len(names) > 2 {
		return true
	}
	// A link may start at the knot (0, 1), but then no t below 0 follows.
	return names[0] == "0" && slices.ContainsFunc(column(body, 0), func(cell string) bool { return strings.HasPrefix(cell, "-") }) &&
		!slices.ContainsFunc(body, func(r scan.Row) bool { return slices.ContainsFunc(r.Cells, isInteger) })
}

// numberColumns returns the columns that hold numbers and do not merely name the rows.
func numberColumns(names []string, body []scan.Row) (picked []int) {
	for k := range usual(body, width) {
		cells := column(body, k)
		index := k < len(names) && (names[k] == "" || rowName().MatchString(plain(names[k]))) || k == 0 && len(body) > 2 && counts(cells)
		if !index && 2*scan.Count(cells, scan.IsNumber) >= len(cells) {
			picked = append(picked, k)
		}
	}
	return picked
}

func readArrayTable(s *scan.Source, job *assemble.Job, check func(row []float64) error) (*mat.Dense, error) {
	a, err := readArrayHeader(s)
	if err != nil {
		return nil, err
	}
	if a.rows < 1 || a.rows > assemble.MaxNodes || a.cols < 1 || a.cols > model.MaxD {
		return nil, input.Errorf("the array is %d×%d, but it needs from 1 to %d rows and at most %d columns", a.rows, a.cols, assemble.MaxNodes, model.MaxD)
	}
	if err := job.Reserve(8 * a.rows * a.cols); err != nil {
		return nil, err
	}
	rows, cols := int(a.rows), int(a.cols)
	var values []float64 // grows with what the file holds, not with what it claims
	for data := make([]byte, 1<<16); len(values) < rows*cols; {
		part := data[:min(len(data), (rows*cols-len(values))*a.size)]
		if err := s.Fill(part); err != nil {
			return nil, err
		}
		for ; len(part) > 0; part = part[a.size:] {
			values = append(values, a.value(part))
		}
	}
	table := mat.NewDense(rows, cols, values)
	if a.fortran {
		table = mat.DenseCopyOf(mat.NewDense(cols, rows, values).T())
	}
	for i := range rows {
		row := table.RawRowView(i)
		if slices.ContainsFunc(row, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			return nil, input.Errorf("row [%d] holds a number that is not finite", i)
		}
		if err := check(row); err != nil {
			return nil, input.Errorf("row [%d]: %w", i, err)
		}
	}
	return table, s.End()
}

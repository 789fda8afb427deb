package graphio

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync/atomic"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
)

// matrixRow is a row of a dense text matrix, before its place is known.
type matrixRow struct {
	line     int64
	label    string
	edges    assemble.Bits
	weighted assemble.Bits // the edges whose weight is not 1; nil if there are none
	odd      string        // a cell that is no number, which only the diagonal may hold
	oddAt    int
}

func (r *reader) readMatrix(ctx context.Context, sample scan.Sample, g grid) error {
	r.Input.Format, r.mirrored = Matrix, true
	r.source.AllowAnyRatio()
	if err := assemble.CheckNodes(int64(g.n)); err != nil {
		return err
	}
	rows, err := r.readMatrixRows(sample.Dialect, g)
	if err != nil {
		return err
	}
	if len(rows) != g.n {
		return scan.Errorf(r.text.Lines(), "the matrix has %s and %d columns, so it is truncated or not square (for an edge list, use --format edgelist)", plural(int64(len(rows)), "row"), g.n)
	}
	places, err := r.matchLabels(g, rows)
	if err != nil {
		return err
	}
	square := make([]assemble.Bits, g.n)
	for i, row := range rows {
		if square[i], err = r.placeRow(i, row, places); err != nil {
			return err
		}
	}
	r.Graph, err = r.job.Dense(ctx, g.n, func(lo, hi int) ([]assemble.Bits, error) { return square[lo:hi], nil })
	return err
}

func (r *reader) readMatrixRows(dialect scan.Dialect, g grid) ([]matrixRow, error) {
	type worker struct {
		splitter scan.Splitter
		values   weightCache
		rows     []matrixRow
	}
	workers := make([]worker, len(r.tallies))
	var count atomic.Int64
	err := r.text.Each(len(workers), g.body[0].From, func(k int, b *scan.Block) error {
		w := &workers[k]
		for w.splitter.Dialect = dialect; ; {
			if found, err := w.splitter.Next(b); !found {
				return err
			}
			row, err := r.parseMatrixRow(g, w.splitter.Cells, &w.values, &r.tallies[k])
			if row.line = w.splitter.Line; err != nil {
				return scan.At(row.line, err)
			}
			if w.rows = append(w.rows, row); count.Add(1) > int64(g.n) {
				return scan.Errorf(row.line, "the matrix has more rows than its %d columns, so it is not square (for an edge list, use --format edgelist)", g.n)
			}
		}
	})
	var rows []matrixRow
	for _, w := range workers {
		rows = append(rows, w.rows...)
	}
	slices.SortFunc(rows, func(a, b matrixRow) int { return cmp.Compare(a.line, b.line) })
	return rows, err
}

func (r *reader) parseMatrixRow(g grid, cells [][]byte, values *weightCache, t *tally) (row matrixRow, err error) {
	if g.labelled {
		row.label, cells = string(cells[0]), cells[1:]
	}
	if len(cells) < g.n || scan.Width(cells) > g.n {
		return row, input.Errorf("the row has %s, but the matrix has %d columns", plural(int64(scan.Width(cells)), "number"), g.n)
	}
	size := assemble.RowBytes(g.n)
	if err := r.job.Reserve(2 * int64(size)); err != nil {
		return row, err
	}
	row.edges = make(assemble.Bits, size)
	for j, cell := range cells[:g.n] {
		if len(cell) == 1 && cell[0]-'0' <= 1 {
			row.edges[j>>3] |= cell[0] & 1 << (j & 7)
			continue
		}
		weight, ok := values.parse(cell)
		if !ok && len(cell) > 0 {
			if row.odd != "" {
				return row, input.Errorf("the cells %.40q and %.40q are not finite numbers", row.odd, cell)
			}
			row.odd, row.oddAt = string(cell), j
			continue
		}
		if edge, err := r.isEdge(weight); err != nil {
			return row, err
		} else if edge {
			row.edges.Set(j)
			if weight != 1 {
				if row.weighted == nil {
					row.weighted = make(assemble.Bits, size)
				}
				row.weighted.Set(j)
			}
		} else if weight != 0 {
			t.zeros++
		}
	}
	return row, nil
}

// placeRow counts row i, and returns it with column j moved to places[j], unless places is nil.
func (r *reader) placeRow(i int, row matrixRow, places []int) (assemble.Bits, error) {
	t, diagonal := &r.tallies[0], i
	if places != nil {
		diagonal = slices.Index(places, i)
	}
	if row.odd != "" && row.oddAt != diagonal {
		return nil, scan.Errorf(row.line, "the cell %.40q, in column %d of the matrix, is not a finite number", row.odd, row.oddAt+1)
	}
	if row.edges.Has(diagonal) {
		t.loops++
	}
	for j := range row.weighted.All() {
		if j != diagonal {
			t.weighted++
		}
	}
	if places == nil {
		return row.edges, nil
	}
	moved := slices.Clone(row.edges)
	clear(row.edges)
	for j := range moved.All() {
		row.edges.Set(places[j])
	}
	return row.edges, nil
}

// defaultName matches the names that R and pandas give to columns that have none.
var defaultName = scan.NewPattern(`^[vx]?(\d+)$`)

// matchLabels sets the labels. If the columns are in another order than the rows, it returns the row of each.
func (r *reader) matchLabels(g grid, rows []matrixRow) (places []int, err error) {
	if !g.labelled {
		if r.Labels = g.names; !distinct(g.names) {
			return nil, scan.Errorf(rows[0].line-1, "two columns have the same name")
		}
		return nil, nil
	}
	rowOf := map[string]int{}
	for i, row := range rows {
		if _, seen := rowOf[row.label]; seen || row.label == "" {
			return nil, scan.Errorf(row.line, "the label %.40q is empty or is that of an earlier row", row.label)
		}
		rowOf[row.label], r.Labels = i, append(r.Labels, row.label)
	}
	if len(g.names) == 0 || slices.Equal(g.names, r.Labels) {
		return nil, nil
	}
	if sameNames(r.Labels, g.names) && distinct(g.names) {
		for _, name := range g.names {
			places = append(places, rowOf[name])
		}
		return places, nil
	}
	for j, name := range g.names {
		// R turns the column name "3 a" into X3.a.
		spelt, label := plain(name), plain(r.Labels[j])
		number := defaultName().FindStringSubmatch(spelt)
		if r.Format != Matrix && spelt != label && spelt != "x"+label && (number == nil || number[1] != strconv.Itoa(j) && number[1] != strconv.Itoa(j+1)) {
			return nil, scan.Errorf(rows[j].line, "the row is labelled %.40q but its column %.40q: if they are the same nodes in the same order, use --format matrix", r.Labels[j], name)
		}
	}
	return nil, nil
}

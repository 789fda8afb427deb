package report

import (
	"context"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/engine/sweep"
)

// resultColumns returns the columns of results.csv: what names a run, its
// result under the JSON names, and the host.
func resultColumns(records []sweep.Record) []column[sweep.Record] {
	var columns, last []column[sweep.Record]
	seen := map[string]bool{"version": true} // the result has it as backend.version
	for _, c := range columnsOf(records) {
		c.name = strings.TrimPrefix(c.name, "result.")
		switch {
		case seen[c.name]:
		case c.name == "format" || c.name == "host":
			last = append(last, c)
		default:
			columns = append(columns, c)
		}
		seen[c.name] = true
	}
	return append(columns, last...)
}

// csvFile returns rows as a CSV file with a header, formatted on many threads.
func csvFile[Row any](ctx context.Context, path string, threads int, rows []Row, columns []column[Row]) result.File {
	const rowsPerBlock = 512
	return result.File{Name: path, Write: func(w io.Writer) error {
		var names []string
		for _, c := range columns {
			names = append(names, c.name)
		}
		if _, err := io.WriteString(w, strings.Join(names, ",")+"\n"); err != nil {
			return err
		}
		blocks := make([][]byte, 4*threads)
		for rows := range slices.Chunk(rows, rowsPerBlock*len(blocks)) {
			err := sched.Ranges(ctx, threads, len(rows), rowsPerBlock, func(_, lo, hi int) {
				blocks[lo/rowsPerBlock] = appendRows(blocks[lo/rowsPerBlock][:0], rows[lo:hi], columns)
			})
			for k := 0; k*rowsPerBlock < len(rows) && err == nil; k++ {
				_, err = w.Write(blocks[k])
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

func appendRows[Row any](text []byte, rows []Row, columns []column[Row]) []byte {
	for k := range rows {
		for _, c := range columns {
			text = append(appendValue(text, c.value(&rows[k])), ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}

func appendValue(text []byte, v reflect.Value) []byte {
	switch {
	case !v.IsValid():
		return text
	case v.CanFloat():
		return result.AppendFloat(text, v.Float())
	case v.CanInt():
		return strconv.AppendInt(text, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(text, v.Uint(), 10)
	case v.Kind() == reflect.Bool: // R takes only capitals for a truth value
		return append(text, strings.ToUpper(strconv.FormatBool(v.Bool()))...)
	}
	if lines, ok := reflect.TypeAssert[[]string](v); ok {
		return result.AppendCell(text, strings.Join(lines, " | "))
	}
	return result.AppendCell(text, v.String())
}

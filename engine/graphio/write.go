package graphio

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/pgzip"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// Origin tells where a graph comes from, for the formats that keep that, and how to go through it.
type Origin struct {
	Model     *model.Model // nil if it was not sampled
	OwnPoints bool         // it was sampled on the user's points, not on the model's
	Threads   int
}

// Writer writes a graph in one format. It goes through every tile, and holds only a panel at a time.
type Writer func(ctx context.Context, w io.Writer, g graph.Graph, o Origin) error

var writers = map[string]Writer{
	".txt":      byRows(edgeRows(" ")),
	".edges":    byRows(edgeRows(" ")),
	".el":       byRows(edgeRows(" ")),
	".tsv":      byRows(edgeRows("\t")),
	".edgelist": byRows(bareEdgeRows),
	".csv":      byRows(csvRows),
	".mtx":      byRows(matrixMarketRows),
	".graph":    byRows(metisRows),
	".metis":    byRows(metisRows),
	".npy":      byRows(npyRows),
	".rgg":      writeRGG,
}

// Extensions returns those that [WriterFor] knows.
func Extensions() []string { return slices.Sorted(maps.Keys(writers)) }

// WriterFor returns the writer that the extension of path asks for. It compresses if .gz follows.
func WriterFor(path string) (Writer, error) {
	write, err := byExtension(writers, path)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, w io.Writer, g graph.Graph, o Origin) error {
		return packIfNamed(path, w, o.Threads, func(w io.Writer) error { return write(ctx, w, g, o) })
	}, nil
}

// ListsIsolatedAsLoops reports whether the format of path has no other way to keep an isolated node.
func ListsIsolatedAsLoops(path string) bool {
	return extension(path) == ".edgelist" || extension(path) == ".csv"
}

// PointsWriter writes one point a row, so that [ReadPoints] gives back the same numbers.
type PointsWriter func(w io.Writer, points *mat.Dense) error

var pointsWriters = map[string]PointsWriter{
	".npy": func(w io.Writer, points *mat.Dense) error { return result.WriteNPY(w, points) },
	".csv": tableWriter("", ','),
	".tsv": tableWriter("", '\t'),
	".txt": tableWriter("# ", ' '),
}

// PointsWriterFor is [WriterFor] for points.
func PointsWriterFor(path string) (PointsWriter, error) {
	write, err := byExtension(pointsWriters, path)
	if err != nil {
		return nil, err
	}
	return func(w io.Writer, points *mat.Dense) error {
		return packIfNamed(path, w, 1, func(w io.Writer) error { return write(w, points) })
	}, nil
}

// tableWriter names the columns x1, x2, … in a first line that starts with mark.
func tableWriter(mark string, separator byte) PointsWriter {
	return func(w io.Writer, points *mat.Dense) error {
		n, d := points.Dims()
		line := []byte(mark)
		for k := range d {
			line = append(strconv.AppendInt(append(line, 'x'), int64(k+1), 10), separator)
		}
		for i := 0; ; i++ {
			line[len(line)-1] = '\n'
			if _, err := w.Write(line); err != nil || i == n {
				return err
			}
			line = line[:0]
			for _, x := range points.RawRowView(i) {
				line = append(result.AppendFloat(line, x), separator)
			}
		}
	}
}

func byExtension[T any](choices map[string]T, path string) (T, error) {
	choice, known := choices[extension(path)]
	if !known {
		return choice, input.Errorf("the name %q must end in one of %s, and perhaps then .gz, to choose a format",
			path, strings.Join(slices.Sorted(maps.Keys(choices)), " "))
	}
	return choice, nil
}

const gzipBlock = 1 << 20 // what a thread compresses at a time

// packIfNamed compresses what write writes if path ends in .gz.
func packIfNamed(path string, w io.Writer, threads int, write func(io.Writer) error) error {
	if !strings.HasSuffix(strings.ToLower(path), ".gz") {
		return write(w)
	}
	packer := pgzip.NewWriter(w)
	packer.ModTime = time.Unix(0, 0) // none
	if err := packer.SetConcurrency(gzipBlock, max(1, threads)); err != nil {
		return err
	}
	return cmp.Or(write(packer), packer.Close())
}

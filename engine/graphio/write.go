package graphio

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
)

// Origin tells where a graph comes from, for the formats that keep that, and how to go through it.
type Origin struct {
	Model     *model.Model // nil if it was not sampled
	OwnPoints bool         // it was sampled on the user's points, not on the model's
	Threads   int
}

// Writer writes a graph in one format. It holds only a few panels of the graph at a time.
type Writer func(ctx context.Context, w io.Writer, g graph.Graph, o Origin) error

var writers = map[string]Writer{
	".txt":      edgeWriter(' '),
	".edges":    edgeWriter(' '),
	".tsv":      edgeWriter('\t'),
	".edgelist": writeBareEdges,
	".csv":      writeCSV,
	".mtx":      writeMatrixMarket,
	".graph":    writeMETIS,
	".metis":    writeMETIS,
	".npy":      writeNPY,
	".rgg":      writeRGG,
}

// Extensions returns those that [WriterFor] knows.
func Extensions() []string { return slices.Sorted(maps.Keys(writers)) }

// WriterFor returns the writer that the extension of path asks for. It compresses if .gz follows.
func WriterFor(path string) (Writer, error) {
	write, known := writers[extension(path)]
	if !known {
		return nil, input.Errorf("the name %q must end in one of %s, and perhaps then .gz, to choose a format", path, strings.Join(Extensions(), " "))
	}
	if !strings.HasSuffix(strings.ToLower(path), ".gz") {
		return write, nil
	}
	return func(ctx context.Context, w io.Writer, g graph.Graph, o Origin) error {
		packer := gzip.NewWriter(w)
		if err := write(ctx, packer, g, o); err != nil {
			return err
		}
		return packer.Close()
	}, nil
}

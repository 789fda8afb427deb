package graphio_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/kernels"
)

// failer is what tests and property tests have in common.
type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var bestTier, _ = kernels.Select("auto")

func config(threads int) kernels.Config {
	return kernels.Config{Tier: bestTier, Threads: threads}
}

func readBytes(data string, layout graphio.Layout) (*graphio.File, error) {
	return graphio.Read(context.Background(), "-", graphio.Options{Layout: layout, Memory: 256 << 20, Config: config(3), Stdin: strings.NewReader(data)})
}

func writeFile(path, data string) error { return os.WriteFile(path, []byte(data), 0o600) }

func save(t testing.TB, name, data string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, writeFile(path, data))
	return path
}

func gzipped(data string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(data))
	_ = w.Close()
	return packed.String()
}

func rowsOf(t failer, g graph.Graph) [][]int32 {
	var rows [][]int32
	must(t, graph.EachRow(context.Background(), g, func(_ int, row []int32) error {
		rows = append(rows, append([]int32{}, row...))
		return nil
	}))
	return rows
}

func label(file *graphio.File, i int) string {
	if file.Labels == nil {
		return strconv.Itoa(i)
	}
	return file.Labels[i]
}

// spell lists, in the order of the nodes, each edge as a-b and each isolated node.
func spell(t failer, file *graphio.File) string {
	var parts []string
	for i, row := range rowsOf(t, file.Graph) {
		if len(row) == 0 {
			parts = append(parts, label(file, i))
		}
		for _, j := range row {
			if int(j) > i {
				parts = append(parts, fmt.Sprintf("%s-%s", label(file, i), label(file, int(j))))
			}
		}
	}
	return strings.Join(parts, " ")
}

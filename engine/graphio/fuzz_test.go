package graphio_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
)

func checkRefusal(t *testing.T, err error) {
	if !input.Is(err) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("%q is no input error of one line", err)
	}
}

// fuzzFormat checks that any bytes give a simple undirected graph or a clean refusal.
func fuzzFormat(f *testing.F, format string, seeds ...string) {
	for _, c := range layouts {
		if file, err := readBytes(c.text, graphio.Layout{}); format == "auto" || err == nil && file.Input.Format == format {
			seeds = append(seeds, c.text)
		}
	}
	for _, c := range refusals {
		seeds = append(seeds, c.text)
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		file, err := graphio.Read(t.Context(), "-", graphio.Options{
			Layout: graphio.Layout{Format: format}, Memory: 1 << 20, Stdin: strings.NewReader(data),
		})
		if err != nil {
			checkRefusal(t, err)
			return
		}
		rows := rowsOf(t, file.Graph)
		if labels := slices.Compact(slices.Sorted(slices.Values(file.Labels))); len(rows) == 0 || labels != nil && len(labels) != len(rows) {
			t.Fatalf("%d nodes have the labels %q", len(rows), file.Labels)
		}
		for i, row := range rows {
			for k, j := range row {
				if _, mutual := slices.BinarySearch(rows[j], int32(i)); !mutual || int(j) == i || k > 0 && row[k-1] >= j {
					t.Fatalf("row %d is %v", i, row)
				}
			}
		}
	})
}

func FuzzDetection(f *testing.F)    { fuzzFormat(f, "auto") }
func FuzzEdgeList(f *testing.F)     { fuzzFormat(f, "edgelist", strings.Repeat("12 345 1.0\n", 9)) }
func FuzzMatrix(f *testing.F)       { fuzzFormat(f, "matrix") }
func FuzzMatrixMarket(f *testing.F) { fuzzFormat(f, "mtx") }
func FuzzMETIS(f *testing.F)        { fuzzFormat(f, "metis") }

func FuzzNPY(f *testing.F) {
	fuzzFormat(f, "npy", npy("|b1", 3, 3, false, []byte{0, 1, 0, 0, 1, 1, 0, 0, 0}), npy("<f4", 2, 2, true, []float32{0, 0.5, 1, 0}))
}

func FuzzRGG(f *testing.F) {
	stored, err := os.ReadFile("testdata/version1.rgg")
	must(f, err)
	fuzzFormat(f, "rgg", string(stored), string(stored[:200]))
}

func FuzzPoints(f *testing.F) {
	for _, text := range pointFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, data string) {
		points, err := graphio.ReadPoints(t.Context(), "-", graphio.Options{Memory: 1 << 20, Stdin: strings.NewReader(data)})
		if err != nil {
			checkRefusal(t, err)
			return
		}
		for _, x := range points.RawMatrix().Data {
			if inside := x*x < 1.001; !inside {
				t.Fatalf("a point has the coordinate %v", x)
			}
		}
	})
}

package graphio_test

import (
	"fmt"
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

// FuzzQuickPaths checks them against the general parsers, which get the same rows with other blanks.
func FuzzQuickPaths(f *testing.F) {
	f.Add("1 2\n2 3 1.0\n3 1 5e-1 77\n4 4 0\n012 1 10E-1\n")
	f.Add("1,2,\n2,3,.1e1,x\n999999999,1000000000,0.0\n")
	f.Add("2 3\n1 3\n1 2\n")
	f.Fuzz(func(t *testing.T, rows string) {
		if strings.ContainsFunc(rows, func(c rune) bool { return c != '\n' && c != '\t' && (c < ' ' || c > '~' || c == '"') }) {
			t.Skip()
		}
		rows += "\n"
		indented, padding := strings.ReplaceAll("\n"+rows, "\n", "\n "), strings.Repeat("%\n", 40)
		size := fmt.Sprintln("%%MatrixMarket matrix coordinate real general\n99 99", strings.Count(rows, "\n"))
		header := fmt.Sprintln(strings.Count(rows, "\n"), len(strings.Fields(rows)))
		for format, texts := range map[string][2]string{
			"edgelist": {"\n" + rows, indented},
			"mtx":      {size + "\n" + rows, size + indented},
			"metis":    {header + rows, header + strings.ReplaceAll(rows, " ", "\t")},
		} {
			var read [2]string
			for k, text := range texts {
				if file, err := readBytes(text+padding, graphio.Layout{Format: format, Header: "no"}); err == nil {
					file.Input.Weighted = 0 // a weight of twenty digits may round to 1
					read[k] = fmt.Sprint(file.Input, spell(t, file))
				}
			}
			if read[0] != read[1] {
				t.Fatalf("as %s, the quick path gives %q and the other %q", format, read[0], read[1])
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

func FuzzLinkTable(f *testing.F) {
	f.Add("t,f\n-1,0\n0.5,0.25\n1,1\n")
	f.Add(npy("<f8", 2, 2, false, []float64{-1, 0, 1, 0.5}))
	f.Fuzz(func(t *testing.T, data string) {
		table, err := graphio.ReadLinkTable(save(t, "link", data))
		if err != nil {
			checkRefusal(t, err)
			return
		}
		for _, at := range []float64{-1, -0.3, 0, 0.7, 1} {
			if valid := table.Prob(at) >= 0 && table.Prob(at) <= 1; !valid {
				t.Fatalf("f(%v) is %v", at, table.Prob(at))
			}
		}
	})
}

package graphio_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graphio"
)

// TestPublicGraphs reads files that are kept beside the repository, if they are there.
func TestPublicGraphs(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "shared", "graphs")
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Skip("no public graphs beside the repository")
	}
	var graphs []struct {
		File               string
		N, Edges, Isolated int
		MaxDegree          int `json:"max_degree"`
		Largest            []float64
	}
	must(t, json.Unmarshal(data, &graphs))
	for _, want := range graphs {
		path := filepath.Join(dir, want.File)
		file, err := graphio.Read(t.Context(), path, graphio.Options{Config: config(2)})
		must(t, err)
		rows := rowsOf(t, file.Graph)
		var entries, isolated, most int
		for _, row := range rows {
			if entries, most = entries+len(row), max(most, len(row)); len(row) == 0 {
				isolated++
			}
		}
		if got := []int{len(rows), entries / 2, isolated, most}; !slices.Equal(got, []int{want.N, want.Edges, want.Isolated, want.MaxDegree}) {
			t.Errorf("%s gives %v, not %+v", want.File, got, want)
		}

		content, err := os.ReadFile(path)
		must(t, err)
		piped, err := readBytes(string(content), graphio.Layout{})
		if err != nil || spell(t, piped) != spell(t, file) {
			t.Errorf("%s reads otherwise without its name: %v", want.File, err)
		}

		if len(rows) < 400 {
			a := mat.NewSymDense(len(rows), nil)
			for i, row := range rows {
				for _, j := range row {
					a.SetSym(i, int(j), 1)
				}
			}
			var eigen mat.EigenSym
			eigen.Factorize(a, false)
			if top := slices.Max(eigen.Values(nil)); math.Abs(top-want.Largest[0]) > 1e-6*top {
				t.Errorf("%s has the top eigenvalue %v, not %v", want.File, top, want.Largest[0])
			}
		}
	}
}

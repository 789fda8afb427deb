package graphio_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
)

func sampled(t testing.TB, m model.Model, store bool) graph.Graph {
	points, err := m.Points(t.Context(), 1)
	must(t, err)
	g, err := graph.Sample(t.Context(), m, points, store, config(2))
	must(t, err)
	return g
}

// The file was written by the first release. It must open in every later one, and never be written again.
func TestRGGVersion1(t *testing.T) {
	const path = "testdata/version1.rgg"
	want := model.Model{N: 300, D: 3, Nu: 0.5, Link: model.Logistic{R: -5}, Seed: 1<<63 + 7}
	file, err := graphio.Read(t.Context(), path, graphio.Options{})
	must(t, err)
	if *file.Model != want || !reflect.DeepEqual(rowsOf(t, file.Graph), rowsOf(t, sampled(t, want, true))) {
		t.Errorf("the file holds another graph than that of %+v", file.Model)
	}
	stored, err := os.ReadFile(path)
	must(t, err)
	if written(t, sampled(t, want, false), path, graphio.Origin{Model: &want, Threads: 3}) != string(stored) {
		t.Error("the bytes of the format have changed, but not its version")
	}
}

type ownLink struct{ model.Linear }

func TestRGGKeepsAModelThatDeterminesTheGraph(t *testing.T) {
	table, err := model.NewTable("gone.csv", []float64{1, -1, 0.1}, []float64{0.9, 0.1, 0.3})
	must(t, err)
	for _, c := range []struct {
		link            model.Link
		ownPoints, kept bool
	}{{table, false, true}, {model.Linear{}, false, true}, {model.Linear{}, true, false}, {ownLink{}, false, false}} {
		m := &model.Model{N: 20, D: 2, Link: c.link}
		file, err := readBytes(written(t, sampled(t, *m, true), ".rgg", graphio.Origin{Model: m, OwnPoints: c.ownPoints}), graphio.Layout{})
		must(t, err)
		if c.kept && !reflect.DeepEqual(file.Model, m) || !c.kept && file.Model != nil {
			t.Errorf("%+v gives the model %+v", c, file.Model)
		}
	}
}

func TestDamagedRGG(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.rgg")
	must(t, err)
	for at := 0; at < len(stored); at += 1 + at/8 {
		flipped := []byte(string(stored))
		flipped[at] ^= 4
		for _, data := range []string{string(flipped), string(stored[:at]), string(stored[:len(stored)-1]), string(stored) + "\n"} {
			if _, err := readBytes(data, graphio.Layout{Format: "rgg"}); !input.Is(err) {
				t.Fatalf("damage at byte %d gives %v", at, err)
			}
		}
	}
	stored[8] = 2
	if _, err := readBytes(string(stored), graphio.Layout{}); err == nil || !strings.Contains(err.Error(), "newer rggbench") {
		t.Errorf("a later version gives %v", err)
	}
}

package engine_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
)

// generated has isolated nodes, and more than one tile.
var generated = model.Model{N: 301, D: 3, Nu: 0.5, Link: model.Threshold{Tau: 0.6}, Seed: 4}

func TestGenerateWritesTheGraphOfItsPoints(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, extension := range append(graphio.Extensions(), ".txt.gz") {
		files := engine.Files{Graph: "graph" + extension, Points: "points.npy", Overwrite: true}
		r, err := engine.Generate(t.Context(), generated, files, engine.Options{Threads: 3})
		if err != nil {
			t.Fatal(err)
		}
		points, pointsErr := graphio.ReadPoints(t.Context(), files.Points, graphio.Options{})
		file, err := graphio.Read(t.Context(), files.Graph, graphio.Options{})
		if err := errors.Join(err, pointsErr); err != nil || file.Graph.N() != generated.N || r.Isolated == 0 {
			t.Fatalf("%s: %v, or nodes are lost", extension, err)
		}
		var ends int64
		if err := graph.EachRow(t.Context(), file.Graph, func(i int, neighbours []int32) error {
			var want []int32
			for j := range generated.N {
				if j != i && mat.Dot(points.RowView(i), points.RowView(j)) >= 0.6 {
					want = append(want, int32(j))
				}
			}
			if ends += int64(len(want)); !slices.Equal(neighbours, want) {
				t.Fatalf("%s gives node %d the neighbours %v, not %v", extension, i, neighbours, want)
			}
			return nil
		}); err != nil || ends != 2*r.Edges {
			t.Errorf("%s: %v, or %d edges are reported for %d", extension, err, r.Edges, ends/2)
		}
	}
}

func TestGenerateOnSavedPointsGivesTheSameFile(t *testing.T) {
	t.Chdir(t.TempDir())
	m := generated
	m.Link = model.Logistic{R: -5}
	for k, points := range []string{"p.npy", "p.csv", "p.tsv", "p.txt.gz"} {
		_, err := engine.Generate(t.Context(), m, engine.Files{Graph: "drawn.mtx", Points: points, Overwrite: true}, engine.Options{Threads: 1})
		r, again := engine.Generate(t.Context(), model.Model{Link: m.Link, Seed: m.Seed},
			engine.Files{Graph: "own.mtx", FromPoints: points, Overwrite: true}, engine.Options{Threads: []int{1, 3, 7, 128}[k]})
		drawn, drawnErr := os.ReadFile("drawn.mtx")
		own, ownErr := os.ReadFile("own.mtx")
		if err := errors.Join(err, again, drawnErr, ownErr); err != nil {
			t.Fatal(err)
		}
		if string(own) != string(drawn) || r.N != m.N || r.D != m.D || r.Nu != nil {
			t.Errorf("%s gives another graph, or the result %+v", points, r)
		}
	}
}

func TestGenerateRefusesBeforeItWrites(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	const mine = "0.1,0.2\n0.3,0.4\n"
	if err := os.WriteFile("mine.csv", []byte(mine), 0o600); err != nil {
		t.Fatal(err)
	}
	for cause, files := range map[string]engine.Files{
		"must end in one of .csv .edgelist": {Graph: "g.gml"},
		"must end in one of .csv .npy":      {Graph: "g.mtx", Points: "p.mtx"},
		"use --overwrite":                   {Graph: "g.mtx", Points: "mine.csv"},
		"cannot both go":                    {Graph: "new/g.npy", Points: filepath.Join(dir, "new", "g.npy")},
		"holds the points":                  {Graph: "./mine.csv", FromPoints: "mine.csv", Overwrite: true},
		"no such file":                      {Graph: "g.mtx", FromPoints: "gone.csv"},
	} {
		if _, err := engine.Generate(t.Context(), generated, files, engine.Options{}); !input.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gives %v", files, err)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := engine.Generate(stopped, generated, engine.Files{Graph: "new/g.mtx"}, engine.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
	left, _ := os.ReadDir(".")
	if kept, _ := os.ReadFile("mine.csv"); len(left) != 1 || string(kept) != mine {
		t.Errorf("the directory holds %v", left)
	}
}

func TestGenerateOnAFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no device that is always full")
	}
	t.Chdir(t.TempDir())
	if err := os.Symlink("/dev/full", "graph.txt"); err != nil {
		t.Fatal(err)
	}
	_, err := engine.Generate(t.Context(), generated, engine.Files{Graph: "graph.txt", Points: "points.npy"}, engine.Options{})
	if left, _ := os.ReadDir("."); !errors.Is(err, syscall.ENOSPC) || input.Is(err) || len(left) != 1 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}

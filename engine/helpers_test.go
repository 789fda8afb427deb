package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/model"
)

// must returns a value, or panics with the error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// usual returns the model of the uniform ball in three dimensions, with seed 1.
func usual(n int, link string) model.Model {
	return model.Model{N: n, D: 3, Nu: 0.5, Link: must(ParseLink(link)), Seed: 1}
}

// edgeFile saves the graph on n nodes whose pairs i < j are joined as told.
func edgeFile(t *testing.T, n int, joined func(i, j int) bool) Source {
	var entries strings.Builder
	count := 0
	for j := range n {
		for i := range j {
			if joined(i, j) {
				fmt.Fprintln(&entries, j+1, i+1)
				count++
			}
		}
	}
	path := filepath.Join(t.TempDir(), "graph.mtx")
	text := fmt.Sprintf("%%%%MatrixMarket matrix coordinate pattern symmetric\n%d %d %d\n%s", n, n, count, &entries)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return File(path, graphio.Layout{})
}

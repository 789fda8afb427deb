package sweep

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/rggbench/engine/input"
)

// The sample has two of three shards. In one a run failed, and the other ends in the middle of a line.
func TestAStoreOfFormat1IsReadAndResumed(t *testing.T) {
	dir, fresh := t.TempDir(), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	store := load(t, dir)
	var left []string
	for _, run := range store.Unfinished {
		left = append(left, run.Error)
	}
	if len(store.Finished) != 2 || store.Shards != 3 || len(store.Notices) > 0 || !slices.Equal(slices.Sorted(slices.Values(left)), []string{"", "", "", "out of memory"}) {
		t.Fatalf("got %+v", store)
	}
	if r := store.Finished[0]; r.Host != "node1" || r.Result.Edges != 17215 || r.Result.Errors.Gram["heic"] != 0.11327005145426973 {
		t.Errorf("the first record is %+v, %+v", r, r.Result)
	}

	plan, err := ReadPlan(filepath.Join(dir, "plan.toml"))
	if err != nil {
		t.Fatal(err)
	}
	if status := execute(t, plan, dir, Options{}); status.Resumed != 2 || status.Finished != 4 || !strings.Contains(status.Notices[0], "v0.1.0") {
		t.Errorf("got %+v", status)
	}
	execute(t, plan, fresh, Options{})
	sameGraph := func(a, b Record) bool { return a.Run == b.Run && a.Result.Edges == b.Result.Edges }
	if !slices.EqualFunc(load(t, dir).Finished, load(t, fresh).Finished, sameGraph) {
		t.Error("the plan no longer gives the graphs that it gave")
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	execute(t, parse(t, "n = 100"), dir, Options{})
	writeFile(t, filepath.Join(dir, journalDir, "later.jsonl"), `{"format":2,"plan":"of another type"}`+"\n")
	if _, err := Load(t.Context(), dir, 1); !input.Is(err) || !strings.Contains(err.Error(), "later.jsonl: it has format 2") {
		t.Errorf("got %v", err)
	}
}

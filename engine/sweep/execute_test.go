package sweep

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/input"
)

const smallPlan = "n = [30, 60]\nlink = ['threshold:0.1', 'logistic:-5']\nreplicates = 3\n"

func execute(t rapid.TB, plan *Plan, dir string, o Options) Status {
	t.Helper()
	status, err := Execute(context.Background(), plan, dir, o)
	if err != nil {
		t.Fatal(err)
	}
	return status
}

func load(t rapid.TB, dir string) *Store {
	t.Helper()
	store, err := Load(context.Background(), dir, 2)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func journals(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, journalDir, "*")) // the pattern is sound
	return paths
}

func sameRuns(a, b []Record) bool {
	return slices.EqualFunc(a, b, func(a, b Record) bool {
		return a.Run == b.Run && *a.Result.Seed == *b.Result.Seed && a.Result.Edges == b.Result.Edges &&
			math.Abs(a.Result.Errors.Gram["heic"]-b.Result.Errors.Gram["heic"]) < 1e-6
	})
}

func TestEachRecordIsTheRunOfItsSeed(t *testing.T) {
	plan, dir := parse(t, smallPlan+"estimator = ['ase', 'mle']"), t.TempDir()
	if status := execute(t, plan, dir, Options{Threads: 3}); status.Finished != 12 || status.Err() != nil {
		t.Fatalf("got %+v", status)
	}
	host, _ := os.Hostname()
	for _, record := range load(t, dir).Finished {
		if record.Format != Format || record.Version != engine.Version() || record.Host != host {
			t.Errorf("the record is marked %+v", record.Attempt)
		}
		for _, estimator := range plan.Estimators {
			alone, err := engine.Run(t.Context(), plan.Model(record.Run), engine.Options{Estimator: estimator})
			if err != nil {
				t.Fatal(err)
			}
			got, want := record.Result.Errors.Gram[estimator], alone.Errors.Gram[estimator]
			if record.Result.Edges != alone.Edges || want == 0 || math.Abs(got-want) > 1e-6 {
				t.Errorf("%v: the error of %s is %v in the sweep and %v alone", record.Run, estimator, got, want)
			}
		}
	}
}

func TestAJournalCutAnywhereResumes(t *testing.T) {
	plan, whole := parse(t, smallPlan), t.TempDir()
	execute(t, plan, whole, Options{})
	want := load(t, whole).Finished
	journal, err := os.ReadFile(journals(whole)[0])
	if err != nil {
		t.Fatal(err)
	}
	tempDir := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		dir := tempDir()
		left := slices.Clone(journal[:rapid.IntRange(0, len(journal)).Draw(t, "length")])
		intact := max(0, bytes.Count(left, []byte("\n"))-1)
		// A node that crashes can leave zeros where a block was never written.
		holed := rapid.Bool().Draw(t, "holed")
		if holed {
			hole := left[rapid.IntRange(0, len(left)).Draw(t, "hole"):]
			clear(hole[:min(len(hole), 1024)])
		}
		if err := errors.Join(os.Mkdir(filepath.Join(dir, journalDir), 0o777), os.WriteFile(filepath.Join(dir, journalDir, "0.jsonl"), left, 0o666)); err != nil {
			t.Fatal(err)
		}
		if status := execute(t, plan, dir, Options{}); !holed && status.Resumed != intact || status.Resumed+status.Finished != 12 {
			t.Fatalf("got %+v from %d whole records", status, intact)
		}
		if store := load(t, dir); !sameRuns(store.Finished, want) || len(store.Unfinished) > 0 {
			t.Fatal("the store differs from an unbroken one")
		}
	})
}

func TestShardsAndTheirTwinsMakeTheWholeOnce(t *testing.T) {
	plan, whole, dir := parse(t, smallPlan), t.TempDir(), t.TempDir()
	execute(t, plan, whole, Options{})
	var tasks sync.WaitGroup
	for _, index := range []int{0, 0, 2, 2} {
		tasks.Go(func() {
			if _, err := Execute(t.Context(), plan, dir, Options{Shard: Shard{index, 3}}); err != nil {
				t.Error(err)
			}
		})
	}
	tasks.Wait()
	store := load(t, dir)
	if len(store.Unfinished) == 0 || slices.ContainsFunc(store.Unfinished, func(u Unfinished) bool { return u.Shard != 1 }) {
		t.Errorf("shard 1 alone should be unfinished: %v", store.Unfinished)
	}
	execute(t, plan, dir, Options{Shard: Shard{1, 3}})
	twin, err := os.ReadFile(journals(whole)[0])
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, journalDir, "twin.jsonl"), string(twin))
	if !sameRuns(load(t, dir).Finished, load(t, whole).Finished) {
		t.Error("the shards differ from the whole")
	}

	before := journals(dir)
	if status := execute(t, plan, dir, Options{Shard: Shard{1, 3}}); status.Finished != 0 || !slices.Equal(journals(dir), before) {
		t.Errorf("a finished shard did work or left a file: %+v", status)
	}
}

func TestAPlanMayGrowAndShrink(t *testing.T) {
	dir := t.TempDir()
	execute(t, parse(t, "n = 200\nreplicates = 2"), dir, Options{})
	first := load(t, dir).Finished
	if status := execute(t, parse(t, "n = [300, 200]\nreplicates = 3"), dir, Options{}); status.Resumed != 2 || status.Finished != 4 {
		t.Errorf("got %+v", status)
	}
	execute(t, parse(t, "n = 300"), dir, Options{})
	store := load(t, dir)
	if len(store.Finished) != 6 || !sameRuns(store.Finished[:2], first) || store.Plan.Size() != 1 || len(store.Notices) != 1 {
		t.Errorf("the store has %d runs, a plan of %d, and the notices %q", len(store.Finished), store.Plan.Size(), store.Notices)
	}
}

func TestSettingsAreNeverMixed(t *testing.T) {
	table := filepath.Join(t.TempDir(), "f.csv")
	writeFile(t, table, "-1,0\n1,1\n")
	base, dir := "n = 100\nlink = 'table:"+table+"'\n", t.TempDir()
	execute(t, parse(t, base), dir, Options{})
	refused := func(text, want string) {
		t.Helper()
		if _, err := Execute(t.Context(), parse(t, text), dir, Options{}); !input.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
	refused(base+"seed = 2", "seed = 1, not 2")
	refused(base+"solver = 'krylov'", "solver = auto, not krylov")
	refused(base+"estimator = 'heic'", "estimator = corrected, not heic")
	refused(base+"degrees_only = true", "degrees_only = false, not true")
	execute(t, parse(t, "n = 100"), dir, Options{}) // a plan without the table must not make the store forget it
	writeFile(t, table, "-1,0\n1,0.9\n")
	refused(base, "other pairs in the link")

	other := t.TempDir()
	execute(t, parse(t, "n = 100\nseed = 2"), other, Options{})
	if err := os.Rename(journals(other)[0], filepath.Join(dir, journalDir, "copied.jsonl")); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(t.Context(), dir, 1); !input.Is(err) || !strings.Contains(err.Error(), "copied.jsonl has runs made with seed = 2") {
		t.Errorf("got %v", err)
	}
}

func TestAFailedRunIsRecordedAndTriedAgain(t *testing.T) {
	plan, dir := parse(t, "n = [100, 20000]\ndegrees_only = true"), t.TempDir()
	tooLittle := execute(t, plan, dir, Options{DryRun: true}).RunBytes - 1
	status := execute(t, plan, dir, Options{Memory: tooLittle})
	store := load(t, dir)
	if status.Finished != 1 || status.Err() == nil || len(store.Unfinished) != 1 || !strings.Contains(store.Unfinished[0].Error, "memory") {
		t.Fatalf("got %+v, and unfinished %v", status, store.Unfinished)
	}
	if status := execute(t, plan, dir, Options{}); status.Finished != 1 || status.Err() != nil || len(load(t, dir).Unfinished) > 0 {
		t.Errorf("got %+v", status)
	}
}

func TestAStoppedRunIsNoFailure(t *testing.T) {
	dir, progress := t.TempDir(), new(Progress)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil && progress.Status().Finished == 0 {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	status, err := Execute(ctx, parse(t, "n = [100, 2e6]\ndegrees_only = true"), dir, Options{Progress: progress})
	store := load(t, dir)
	if !errors.Is(err, context.Canceled) || status.Failed > 0 || len(store.Finished) != 1 || store.Unfinished[0].Error != "" {
		t.Errorf("got %+v, %v, and unfinished %v", status, err, store.Unfinished)
	}
}

func TestRunsShareTheThreadsAndTheMemory(t *testing.T) {
	size := func(n, pending int, memory int64) *batch {
		b := &batch{Cell: Cell{n, 3, 0.5, "threshold:0.1"}}
		if err := (&task{plan: parse(t, "d = 3"), Options: Options{Threads: 16, Memory: memory}}).size(b, pending); err != nil {
			t.Fatal(err)
		}
		return b
	}
	if small, last, large := size(1000, 100, 1<<36), size(1000, 2, 1<<36), size(500000, 100, 1<<36); small.threads != 1 || last.threads != 8 || large.threads != 16 {
		t.Errorf("got %d threads for a small run, %d for one of the last two, and %d for a large one", small.threads, last.threads, large.threads)
	}
	memory := 9 * size(15000, 100, 1<<36).bytes / 2
	if b := size(15000, 100, memory); b.threads != 4 {
		t.Errorf("runs of %d bytes get %d of 16 threads", b.bytes, b.threads)
	}
}

func TestADryRunWritesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	status := execute(t, parse(t, smallPlan), dir, Options{DryRun: true})
	if _, err := os.Stat(dir); err == nil || status.Runs != 12 || status.RunBytes == 0 {
		t.Errorf("got %+v", status)
	}
}

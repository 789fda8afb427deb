package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/rggbench/engine"
)

func TestOutSavesAResultAndReplacesItOnlyOnRequest(t *testing.T) {
	t.Chdir(t.TempDir())
	callJSON(t, "run --n 500 --out fit")
	want := []string{"degrees.svg", "nodes.csv", "points.npy", "positions.npy", "positions.svg", "result.json", "spectrum.svg"}
	if got := filesIn("fit"); !slices.Equal(got, want) {
		t.Errorf("saved %v", got)
	}
	before, _ := os.ReadFile("fit/nodes.csv")
	_, stderr, status := call(t, "degrees --n 400 --out fit")
	if after, _ := os.ReadFile("fit/nodes.csv"); status != exitBadInput || !strings.Contains(stderr, "--overwrite") || !bytes.Equal(before, after) {
		t.Errorf("status %d: %s", status, stderr)
	}
	callJSON(t, "degrees --n 400 --out fit --overwrite")
	if got := filesIn("fit"); !slices.Equal(got, []string{"degrees.svg", "nodes.csv", "points.npy", "result.json"}) {
		t.Errorf("left %v", got)
	}
}

func TestDryRunPlansAndDoesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "run --n 1e6 --memory 1GiB --threads 2 --out fit --dry-run"
	var plan engine.Plan
	stdout, _, _ := call(t, line+" --json")
	if err := json.Unmarshal([]byte(stdout), &plan); err != nil || plan.Storage != "regenerated" || plan.Budget != 1<<30 || filesIn(".") != nil {
		t.Errorf("plan %+v, error %v, files %v", plan, err, filesIn("."))
	}
	if stdout, _, _ = call(t, line); !strings.Contains(stdout, "of a budget of 1.0 GiB") {
		t.Errorf("printed %s", stdout)
	}
}

func TestEachKindOfProfileIsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, kind := range profileKinds {
		callJSON(t, "degrees --n 3000 --profile-dir p --profile "+name)
		if info, err := os.Stat("p/" + kind.file); err != nil || info.Size() == 0 {
			t.Errorf("%s: %v", name, err)
		}
	}
	if !bytes.Contains(unpacked(t, "p/mem.pprof"), []byte("graph.Sample")) {
		t.Error("the memory profile lacks the sampler")
	}
}

// Each job would take minutes, or wait for ever, so the test's own time limit tells if a signal is not obeyed.
func TestASignalStopsAJobKeepsItsProfileAndLeavesNoFile(t *testing.T) {
	for _, c := range []struct {
		line   string
		signal syscall.Signal
		label  string
	}{
		{"degrees --n 4e6", syscall.SIGINT, "phase"},
		{"spectrum --n 7000 --all --threads 1", syscall.SIGTERM, "phase"},
		{"spectrum -", syscall.SIGINT, ""},
	} {
		dir := t.TempDir()
		cmd := process(t, strings.Fields(c.line+" --out fit --profile cpu")...)
		cmd.Dir = dir
		stdin, _ := cmd.StdinPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for !slices.Contains(filesIn(dir), "cpu.pprof") {
			time.Sleep(5 * time.Millisecond)
		}
		time.Sleep(400 * time.Millisecond)
		_ = cmd.Process.Signal(c.signal)
		_ = cmd.Wait()
		_ = stdin.Close()
		if status := cmd.ProcessState.ExitCode(); status != exitSignalled+int(c.signal) || !slices.Equal(filesIn(dir), []string{"cpu.pprof"}) {
			t.Errorf("%s: status %d, files %v", c.line, status, filesIn(dir))
		}
		if !bytes.Contains(unpacked(t, dir+"/cpu.pprof"), []byte(c.label)) {
			t.Errorf("%s: the profile lacks the label %q", c.line, c.label)
		}
	}
}

func unpacked(t *testing.T, path string) []byte {
	packed, _ := os.ReadFile(path)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	data, err := io.ReadAll(unpacker)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return data
}

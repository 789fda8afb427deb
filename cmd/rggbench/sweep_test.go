package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/rggbench/engine/sweep"
)

const (
	manyRunsPlan = "n = [200, 400]\nreplicates = 60\n"
	manyRuns     = 120
)

func succeed(t *testing.T, line string) (stdout string) {
	t.Helper()
	stdout, stderr, status := call(t, line)
	if status != 0 {
		t.Fatalf("%s: status %d: %s", line, status, stderr)
	}
	return stdout
}

func startProcess(t *testing.T, line string) *exec.Cmd {
	t.Helper()
	cmd := process(t, strings.Fields(line)...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd
}

// resultRows reports on a sweep, and returns the rows of its results.csv by column name.
func resultRows(t *testing.T, dir string) (rows []map[string]string) {
	t.Helper()
	succeed(t, "report "+dir)
	text, _ := os.ReadFile(filepath.Join(dir, "results.csv"))
	lines, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(lines) == 0 {
		t.Fatalf("results.csv has %d lines: %v", len(lines), err)
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for k, name := range lines[0] {
			row[name] = line[k]
		}
		rows = append(rows, row)
	}
	return rows
}

// recorded counts the results in the journals, repeats included.
func recorded(dir string) (results int) {
	for _, name := range filesIn(filepath.Join(dir, "runs")) {
		text, _ := os.ReadFile(filepath.Join(dir, "runs", name))
		results += strings.Count(string(text), "}}}\n")
	}
	return results
}

func awaitResults(t *testing.T, dir string, least int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); recorded(dir) < least; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never had %d results", dir, least)
		}
	}
}

func TestABrokenSweepEndsLikeAnUnbrokenOne(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "plan.toml", manyRunsPlan)
	succeed(t, "sweep plan.toml --out unbroken")
	want := resultRows(t, "unbroken")

	for dir, mishap := range map[string]func(t *testing.T, line, dir string){
		"killed": func(t *testing.T, line, dir string) {
			random := rand.New(rand.NewPCG(1, 2))
			for k := range 8 {
				cmd := startProcess(t, line)
				if k%2 == 1 { // the others are killed as they start
					awaitResults(t, dir, min(manyRuns, recorded(dir)+1))
				}
				time.Sleep(time.Duration(random.Int64N(int64(10 * time.Millisecond))))
				_, _ = cmd.Process.Kill(), cmd.Wait()
			}
			succeed(t, line)
			if got := recorded(dir); got != manyRuns {
				t.Errorf("%d results were made for %d runs", got, manyRuns)
			}
		},
		"full": func(t *testing.T, line, dir string) {
			// A limit on the size of files fails a write as a full disk does: in the middle of a line.
			for _, blocks := range []int{0, 1, 21} {
				cmd := process(t, strings.Fields(line)...)
				cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks), "sh"}, cmd.Args...)
				message, _ := cmd.CombinedOutput()
				if cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(string(message), "cannot write "+dir) {
					t.Errorf("with room for %d blocks: %v, %s", blocks, cmd.ProcessState, message)
				}
			}
			if kept := len(resultRows(t, dir)); kept == 0 || kept == manyRuns {
				t.Errorf("%d runs were kept", kept)
			}
			succeed(t, line)
		},
		"twins": func(t *testing.T, line, _ string) {
			var tasks []*exec.Cmd
			for _, shard := range []string{"0/2", "0/2", "1/2", "1/2"} {
				tasks = append(tasks, startProcess(t, line+" --shard "+shard))
			}
			for _, task := range tasks {
				if err := task.Wait(); err != nil {
					t.Error(err)
				}
			}
		},
	} {
		t.Run(dir, func(t *testing.T) {
			mishap(t, "sweep plan.toml --threads 1 --out "+dir, dir)
			got := resultRows(t, dir)
			if len(got) != manyRuns || len(want) != manyRuns {
				t.Fatalf("got %d rows, and %d unbroken", len(got), len(want))
			}
			for k, row := range got {
				for _, name := range strings.Fields("n replicate seed edges max_degree cluster.eigenvalues.0 errors.gram.heic errors.gram.corrected") {
					if !nearly(row[name], want[k][name]) {
						t.Fatalf("row %d has %s = %s, and %s unbroken", k, name, row[name], want[k][name])
					}
				}
			}
		})
	}
}

// nearly reports whether two texts are numbers within the tolerance of eigenvalues.
func nearly(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= 1e-6
}

func TestASignalStopsASweepInTheMiddleOfALongRun(t *testing.T) {
	for signal, plan := range map[syscall.Signal]string{
		syscall.SIGTERM: "n = [100, 5e6]\ndegrees_only = true",
		syscall.SIGUSR1: "n = [100, 7000]\nsolver = 'dsyevr'",
	} {
		t.Chdir(t.TempDir())
		write(t, "plan.toml", plan)
		cmd := startProcess(t, "sweep plan.toml --out study --threads 1")
		awaitResults(t, "study", 1)
		time.Sleep(300 * time.Millisecond)
		_, _ = cmd.Process.Signal(signal), cmd.Process.Signal(signal) // Slurm may send two
		killer := time.AfterFunc(5*time.Second, func() { _ = cmd.Process.Kill() })
		_, _ = cmd.Wait(), killer.Stop()
		if cmd.ProcessState.ExitCode() != exitSignalled+int(signal) {
			t.Errorf("after %v: %v", signal, cmd.ProcessState)
		}
		if stdout := succeed(t, "report study"); !strings.Contains(stdout, "1 of 2 planned runs finished, 0 failed, 1 missing") {
			t.Errorf("after %v: %s", signal, stdout)
		}
	}
}

func TestARowCanBeRepeatedWithRun(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "f.csv", "-1,0\n1,0.9\n")
	write(t, "plan.toml", "n = 500\nd = 2\nnu = -0.25\nlink = ['logistic:8', 'table:f.csv']\nseed = 7")
	succeed(t, "sweep plan.toml --out study")
	rows := resultRows(t, "study")
	for _, row := range rows {
		line := "run"
		for _, name := range strings.Fields("n d nu link seed estimator") {
			line += " --" + name + " " + row[name]
		}
		if r := callJSON(t, line); fmt.Sprint(r.Edges) != row["edges"] || !nearly(fmt.Sprint(r.Errors.Gram["corrected"]), row["errors.gram.corrected"]) {
			t.Errorf("%s gives %d edges and %v, unlike the row %v", line, r.Edges, r.Errors.Gram, row)
		}
	}
	if len(rows) != 2 {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestAFailedRunShowsInTheStatusAndTheReport(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "plan.toml", "n = [200, 30000, 300]\nsolver = 'dsyevr'")
	stdout, stderr, status := call(t, "sweep plan.toml --out study --memory 500MB --json")
	var counts sweep.Status
	if err := json.Unmarshal([]byte(stdout), &counts); err != nil || status != exitFailed || counts.Finished != 2 || !strings.Contains(stderr, "1 of 3 runs failed") {
		t.Errorf("status %d: %s%s", status, stdout, stderr)
	}
	if stdout := succeed(t, "report study"); !strings.Contains(stdout, "failed: n = 30000 needs") || !strings.Contains(stdout, "rggbench sweep /") {
		t.Errorf("the report is %s", stdout)
	}
}

func TestABadCampaignIsRefusedBeforeAnyWork(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "plan.toml", "n = 100")
	write(t, "typo.toml", "n = 100\nreplicate = 2")
	write(t, "other.toml", "n = 100\nseed = 2")
	succeed(t, "sweep plan.toml --out used")
	for line, want := range map[string]string{
		"sweep --out new":                         "a plan",
		"sweep plan.toml":                         "--out",
		"sweep absent.toml --out new":             "absent.toml",
		"sweep typo.toml --out new":               "typo.toml:2",
		"sweep plan.toml --out new --shard 4/4":   "count from 0",
		"sweep plan.toml --out new --kernel mmx":  "mmx",
		"sweep plan.toml --out new --memory 2":    "budget",
		"sweep plan.toml --out new --threads 1e6": "threads",
		"sweep plan.toml --out plan.toml":         "not a directory",
		"sweep other.toml --out used":             "seed = 1, not 2",
		"report":                                  "directory",
		"report new":                              "holds no sweep",
		"reproduce --quick":                       "--out",
		"reproduce --out new --kernel mmx":        "mmx",
	} {
		stdout, stderr, status := call(t, line)
		if status != exitBadInput || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) || filesIn("new") != nil {
			t.Errorf("%s: status %d, output %q, files %v, message %q, which should name %q", line, status, stdout, filesIn("new"), stderr, want)
		}
	}
}

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/rggbench/engine/stats"
)

// A command is a program, by the name that [runner.resolve] knows, and its arguments.
type command []string

func words(format string, args ...any) command { return strings.Fields(fmt.Sprintf(format, args...)) }

func (c command) String() string { return strings.Join(c, " ") }

// A timing is one run, or the median of several.
type timing struct {
	seconds float64
	bytes   int64 // peak resident memory of the process
	edges   float64
}

// A runner runs commands in dir, where their inputs are kept and their outputs go to out/.
type runner struct{ binary, tools, scripts, dir string }

func (r runner) resolve(c command) command {
	if c[0] == "rggbench" {
		return slices.Concat(command{r.binary}, c[1:], command{"--json"})
	}
	environment := "peer"
	if c[0] == graspologic {
		environment = "graspologic"
	}
	return slices.Concat(command{filepath.Join(r.tools, environment, "bin/python"), filepath.Join(r.scripts, c[0])}, c[1:])
}

// compare runs the two sides of a row in turn, so that a drift of the machine meets both alike.
func (r runner) compare(ctx context.Context, row row, repeats int) (outcome, error) {
	if err := r.prepare(ctx, row); err != nil {
		return outcome{}, err
	}
	var timings [2][]timing
	for range repeats {
		for side, c := range []command{row.ours, row.peer} {
			if c == nil {
				continue
			}
			t, err := r.time(ctx, c)
			if err != nil {
				return outcome{}, err
			}
			timings[side] = append(timings[side], t)
		}
	}
	o := outcome{row, median(timings[0]), median(timings[1])}
	// The two sides draw different graphs, but from one law.
	if a, b := o.our.edges, o.their.edges; row.peer != nil && row.peer[0] != "rggbench" && math.Abs(a-b) > 0.1*a+50*math.Sqrt(a) && a*b > 0 {
		return o, fmt.Errorf("the sides did different work: %.0f edges against the peer's %.0f", a, b)
	}
	return o, nil
}

// prepare makes the inputs that a row names, unless an earlier row has.
func (r runner) prepare(ctx context.Context, row row) error {
	for name, text := range row.texts {
		if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	for name, c := range row.inputs {
		if _, err := os.Stat(filepath.Join(r.dir, name)); err == nil {
			continue
		}
		if _, err := r.time(ctx, append(slices.Clone(c), "--out", name)); err != nil {
			return err
		}
	}
	return nil
}

// time takes the total that a command reports of itself or, if it reports none, the life of its process.
func (r runner) time(ctx context.Context, c command) (timing, error) {
	const noCluster = 3 // the exit status of a finished estimate that found no geometry
	out := filepath.Join(r.dir, "out")
	if err := os.Mkdir(out, 0o777); err != nil {
		return timing{}, err
	}
	defer os.RemoveAll(out)

	argv := r.resolve(c)
	process := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var stdout, stderr bytes.Buffer
	process.Dir, process.Stdout, process.Stderr = r.dir, &stdout, &stderr
	start := time.Now()
	if err := process.Run(); err != nil && process.ProcessState.ExitCode() != noCluster {
		return timing{}, fmt.Errorf("%s: %w\n%s", c, err, bytes.TrimSpace(stderr.Bytes()))
	}
	life := time.Since(start).Seconds()

	var report struct {
		Edges   float64
		Total   float64 `json:"total_s"`
		Seconds any
	}
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		return timing{}, fmt.Errorf("%s: reading its output: %w", c, err)
	}
	if seconds, ok := report.Seconds.(map[string]any); ok {
		report.Total, _ = seconds["total"].(float64)
	}
	peak := process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak *= 1024
	}
	return timing{cmp.Or(report.Total, life), peak, report.Edges}, nil
}

// median takes the median time and the largest memory.
func median(timings []timing) (m timing) {
	var seconds []float64
	for _, t := range timings {
		seconds, m.bytes, m.edges = append(seconds, t.seconds), max(m.bytes, t.bytes), t.edges
	}
	if len(seconds) > 0 {
		m.seconds = stats.Median(seconds)
	}
	return m
}

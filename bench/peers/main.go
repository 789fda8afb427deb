// Peers times rggbench beside NumPy, SciPy and graspologic, and prints Markdown tables, worst ratio first.
// `make bench-peers` installs the peers and runs it from the root of the checkout.
//
// Usage:
//
//	peers [flags] [GRAPH...]
//
// Each GRAPH, a numeric edge list or a .mtx file, adds rows to the group "files".
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, os.Stderr, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, stdout, stderr io.Writer, args []string) error {
	flags := flag.NewFlagSet("peers", flag.ExitOnError)
	pattern := flags.String("rows", "^(target|graspologic|files)/", "run the rows whose names match this `regexp`")
	repeats := flags.Int("repeats", 5, "runs of each side")
	list := flags.Bool("list", false, "print the rows' names and peers, and run nothing")
	binary := flags.String("rggbench", "bin/rggbench", "the command to time")
	tools := flags.String("tools", ".tools", "the `directory` of the environments peer and graspologic")
	_ = flags.Parse(args) // exits on an error
	chosen, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(root, path)
	}

	rows := suite()
	for _, graph := range flags.Args() {
		rows = append(rows, fileRows(absolute(graph))...)
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !chosen.MatchString(r.name()) })
	if len(rows) == 0 || *repeats < 1 {
		return fmt.Errorf("nothing to run in %d repeats of the rows %q; -list -rows . shows them all", *repeats, *pattern)
	}
	if *list {
		for _, r := range rows {
			fmt.Fprintf(stdout, "%s\t%s\n", r.name(), r.peer)
		}
		return nil
	}

	dir, err := os.MkdirTemp("", "rggbench-peers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	r := runner{binary: absolute(*binary), tools: absolute(*tools), scripts: absolute("bench/peers"), dir: dir}
	outcomes, err := r.compareAll(ctx, rows, *repeats, stderr)
	writeTables(stdout, outcomes)
	return err
}

// compareAll goes on past a row that fails, and returns what it has when ctx ends.
func (r runner) compareAll(ctx context.Context, rows []row, repeats int, progress io.Writer) ([]outcome, error) {
	var outcomes []outcome
	var failures []error
	for k, row := range rows {
		o, err := r.compare(ctx, row, repeats)
		if ctx.Err() != nil {
			return outcomes, context.Cause(ctx)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", row.name(), err))
			fmt.Fprintf(progress, "%d/%d %s failed\n", k+1, len(rows), row.name())
			continue
		}
		outcomes = append(outcomes, o)
		fmt.Fprintf(progress, "%d/%d %s\n", k+1, len(rows), o.line())
	}
	return outcomes, errors.Join(failures...)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/rggbench/bench"
	"example.com/rggbench/engine"
	"example.com/rggbench/engine/result"
)

func init() { register(newBenchCommand) }

// benchFlags are those of bench, beside the lists that go straight into the options.
type benchFlags struct {
	options                          bench.Options
	profile                          profileFlags
	links                            []string
	out                              string
	json, benchfmt, overwrite, quiet bool
}

func newBenchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Time each phase over a ladder of sizes, kernels and threads",
		Long: `Time each phase for every combination of the lists, which are separated by commas. The table
gives the largest n of each ladder: its median time, rates, share of the ceiling measured on this
machine, and peak memory, and the exponent of time against n. With no flags it takes under a minute.`,
		Example: `  rggbench bench --out node-a     # bench.txt for benchstat, bench.json and scaling.svg
  rggbench bench --phase degrees,krylov --n 5e4,1e5,2e5 --kernel auto --threads 1,8,64
  rggbench bench --benchfmt > a.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags, o := cmd.Flags(), &f.options
	flags.StringSliceVar(&o.Phases, "phase", nil, "phases: "+strings.Join(bench.Phases, ", ")+" (default: all)")
	flags.Var((*counts)(&o.N), "n", "nodes (default: 12000 to 48000, or 1000 to 4000 on portable kernels)")
	flags.Var((*counts)(&o.DenseN), "dense-n", "nodes for dsyevr (default: 1500 to 2700, or 400 to 900 without OpenBLAS)")
	flags.Var((*count)(&o.D), "d", "dimension of the ball (default: 3)")
	flags.StringSliceVar(&f.links, "link", nil, "links (default: threshold:0.1,logistic:-5)")
	flags.StringSliceVar(&o.Kernels, "kernel", nil, "instruction sets, or auto for the fastest (default: all that the CPU has)")
	flags.Var((*counts)(&o.Threads), "threads", "threads (default: 1, and what the machine, the cgroup and Slurm allow)")
	flags.Var((*size)(&o.Memory), "memory", "memory budget of each job, such as 2GiB (default: what is free)")
	flags.Var((*count)(&o.Count), "count", "rounds, each of which times everything once (default: 6, or what fits in a minute)")
	flags.StringVar(&f.out, "out", "", "save bench.txt, bench.json and scaling.svg in `DIR`")
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace results that are there")
	flags.BoolVar(&f.json, "json", false, "print one JSON object instead of a table")
	flags.BoolVar(&f.benchfmt, "benchfmt", false, "print Go's benchmark format, for benchstat, instead of a table")
	flags.BoolVar(&f.quiet, "quiet", false, "show no progress")
	f.profile.add(cmd)
	complete(cmd, "phase", bench.Phases)
	complete(cmd, "link", linkExamples)
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command) error {
	var r *bench.Report
	writeJSON := func(w io.Writer) error { return printJSON(w, r) }
	writeBenchfmt := func(w io.Writer) error { return r.WriteBenchfmt(w) }
	files := []result.File{
		{Name: filepath.Join(f.out, "bench.txt"), Write: writeBenchfmt},
		{Name: filepath.Join(f.out, "bench.json"), Write: writeJSON},
		{Name: filepath.Join(f.out, "scaling.svg"), Write: func(w io.Writer) error { return r.WritePlot(w) }},
	}
	if err := f.check(cmd, files); err != nil {
		return err
	}
	limitHeap(f.options.Memory)
	err := f.profile.around(cmd, func() (err error) {
		r, err = f.measure(cmd.Context(), cmd.ErrOrStderr())
		return err
	})
	if err != nil {
		return err
	}
	if f.out != "" { // results that cannot be saved are still printed
		err = result.WriteFiles(cmd.Context(), files...)
	}
	show := func(w io.Writer) error { return printBench(w, r) }
	if f.json {
		show = writeJSON
	} else if f.benchfmt {
		show = writeBenchfmt
	}
	return errors.Join(err, show(cmd.OutOrStdout()))
}

// check parses the links, and refuses before any work what would fail after it.
func (f *benchFlags) check(cmd *cobra.Command, files []result.File) error {
	for _, text := range f.links {
		link, err := engine.ParseLink(text)
		if err != nil {
			return err
		}
		f.options.Links = append(f.options.Links, link)
	}
	if f.json {
		if err := refuseFlags(cmd, "cannot be combined with --json: --out saves both", "benchfmt"); err != nil {
			return err
		}
	}
	if f.out == "" {
		return refuseFlags(cmd, "needs --out with a directory", "out", "overwrite")
	}
	for _, file := range files {
		if err := result.CheckFile(file.Name, f.overwrite); err != nil {
			return err
		}
	}
	return nil
}

func (f *benchFlags) measure(ctx context.Context, stderr io.Writer) (*bench.Report, error) {
	if !f.quiet {
		type status struct {
			round    int
			fraction float64
		}
		var now atomic.Pointer[status]
		now.Store(&status{round: 1})
		f.options.Progress = func(round int, fraction float64) { now.Store(&status{round, fraction}) }
		defer watch(stderr, func() (string, float64) {
			s := now.Load()
			return fmt.Sprint("round ", s.round), s.fraction
		})()
	}
	return bench.Run(ctx, f.options)
}

// counts is a flag for a list of what [count] takes.
type counts []int

func (c *counts) Set(text string) error {
	for word := range strings.SplitSeq(text, ",") {
		var one count
		if err := one.Set(strings.TrimSpace(word)); err != nil {
			return err
		}
		*c = append(*c, int(one))
	}
	return nil
}

func (c *counts) String() string { return strings.Trim(fmt.Sprint([]int(*c)), "[]") }
func (*counts) Type() string     { return "LIST" }

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/host"
	"example.com/rggbench/engine/report"
	"example.com/rggbench/engine/result"
)

// jobFlags are the flags of every command that works on one graph.
type jobFlags struct {
	options engine.Options
	profile profileFlags
	out     result.Dir
	saves   bool // the command has the flags of out
	json    bool
	quiet   bool
	dryRun  bool
}

// add adds the flags of the machine, the report and the profile.
func (f *jobFlags) add(cmd *cobra.Command) {
	addMachineFlags(cmd, &f.options)
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object instead of a table")
	cmd.Flags().BoolVar(&f.quiet, "quiet", false, "show no progress")
	f.profile.add(cmd)
}

// addOut adds the flags that save the result in a directory.
func (f *jobFlags) addOut(cmd *cobra.Command) {
	f.saves = true
	cmd.Flags().StringVar(&f.out.Path, "out", "", "save the result, the nodes and figures in `DIR`")
	cmd.Flags().BoolVar(&f.out.Overwrite, "overwrite", false, "replace a result that is there")
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
}

func (f *jobFlags) addDryRun(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the plan, the memory and a rough time, and stop")
}

// run does a job under the progress display and the profiler, and saves and
// prints its result. A sampled job also saves its true points.
func (f *jobFlags) run(cmd *cobra.Command, sampled bool, work func(context.Context) (*result.Result, error)) (r *result.Result, err error) {
	if err := f.checkOut(cmd, sampled); err != nil {
		return nil, err
	}
	limitHeap(f.options.Memory)
	var saveErr error
	if err := f.profile.around(cmd, func() error {
		ctx, stop := showProgress(cmd.Context(), cmd.ErrOrStderr(), f.quiet)
		defer stop()
		if r, err = work(ctx); err != nil {
			return err
		}
		if r.PeakBytes = host.PeakBytes(); f.out.Path != "" {
			saveErr = f.out.Write(ctx, r, report.Figures(r)...)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	// A result that could not be saved is still printed.
	printNotices(cmd, r.Notices...)
	if f.json {
		err = r.Encode(cmd.OutOrStdout())
	} else {
		err = printResult(cmd.OutOrStdout(), r)
	}
	if saveErr != nil {
		return nil, saveErr
	}
	return r, err
}

func (f *jobFlags) checkOut(cmd *cobra.Command, sampled bool) error {
	if !f.saves {
		return nil
	}
	if f.out.Path == "" {
		return refuseFlags(cmd, "needs --out with a directory", "out", "overwrite")
	}
	names := []string{report.DegreesFile, report.SpectrumFile, report.PositionsFile}
	if sampled {
		names = append(names, result.PointsFile)
	}
	return f.out.Check(names...)
}

// printPlan prints what a call of the engine planned.
func (f *jobFlags) printPlan(w io.Writer, plan func() (engine.Plan, error)) error {
	p, err := plan()
	if err != nil {
		return err
	}
	if f.json {
		return printJSON(w, p)
	}
	solver := ""
	if p.Solver != "" {
		solver = "solver   " + p.Solver + "\n"
	}
	_, err = fmt.Fprintf(w, "storage  %s\n%skernel   %s\nthreads  %d\nmemory   %s of a budget of %s\ntime     about %v\n",
		p.Storage, solver, p.Kernel, p.Threads, humanize.IBytes(uint64(p.Bytes)), humanize.IBytes(uint64(p.Budget)), roughly(p.Seconds))
	return err
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func printNotices(cmd *cobra.Command, notices ...string) {
	for _, notice := range notices {
		fmt.Fprintln(cmd.ErrOrStderr(), "rggbench: notice:", notice)
	}
}

// roughly rounds a time to two digits, and to at least a millisecond.
func roughly(seconds float64) time.Duration {
	const longest = 1e9 // seconds; a Duration holds little more
	rough, digit := time.Duration(min(seconds, longest)*float64(time.Second)), time.Millisecond
	for digit < rough/100 {
		digit *= 10
	}
	return max(digit, rough.Round(digit))
}

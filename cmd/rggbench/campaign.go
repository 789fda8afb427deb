package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine/host"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/sweep"
)

// campaignFlags are the flags of a command that runs sweeps.
type campaignFlags struct {
	jobFlags
	dir string
}

func (f *campaignFlags) addDir(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&f.dir, "out", "", usage)
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
}

// around does the work within the memory budget and under the profiler.
func (f *campaignFlags) around(cmd *cobra.Command, work func() error) error {
	if f.dir == "" {
		return input.Errorf("%s needs --out with a directory", cmd.Name())
	}
	growBallast(cmp.Or(f.options.Threads, host.Threads()), cmp.Or(f.options.Memory, host.Memory()))
	limitHeap(f.options.Memory)
	return f.profile.around(cmd, work)
}

// watch shows the runs done and the time left until stop is called.
func (f *campaignFlags) watch(cmd *cobra.Command, name string, progress *sweep.Progress) (stop func()) {
	if f.quiet {
		return func() {}
	}
	return watch(cmd.ErrOrStderr(), func() (string, float64) {
		s := progress.Status()
		if s.Runs == 0 {
			return "reading the store", 0
		}
		text := fmt.Sprintf("%s %d of %d runs", name, s.Resumed+s.Finished, s.Runs)
		if s.Failed > 0 {
			text += fmt.Sprintf(", %d failed", s.Failed)
		}
		return fmt.Sprintf("%s, about %v left", strings.TrimSpace(text), roughly(max(1, s.SecondsLeft))), s.Seconds / (s.Seconds + s.SecondsLeft)
	})
}

// oneArgument requires a single argument, and says what it is.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return input.Errorf("%s takes one argument, not %d: %s", cmd.Name(), len(args), what)
		}
		return nil
	}
}

func addPNGFlag(cmd *cobra.Command, png *bool) {
	cmd.Flags().BoolVar(png, "png", false, "draw each figure as PNG as well as SVG")
}

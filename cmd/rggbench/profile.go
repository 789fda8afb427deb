package main

import (
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/pkg/profile"
	"github.com/spf13/cobra"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
)

var profileKinds = map[string]struct {
	mode func(*profile.Profile)
	file string
}{
	"cpu":   {profile.CPUProfile, "cpu.pprof"},
	"mem":   {func(p *profile.Profile) { profile.MemProfile(p); profile.MemProfileAllocs(p) }, "mem.pprof"},
	"block": {profile.BlockProfile, "block.pprof"},
	"mutex": {profile.MutexProfile, "mutex.pprof"},
	"trace": {profile.TraceProfile, "trace.out"},
}

// profileFlags choose a profile of the work.
type profileFlags struct{ kind, dir string }

func (f *profileFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.kind, "profile", "", "write a profile: cpu, mem, block, mutex or trace")
	cmd.Flags().StringVar(&f.dir, "profile-dir", ".", "`DIR` of the profile")
	complete(cmd, "profile", []string{"cpu", "mem", "block", "mutex", "trace"})
	cobra.CheckErr(cmd.MarkFlagDirname("profile-dir"))
}

// around profiles work, and keeps the profile however work ends.
func (f *profileFlags) around(cmd *cobra.Command, work func() error) error {
	if !cmd.Flags().Changed("profile") {
		if err := refuseFlags(cmd, "needs --profile", "profile-dir"); err != nil {
			return err
		}
		return work()
	}
	kind, known := profileKinds[f.kind]
	if !known {
		return input.Errorf("unknown profile %q: use cpu, mem, block, mutex or trace", f.kind)
	}
	path := filepath.Join(f.dir, kind.file)
	if err := result.CheckFile(path, true); err != nil { // or the profiler would end the process
		return err
	}
	defer fmt.Fprintln(cmd.ErrOrStderr(), "rggbench: the profile is in", path)
	defer profile.Start(kind.mode, profile.ProfilePath(filepath.Dir(path)), profile.NoShutdownHook, profile.Quiet).Stop()
	if f.kind == "mem" {
		defer runtime.GC() // the profile ends at the last collection
	}
	return work()
}

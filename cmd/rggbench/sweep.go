package main

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/rggbench/engine/sweep"
)

func init() { register(newSweepCommand) }

func newSweepCommand() *cobra.Command {
	var job campaignFlags
	var o sweep.Options
	var shard string
	cmd := &cobra.Command{
		Use:   "sweep PLAN.toml --out DIR",
		Short: "Run every combination in a plan, resumably and in shards",
		Long: `Run the cross product of a plan's lists, and keep each result in DIR. After any
interruption the same command resumes, and after adding to the plan it makes only the
new runs. A run that fails is recorded, the rest go on, and the exit status is 1.

A plan is a TOML file. Its keys, all optional:

  n = [1000, 2000, 4000]
  d = [3]
  nu = [0.5]
  link = ["threshold:0.1", "logistic:-5"]
  replicates = 25
  seed = 1
  estimator = ["corrected", "mle"]   # or ase; corrected and heic are always scored
  solver = "auto"                    # or krylov, dsyevr
  degrees_only = false               # if true, leave out estimator and solver`,
		Example: `  rggbench sweep plan.toml --out study && rggbench report study
  rggbench sweep plan.toml --out study --dry-run
  rggbench sweep plan.toml --out study --shard 0/8`,
		Args: oneArgument("a plan, as in: rggbench sweep plan.toml --out study"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			o.Threads, o.Memory, o.Kernel = job.options.Threads, job.options.Memory, job.options.Kernel
			if o.Shard, err = sweep.ParseShard(shard); err != nil {
				return err
			}
			plan, err := sweep.ReadPlan(args[0])
			if err != nil {
				return err
			}
			o.Progress, o.Notice = new(sweep.Progress), func(notice string) { printNotices(cmd, notice) }
			var status sweep.Status
			err = job.around(cmd, func() (err error) {
				defer job.watch(cmd, "", o.Progress)()
				status, err = sweep.Execute(cmd.Context(), plan, job.dir, o)
				return err
			})
			switch {
			case err != nil && status.Runs > 0:
				return fmt.Errorf("%w; %d of %d runs are finished, and the same command resumes", err, status.Resumed+status.Finished, status.Runs)
			case err != nil:
				return err
			case job.json:
				err = printJSON(cmd.OutOrStdout(), status)
			default:
				err = printStatus(cmd.OutOrStdout(), status, o.DryRun)
			}
			if err != nil {
				return err
			}
			return status.Err()
		},
	}
	job.addDir(cmd, "keep the runs in `DIR` (required)")
	cmd.Flags().StringVar(&shard, "shard", "0/1", "run only part `I/N` of the plan, with I from 0")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "print the runs that are left, their memory and a rough time, and stop")
	cmd.Flags().Var((*count)(&o.MaxPasses), "max-passes", "passes after which the krylov solver gives up; raise it for runs that failed there")
	job.add(cmd)
	return cmd
}

func printStatus(w io.Writer, s sweep.Status, dryRun bool) (err error) {
	if dryRun {
		_, err = fmt.Fprintf(w, "runs    %d left of %d\nmemory  %s for the largest\ntime    about %v\n",
			s.Runs-s.Resumed, s.Runs, humanize.IBytes(uint64(s.RunBytes)), roughly(s.SecondsLeft))
	} else {
		_, err = fmt.Fprintf(w, "%d of %d runs are finished: %d before, and %d now in %v\n", s.Resumed+s.Finished, s.Runs, s.Resumed, s.Finished, roughly(s.Seconds))
	}
	return err
}

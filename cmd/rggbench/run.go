package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/result"
)

func init() { register(newRunCommand) }

func newRunCommand() *cobra.Command {
	var model modelFlags
	var job jobFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Sample a graph, recover its geometry, and score that against the truth",
		Long: `Sample the graph of a model, recover the norms and positions from its edges, and
report their errors against the true points. The published estimator, heic, is always
scored beside the chosen one. A graph that does not fit in memory is sampled again on
each pass, with the same result.`,
		Example: `  rggbench run --n 50000 --link logistic:-5
  rggbench run --n 8000 --estimator mle --json --out fit
  rggbench run --n 1e6 --memory 1GiB --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := model.model()
			if err != nil {
				return err
			}
			if job.dryRun {
				return job.printPlan(cmd.OutOrStdout(), func() (engine.Plan, error) { return engine.PlanRun(m, job.options) })
			}
			_, err = job.run(cmd, true, func(ctx context.Context) (*result.Result, error) { return engine.Run(ctx, m, job.options) })
			return err
		},
	}
	model.add(cmd)
	addEstimatorFlags(cmd, &job.options)
	job.addOut(cmd)
	job.addDryRun(cmd)
	job.add(cmd)
	return cmd
}

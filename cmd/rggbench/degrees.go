package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/result"
)

func init() { register(newDegreesCommand) }

func newDegreesCommand() *cobra.Command {
	var from sourceFlags
	var job jobFlags
	cmd := &cobra.Command{
		Use:   "degrees [FILE]",
		Short: "Count degrees, and estimate the norms that they tell",
		Long: `Count the degrees of a model's graph or of FILE (- for standard input), and estimate
each node's norm from its degree. A model's graph is never stored, so memory grows only as n.`,
		Example: `  rggbench degrees --n 1e5 --link powerlaw:0.001
  rggbench degrees edges.txt.gz --out degrees`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, m, err := from.source(cmd, args, modelFlagNames...)
			if err != nil {
				return err
			}
			if job.dryRun {
				return job.printPlan(cmd.OutOrStdout(), func() (engine.Plan, error) { return engine.PlanDegrees(*m, job.options) })
			}
			_, err = job.run(cmd, m != nil, func(ctx context.Context) (*result.Result, error) { return engine.Degrees(ctx, source, job.options) })
			return err
		},
	}
	from.add(cmd)
	job.addOut(cmd)
	job.addDryRun(cmd)
	job.add(cmd)
	return cmd
}

package main

import (
	"context"
	"slices"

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
each node's norm from its degree. A model's graph is never stored, so memory grows only as n.

The norms of FILE need --link, which may be threshold or powerlaw alone, to fit its parameter.
The defaults of --d and --nu do not apply to FILE: they are found as estimate finds them.`,
		Example: `  rggbench degrees --n 1e5 --link powerlaw:0.001
  rggbench degrees edges.txt.gz --link threshold --d 3 --out degrees`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, m, err := from.source(cmd, args, "n", "seed")
			if err != nil {
				return err
			}
			if job.dryRun {
				return job.printPlan(cmd.OutOrStdout(), func() (engine.Plan, error) { return engine.PlanDegrees(*m, job.options) })
			}
			work := func(ctx context.Context) (*result.Result, error) { return engine.Degrees(ctx, source, job.options) }
			if m == nil && slices.ContainsFunc(modelFlagNames, cmd.Flags().Changed) {
				prior, err := from.prior(cmd)
				if err != nil {
					return err
				}
				work = func(ctx context.Context) (*result.Result, error) {
					return engine.Norms(ctx, source, prior, job.options)
				}
			}
			_, err = job.run(cmd, m != nil, work)
			return err
		},
	}
	from.add(cmd)
	job.addOut(cmd)
	job.addDryRun(cmd)
	job.add(cmd)
	return cmd
}

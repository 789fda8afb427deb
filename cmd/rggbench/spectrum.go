package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/result"
)

func init() { register(newSpectrumCommand) }

func newSpectrumCommand() *cobra.Command {
	const defaultTop = 10
	var from sourceFlags
	var job jobFlags
	var wanted engine.Wanted
	cmd := &cobra.Command{
		Use:   "spectrum [FILE]",
		Short: "Find eigenvalues of the adjacency matrix",
		Long: `Find eigenvalues of A/n, for a model's graph or FILE (- for standard input): the --top
ones, then the --bottom ones, descending and with their residuals. --all takes the dense
solver, whose time grows as the cube of n.`,
		Example: `  rggbench spectrum edges.txt --top 5 --bottom 2
  rggbench spectrum --n 4000 --link logistic:-5 --all --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, m, err := from.source(cmd, args, modelFlagNames...)
			if err != nil {
				return err
			}
			if !wanted.All && !cmd.Flags().Changed("top") && !cmd.Flags().Changed("bottom") {
				wanted.Top = defaultTop
			}
			if job.dryRun {
				return job.printPlan(cmd.OutOrStdout(), func() (engine.Plan, error) { return engine.PlanSpectrum(*m, wanted, job.options) })
			}
			_, err = job.run(cmd, m != nil, func(ctx context.Context) (*result.Result, error) {
				return engine.Spectrum(ctx, source, wanted, job.options)
			})
			return err
		},
	}
	cmd.Flags().IntVar(&wanted.Top, "top", 0, "the `K` largest eigenvalues (default: 10, if nothing else is asked)")
	cmd.Flags().IntVar(&wanted.Bottom, "bottom", 0, "the `K` smallest eigenvalues")
	cmd.Flags().BoolVar(&wanted.All, "all", false, "every eigenvalue")
	from.add(cmd)
	addSolverFlags(cmd, &job.options)
	job.addOut(cmd)
	job.addDryRun(cmd)
	job.add(cmd)
	return cmd
}

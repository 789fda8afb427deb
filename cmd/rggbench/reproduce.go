package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine/report/paper"
	"example.com/rggbench/engine/sweep"
)

func init() { register(newReproduceCommand) }

func newReproduceCommand() *cobra.Command {
	var job campaignFlags
	var o paper.Options
	cmd := &cobra.Command{
		Use:   "reproduce --out DIR",
		Short: "Repeat the paper's experiments, and test its claims",
		Long: `Redraw Figures 2 to 8 of "Random Geometric Graphs on Euclidean Balls", with 25 graphs
for each point, and tell from the runs whether each of its claims holds. Further figures
set HEiC beside the estimators that converge, and the measured eigenvalues beside the true
and the published ones. Open DIR/report.html. The same command resumes.`,
		Example: `  rggbench reproduce --out paper --quick
  rggbench reproduce --out paper --png`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.Threads, o.Memory, o.Kernel = job.options.Threads, job.options.Memory, job.options.Kernel
			o.Watch = func(name string, progress *sweep.Progress) func() { return job.watch(cmd, name+":", progress) }
			var findings *paper.Findings
			if err := job.around(cmd, func() (err error) {
				findings, err = paper.Reproduce(cmd.Context(), job.dir, o)
				return err
			}); err != nil {
				return err
			}
			if job.json {
				return printJSON(cmd.OutOrStdout(), findings)
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0) // it keeps the first error for Flush
			for _, claim := range findings.Claims {
				fmt.Fprintf(out, "%s\t%s\t%s\n", claim.Verdict(), claim.Source, claim.Statement)
			}
			fmt.Fprintf(out, "\nThe evidence and the figures are in %s\n", findings.Page)
			return out.Flush()
		},
	}
	job.addDir(cmd, "keep the runs, the figures and the page in `DIR` (required)")
	cmd.Flags().BoolVar(&o.Quick, "quick", false, "use 5 graphs for each point, and leave out the largest")
	addPNGFlag(cmd, &o.PNG)
	job.add(cmd)
	return cmd
}

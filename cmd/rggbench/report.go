package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine/report"
)

func init() { register(newReportCommand) }

func newReportCommand() *cobra.Command {
	var o report.Options
	var profile profileFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Turn a sweep into tables, figures and one HTML page",
		Long: `Read the sweep in DIR, which may still be running, and write there:

  results.csv     a row for each finished run
  summary.csv     the mean and spread of each error
  rates.csv       the fitted convergence rate of each error
  unfinished.csv  the missing and failed runs, with their shards
  figures/        SVG files
  report.html     the figures and tables in one file

It prints the rates, and the command that does the runs that are left.`,
		Example: `  rggbench report study
  rggbench report study --png --json`,
		Args:              oneArgument("the directory that was the --out of rggbench sweep"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			limitHeap(0)
			var r *report.Report
			if err := profile.around(cmd, func() (err error) {
				r, err = report.Write(cmd.Context(), args[0], o)
				return err
			}); err != nil {
				return err
			}
			printNotices(cmd, r.Notices...)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), r)
			}
			return printReport(cmd.OutOrStdout(), r)
		},
	}
	addPNGFlag(cmd, &o.PNG)
	cmd.Flags().Var((*count)(&o.Threads), "threads", "threads (default: what the machine, the cgroup and Slurm allow)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the counts, the summary and the rates as one JSON object")
	profile.add(cmd)
	return cmd
}

// printReport prints the head of each of the report's short tables.
func printReport(w io.Writer, r *report.Report) error {
	const most = 40
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) // it keeps the first error for Flush
	for _, table := range r.Brief() {
		fmt.Fprintln(out, strings.Join(table.Head, "\t"))
		for _, row := range table.Rows[:min(most, len(table.Rows))] {
			fmt.Fprintln(out, strings.Join(row, "\t"))
		}
		if len(table.Rows) > most {
			fmt.Fprintf(out, "… the rest are in %s\n", table.File)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%s\nThe page is %s\n", r.Tally(), r.Page)
	if err := out.Flush(); err != nil || r.Command == "" {
		return err
	}
	_, err := fmt.Fprintf(w, "%s\n  %s\n", r.Advice(), r.Command)
	return err
}

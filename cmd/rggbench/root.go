package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/input"
)

var subcommands []func() *cobra.Command

// register adds a subcommand. Each one's file calls it from init.
func register(subcommand func() *cobra.Command) { subcommands = append(subcommands, subcommand) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rggbench",
		Short: "Sample random geometric graphs on the Euclidean ball, and recover their geometry",
		Long: `Nodes are hidden points in a ball, and two are joined with probability f(<Xi,Xj>).
rggbench samples such graphs, and recovers the norms and positions from the edges alone.

Exit status: 0 done; 1 failed while running; 2 bad flags or input; 3 estimate found
no cluster; 128 + the signal when interrupted.`,
		Example: `  rggbench run --n 50000 --link logistic:-5
  rggbench estimate edges.csv --out fit
  rggbench sweep plan.toml --out campaign`,
		Version:       engine.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	for _, subcommand := range subcommands {
		command := subcommand()
		command.Flags().SortFlags = false
		root.AddCommand(command)
	}
	return root
}

// execute runs a command line. Whatever fails before a subcommand starts is bad input.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	root, started := newRootCommand(), false
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's own
	root.SetOut(stdout)
	root.SetErr(stderr)
	for _, command := range root.Commands() {
		work := command.RunE
		command.RunE = func(cmd *cobra.Command, args []string) error {
			started = true
			return work(cmd, args)
		}
	}
	err := root.ExecuteContext(ctx)
	if err != nil && !started {
		return input.Errorf("%s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return err
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/result"
)

func init() { register(newEstimateCommand) }

func newEstimateCommand() *cobra.Command {
	var known modelFlags
	var layout graphio.Layout
	var job jobFlags
	cmd := &cobra.Command{
		Use:   "estimate FILE",
		Short: "Recover the geometry of an observed graph, and tell whether the model fits",
		Long: `Fit the model to the graph in FILE (- for standard input): find what --d, --nu and --link
leave open, estimate norms and positions, and give a verdict with its evidence.

Where the spectrum shows no cluster, there are no positions and the exit status is 3. Most
real networks end so. They suit --estimator ase, the model-free adjacency spectral embedding.`,
		Example: `  rggbench estimate edges.csv --out fit
  rggbench estimate graph.rgg --d 3 --link logistic --estimator mle --json
  rggbench estimate network.mtx --estimator ase --d 8 --out embedding`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			prior, err := known.prior(cmd)
			if err != nil {
				return err
			}
			r, err := job.run(cmd, false, func(ctx context.Context) (*result.Result, error) {
				return engine.Estimate(ctx, engine.File(args[0], layout), prior, job.options)
			})
			if err == nil && r.Nodes.Positions == nil {
				const advice = "--estimator ase embeds any graph, and --force gives this model's positions anyway"
				err = exitError{fmt.Errorf("no cluster found, so no positions: %s (%s)", r.Cluster.Reason, advice), exitNoCluster}
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.Var((*count)(&known.values.D), "d", "dimension (default: found from the spectrum)")
	flags.Var((*count)(&job.options.MaxD), "max-d", fmt.Sprintf("the largest dimension to try without --d (default %d)", engine.DefaultMaxD))
	cmd.MarkFlagsMutuallyExclusive("d", "max-d")
	flags.Float64Var(&known.values.Nu, "nu", 0, "weight of the ball's centre (default: fitted where the link allows, else 0.5)")
	flags.StringVar(&known.link, "link", "", "a link as for run, or threshold, logistic or powerlaw to fit its parameter (default: unknown, monotone)")
	complete(cmd, "link", append([]string{"threshold", "logistic", "powerlaw"}, linkExamples...))
	addEstimatorFlags(cmd, &job.options)
	addLayoutFlags(cmd, &layout)
	job.addOut(cmd)
	job.add(cmd)
	return cmd
}

// addEstimatorFlags adds the flags of a job that estimates positions.
func addEstimatorFlags(cmd *cobra.Command, o *engine.Options) {
	addChoice(cmd, &o.Estimator, "estimator", engine.Estimators, "estimator of the positions")
	cmd.Flags().BoolVar(&o.Force, "force", false, "give positions although no cluster is found")
	addSolverFlags(cmd, o)
}

// prior returns what the flags that were given say of the model behind a FILE.
func (f *modelFlags) prior(cmd *cobra.Command) (p engine.Prior, err error) {
	given := cmd.Flags().Changed
	if given("d") {
		p.D = f.values.D
	}
	if given("nu") {
		p.Nu = &f.values.Nu
	}
	if given("link") {
		err = p.SetLink(f.link)
	}
	return p, err
}

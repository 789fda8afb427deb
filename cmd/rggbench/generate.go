package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
)

func init() { register(newGenerateCommand) }

func newGenerateCommand() *cobra.Command {
	var from modelFlags
	var files engine.Files
	var job jobFlags
	cmd := &cobra.Command{
		Use:   "generate --out FILE",
		Short: "Sample a graph and write it to a file",
		Long: `Sample a model's graph and write it in the format that the name of FILE ends in:
  ` + strings.Join(graphio.Extensions(), " ") + `
A further .gz compresses it. The graph is never stored, so it may be larger than memory.

SciPy loads .mtx, NumPy .npy, NetworkX .txt, igraph .edgelist and pandas .csv.
The smallest and fastest is .rgg, which also keeps the model.`,
		Example: `  rggbench generate --n 5000 --link logistic:-5 --out graph.mtx --points points.npy
  rggbench generate --from-points points.csv --link threshold:0.3 --out edges.txt.gz`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if files.Graph == "" {
				return input.Errorf("generate needs --out with the name of a file, such as graph.mtx")
			}
			for name, path := range map[string]string{"points": files.Points, "from-points": files.FromPoints} {
				if path == "" && cmd.Flags().Changed(name) {
					return input.Errorf("--%s needs the name of a file", name)
				}
			}
			if files.FromPoints != "" {
				if err := refuseFlags(cmd, "applies to drawn points, not to those of --from-points", "n", "d", "nu"); err != nil {
					return err
				}
			}
			m, err := from.model()
			if err != nil {
				return err
			}
			_, err = job.run(cmd, true, func(ctx context.Context) (*result.Result, error) { return engine.Generate(ctx, m, files, job.options) })
			return err
		},
	}
	from.add(cmd)
	cmd.Flags().StringVar(&files.Graph, "out", "", "write the graph to `FILE`")
	cmd.Flags().StringVar(&files.Points, "points", "", "also write the points to `FILE`: .npy, .csv, .tsv or .txt")
	cmd.Flags().StringVar(&files.FromPoints, "from-points", "", "sample on the points in `FILE`, one a row, as .npy or text")
	cmd.Flags().BoolVar(&files.Overwrite, "overwrite", false, "replace files that are there")
	job.add(cmd)
	return cmd
}

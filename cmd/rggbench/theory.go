package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine/host"
	"example.com/rggbench/engine/theory"
)

func init() { register(newTheoryCommand) }

func newTheoryCommand() *cobra.Command {
	var model modelFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "theory",
		Short: "Predict a model's degrees, spectrum and limits of recovery, without sampling",
		Long: `Compute what a model predicts: the degree function and the degree law, the eigenvalues
that A/n tends to, the error at which heic stops improving, and the Cramér–Rao bound.
Only that bound depends on --n.`,
		Example: `  rggbench theory --link logistic:-5 --n 8000
  rggbench theory --d 5 --nu 2 --link threshold:0.2 --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := model.model()
			if err != nil {
				return err
			}
			description, err := theory.Describe(cmd.Context(), m, host.Threads())
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), description)
			}
			return printDescription(cmd.OutOrStdout(), description)
		},
	}
	model.addLaws(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object instead of a table")
	return cmd
}

func printDescription(w io.Writer, t *theory.Description) error {
	s := new(sheet)
	s.row("model", unless("d %d", t.D), fmt.Sprint("nu ", t.Nu), "link "+t.Link)
	s.row("graph", fmt.Sprintf("edge density %.5g", t.EdgeDensity), fmt.Sprintf("isolated share %.4g", t.IsolatedShare))
	s.WriteString("\nExpected degree, as a share of the other nodes\n")
	s.row("  by radius", curveParts(t.DegreeFunction)...)
	s.row("  by quantile", curveParts(t.DegreeQuantiles)...)

	s.WriteString("\nEigenvalues of A/n, the largest in size of each order\n")
	const columns = "  %-7v%-14v%-14v%v\n"
	fmt.Fprintf(s, columns, "order", "multiplicity", "true", "the paper's formula (3)")
	for l, value := range t.OperatorEigenvalues {
		fmt.Fprintf(s, columns, l, int64(t.Multiplicities[l]), fmt.Sprintf("%.5g", value), fmt.Sprintf("%.5g", t.PublishedEigenvalues[l]))
	}
	var spectrum []string
	for _, e := range t.Spectrum {
		spectrum = append(spectrum, fmt.Sprintf("%.4g ×%.6g", e.Value, e.Multiplicity))
	}
	s.row("  all orders", spectrum...)
	s.row("  gap", cmp.Or(pointed("%.5g", t.Gap), "none: there is no linear eigenspace, so no positions can be recovered"))

	if t.Gap != nil {
		s.WriteString("\nLimits on the Gram error\n")
		s.row("  heic", pointed("%.4g as n grows", t.HEiCErrorFloor))
		s.row("  any method", unless("%.4g as n grows, from isolated nodes", t.IsolatedErrorFloor))
		s.row("  Cramér–Rao", cmp.Or(pointed("%.4g"+fmt.Sprint(" at n = ", t.N), t.CramerRaoBound), "none: the link is not smooth where it reaches 0 or 1"))
	}
	return s.write(w)
}

func curveParts(c theory.Curve) (parts []string) {
	for _, key := range slices.Sorted(maps.Keys(c)) {
		parts = append(parts, fmt.Sprintf("%s: %.4g", key, c[key]))
	}
	return parts
}

package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"example.com/rggbench/bench"
)

// printBench prints the machine, its ceilings, and the top of each ladder.
func printBench(w io.Writer, r *bench.Report) error {
	if err := printMachine(w, r.Machine); err != nil {
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(s bench.Series, cells ...string) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", s.Phase, s.Link, s.Kernel, s.Threads, strings.Join(cells, "\t"))
	}
	fmt.Fprintf(table, "rounds   %d\n", r.Rounds)
	if len(r.Ceilings) > 0 {
		fmt.Fprint(table, "\nceiling\tlink\tkernel\tthreads\trate\n")
	}
	for _, c := range r.Ceilings {
		row(c.Series, rate(c.Rate)+" "+c.Unit)
	}
	fmt.Fprint(table, "\nphase\tlink\tkernel\tthreads\tn\tseconds\tpairs/s\tedges/s\tentries/s\tGFLOP/s\tof ceiling\tmemory\texponent\n")
	for _, rungs := range r.Ladders() {
		m, share, exponent := rungs[len(rungs)-1], "", ""
		if m.Share > 0 {
			share = fmt.Sprintf("%.0f%%", 100*m.Share)
		}
		if fit, ok := r.Fit(m.Series); ok {
			exponent = fmt.Sprintf("%.2f", fit.Exponent)
			if fit.PassExponent != 0 {
				exponent += fmt.Sprintf(" (%.2f a pass)", fit.PassExponent)
			}
		}
		row(m.Series, fmt.Sprint(m.N), fmt.Sprintf("%.4f", m.Seconds), rate(m.Pairs), rate(m.Rates.Edges), rate(m.Entries), rate(m.GFLOPS),
			share, humanize.IBytes(uint64(m.PeakBytes)), exponent)
	}
	return table.Flush()
}

// rate is like "12.3G", and empty for one that does not apply.
func rate(x float64) string {
	if x == 0 {
		return ""
	}
	if x < 1e4 {
		return fmt.Sprintf("%.1f", x)
	}
	value, prefix := humanize.ComputeSI(x)
	return fmt.Sprintf("%.1f%s", value, prefix)
}

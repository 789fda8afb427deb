package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/rggbench/bench"
)

func init() { register(newInfoCommand) }

func newInfoCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "info",
		Short: "Show the CPU, kernels, dense backend, threads and memory budget",
		Long: `Show what a job would use here by default, and where each limit comes from.
Run it inside a Slurm job or a container to see that allocation.`,
		Example: `  rggbench info
  srun --cpus-per-task=8 --mem=16G rggbench info --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return printJSON(cmd.OutOrStdout(), bench.Describe())
			}
			return printMachine(cmd.OutOrStdout(), bench.Describe())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object instead of a table")
	return cmd
}

func printMachine(w io.Writer, m bench.Machine) error {
	cpu := m.CPU
	if m.L2Bytes > 0 {
		cpu += ", " + humanize.IBytes(uint64(m.L2Bytes)) + " of L2 cache"
	}
	dense := fmt.Sprintf("%s %s, core %s", m.BLAS.Name, m.BLAS.Version, m.BLAS.Core)
	if !m.BLAS.Native() {
		dense = m.BLAS.Name + " (built without OpenBLAS, so dense solves are slower)"
	}
	_, err := fmt.Fprintf(w, `version  %s, %s, %s/%s
cpu      %s
kernel   %s (available: %s)
dense    %s, up to n = %d
threads  %d (set by %s)
memory   %s (set by %s)
`, m.Version, m.Go, m.OS, m.Arch, cpu, m.Kernel, strings.Join(m.Kernels, ", "), dense, m.DenseMaxN,
		m.Threads, m.ThreadsSource, humanize.IBytes(uint64(m.MemoryBytes)), m.MemorySource)
	return err
}

package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

// addChoice adds a flag that takes one of some names, the first by default, and completes them in the shell.
func addChoice(cmd *cobra.Command, value *string, name string, choices []string, usage string) {
	cmd.Flags().StringVar(value, name, choices[0], usage+": "+strings.Join(choices, ", "))
	complete(cmd, name, choices)
}

func complete(cmd *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// refuseFlags returns an input error for the first of these flags that was given, so that none is silently ignored.
func refuseFlags(cmd *cobra.Command, why string, names ...string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return input.Errorf("--%s %s", name, why)
		}
	}
	return nil
}

// modelFlags are the flags that make a MODEL.
type modelFlags struct {
	values model.Model
	link   string
}

var (
	modelFlagNames = []string{"n", "d", "nu", "link", "seed"}
	linkExamples   = []string{"threshold:0.1", "logistic:-5", "linear", "powerlaw:0.001", "constant:0.2", "table:"}
)

func (f *modelFlags) add(cmd *cobra.Command) {
	f.addLaws(cmd)
	f.values.Seed = 1
	cmd.Flags().Var((*seed)(&f.values.Seed), "seed", "the seed, which with the other flags of the model fixes the graph")
}

// addLaws adds all but the seed.
func (f *modelFlags) addLaws(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.values.N, f.values.D = 20000, 3
	flags.Var((*count)(&f.values.N), "n", "nodes, such as 50000 or 1e6")
	flags.Var((*count)(&f.values.D), "d", "dimension of the ball, 2 to 256")
	flags.Float64Var(&f.values.Nu, "nu", 0.5, "weight of the ball's centre, above -0.5; 0.5 is the uniform ball")
	flags.StringVar(&f.link, "link", linkExamples[0], "threshold:TAU, logistic:R, linear, powerlaw:ALPHA, constant:P or table:FILE")
	complete(cmd, "link", linkExamples)
}

func (f *modelFlags) model() (m model.Model, err error) {
	m = f.values
	if m.Link, err = engine.ParseLink(f.link); err != nil {
		return m, err
	}
	return m, m.Validate()
}

var layoutFlagNames = []string{"format", "weights", "header"}

// addLayoutFlags adds the flags that settle what a FILE leaves ambiguous.
func addLayoutFlags(cmd *cobra.Command, l *graphio.Layout) {
	addChoice(cmd, &l.Format, "format", graphio.Formats, "format of FILE")
	addChoice(cmd, &l.Weights, "weights", graphio.WeightRules, "which weights in FILE make an edge")
	addChoice(cmd, &l.Header, "header", graphio.HeaderRules, "whether an edge list's first row names its columns")
}

// sourceFlags are those of a command that takes a MODEL or a FILE.
type sourceFlags struct {
	modelFlags
	layout graphio.Layout
}

func (f *sourceFlags) add(cmd *cobra.Command) {
	f.modelFlags.add(cmd)
	addLayoutFlags(cmd, &f.layout)
}

// source returns the FILE among args, with which the unused flags of a model are
// refused, or else the MODEL, which it returns too.
func (f *sourceFlags) source(cmd *cobra.Command, args []string, unused ...string) (engine.Source, *model.Model, error) {
	if len(args) > 0 {
		return engine.File(args[0], f.layout), nil, refuseFlags(cmd, "applies to a sampled graph, not to a file", append(unused, "dry-run")...)
	}
	if err := refuseFlags(cmd, "applies to a file, and none is given", layoutFlagNames...); err != nil {
		return engine.Source{}, nil, err
	}
	m, err := f.model()
	return engine.Sampled(m), &m, err
}

// addMachineFlags adds the flags that say what a job may use.
func addMachineFlags(cmd *cobra.Command, o *engine.Options) {
	tiers := []string{engine.Auto}
	for _, tier := range kernels.Available() {
		tiers = append(tiers, tier.Name)
	}
	addChoice(cmd, &o.Kernel, "kernel", tiers, "instruction set")
	cmd.Flags().Var((*count)(&o.Threads), "threads", "threads (default: what the machine, the cgroup and Slurm allow)")
	cmd.Flags().Var((*size)(&o.Memory), "memory", "memory budget, such as 2GiB (default: what is free, within the cgroup and Slurm)")
}

// addSolverFlags adds the flags of a job with an eigenproblem.
func addSolverFlags(cmd *cobra.Command, o *engine.Options) {
	addChoice(cmd, &o.Solver, "solver", engine.Solvers, "eigensolver")
	cmd.Flags().Var((*count)(&o.MaxPasses), "max-passes", "passes after which the krylov solver gives up (default: 100; 2000 for spectrum and ase)")
}

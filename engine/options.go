package engine

import (
	"cmp"
	"slices"
	"strings"

	"example.com/rggbench/engine/host"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
)

// The estimators of positions.
const (
	Corrected = "corrected"
	HEiC      = "heic"
	MLE       = "mle"
	ASE       = "ase"
)

// The eigensolvers.
const (
	Auto   = "auto"
	Krylov = "krylov"
	Dsyevr = "dsyevr"
)

// The values that [Options] take by name, the default first.
var (
	Estimators = []string{Corrected, HEiC, MLE, ASE}
	Solvers    = []string{Auto, Krylov, Dsyevr}
)

// DefaultMaxD is the largest dimension that is tried unless [Options] say otherwise.
const DefaultMaxD = 16

// MaxThreads is the most threads that a job takes.
const MaxThreads = 4096

// Options say how to do a job. A zero field takes its default. None of them changes a graph.
type Options struct {
	Estimator string // one of [Estimators]
	MaxD      int    // the largest dimension to try, where it is not known
	Force     bool   // give positions although no cluster is found

	Solver    string // one of [Solvers]
	MaxPasses int    // where the Krylov solver gives up

	Kernel  string // "auto", "portable", "avx2" or "avx512"
	Threads int    // by default, what the machine, the control group and Slurm allow
	Memory  int64  // the budget in bytes, with a default from the same three
}

// withDefaults fills in o, or returns an input error that names the field out of range.
func (o Options) withDefaults() (Options, error) {
	o.Estimator, o.Solver, o.MaxD = cmp.Or(o.Estimator, Corrected), cmp.Or(o.Solver, Auto), cmp.Or(o.MaxD, DefaultMaxD)
	if o.Threads == 0 {
		o.Threads = host.Threads()
	}
	if o.Memory == 0 {
		o.Memory = host.Memory()
	}
	switch {
	case !slices.Contains(Estimators, o.Estimator):
		return o, input.Errorf("unknown estimator %q: use %s", o.Estimator, strings.Join(Estimators, ", "))
	case !slices.Contains(Solvers, o.Solver):
		return o, input.Errorf("unknown solver %q: use %s", o.Solver, strings.Join(Solvers, ", "))
	case o.MaxD < 2 || o.MaxD > model.MaxD:
		return o, input.Errorf("max-d must be between 2 and %d, not %d", model.MaxD, o.MaxD)
	case o.MaxPasses < 0:
		return o, input.Errorf("max-passes must be positive, not %d", o.MaxPasses)
	case o.Threads < 0 || o.Threads > MaxThreads:
		return o, input.Errorf("threads must be between 1 and %d, not %d", MaxThreads, o.Threads)
	case o.Memory < 0:
		return o, input.Errorf("memory must be positive, not %d", o.Memory)
	}
	return o, nil
}

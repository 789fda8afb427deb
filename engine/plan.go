package engine

import (
	"github.com/dustin/go-humanize"

	"example.com/rggbench/engine/eigen"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels/lapack"
)

// Plan is how a job would be done.
type Plan struct {
	Storage string  `json:"storage"`
	Solver  string  `json:"solver,omitempty"`
	Kernel  string  `json:"kernel"`
	Threads int     `json:"threads"`
	Bytes   int64   `json:"bytes"`   // at the peak
	Budget  int64   `json:"budget"`  // in bytes
	Seconds float64 `json:"seconds"` // roughly, on cores like Zen 3's

	basisBytes int64 // what the Krylov solver may take
	sorted     bool  // the job works on the nodes in the order of [graph.Sort]
}

// A task says what a job needs beside its graph of n nodes, or why it cannot be done.
type task func(j *job, n int) (needs, error)

type needs struct {
	bytes    int64 // of what it computes for the nodes
	anyOrder bool  // it leaves its findings in the result's Nodes, and takes no run of nodes for a random sample

	// The rest is zero without an eigenproblem.
	shape   func(n int, bytes int64) eigen.Shape // nil if only the dense solver will do
	vectors int                                  // eigenvectors
	whole   bool                                 // it wants every eigenvalue
	passes  float64                              // of the Krylov solver, usually
	sweeps  float64                              // further work, in passes that sample the graph
}

func (w needs) solves() bool { return w.whole || w.shape != nil }

func extremesShape(pairs int) func(n int, bytes int64) eigen.Shape {
	return func(n int, bytes int64) eigen.Shape { return eigen.ExtremesShape(n, pairs, bytes) }
}

// planOf plans a task on the graph of a model.
func planOf(m model.Model, o Options, t task) (Plan, error) {
	j, err := newJob(o)
	if err != nil {
		return Plan{}, err
	}
	return j.planSampled(m, t)
}

// planSampled stores the graph if it is used more than once, and fits beside the solver at its best.
func (j *job) planSampled(m model.Model, t task) (Plan, error) {
	if err := m.Validate(); err != nil {
		return Plan{}, err
	}
	w, err := t(j, m.N)
	if err != nil {
		return Plan{}, err
	}
	bytes, sorted := 8*int64(m.N)*int64(m.D)+graph.SamplerBytes(m.N, m.D), w.anyOrder && graph.SortingPays(m)
	if sorted {
		bytes += graph.SortBytes(m.N, m.D)
	}
	p, err := j.planAround(m.N, bytes, graph.StorageRegenerated, w)
	p.sorted = sorted
	if packed := graph.PackedBytes(m.N); w.solves() && p.Bytes+packed <= j.Memory {
		p.Storage, p.Bytes = graph.StoragePacked, p.Bytes+packed
	}
	p.Seconds = p.roughSeconds(m, w)
	return p, err
}

func (j *job) planRead(file *graphio.File, t task) (Plan, error) {
	const labelBytes = 32
	n := file.Graph.N()
	w, err := t(j, n)
	if err != nil {
		return Plan{}, err
	}
	return j.planAround(n, file.Graph.Bytes()+labelBytes*int64(len(file.Labels)), file.Graph.Storage(), w)
}

// planAround chooses the solver for a graph that takes graphBytes, and refuses a job that does not fit.
func (j *job) planAround(n int, graphBytes int64, storage string, w needs) (Plan, error) {
	const (
		programBytes = 32 << 20
		threadBytes  = 1 << 20
		degreeBytes  = 4
	)
	p := Plan{Storage: storage, Kernel: j.config.Tier.Name, Threads: j.Threads, Budget: j.Memory}
	p.Bytes = programBytes + threadBytes*int64(min(j.Threads, 1+n/256*n/256)) + graphBytes + degreeBytes*int64(n) + w.bytes
	var err error
	if p.Solver, err = j.chooseSolver(n, w); err != nil {
		return p, err
	}
	advice := "raise the memory budget, or lower n"
	switch p.Solver {
	case Dsyevr:
		p.Bytes += lapack.Bytes(n, w.vectors)
		advice = "the dense solver takes the most; " + advice
	case Krylov:
		if storage == graph.StorageSparse {
			p.Bytes += graph.SparseProductBytes(n)
		} else {
			p.Bytes += graph.ProductBytes(n, w.shape(n, 0).Width)
		}
		p.basisBytes = w.shape(n, j.Memory-p.Bytes).Bytes(n)
		p.Bytes += p.basisBytes
	}
	if p.Bytes > j.Memory {
		return p, input.Errorf("n = %d needs %s of memory, but the budget is %s: %s",
			n, humanize.IBytes(uint64(p.Bytes)), humanize.IBytes(uint64(j.Memory)), advice)
	}
	return p, nil
}

// chooseSolver takes the dense solver where it is the faster: its time grows as n³, and a Krylov basis's as n × width².
func (j *job) chooseSolver(n int, w needs) (string, error) {
	denseUpTo := func(width int) int {
		if lapack.Backend().Native() {
			return width * 15
		}
		return width * 8
	}
	solver := j.Solver
	switch {
	case !w.solves():
		return "", nil
	case w.whole && solver == Krylov:
		return "", input.Errorf("the krylov solver finds only the ends of a spectrum: all of it needs dsyevr")
	case solver != Auto:
	case w.whole || n <= denseUpTo(w.shape(n, 0).Width) && n <= lapack.MaxN && lapack.Bytes(n, w.vectors) <= j.Memory/2:
		solver = Dsyevr
	default:
		solver = Krylov
	}
	if solver == Dsyevr && n > lapack.MaxN {
		return "", input.Errorf("the dsyevr solver takes at most %d nodes, not %d: the krylov solver finds the ends of larger spectra", lapack.MaxN, n)
	}
	return solver, nil
}

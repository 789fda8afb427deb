package engine

import (
	"context"
	"runtime/debug"
	"time"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
	"example.com/rggbench/kernels/lapack"
)

// job is one call to the engine: its settings, its graph, and the result that it fills in.
type job struct {
	Options
	config kernels.Config
	began  time.Time
	result *result.Result

	plan        Plan
	graph       graph.Graph
	sampled     *model.Model // nil for a file
	renumbering *renumbering // nil if the graph and the result have the nodes in their own order
	stated      *model.Model // the model that a file says it was sampled from, if any
}

func newJob(o Options) (*job, error) {
	o, err := o.withDefaults()
	if err != nil {
		return nil, err
	}
	tier, err := kernels.Select(o.Kernel)
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	backend := result.Backend{Kernel: tier.Name, BLAS: lapack.Backend().String(), Threads: o.Threads, Version: Version()}
	return &job{
		Options: o,
		config:  kernels.Config{Tier: tier, Threads: o.Threads},
		began:   time.Now(),
		result:  &result.Result{Format: result.Format, Backend: backend},
	}, nil
}

// do gets the graph of a source, if it fits in memory with the task, and works on it.
func do(ctx context.Context, s Source, o Options, t task, work func(context.Context, *job) error) (*result.Result, error) {
	j, err := newJob(o)
	if err != nil {
		return nil, err
	}
	if s.model != nil {
		err = j.sample(ctx, *s.model, t)
	} else {
		err = j.read(ctx, s, t)
	}
	if err != nil {
		return nil, err
	}
	return j.finish(ctx, work)
}

// finish works on the graph that the job has got, and completes the result.
func (j *job) finish(ctx context.Context, work func(context.Context, *job) error) (*result.Result, error) {
	j.result.N, j.result.Backend.Storage = j.graph.N(), j.graph.Storage()
	if err := work(ctx, j); err != nil {
		return nil, err
	}
	if err := j.renumbering.undo(ctx, &j.result.Nodes, j.Threads); err != nil {
		return nil, err
	}
	j.result.Seconds.Total = time.Since(j.began).Seconds()
	return j.result, nil
}

func (j *job) sample(ctx context.Context, m model.Model, t task) (err error) {
	if j.plan, err = j.planSampled(m, t); err != nil {
		return err
	}
	r := j.result
	j.sampled, r.D, r.Nu, r.Link, r.Seed = &m, m.D, &m.Nu, m.Link.String(), &m.Seed
	return sched.Phase(ctx, "sample", &r.Seconds.Sample, func(ctx context.Context) (err error) {
		if r.Nodes.Points, err = m.Points(ctx, j.Threads); err != nil {
			return err
		}
		if j.plan.sorted {
			if j.renumbering, err = renumber(ctx, &r.Nodes, j.plan.Solver == Krylov, j.Threads); err != nil {
				return err
			}
		}
		j.graph, err = graph.Sample(ctx, m, r.Nodes.Points, j.plan.Storage == graph.StoragePacked, j.config)
		return err
	})
}

func (j *job) read(ctx context.Context, s Source, t task) error {
	r := j.result
	return sched.Phase(ctx, "read", &r.Seconds.Read, func(ctx context.Context) error {
		file, err := graphio.Read(ctx, s.path, graphio.Options{Layout: s.layout, Memory: j.Memory, Config: j.config, Stdin: s.stream})
		if err != nil {
			return err
		}
		j.graph, j.stated = file.Graph, file.Model
		r.Input, r.Notices, r.Nodes.Labels = &file.Input, file.Notices, file.Labels
		const large = 32 << 20
		if j.plan, err = j.planRead(file, t); j.plan.Solver != "" && j.graph.Bytes() > large {
			debug.FreeOSMemory() // or the reader's buffers would stay beside the solver's
		}
		return err
	})
}

// countDegrees puts the degrees in the result. It makes a pass only if the job has made none yet.
func (j *job) countDegrees(ctx context.Context) error {
	r := j.result
	seconds := &r.Seconds.Sample
	if j.sampled == nil {
		seconds = &r.Seconds.Read
	}
	return sched.Phase(ctx, "degrees", seconds, func(ctx context.Context) (err error) {
		r.Nodes.Degrees, err = j.graph.Degrees(ctx)
		var ends int64
		for _, k := range r.Nodes.Degrees {
			ends, r.MaxDegree = ends+int64(k), max(r.MaxDegree, int(k))
			if k == 0 {
				r.Isolated++
			}
		}
		r.Edges = ends / 2
		return err
	})
}

// solve works on the graph's eigenproblem, puts the pairs in the result, and then the degrees.
func (j *job) solve(ctx context.Context, work func(context.Context, estimate.Problem) (estimate.Pairs, error)) error {
	r := j.result
	problem := estimate.Problem{
		Graph: j.graph, Config: j.config, Dense: j.plan.Solver == Dsyevr,
		Bytes: j.plan.basisBytes, MaxPasses: j.MaxPasses, Exchangeable: j.sampled != nil,
	}
	if err := sched.Phase(ctx, "eigen", &r.Seconds.Eigen, func(ctx context.Context) error {
		pairs, err := work(ctx, problem)
		r.Eigenvalues, r.Residuals, r.Backend.Solver, r.Backend.Passes = pairs.Values, pairs.Residuals, pairs.Solver, pairs.Passes
		return err
	}); err != nil {
		return err
	}
	return j.countDegrees(ctx)
}

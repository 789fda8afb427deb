package sweep

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"runtime"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// secondsPerThread is the work that earns a run one more thread. Runs side by
// side waste no time in waiting for each other, but a stop loses them all.
const secondsPerThread = 0.2

// batch is the unfinished replicates of one cell, and what each of them needs.
type batch struct {
	Cell
	replicates  []int
	threads     int
	bytes       int64
	coreSeconds float64
}

// size sets the needs of a batch that starts when pending runs are left. If
// the engine refuses the cell, each of its runs will record the same error.
func (t *task) size(b *batch, pending int) (refusal error) {
	// Each run is planned against the whole budget, as it would be on its own.
	o := t.forRun(t.plan.Solver, 1)
	m := t.plan.Model(Run{Cell: b.Cell})
	planJob, estimators := engine.PlanRun, t.plan.Estimators
	if t.plan.DegreesOnly {
		planJob, estimators = engine.PlanDegrees, []string{""}
	}
	for _, o.Estimator = range estimators {
		needs, err := planJob(m, o)
		if err != nil {
			b.threads = 1
			return err
		}
		b.bytes, b.coreSeconds = max(b.bytes, needs.Bytes), max(b.coreSeconds, needs.Seconds)
	}
	forMemory := float64(b.bytes) / float64(t.Memory) * float64(t.Threads)
	threads := max(1, b.coreSeconds/secondsPerThread, forMemory, float64(t.Threads/pending))
	// A run takes an equal share, so that no thread is left over.
	b.threads = t.Threads / max(1, t.Threads/int(math.Ceil(min(threads, float64(t.Threads)))))
	return nil
}

// attempt makes one run and records how it ended, unless ctx ended it.
func (t *task) attempt(ctx context.Context, b *batch, run Run) error {
	record := Record{Attempt: Attempt{Format: Format, Run: run, Version: engine.Version(), Host: t.host}}
	var line []byte
	var err error
	if record.Result, err = t.compute(ctx, t.plan.Model(run), b.threads); err == nil {
		record.Result.Link = run.Link
		line, err = json.Marshal(record)
	}
	if err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		record.Result, record.Error = nil, err.Error()
		if line, err = json.Marshal(record); err != nil {
			return err
		}
	}
	if err := t.journal.add(line); err != nil {
		return err
	}
	t.Progress.count(record.Attempt, b.coreSeconds)
	if b.bytes > t.Memory/int64(4*t.Threads) {
		runtime.GC() // the next run counts on this memory
	}
	return nil
}

// compute returns the result of the plan's first estimator, with the errors of all.
func (t *task) compute(ctx context.Context, m model.Model, threads int) (r *result.Result, err error) {
	defer func() {
		// A run is the same each time, so its panic would stop every later start too.
		if cause := recover(); cause != nil {
			r, err = nil, fmt.Errorf("internal error: %v", cause)
		}
	}()
	o := t.forRun(t.plan.Solver, threads)
	if t.plan.DegreesOnly {
		return engine.Degrees(ctx, engine.Sampled(m), o)
	}
	for _, o.Estimator = range t.plan.Estimators {
		if r != nil && r.Errors != nil && r.Errors.Gram[o.Estimator] > 0 {
			continue
		}
		next, err := engine.Run(ctx, m, o)
		switch {
		case err != nil:
			return nil, err
		case r == nil:
			r = next
		case next.Errors != nil:
			addErrors(r, next.Errors)
		}
	}
	return r, nil
}

// addErrors gives r the errors of more estimators.
func addErrors(r *result.Result, more *result.Errors) {
	if r.Errors != nil {
		more.Gram, more.Position = union(more.Gram, r.Errors.Gram), union(more.Position, r.Errors.Position)
	}
	r.Errors = more
}

func union(a, b map[string]float64) map[string]float64 {
	both := map[string]float64{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

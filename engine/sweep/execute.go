package sweep

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/host"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// syncEvery bounds the work that is lost if the node, not just the task, dies.
const syncEvery = 5 * time.Second

// Options say which part of a plan to run, and with what. Zero values mean
// the whole plan, and the defaults of [engine.Options].
type Options struct {
	Shard   Shard
	Threads int   // for all runs together
	Memory  int64 // likewise
	Kernel  string

	// MaxPasses is where the Krylov solver gives up. Raise it to finish runs that failed there.
	MaxPasses int

	DryRun   bool // only count and forecast, and write nothing
	Progress *Progress
	Notice   func(string) // if set, it is given each of [Status.Notices] before any work
}

func (o Options) forRun(solver string, threads int) engine.Options {
	return engine.Options{Threads: threads, Memory: o.Memory, Kernel: o.Kernel, Solver: solver, MaxPasses: o.MaxPasses}
}

// Validate returns an input error for options under which every run would fail.
func (o Options) Validate() error {
	least := model.Model{N: 1, D: 2, Link: model.Linear{}}
	_, err := engine.PlanDegrees(least, o.forRun("", o.Threads))
	return cmp.Or(cmp.Or(o.Shard, wholePlan).validate(), err)
}

// Execute runs what the store in dir lacks of a shard, failed runs included.
// A run that fails is recorded and counted, and is no error. The error is bad
// input, a store that cannot be written, or the end of ctx; in each case the
// same call resumes.
func Execute(ctx context.Context, plan *Plan, dir string, o Options) (Status, error) {
	o.Shard = cmp.Or(o.Shard, wholePlan)
	o.Threads, o.Memory = cmp.Or(o.Threads, host.Threads()), cmp.Or(o.Memory, host.Memory())
	o.Progress = cmp.Or(o.Progress, new(Progress))
	if err := o.Validate(); err != nil {
		return Status{}, err
	}
	if plan.links == nil {
		return Status{}, input.Errorf("only a plan from ReadPlan or ParsePlan can be run")
	}
	past, err := readHistory(ctx, dir, o.Threads, false)
	if err == nil {
		err = past.admit(dir, plan.Settings)
	}
	if err != nil {
		return Status{}, err
	}

	t := &task{plan: plan, Options: o}
	t.host, _ = os.Hostname() // records can do without
	batches, err := t.survey(ctx, past)
	if err != nil || o.DryRun {
		return o.Progress.Status(), err
	}
	h := header{Format: Format, Started: time.Now().UTC(), Plan: plan, Shard: o.Shard}
	if h.PlanFile, err = filepath.Abs(plan.path); err != nil {
		return Status{}, err
	}
	if past.latest != nil {
		if len(batches) == 0 && h.repeats(past.latest) {
			return o.Progress.Status(), nil
		}
		if !h.Started.After(past.latest.Started) { // the nodes' clocks differ
			h.Started = past.latest.Started.Add(time.Millisecond)
		}
	}
	if err := result.CheckFile(filepath.Join(dir, journalDir, "journal"), true); err != nil {
		return Status{}, err
	}
	if t.journal, err = createJournal(dir, h); err != nil {
		return Status{}, err
	}
	err = t.work(ctx, batches)
	err = cmp.Or(t.journal.close(), err)
	return o.Progress.Status(), err
}

// repeats reports whether h would tell a reader of the store nothing new.
func (h header) repeats(latest *header) bool {
	mine, _ := json.Marshal(h.Plan) // a valid plan always encodes
	theirs, _ := json.Marshal(latest.Plan)
	return h.Shard.Count == latest.Shard.Count && bytes.Equal(mine, theirs)
}

// task is one process at work on one shard.
type task struct {
	Options
	plan    *Plan
	host    string
	journal *journal
}

// survey returns the shard's unfinished runs, cheapest first, so that a task
// that is cut short has finished the most, and starts the count of progress.
func (t *task) survey(ctx context.Context, past *history) ([]*batch, error) {
	var batches []*batch
	var status Status
	planned := 0
	for run, shard := range t.plan.deal(t.Shard.Count) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		done := past.done[run]
		if done {
			planned++
		}
		if shard != t.Shard.Index {
			continue
		}
		status.Runs++
		if done {
			status.Resumed++
			continue
		}
		if len(batches) == 0 || batches[len(batches)-1].Cell != run.Cell {
			batches = append(batches, &batch{Cell: run.Cell})
		}
		last := batches[len(batches)-1]
		last.replicates = append(last.replicates, run.Replicate)
	}
	slices.Reverse(batches)

	pending, work := status.Runs-status.Resumed, 0.0
	var refusal []string // the first one
	for _, b := range batches {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err := t.size(b, pending); err != nil && refusal == nil {
			refusal = []string{fmt.Sprintf("the runs of %v will fail: %v", b.Cell, err)}
		}
		status.RunBytes = max(status.RunBytes, b.bytes)
		pending -= len(b.replicates)
		work += b.coreSeconds * float64(len(b.replicates))
	}
	if len(batches) > 0 {
		past.versions[engine.Version()] = true
	}
	status.Notices = append(past.notices(planned), refusal...)
	for _, notice := range status.Notices {
		if t.Notice != nil {
			t.Notice(notice)
		}
	}
	t.Progress.start(status, work, t.Threads)
	return batches, nil
}

// work runs the batches side by side, each run holding as many of the
// threads, and so as large a share of the memory, as its size calls for.
func (t *task) work(parent context.Context, batches []*batch) error {
	ctx, stop := context.WithCancelCause(parent)
	var keeper, runs sync.WaitGroup
	keeper.Go(func() { stop(t.keepSynced(ctx)) })

	threads := semaphore.NewWeighted(int64(t.Threads))
dispatch:
	for _, b := range batches {
		for _, replicate := range b.replicates {
			if threads.Acquire(ctx, int64(b.threads)) != nil {
				break dispatch
			}
			runs.Go(func() {
				defer threads.Release(int64(b.threads))
				if err := t.attempt(ctx, b, Run{b.Cell, replicate}); err != nil {
					stop(err)
				}
			})
		}
	}
	runs.Wait()
	err := context.Cause(ctx)
	stop(nil)
	keeper.Wait()
	return err
}

func (t *task) keepSynced(ctx context.Context) error {
	ticker := time.NewTicker(syncEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			if err := t.journal.sync(); err != nil {
				return err
			}
		}
	}
}

package sched

import (
	"context"
	"runtime/pprof"
	"sync"
	"time"
)

// Progress follows a job. Workers never write to it, so watching costs nothing.
// The zero value is ready, and one goroutine may poll it while the job runs.
type Progress struct {
	mu     sync.Mutex
	phase  string
	pass   int
	shares []share
}

// Status is the state of a job at one moment.
type Status struct {
	Phase    string  // empty before the job starts
	Pass     int     // passes over the graph begun in this phase
	Fraction float64 // of the current pass
}

type progressKey struct{}

// WithProgress returns a context whose phases and passes are recorded in p.
func WithProgress(ctx context.Context, p *Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, p)
}

func progressOf(ctx context.Context) *Progress {
	if p, ok := ctx.Value(progressKey{}).(*Progress); ok {
		return p
	}
	return new(Progress)
}

// Status returns how far the job is.
func (p *Progress) Status() Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	var done, total int64
	for w := range p.shares {
		s := &p.shares[w]
		done += min(s.next.Load(), s.end) - s.start
		total = s.end
	}
	return Status{p.phase, p.pass, float64(done) / float64(max(1, total))}
}

func (p *Progress) watch(shares []share) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pass++
	p.shares = shares
}

// Phase runs work under the pprof label phase=name, shows the name in the
// [Progress] of ctx, and adds the wall time to seconds.
func Phase(ctx context.Context, name string, seconds *float64, work func(context.Context) error) (err error) {
	p := progressOf(ctx)
	p.mu.Lock()
	p.phase, p.pass, p.shares = name, 0, nil
	p.mu.Unlock()

	start := time.Now()
	pprof.Do(ctx, pprof.Labels("phase", name), func(ctx context.Context) { err = work(ctx) })
	*seconds += time.Since(start).Seconds()
	return err
}

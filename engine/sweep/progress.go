package sweep

import (
	"fmt"
	"sync"
	"time"
)

// Status counts the runs of one shard.
type Status struct {
	Runs     int `json:"runs"`
	Resumed  int `json:"resumed"`  // were finished before this task started
	Finished int `json:"finished"` // by this task
	Failed   int `json:"failed"`

	FirstFailure string   `json:"first_failure,omitempty"`
	Notices      []string `json:"notices,omitempty"`

	RunBytes    int64   `json:"run_bytes"` // the memory of the largest run that was left
	Seconds     float64 `json:"seconds"`
	SecondsLeft float64 `json:"seconds_left"` // a rough forecast
}

// Progress follows a sweep. The zero value is ready, and may be polled while the sweep runs.
type Progress struct {
	mu      sync.Mutex
	status  Status
	started time.Time
	threads int

	// Work is in the core-seconds that the engine forecasts.
	work, done float64
	doneAt     float64 // seconds after the start
}

// Status returns how far the sweep is. It has no runs until the store has been read.
func (p *Progress) Status() Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.status
	if p.started.IsZero() {
		return s
	}
	s.Seconds = time.Since(p.started).Seconds()
	// The forecast is trusted as much as one second of measured pace.
	pace := (p.doneAt + 1) / (p.done + float64(p.threads))
	s.SecondsLeft = max(0, p.doneAt+(p.work-p.done)*pace-s.Seconds)
	return s
}

func (p *Progress) start(s Status, work float64, threads int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status, p.started, p.threads = s, time.Now(), threads
	p.work, p.done, p.doneAt = work, 0, 0
}

func (p *Progress) count(a Attempt, work float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if a.Error == "" {
		p.status.Finished++
		p.done, p.doneAt = p.done+work, time.Since(p.started).Seconds()
		return
	}
	if p.status.Failed++; p.status.Failed == 1 {
		p.status.FirstFailure = fmt.Sprintf("%v: %s", a.Run, a.Error)
	}
	p.work -= work
}

// Err returns an error that tells of the failed runs, if there are any.
func (s Status) Err() error {
	if s.Failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d runs failed; the first was %s", s.Failed, s.Runs, s.FirstFailure)
}

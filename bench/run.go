package bench

import (
	"cmp"
	"context"
	"runtime/debug"
	"slices"
	"time"

	"example.com/rggbench/engine/host"
)

const (
	defaultCount  = 6
	defaultBudget = 55 * time.Second
)

// Run times the ladder that o describes. It goes through all of it once a round, so that a
// disturbance costs each measurement one sample, and the median none.
//
// It resets the peak memory of the process, and needs the machine to itself.
func Run(ctx context.Context, o Options) (*Report, error) {
	report := &Report{Format: Format, Machine: Describe()}
	if err := o.resolve(report.Machine); err != nil {
		return nil, err
	}
	l, err := o.ladder()
	if err != nil {
		return nil, err
	}
	report.D = o.D
	for start := time.Now(); report.Rounds < cmp.Or(o.Count, defaultCount); {
		if err := report.round(ctx, l, &o); err != nil {
			return nil, err
		}
		report.Rounds++
		if spent := time.Since(start); o.Count == 0 && spent+spent/time.Duration(report.Rounds) > defaultBudget {
			break
		}
	}
	for _, p := range l.probes {
		report.Ceilings = append(report.Ceilings, p.Ceiling)
	}
	report.summarise()
	return report, nil
}

func (r *Report) round(ctx context.Context, l *ladder, o *Options) error {
	for k := range l.probes {
		p := &l.probes[k]
		measured, err := rate(ctx, p.Threads, p.prepare)
		if err != nil {
			return err
		}
		p.Rate, p.Rates = max(p.Rate, measured), append(p.Rates, measured)
	}
	for k, job := range l.rungs {
		if o.Progress != nil {
			o.Progress(r.Rounds+1, float64(k)/float64(len(l.rungs)))
		}
		// Each job faults its memory in, as it would in a process of its own.
		debug.FreeOSMemory()
		host.ResetPeak()
		result, seconds, err := job.trial(ctx, job.model, job.options)
		if err != nil {
			return err
		}
		peak := host.PeakBytes()
		for phase, s := range seconds {
			if !o.wants(phase) {
				continue
			}
			m := r.measurement(Series{phase, job.model.Link.String(), job.options.Kernel, job.options.Threads}.general(), job.model.N)
			m.Samples = append(m.Samples, Timing{s, peak})
			m.Edges, m.Storage, m.Solver, m.Passes = result.Edges, result.Backend.Storage, result.Backend.Solver, result.Backend.Passes
			m.BLAS = r.Machine.BLAS.String()
		}
	}
	return nil
}

// measurement finds or adds the one of that series and size.
func (r *Report) measurement(s Series, n int) *Measurement {
	k := slices.IndexFunc(r.Measurements, func(m Measurement) bool { return m.Series == s && m.N == n })
	if k < 0 {
		k, r.Measurements = len(r.Measurements), append(r.Measurements, Measurement{Series: s, N: n})
	}
	return &r.Measurements[k]
}

package bench

import (
	"cmp"
	"slices"
	"strings"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

// Options choose what [Run] times: every combination of their lists. The zero value takes under a minute.
type Options struct {
	N       []int        // by default 12,000 to 48,000, or 1,000 to 4,000 on portable kernels
	DenseN  []int        // for the dense solver; by default 1,500 to 2,700, or 400 to 900 on Gonum
	Links   []model.Link // by default threshold:0.1 and logistic:-5. The product and the dense solver take the first
	Kernels []string     // by default all that the CPU can run. The dense solver takes the last
	Threads []int        // by default one, and all that the process may use
	Phases  []string     // by default all
	D       int          // by default 3
	Memory  int64        // the budget of each job, as in [engine.Options]

	// Count is the number of rounds, each of which times everything once. By default it is six,
	// the fewest that give benchstat an interval, or as many as fit in 55 seconds.
	Count int
	// Progress, if set, is told before each job how far the benchmark is.
	Progress func(round int, fraction float64)
}

// A rung is one job of the ladder.
type rung struct {
	trial   trial
	model   model.Model
	options engine.Options
}

// A probe measures one ceiling.
type probe struct {
	Ceiling
	prepare newLoop
}

// A ladder is all that one round does.
type ladder struct {
	rungs  []rung
	probes []probe
}

// orDefault returns the distinct values of list, in its order, or of fallback if it is empty.
func orDefault[T comparable](list []T, fallback ...T) (distinct []T) {
	if len(list) == 0 {
		list = fallback
	}
	for _, v := range list {
		if !slices.Contains(distinct, v) {
			distinct = append(distinct, v)
		}
	}
	return distinct
}

// resolve fills in the defaults that do not depend on the kernel, and checks what the engine will not.
func (o *Options) resolve(m Machine) error {
	o.Kernels, o.Threads, o.Phases = orDefault(o.Kernels, m.Kernels...), orDefault(o.Threads, 1, m.Threads), orDefault(o.Phases, Phases...)
	if len(o.Links) == 0 {
		o.Links = []model.Link{model.Threshold{Tau: 0.1}, model.Logistic{R: -5}}
	}
	if o.DenseN = orDefault(o.DenseN); len(o.DenseN) == 0 && !m.BLAS.Native() {
		o.DenseN = []int{400, 600, 900}
	}
	o.DenseN, o.D = orDefault(o.DenseN, 1500, 2000, 2700), cmp.Or(o.D, 3)

	for k, name := range o.Kernels {
		tier, err := kernels.Select(name)
		if err != nil {
			return input.Errorf("%w", err)
		}
		o.Kernels[k] = tier.Name
	}
	o.Kernels = orDefault(o.Kernels)
	for _, phase := range o.Phases {
		if !slices.Contains(Phases, phase) {
			return input.Errorf("unknown phase %q: use %s", phase, strings.Join(Phases, ", "))
		}
	}
	if least := slices.Min(o.Threads); least < 1 {
		return input.Errorf("threads must be at least 1, not %d", least)
	}
	if o.Count < 0 {
		return input.Errorf("count must be at least 1, not %d", o.Count)
	}
	return nil
}

func (o *Options) wants(phases ...string) bool {
	return slices.ContainsFunc(phases, func(phase string) bool { return slices.Contains(o.Phases, phase) })
}

// sizes is the ladder of n for a kernel.
func (o *Options) sizes(kernel string) []int {
	if kernel == "portable" {
		return orDefault(o.N, 1000, 2000, 4000)
	}
	return orDefault(o.N, 12000, 24000, 48000)
}

// ladder lists the jobs and ceilings of resolved options, and refuses a job that cannot run.
func (o *Options) ladder() (*ladder, error) {
	l := new(ladder)
	for _, threads := range o.Threads {
		for k, kernel := range o.Kernels {
			for first, link := range o.Links {
				l.add(o, link, engine.Options{Kernel: kernel, Threads: threads, Memory: o.Memory}, first == 0, k == len(o.Kernels)-1)
			}
		}
	}
	for _, r := range l.rungs {
		plan := engine.PlanRun
		if r.options.Solver == "" {
			plan = engine.PlanDegrees
		}
		if _, err := plan(r.model, r.options); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// add puts in all sizes of one link, kernel and number of threads.
func (l *ladder) add(o *Options, link model.Link, job engine.Options, firstLink, lastKernel bool) {
	tier, _ := kernels.Select(job.Kernel) // resolved already
	m := model.Model{D: o.D, Nu: 0.5, Link: link, Seed: 1}
	climb := func(t trial, solver string, sizes []int) {
		for _, m.N = range sizes {
			job.Solver = solver
			l.rungs = append(l.rungs, rung{t, m, job})
		}
	}
	measure := func(loop, unit string, prepare newLoop) {
		l.probes = append(l.probes, probe{Ceiling{Series: Series{loop, link.String(), job.Kernel, job.Threads}.general(), Unit: unit}, prepare})
	}

	if o.wants(Degrees, Sample) {
		measure(sampleLoop, "pairs/s", sampleTiles(tier, m))
	}
	if o.wants(Degrees) {
		climb(degreesTrial, "", o.sizes(job.Kernel))
	}
	if o.wants(Sample, Krylov, Estimate) {
		climb(runTrial, engine.Krylov, o.sizes(job.Kernel))
	}
	if o.wants(Product) && firstLink {
		measure(productLoop, "entries/s", multiplyTile(tier))
		climb(productTrial, engine.Krylov, o.sizes(job.Kernel))
	}
	if o.wants(Dsyevr) && firstLink && lastKernel {
		measure(dgemmLoop, "GFLOP/s", multiplyMatrices)
		climb(runTrial, engine.Dsyevr, o.DenseN)
	}
}

package bench

import (
	"cmp"
	"slices"

	"example.com/rggbench/engine/stats"
)

// Format is the version of the JSON encoding of a [Report].
const Format = 1

// Report is what [Run] found.
type Report struct {
	Format       int           `json:"format"`
	Machine      Machine       `json:"machine"`
	D            int           `json:"d"`
	Rounds       int           `json:"rounds"`
	Ceilings     []Ceiling     `json:"ceilings"`
	Measurements []Measurement `json:"measurements"` // by series, then by n
	Fits         []Fit         `json:"fits"`         // of each series with more than one n
}

// A Series is what the rungs of one ladder share. What does not matter to the phase is empty.
type Series struct {
	Phase   string `json:"phase"`
	Link    string `json:"link,omitempty"`
	Kernel  string `json:"kernel,omitempty"`
	Threads int    `json:"threads"`
}

// general clears what does not matter to the phase.
func (s Series) general() Series {
	switch s.Phase {
	case Dsyevr, dgemmLoop:
		s.Link, s.Kernel = "", ""
	case Product, productLoop:
		s.Link = ""
	}
	return s
}

func (s Series) compare(t Series) int {
	order := append([]string{sampleLoop, productLoop, dgemmLoop}, Phases...)
	return cmp.Or(slices.Index(order, s.Phase)-slices.Index(order, t.Phase),
		cmp.Compare(s.Link, t.Link), cmp.Compare(s.Kernel, t.Kernel), s.Threads-t.Threads)
}

// A Measurement is one phase at one size.
type Measurement struct {
	Series
	N       int    `json:"n"`
	Edges   int64  `json:"edges,omitempty"`
	Storage string `json:"storage"`
	Solver  string `json:"solver,omitempty"`
	Passes  int    `json:"passes,omitempty"`
	BLAS    string `json:"blas"`

	Timing           // the medians
	Rates            // at the median time
	Samples []Timing `json:"samples"`
}

// Timing is the cost of a phase.
type Timing struct {
	Seconds   float64 `json:"seconds"`
	PeakBytes int64   `json:"peak_bytes"` // resident memory of the process, over the whole job
}

// Rates are those that apply to a phase; the others are zero.
type Rates struct {
	Pairs   float64 `json:"pairs_per_second,omitempty"`
	Edges   float64 `json:"edges_per_second,omitempty"`
	Entries float64 `json:"entries_per_second,omitempty"` // of the n×n matrix, each times a block of vectors
	GFLOPS  float64 `json:"gflops,omitempty"`             // as plain floating-point code would count its operations
	Share   float64 `json:"share_of_ceiling,omitempty"`
}

// A Fit is the least-squares line through log seconds against log n: seconds ≈ Constant·n^Exponent.
type Fit struct {
	Series
	Exponent float64 `json:"exponent"`
	Constant float64 `json:"constant"`
	// PassExponent is that of the seconds of one Krylov pass. Larger graphs take fewer passes.
	PassExponent float64 `json:"pass_exponent,omitempty"`
}

// rates returns those of m, had it taken that long.
func (r *Report) rates(m Measurement, seconds float64) (rates Rates) {
	n := float64(m.N)
	share := func(rate float64, loop string) float64 {
		for _, c := range r.Ceilings {
			if c.Series == (Series{loop, m.Link, m.Kernel, m.Threads}) {
				return rate / c.Rate
			}
		}
		return 0
	}
	switch m.Phase {
	case Degrees, Sample:
		rates.Pairs, rates.Edges = n*(n-1)/2/seconds, float64(m.Edges)/seconds
		rates.GFLOPS, rates.Share = 2e-9*float64(r.D)*rates.Pairs, share(rates.Pairs, sampleLoop)
	case Product:
		rates.Entries = n * n / seconds
		rates.GFLOPS, rates.Share = 2e-9*productWidth*rates.Entries, share(rates.Entries, productLoop)
	case Krylov:
		rates.Entries = float64(m.Passes) * n * n / seconds
	case Dsyevr:
		rates.GFLOPS = 4e-9 / 3 * n * n * n / seconds // the reduction to tridiagonal form
		rates.Share = share(rates.GFLOPS, dgemmLoop)
	}
	return rates
}

// summarise orders the measurements, and works out medians, rates and fits from their samples.
func (r *Report) summarise() {
	slices.SortFunc(r.Ceilings, func(a, b Ceiling) int { return a.compare(b.Series) })
	slices.SortFunc(r.Measurements, func(a, b Measurement) int { return cmp.Or(a.compare(b.Series), a.N-b.N) })
	for k := range r.Measurements {
		m := &r.Measurements[k]
		var seconds, bytes []float64
		for _, t := range m.Samples {
			seconds, bytes = append(seconds, t.Seconds), append(bytes, float64(t.PeakBytes))
		}
		m.Timing = Timing{stats.Median(seconds), int64(stats.Median(bytes))}
		m.Rates = r.rates(*m, m.Seconds)
	}
	for _, rungs := range r.Ladders() {
		if len(rungs) < 2 {
			continue
		}
		law := stats.FitPowerLaw(rungs, func(m Measurement) (float64, float64) { return float64(m.N), m.Seconds })
		fit := Fit{Series: rungs[0].Series, Constant: law.Constant, Exponent: law.Exponent}
		if fit.Phase == Krylov {
			perPass := func(m Measurement) (float64, float64) { return float64(m.N), m.Seconds / float64(max(1, m.Passes)) }
			fit.PassExponent = stats.FitPowerLaw(rungs, perPass).Exponent
		}
		r.Fits = append(r.Fits, fit)
	}
}

// Ladders returns the measurements of each series, by rising n.
func (r *Report) Ladders() (ladders [][]Measurement) {
	for k, m := range r.Measurements {
		if k == 0 || m.Series != r.Measurements[k-1].Series {
			ladders = append(ladders, nil)
		}
		ladders[len(ladders)-1] = append(ladders[len(ladders)-1], m)
	}
	return ladders
}

// Fit returns that of a series, if it has one.
func (r *Report) Fit(s Series) (Fit, bool) {
	if k := slices.IndexFunc(r.Fits, func(f Fit) bool { return f.Series == s }); k >= 0 {
		return r.Fits[k], true
	}
	return Fit{}, false
}

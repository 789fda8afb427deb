package report

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/engine/stats"
	"example.com/rggbench/engine/sweep"
)

// The measures that a summary has beside every column under "errors.".
const (
	gapMeasure  = "cluster.gap"
	timeMeasure = "seconds.total"
)

// Stat describes one measure over the finished replicates of one cell.
type Stat struct {
	sweep.Cell
	Measure string   `json:"measure"` // a column of results.csv
	Runs    int      `json:"runs"`    // that have the measure
	Mean    float64  `json:"mean"`
	SD      *float64 `json:"sd"` // with Runs − 1 degrees of freedom; nil for a single run
	SE      *float64 `json:"se"` // of the mean
	Min     float64  `json:"min"`
	Median  float64  `json:"median"`
	Max     float64  `json:"max"`

	Values []float64 `json:"-"` // ascending
}

// Rate is the least-squares line through log mean against log n, so that the
// mean of a measure is about Constant·n^Rate.
type Rate struct {
	D        int      `json:"d"`
	Nu       float64  `json:"nu"`
	Link     string   `json:"link"`
	Measure  string   `json:"measure"`
	Rate     float64  `json:"rate"`
	SE       *float64 `json:"se"`        // from the spread of the replicates, not from lack of fit
	LastRate float64  `json:"last_rate"` // between the two largest n; it nears 0 as an error meets a floor
	Constant float64  `json:"constant"`
	MinN     int      `json:"min_n"`
	MaxN     int      `json:"max_n"`
}

// Summary condenses the finished runs of a sweep.
type Summary struct {
	Stats []Stat `json:"summary"` // by cell, then measure
	Rates []Rate `json:"rates"`   // where at least two n have a positive mean
}

// Summarize takes records in the order of [sweep.Store.Finished].
func Summarize(records []sweep.Record) Summary { return summarize(records, resultColumns(records)) }

func summarize(records []sweep.Record, columns []column[sweep.Record]) Summary {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c column[sweep.Record]) bool {
		return !strings.HasPrefix(c.name, "errors.") && c.name != gapMeasure && c.name != timeMeasure
	})
	s := Summary{Stats: []Stat{}, Rates: []Rate{}}
	for _, replicates := range groupBy(records, func(r sweep.Record) sweep.Cell { return r.Cell }) {
		for _, c := range columns {
			var values []float64
			for k := range replicates {
				if v := c.value(&replicates[k]); v.CanFloat() {
					values = append(values, v.Float())
				}
			}
			if len(values) > 0 {
				s.Stats = append(s.Stats, describe(replicates[0].Cell, c.name, values))
			}
		}
	}
	key := func(s Stat) Rate { return Rate{D: s.D, Nu: s.Nu, Link: s.Link, Measure: s.Measure} }
	for _, curve := range groupBy(s.Stats, key) {
		if rate, ok := FitRate(curve); ok && rate.Measure != gapMeasure {
			s.Rates = append(s.Rates, rate)
		}
	}
	return s
}

// groupBy returns the items of each key, all in order of first appearance.
func groupBy[Item any, Key comparable](items []Item, key func(Item) Key) (groups [][]Item) {
	places := map[Key]int{}
	for _, item := range items {
		place, known := places[key(item)]
		if !known {
			place, places[key(item)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}

func describe(cell sweep.Cell, measure string, values []float64) Stat {
	n, median := len(values), stats.Median(values)
	s := Stat{
		Cell: cell, Measure: measure, Runs: n, Mean: stat.Mean(values, nil), Values: values,
		Min: values[0], Median: median, Max: values[n-1],
	}
	if n > 1 {
		sd := stat.StdDev(values, nil)
		s.SD, s.SE = &sd, new(stat.StdErr(sd, float64(n)))
	}
	return s
}

// FitRate fits the stats of one measure and model, by ascending n. It needs two with a positive mean.
func FitRate(curve []Stat) (Rate, bool) {
	curve = slices.DeleteFunc(slices.Clone(curve), func(s Stat) bool { return s.Mean <= 0 })
	if len(curve) < 2 {
		return Rate{}, false
	}
	law := stats.FitPowerLaw(curve, func(s Stat) (float64, float64) { return float64(s.N), s.Mean })
	x, y, first, last := law.LogX, law.LogY, curve[0], len(curve)-1
	r := Rate{
		D: first.D, Nu: first.Nu, Link: first.Link, Measure: first.Measure, MinN: first.N, MaxN: curve[last].N,
		Constant: law.Constant, Rate: law.Exponent, LastRate: (y[last] - y[last-1]) / (x[last] - x[last-1]),
	}
	// The slope is Σ wₖyₖ with wₖ = (xₖ − x̄)/Σ(x − x̄)², the cells are
	// independent, and the standard error of yₖ is about SE/mean.
	centre, variance := stat.MeanVariance(x, nil)
	se := 0.0
	for k, s := range curve {
		if s.SE == nil {
			return r, true
		}
		se = math.Hypot(se, (x[k]-centre)/(variance*float64(last))**s.SE/s.Mean)
	}
	r.SE = &se
	return r, true
}

package report

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sweep"
)

func record(cell sweep.Cell, gram float64) sweep.Record {
	return sweep.Record{
		Attempt: sweep.Attempt{Run: sweep.Run{Cell: cell}},
		Result:  &result.Result{Errors: &result.Errors{Gram: map[string]float64{"heic": gram}}},
	}
}

func TestSummaryOfKnownValues(t *testing.T) {
	var records []sweep.Record
	for _, n := range []int{100, 400, 1600} {
		for _, factor := range []float64{1, 6, 2} {
			records = append(records, record(sweep.Cell{N: n}, factor/math.Sqrt(float64(min(n, 400)))))
		}
	}
	records = append(records, record(sweep.Cell{N: 100, Link: "alone"}, 1))
	s := Summarize(records)
	first, rate := s.Stats[0], s.Rates[0]
	for name, c := range map[string][2]float64{
		"mean": {first.Mean, 0.3}, "sd": {*first.SD, math.Sqrt(0.07)}, "se": {*first.SE, math.Sqrt(0.07 / 3)},
		"min": {first.Min, 0.1}, "median": {first.Median, 0.2}, "max": {first.Max, 0.6},
		"rate": {rate.Rate, -0.25}, "last rate": {rate.LastRate, 0},
		"fit at the centre": {rate.Constant * math.Pow(400, rate.Rate), math.Cbrt(0.3 * 0.15 * 0.15)},
	} {
		if math.Abs(c[0]-c[1]) > 1e-12 {
			t.Errorf("%s is %v, want %v", name, c[0], c[1])
		}
	}
	if alone := withPrefix(s.Stats, "errors.")[3]; len(s.Rates) != 1 || alone.SD != nil {
		t.Errorf("a single run has a rate or a spread: %+v, %+v", s.Rates, alone)
	}
}

func TestTheErrorOfARateIsItsSpread(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rates, errors []float64
	for range 400 {
		var records []sweep.Record
		for _, n := range []int{100, 200, 1000} {
			for range 20 {
				records = append(records, record(sweep.Cell{N: n}, math.Exp(0.3*random.NormFloat64())/float64(n)))
			}
		}
		rate := Summarize(records).Rates[0]
		rates, errors = append(rates, rate.Rate), append(errors, *rate.SE)
	}
	mean, spread := stat.MeanStdDev(rates, nil)
	if claimed := stat.Mean(errors, nil); math.Abs(mean+1) > 0.01 || math.Abs(claimed/spread-1) > 0.1 {
		t.Errorf("the rate is %v ± %v, and claims ± %v", mean, spread, claimed)
	}
}

func TestFiguresFollowTheParameterThatVaries(t *testing.T) {
	for want, cells := range map[string][]sweep.Cell{
		"nodes n":               {{N: 10, D: 2}, {N: 20, D: 2}, {N: 10, D: 3}, {N: 10, D: 4}},
		"dimension d":           {{D: 2}, {D: 3}},
		"ν":                     {{Nu: 0}, {Nu: 1}, {Nu: 2}, {Nu: 0, D: 3}},
		"parameter of the link": {{Link: "logistic:-5"}, {Link: "logistic:-2"}, {Link: "linear"}},
	} {
		var stats []Stat
		for _, cell := range cells {
			stats = append(stats, Stat{Cell: cell})
		}
		if got := chooseAbscissa(stats).axis.Label; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

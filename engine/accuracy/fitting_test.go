package accuracy

import (
	"fmt"
	"math"
	"testing"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

func TestTheDimensionIsFound(t *testing.T) {
	models := []model.Model{modelOf(4000, 3, 0.5, "threshold:0.4"), modelOf(4000, 2, 0.5, "threshold:0.25")}
	for d := 2; d <= 6; d++ {
		models = append(models, modelOf(4000, d, 0.5, "threshold:0.1"), modelOf(4000, d, 0.5, "logistic:-5"))
	}
	for _, m := range models {
		for _, p := range pick([]engine.Prior{{}}, []engine.Prior{{}, {Link: m.Link}}) {
			what := fmt.Sprintf("link given %-5v: d is right", p.Link != nil)
			nearlyAll(t, m, estimates(t, m, pick(1, 20), p), what, func(r *result.Result) bool { return r.D == m.D })
		}
	}
}

func TestParametersAreFitted(t *testing.T) {
	for _, c := range []struct {
		family           estimate.Family
		value, tolerance float64
	}{{"threshold", 0.1, 0.05}, {"logistic", -5, 0.05}, {"logistic", 5, 0.05}, {"powerlaw", 0.001, 0.1}} {
		m := modelOf(4000, 3, 0.5, fmt.Sprint(c.family, ":", c.value))
		results := estimates(t, m, pick(2, 20), engine.Prior{D: 3, Nu: &m.Nu, Family: c.family})
		nearlyAll(t, m, results, fmt.Sprintf("within %v%%", 100*c.tolerance), func(r *result.Result) bool {
			return math.Abs(r.Parameters[0].Value/c.value-1) <= c.tolerance
		})
		nearlyAll(t, m, results, "within 3 standard errors", func(r *result.Result) bool { return covers(r.Parameters[0], c.value) })
	}
}

func covers(p result.Parameter, truth float64) bool {
	return math.Abs(p.Value-truth) <= 3**p.StandardError
}

func TestNuIsFittedAlongWithTau(t *testing.T) {
	for _, nu := range []float64{-0.25, 0.5, 2} {
		m := modelOf(4000, 3, nu, "threshold:0.1")
		results := estimates(t, m, pick(1, 20), engine.Prior{Family: estimate.ThresholdFamily})
		nearlyAll(t, m, results, "nu and tau are within 3 standard errors", func(r *result.Result) bool {
			return r.NuSource == result.NuFitted && covers(r.Parameters[0], nu) && covers(r.Parameters[1], 0.1)
		})
	}
}

func TestLinksWithoutGeometryGiveNoPositions(t *testing.T) {
	for _, link := range []string{"constant:0.2", "powerlaw:0.001"} {
		m := modelOf(pick(2000, 4000), 3, 0.5, link)
		for _, p := range []engine.Prior{{}, {D: 3}, {Link: m.Link}, {D: 3, Link: m.Link}} {
			results := estimates(t, m, pick(1, 20), p)
			count := len(where(results, func(r *result.Result) bool { return found(r) || r.Nodes.Positions != nil }))
			target(t, count == 0, m, "d given %-5v link given %-5v: positions in %d of %d seeds", p.D > 0, p.Link != nil, count, len(results))
		}
	}
}

func TestTheVerdictNeverRejectsTheModelItself(t *testing.T) {
	for _, m := range grid(4000) {
		for _, p := range []engine.Prior{{D: m.D, Nu: &m.Nu, Link: m.Link}, {Nu: &m.Nu}} {
			results := estimates(t, m, pick(1, 3), p)
			fits := where(results, func(r *result.Result) bool { return r.Verdict.Fits != nil && *r.Verdict.Fits })
			fails := where(results, func(r *result.Result) bool { return r.Verdict.Fits != nil && !*r.Verdict.Fits })
			met := len(fails) == 0 && len(fits) == len(where(results, found))
			target(t, met, m, "model given %-5v: fits in %d, fails in %d of %d seeds", p.D > 0, len(fits), len(fails), len(results))
		}
	}
}

package accuracy

import (
	"flag"
	"fmt"
	"testing"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

var whole = flag.Bool("whole", false, "take every case and every seed")

// pick returns the quick or the whole form of a test's cases.
func pick[T any](quick, all T) T {
	if *whole {
		return all
	}
	return quick
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func modelOf(n, d int, nu float64, link string) model.Model {
	return model.Model{N: n, D: d, Nu: nu, Link: must(model.ParseLink(link))}
}

func nameOf(m model.Model) string {
	return fmt.Sprintf("n %-5d d %-2d nu %-5v %-14v", m.N, m.D, m.Nu, m.Link)
}

// grid returns the models of the general claims, or for a quick test the hardest few.
func grid(n int) (models []model.Model) {
	if !*whole {
		return []model.Model{
			modelOf(n, 2, 0.5, "threshold:0"), modelOf(n, 3, -0.25, "threshold:0.01"), modelOf(n, 2, 0.5, "threshold:0.3"),
			modelOf(n, 3, 2, "logistic:20"), modelOf(n, 10, 2, "logistic:-5"),
		}
	}
	for _, d := range []int{2, 3, 5, 10} {
		for _, nu := range []float64{-0.25, 0.5, 2} {
			for _, link := range []string{
				"logistic:-20", "logistic:-5", "logistic:5", "logistic:20",
				"threshold:0", "threshold:0.01", "threshold:0.1", "threshold:0.3", "threshold:0.5",
			} {
				models = append(models, modelOf(n, d, nu, link))
			}
		}
	}
	return models
}

// overSeeds returns the results of a job on the seeds 1, 2, … of a model.
func overSeeds(t *testing.T, m model.Model, seeds int, job func(model.Model) (*result.Result, error)) (results []*result.Result) {
	t.Helper()
	if testing.Short() {
		t.Skip("takes graphs of thousands of nodes")
	}
	for m.Seed = 1; m.Seed <= uint64(seeds); m.Seed++ {
		r, err := job(m)
		if err != nil {
			t.Fatalf("%s seed %d: %v", nameOf(m), m.Seed, err)
		}
		results = append(results, r)
	}
	return results
}

func runs(t *testing.T, m model.Model, seeds int, estimator string) []*result.Result {
	t.Helper()
	return overSeeds(t, m, seeds, func(m model.Model) (*result.Result, error) {
		return engine.Run(t.Context(), m, engine.Options{Estimator: estimator})
	})
}

func estimates(t *testing.T, m model.Model, seeds int, p engine.Prior) []*result.Result {
	t.Helper()
	return overSeeds(t, m, seeds, func(m model.Model) (*result.Result, error) {
		return engine.Estimate(t.Context(), engine.Sampled(m), p, engine.Options{})
	})
}

func meanGram(results []*result.Result, estimator string) (mean float64) {
	for _, r := range results {
		mean += r.Errors.Gram[estimator] / float64(len(results))
	}
	return mean
}

func where(results []*result.Result, holds func(*result.Result) bool) (some []*result.Result) {
	for _, r := range results {
		if holds(r) {
			some = append(some, r)
		}
	}
	return some
}

func found(r *result.Result) bool { return r.Cluster.Found }

// target prints a figure, and fails the test if it is a miss.
func target(t *testing.T, met bool, m model.Model, format string, args ...any) {
	t.Helper()
	if line := nameOf(m) + " " + fmt.Sprintf(format, args...); met {
		t.Log(line)
	} else {
		t.Error(line + "  MISSED")
	}
}

// nearlyAll is the target that something holds for 19 results in 20.
func nearlyAll(t *testing.T, m model.Model, results []*result.Result, what string, holds func(*result.Result) bool) {
	t.Helper()
	count := len(where(results, holds))
	target(t, 20*count >= 19*len(results), m, "%s in %d of %d seeds", what, count, len(results))
}

package accuracy

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/rggbench/engine"
)

// On small graphs the neighbour of a window lies at the edge of the noise, where the Krylov solver can only judge how far it is from done.
func TestGapsAreThoseOfTheDenseSolver(t *testing.T) {
	if testing.Short() {
		t.Skip("solves many graphs twice")
	}
	links := []string{"threshold:0", "threshold:0.1", "threshold:0.25", "logistic:-20", "logistic:20", "logistic:-100", "logistic:-5", "logistic:-3", "linear"}
	var misses []float64
	for seed := range pick[uint64](20, 5000) {
		random := rand.New(rand.NewPCG(seed, 1))
		n, link := []int{350, 450, 700}[random.IntN(3)], links[random.IntN(len(links))]
		m := modelOf(n, []int{2, 3, 3, 4, 5, 6, 8}[random.IntN(7)], 0.5, link)
		m.Seed = seed
		exact := must(engine.Run(t.Context(), m, engine.Options{Solver: engine.Dsyevr})).Cluster
		got := must(engine.Run(t.Context(), m, engine.Options{Solver: engine.Krylov})).Cluster
		if got.Found != exact.Found {
			t.Errorf("%s seed %d: cluster %+v, want %+v", nameOf(m), seed, got, exact)
		} else if exact.Found {
			misses = append(misses, 100*math.Abs(got.Gap/exact.Gap-1))
		}
	}
	slices.Sort(misses)
	count := len(misses)
	within, _ := slices.BinarySearch(misses, 1)
	t.Logf("of %d gaps, 99%% are within %.2f%%, %d are beyond 1%%, and the worst is %.2f%% off", count, misses[count*99/100], count-within, misses[count-1])
	if 1000*(count-within) > count || misses[count-1] > 2 {
		t.Error("more than one gap in a thousand is beyond 1%, or one is beyond 2%")
	}
}

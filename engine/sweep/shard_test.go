package sweep

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/rggbench/engine/input"
)

func TestSeedsArePinned(t *testing.T) {
	// From Python's hashlib, by the formula in the manual.
	if got := (Settings{Seed: 1}).SeedOf(Run{Cell{1000, 3, 0.5, "threshold:0.1"}, 7}); got != 92265863574 {
		t.Errorf("got seed %d", got)
	}
}

func anyPlan(t *rapid.T) *Plan {
	return &Plan{
		N:          rapid.SliceOfNDistinct(rapid.IntRange(1, 1e6), 1, 5, rapid.ID).Draw(t, "n"),
		D:          rapid.SliceOfNDistinct(rapid.IntRange(2, 20), 1, 2, rapid.ID).Draw(t, "d"),
		Nu:         []float64{0.5, 2},
		Links:      []string{"threshold:0.1", "linear"},
		Replicates: rapid.IntRange(1, 9).Draw(t, "replicates"),
		Settings: Settings{
			Seed:       rapid.Uint64().Draw(t, "seed"),
			Estimators: []string{rapid.SampledFrom(estimators).Draw(t, "estimator")},
			Solver:     rapid.SampledFrom([]string{"auto", "dsyevr"}).Draw(t, "solver"),
		},
	}
}

func TestRunsHaveShortSeedsOfTheirOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan, seeds := anyPlan(t), map[uint64]bool{}
		for run := range plan.deal(1) {
			seed := plan.SeedOf(run)
			if seeds[seed] || seed >= 1e11 || seed == (Settings{Seed: plan.Seed + 1}).SeedOf(run) {
				t.Fatalf("%v has seed %d", run, seed)
			}
			seeds[seed] = true
		}
	})
}

func TestShardsSplitAPlanEvenly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan, count := anyPlan(t), rapid.IntRange(1, 40).Draw(t, "shards")
		work, dearest, dealt := make([]float64, count), 0.0, 0
		for run, shard := range plan.deal(count) {
			work[shard] += plan.cost(run.Cell)
			dearest, dealt = max(dearest, plan.cost(run.Cell)), dealt+1
		}
		shards := maps.Collect(plan.deal(count))
		if dealt != plan.Size() || len(shards) != dealt {
			t.Fatalf("%d runs were dealt, %d of them different, of %d", dealt, len(shards), plan.Size())
		}
		if slices.Max(work)-slices.Min(work) > dearest*(1+1e-9) {
			t.Fatalf("the shards have work %v, and the dearest run %v", work, dearest)
		}
		slices.Reverse(plan.N)
		slices.Reverse(plan.Links)
		if !maps.Equal(shards, maps.Collect(plan.deal(count))) {
			t.Fatal("the shards depend on the order of the lists")
		}
	})
}

func TestParseShard(t *testing.T) {
	if got, err := ParseShard("3/4"); err != nil || got != (Shard{3, 4}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"", "1", "4/4", "-1/4", "0/0", "/4", "1/2/3", "0/1000001"} {
		if _, err := ParseShard(text); !input.Is(err) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

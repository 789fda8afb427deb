package sweep

import (
	"cmp"
	"container/heap"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/input"
)

// MaxShards is the most shards that a plan may be split into.
const MaxShards = 1_000_000

// Shard is part Index, from 0, of a plan split into Count. The zero value is the whole plan.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

var wholePlan = Shard{0, 1}

// ParseShard reads a shard spelt I/N.
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil {
		return Shard{}, input.Errorf("shard %q is not of the form I/N, as in 0/4", text)
	}
	s := Shard{index, count}
	return s, s.validate()
}

func (s Shard) validate() error {
	if s.Count < 1 || s.Count > MaxShards {
		return input.Errorf("shard %v: N must be between 1 and %d", s, MaxShards)
	}
	if s.Index < 0 || s.Index >= s.Count {
		return input.Errorf("shard %v: shards count from 0, so I must be between 0 and %d", s, s.Count-1)
	}
	return nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// deal yields every run with its shard, dearest first. Each goes to the shard
// with the least work so far, so that no two differ by more than one run's cost.
func (p *Plan) deal(count int) iter.Seq2[Run, int] {
	return func(yield func(Run, int) bool) {
		cells := slices.SortedFunc(p.Cells(), func(a, b Cell) int {
			return cmp.Or(cmp.Compare(p.cost(b), p.cost(a)), cmp.Compare(a.Link, b.Link), p.compare(Run{Cell: a}, Run{Cell: b}))
		})
		shards := make(loads, count)
		for k := range shards {
			shards[k].index = k
		}
		for _, cell := range cells {
			cost := p.cost(cell)
			for replicate := range p.Replicates {
				if !yield(Run{cell, replicate}, shards[0].index) {
					return
				}
				shards[0].work += cost
				heap.Fix(shards, 0)
			}
		}
	}
}

// cost is a rough time of one run, in nanoseconds on one core. Every task must
// get the same bits, so it reads the plan alone, and each product is converted
// so that no CPU fuses it with a sum.
func (s Settings) cost(c Cell) float64 {
	n, d := float64(c.N), float64(c.D)
	threshold := strings.HasPrefix(c.Link, "threshold:")
	perNode, perEntry := float64(100*d), float64(0.003*d)
	if !threshold {
		perEntry += 0.04
	}
	if !s.DegreesOnly {
		perNode += float64(200 * d)
		if s.Solver == engine.Dsyevr {
			perEntry += float64(0.04 * n)
		} else {
			perEntry += float64(0.015 * (d + 5))
		}
	}
	if slices.Contains(s.Estimators, engine.MLE) {
		if threshold {
			perEntry += float64(d * 1.0)
		} else {
			perEntry += float64(d * 0.4)
		}
	}
	return 5e4 + float64(n*(perNode+float64(n*perEntry)))
}

// loads is a heap of shards, the least loaded on top. Its size never changes.
type loads []struct {
	work  float64
	index int
}

func (l loads) Len() int      { return len(l) }
func (l loads) Swap(i, j int) { l[i], l[j] = l[j], l[i] }
func (l loads) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(l[i].work, l[j].work), cmp.Compare(l[i].index, l[j].index)) < 0
}
func (loads) Push(any) {}
func (loads) Pop() any { return nil }

package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/rggbench/engine/model"
)

// MaxRuns is the most runs that a plan may have.
const MaxRuns = 10_000_000

// Plan is the cross product of its lists, Replicates times over. Get one from
// [ReadPlan] or [ParsePlan].
type Plan struct {
	N          []int     `json:"n"`
	D          []int     `json:"d"`
	Nu         []float64 `json:"nu"`
	Links      []string  `json:"link"`
	Replicates int       `json:"replicates"`
	Settings

	path  string
	links map[string]model.Link // by their names in Links
}

// Settings change the results of a run without changing its name, so all the
// runs in one store share them.
type Settings struct {
	Seed        uint64   `json:"seed"`
	Estimators  []string `json:"estimator,omitempty"`
	Solver      string   `json:"solver,omitempty"`
	DegreesOnly bool     `json:"degrees_only,omitempty"`

	// Tables has a digest of the pairs of each table:FILE link.
	Tables map[string]string `json:"tables,omitempty"`
}

// differenceFrom names the first setting in which s departs from old, or returns "".
func (s Settings) differenceFrom(old Settings) string {
	for _, setting := range []struct {
		key     string
		was, is any
	}{
		{"seed", old.Seed, s.Seed},
		{"degrees_only", old.DegreesOnly, s.DegreesOnly},
		{"estimator", strings.Join(old.Estimators, " and "), strings.Join(s.Estimators, " and ")},
		{"solver", old.Solver, s.Solver},
	} {
		if setting.was != setting.is {
			return fmt.Sprintf("%s = %v, not %v", setting.key, setting.was, setting.is)
		}
	}
	for link, digest := range s.Tables {
		if was, used := old.Tables[link]; used && was != digest {
			return fmt.Sprintf("other pairs in the link %q", link)
		}
	}
	return ""
}

// Cell is one combination of a plan's lists.
type Cell struct {
	N    int     `json:"n"`
	D    int     `json:"d"`
	Nu   float64 `json:"nu"`
	Link string  `json:"link"`
}

func (c Cell) String() string { return fmt.Sprintf("n=%d d=%d nu=%v link=%s", c.N, c.D, c.Nu, c.Link) }

// Run names one graph of a sweep.
type Run struct {
	Cell
	Replicate int `json:"replicate"` // from 0
}

func (r Run) String() string { return fmt.Sprintf("%v replicate=%d", r.Cell, r.Replicate) }

// Size returns the number of runs.
func (p *Plan) Size() int { return len(p.N) * len(p.D) * len(p.Nu) * len(p.Links) * p.Replicates }

// valid reports whether the plan has between one and [MaxRuns] runs.
func (p *Plan) valid() bool {
	size := float64(len(p.N)) * float64(len(p.D)) * float64(len(p.Nu)) * float64(len(p.Links)) * float64(p.Replicates)
	return 1 <= size && size <= MaxRuns
}

// Cells yields every combination of the lists.
func (p *Plan) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for _, link := range p.Links {
			for _, d := range p.D {
				for _, nu := range p.Nu {
					for _, n := range p.N {
						if !yield(Cell{n, d, nu, link}) {
							return
						}
					}
				}
			}
		}
	}
}

// Model returns the model of a run of a plan that was read from text.
func (p *Plan) Model(r Run) model.Model {
	return model.Model{N: r.N, D: r.D, Nu: r.Nu, Link: p.links[r.Link], Seed: p.SeedOf(r)}
}

// seedLimit keeps seeds to 11 digits, the most that a spreadsheet shows, and
// so saves, in full. They are exact as doubles, too.
const seedLimit = 100_000_000_000

// SeedOf returns the seed of a run's graph. It depends on the run and the
// plan's seed alone, and the replicates of a cell never share one.
func (s Settings) SeedOf(r Run) uint64 {
	digest := sha256.Sum256(fmt.Appendf(nil, "%d %d %d %g %s", s.Seed, r.N, r.D, r.Nu, r.Link))
	return (binary.BigEndian.Uint64(digest[:])%seedLimit + uint64(r.Replicate)) % seedLimit
}

// compare orders runs as tables list them: links as in the plan, numbers ascending.
func (p *Plan) compare(a, b Run) int {
	if a.Link != b.Link {
		// As a uint, the −1 of a link that is no longer planned comes last.
		return cmp.Or(cmp.Compare(uint(slices.Index(p.Links, a.Link)), uint(slices.Index(p.Links, b.Link))), cmp.Compare(a.Link, b.Link))
	}
	return cmp.Or(cmp.Compare(a.D, b.D), cmp.Compare(a.Nu, b.Nu), cmp.Compare(a.N, b.N), cmp.Compare(a.Replicate, b.Replicate))
}

package model

import (
	"slices"

	"example.com/rggbench/engine/input"
)

// Table is the piecewise linear link through a user's knots (t, f). Before the
// first knot and after the last it keeps their values.
type Table struct {
	name string
	t, f []float64
}

// NewTable returns the link "table:name" through the knots (t[k], f[k]), given in any order.
func NewTable(name string, t, f []float64) (*Table, error) {
	if len(t) != len(f) || len(t) < 2 {
		return nil, input.Errorf("link table:%s needs at least two (t, f) pairs", name)
	}
	table := &Table{name: name, t: slices.Sorted(slices.Values(t)), f: slices.Repeat([]float64{-1}, len(f))}
	for k := range t {
		if !within(t[k], -1, 1) || !within(f[k], 0, 1) {
			return nil, input.Errorf("link table:%s has the pair (%v, %v): t must lie in [-1, 1] and f in [0, 1]", name, t[k], f[k])
		}
		at, _ := slices.BinarySearch(table.t, t[k])
		if table.f[at] >= 0 {
			return nil, input.Errorf("link table:%s gives t = %v twice", name, t[k])
		}
		table.f[at] = f[k]
	}
	return table, nil
}

// segment returns the k with l.t[k-1] < t ≤ l.t[k], and whether both knots exist.
func (l *Table) segment(t float64) (k int, inside bool) {
	k, _ = slices.BinarySearch(l.t, t)
	return k, 0 < k && k < len(l.t)
}

// Prob implements [Link].
func (l *Table) Prob(t float64) float64 {
	k, inside := l.segment(t)
	if !inside {
		return l.f[max(0, k-1)]
	}
	along := (t - l.t[k-1]) / (l.t[k] - l.t[k-1])
	return min(1, max(0, l.f[k-1]+float64(along*(l.f[k]-l.f[k-1]))))
}

// Slope implements [Link].
func (l *Table) Slope(t float64) float64 {
	k, inside := l.segment(t)
	if !inside {
		return 0
	}
	return (l.f[k] - l.f[k-1]) / (l.t[k] - l.t[k-1])
}

// Bounds implements [Link].
func (l *Table) Bounds(lo, hi float64) (least, most float64) {
	least, most = atEnds(l, lo, hi)
	for k, _ := l.segment(lo); k < len(l.t) && l.t[k] < hi; k++ {
		least, most = min(least, l.f[k]), max(most, l.f[k])
	}
	return least, most
}

// Kinks implements [Kinked]: it returns the t of the knots.
func (l *Table) Kinks() []float64 { return slices.Clone(l.t) }

func (l *Table) String() string { return "table:" + l.name }

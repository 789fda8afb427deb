package graph

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/sched"
)

// fill is what a tile holds.
type fill int

const (
	mixed fill = iota
	empty
	full
)

// boxes decide the tiles of a threshold graph that are empty or full, from the box round each panel.
type boxes struct {
	tau   float64
	d     int
	whole int        // panels without padding
	sides []interval // by panel, then axis
}

type interval struct{ lo, hi float64 }

func newBoxes(ctx context.Context, tau float64, points *mat.Dense, threads int) (*boxes, error) {
	n, d := points.Dims()
	b := &boxes{tau: tau, d: d, whole: n / side, sides: make([]interval, Panels(n)*d)}
	return b, sched.Ranges(ctx, threads, n, side, func(_, lo, hi int) {
		for a := range d {
			s := interval{math.Inf(1), math.Inf(-1)}
			for i, x := lo, points.RawMatrix(); i < hi; i++ {
				s = interval{min(s.lo, x.Data[i*x.Stride+a]), max(s.hi, x.Data[i*x.Stride+a])}
			}
			b.sides[lo/side*d+a] = s
		}
	})
}

// fill returns what the tile of panels row ≤ col holds, as far as the boxes tell. Without boxes, any tile is mixed.
func (b *boxes) fill(row, col int) fill {
	const margin = 1e-12 // beyond the rounding of any inner product
	if b == nil {
		return mixed
	}
	var least, most float64
	for a, x := range b.sides[row*b.d:][:b.d] {
		y := b.sides[col*b.d+a]
		p, q, r, s := x.lo*y.lo, x.lo*y.hi, x.hi*y.lo, x.hi*y.hi
		least, most = least+min(p, q, r, s), most+max(p, q, r, s)
	}
	switch {
	case most < b.tau-margin:
		return empty
	case least > b.tau+margin && row < col && col < b.whole:
		return full
	}
	return mixed
}

// slots numbers the mixed tiles among that many panels. Any other tile gets the number of the next mixed one.
func (b *boxes) slots(ctx context.Context, panels, threads int) (slots []int32, count int, err error) {
	slots, before := make([]int32, triangle(panels)), make([]int32, panels+1)
	if err := sched.For(ctx, threads, panels, func(_, col int) {
		count := int32(0)
		for row := range col + 1 {
			if slots[triangle(col)+row] = count; b.fill(row, col) == mixed {
				count++
			}
		}
		before[col+1] = count
	}); err != nil {
		return nil, 0, err
	}
	for col := range panels {
		before[col+1] += before[col]
	}
	return slots, int(before[panels]), sched.For(ctx, threads, panels, func(_, col int) {
		for row := range col + 1 {
			slots[triangle(col)+row] += before[col]
		}
	})
}

package graph

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// fill is what a tile holds.
type fill int

const (
	mixed fill = iota
	empty
	full
)

// boxes decide the parts of a threshold graph that are empty or full, from the box round each panel and each strip.
type boxes struct {
	tau            float64
	d              int
	whole          int        // panels without padding
	panels, strips []interval // the sides of each box
}

type interval struct{ lo, hi float64 }

const (
	strip  = kernels.StripColumns
	strips = side / strip
)

func newBoxes(ctx context.Context, tau float64, points *mat.Dense, threads int) (*boxes, error) {
	n, d := points.Dims()
	b := &boxes{tau: tau, d: d, whole: n / side, panels: make([]interval, Panels(n)*d), strips: make([]interval, Panels(n)*strips*d)}
	return b, sched.Ranges(ctx, threads, n, side, func(_, lo, hi int) {
		x := points.RawMatrix()
		for a := range d {
			all := interval{math.Inf(1), math.Inf(-1)}
			for first := lo; first < hi; first += strip {
				s := interval{math.Inf(1), math.Inf(-1)}
				for i := first; i < min(hi, first+strip); i++ {
					s = interval{min(s.lo, x.Data[i*x.Stride+a]), max(s.hi, x.Data[i*x.Stride+a])}
				}
				b.strips[first/strip*d+a], all = s, interval{min(all.lo, s.lo), max(all.hi, s.hi)}
			}
			b.panels[lo/side*d+a] = all
		}
	})
}

// between returns what the pairs between two boxes are.
func (b *boxes) between(rows, cols []interval) fill {
	const margin = 1e-12 // beyond the rounding of any inner product
	var least, most float64
	for a, x := range rows[:b.d] {
		y := cols[a]
		p, q, r, s := x.lo*y.lo, x.lo*y.hi, x.hi*y.lo, x.hi*y.hi
		least, most = least+min(p, q, r, s), most+max(p, q, r, s)
	}
	switch {
	case most < b.tau-margin:
		return empty
	case least > b.tau+margin:
		return full
	}
	return mixed
}

// fill returns what the tile of panels row ≤ col holds, as far as the boxes tell. Without boxes, any tile is mixed.
func (b *boxes) fill(row, col int) fill {
	if b == nil || row == col || col >= b.whole {
		return mixed
	}
	return b.between(b.panels[row*b.d:], b.panels[col*b.d:])
}

// known returns the strips of a tile that the boxes decide.
func (b *boxes) known(row, col int) (k kernels.Known) {
	for s := 0; b != nil && s < strips; s++ {
		switch b.between(b.panels[row*b.d:], b.strips[(col*strips+s)*b.d:]) {
		case empty:
			k.Empty |= 1 << s
		case full:
			k.Full |= 1 << s
		case mixed:
		}
	}
	return k
}

// slots numbers the mixed tiles among that many panels. Any other tile gets the number of the next mixed one.
func (b *boxes) slots(ctx context.Context, panels, threads int) (slots []int32, count int, err error) {
	slots, before := make([]int32, sched.Triangle(panels)), make([]int32, panels+1)
	if err := sched.For(ctx, threads, panels, func(_, col int) {
		count := int32(0)
		for row := range col + 1 {
			if slots[sched.Triangle(col)+row] = count; b.fill(row, col) == mixed {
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
			slots[sched.Triangle(col)+row] += before[col]
		}
	})
}

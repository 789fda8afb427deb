package graph

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/sched"
)

// A threshold link draws no random bits, so renumbering the points only renumbers
// the graph. Once each panel is a compact cell of the ball, most tiles lie wholly on
// one side of the threshold, and need be neither sampled, stored nor multiplied.

// SortingPays reports whether the cells of [Sort] are small enough to decide many tiles of a model's graph.
func SortingPays(m model.Model) bool {
	_, threshold := m.Link.(model.Threshold)
	return threshold && float64(Panels(m.N)) >= math.Pow(4, float64(m.D))
}

// SortBytes returns the memory that sorting n points takes, the result included.
func SortBytes(n, d int) int64 { return int64(n) * int64(8*d+12) }

// Sort renumbers points so that each panel, and each strip, is a cell of a k-d tree: sorted point
// i is point order[i]. With corners, no point leaves or enters a [Tiled.Corner].
func Sort(ctx context.Context, points *mat.Dense, corners bool, threads int) (sorted *mat.Dense, order []int32, err error) {
	n, d := points.Dims()
	data, keys := points.RawMatrix().Data, make([]uint64, n)
	for i := range keys {
		keys[i] = uint64(i)
	}
	var cells [][]uint64
	for hi := n; hi > 0; {
		lo := 0
		if corners {
			lo = cornerPanels(hi) * side
		}
		cells, hi = append(cells, keys[lo:hi]), lo
	}
	for len(cells) > 0 {
		halves := make([][]uint64, 2*len(cells))
		if err := sched.For(ctx, threads, len(cells), func(_, k int) {
			halves[2*k], halves[2*k+1] = halve(cells[k], data, d)
		}); err != nil {
			return nil, nil, err
		}
		cells = cells[:0]
		for _, half := range halves {
			if len(half) > strip {
				cells = append(cells, half)
			}
		}
	}

	sorted, order = mat.NewDense(n, d, nil), make([]int32, n)
	return sorted, order, sched.Ranges(ctx, threads, n, 16*side, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			order[i] = int32(uint32(keys[i]))
			copy(sorted.RawRowView(i), points.RawRowView(int(order[i])))
		}
	})
}

// halve splits a cell between two panels, or else two strips, across the axis on which it is widest.
// A key holds the number of a point, and above that its place on the axis.
func halve(cell []uint64, points []float64, d int) (low, high []uint64) {
	const probes = 32
	axis, widest := 0, 0.0
	for a := range d {
		least, most := 1.0, -1.0
		for k := 0; k < len(cell); k += 1 + len(cell)/probes {
			x := points[int(uint32(cell[k]))*d+a]
			least, most = min(least, x), max(most, x)
		}
		if most-least > widest {
			axis, widest = a, most-least
		}
	}
	for k, key := range cell {
		i := uint32(key)
		cell[k] = uint64(int64((points[int(i)*d+axis]+2)*0x1p29))<<32 | uint64(i)
	}
	cut := Panels(len(cell)) / 2 * side
	if cut == 0 {
		cut = (len(cell) + strip - 1) / strip / 2 * strip
	}
	selectAt(cell, cut)
	return cell[:cut], cell[cut:]
}

// selectAt moves the count smallest of distinct keys to the front, by quickselect without unpredictable branches.
func selectAt(keys []uint64, count int) {
	for 0 < count && count < len(keys) {
		last := len(keys) - 1
		keys[last/2], keys[last] = keys[last], keys[last/2]
		pivot, below := keys[last], 0
		for k, key := range keys[:last] {
			keys[k], keys[below] = keys[below], key
			below += int((key - pivot) >> 63)
		}
		keys[last], keys[below] = keys[below], pivot
		if below < count {
			keys, count = keys[below+1:], count-below-1
		} else {
			keys = keys[:below]
		}
	}
}

package likelihood

import (
	"context"
	"sync/atomic"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// panels holds the same number of features for each panel of some nodes.
type panels struct {
	width    int
	features []kernels.Feature
}

func newPanels(count, width int) panels { return panels{width, make([]kernels.Feature, count*width)} }

func (p panels) of(panel int) []kernels.Feature { return p.features[panel*p.width:][:p.width] }

// set gives node i its features from first on.
func (p panels) set(i, first int, factor float64, x []float64) {
	for k, xk := range x {
		p.of(i / side)[first+k][i%side] = float32(factor * xk)
	}
}

// scoreUnit is the last place of a total score. Totals are integers so that the
// order of their terms does not matter. With weights up to 1, they cannot overflow.
const scoreUnit = 0x1p-31

// longestBlock is the most panels along one side of a work item.
const longestBlock = 8

// sumScores sets scores to Σⱼ w·xⱼ for each node, with w from lookup. Each tile
// of the upper triangle serves both its panels.
func (s *smoothFit) sumScores(ctx context.Context, lookup *kernels.Lookup) error {
	clear(s.scores)
	blocks := (s.panels + s.block - 1) / s.block
	return sched.Pass(ctx, s.Threads, sched.Triangle(blocks), func(id, item int) {
		w := s.worker(id)
		down, across := sched.Cell(item)
		top, left := down*s.block, across*s.block
		for col := left; col < min(left+s.block, s.panels); col++ {
			sums := w.parts.of(s.block)
			for row := top; row < min(top+s.block, col+1) && ctx.Err() == nil; row++ {
				rows := kernels.Side{Points: s.points.of(row), Terms: s.points.of(row), Sums: w.parts.of(row - top)}
				cols := kernels.Side{Points: s.points.of(col), Terms: s.points.of(col)}
				if row < col {
					cols.Sums = sums
				}
				s.Tier.AddWeighted(rows, cols, w.tiles(row, col), lookup, row == col, &w.scratch)
			}
			s.drain(col, sums)
		}
		for row := top; row < min(top+s.block, s.panels); row++ {
			s.drain(row, w.parts.of(row-top))
		}
	})
}

// drain adds part to the scores of a panel, and clears it.
func (s *smoothFit) drain(panel int, part []kernels.Feature) {
	for k := range part {
		totals := &s.scores[panel*s.d+k]
		for i, sum := range &part[k] {
			atomic.AddInt64(&totals[i], int64(sum*(1/scoreUnit)))
		}
	}
	clear(part)
}

// sample is some of the nodes, evenly spread. The information needs no edges
// and little precision, so they can stand for all.
type sample struct {
	size             int
	points, products panels // products are the lower triangle of xxᵀ
}

// takeSample takes enough nodes to know the information to about 10%, or to 20% if rough.
func (s *smoothFit) takeSample(ctx context.Context, now stage) error {
	wanted := 48 * float64(s.d+4) / now.link.informativeShare()
	if now.rough {
		wanted /= 4
	}
	count := graph.Panels(int(min(float64(s.n), wanted)))
	if s.sample.size = min(s.n, count*side); count*s.d > len(s.sample.points.features) {
		s.sample.points, s.sample.products = newPanels(count, s.d), newPanels(count, sched.Triangle(s.d))
	}
	return sched.Ranges(ctx, s.Threads, s.sample.size, side, func(_, lo, hi int) {
		for j := lo; j < hi; j++ {
			x := s.positions.RawRowView(int(int64(j) * int64(s.n) / int64(s.sample.size)))
			s.sample.points.set(j, 0, 1, x)
			for k, xk := range x {
				s.sample.products.set(j, sched.Triangle(k), xk, x[:k+1])
			}
		}
	})
}

var noEdges kernels.Tile

// sumInformation sets w.information to the lower triangle of Σⱼ w·xⱼxⱼᵀ over the sample, for each node of a panel.
func (s *smoothFit) sumInformation(ctx context.Context, w *smoothWorker, panel int, lookup *kernels.Lookup) {
	clear(w.information)
	rows := kernels.Side{Points: s.points.of(panel), Sums: w.information}
	for col := 0; col < graph.Panels(s.sample.size) && ctx.Err() == nil; col++ {
		cols := kernels.Side{Points: s.sample.points.of(col), Terms: s.sample.products.of(col)}
		s.Tier.AddWeighted(rows, cols, &noEdges, lookup, false, &w.scratch)
	}
}

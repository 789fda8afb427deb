package estimate

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

const (
	side     = kernels.TileSide
	linkBins = 20
)

// linkTally sums, with weights, over the sampled pairs of one bin.
type linkTally struct {
	pairs, edges, t, expected float64
	blur                      float64 // how far the error of t may move expected
}

// empiricalLink bins a sample of pairs by their estimated inner product.
type empiricalLink struct {
	positions *mat.Dense
	link      model.Link // may be nil
	reach     float64    // the bins cover [−reach, reach], and the outer ones all beyond
	deviation float64    // of an estimated inner product
	bins      [linkBins]linkTally
}

// sample tallies about budget edges and as many pairs that are not edges, so a
// sparse graph is measured as well as a dense one.
func (e *empiricalLink) sample(ctx context.Context, g graph.Graph, density, budget float64) error {
	const leastTiles, mostTiles = 256, 16384
	panels, random := graph.Panels(g.N()), rand.New(rand.NewPCG(3, 4))
	all := sched.Triangle(panels)
	tiles := min(all, int(min(mostTiles, max(leastTiles, budget/density/(side*side)))))
	pairs := float64(g.N()) * float64(g.N()-1) / 2 * float64(tiles) / float64(all)
	edgeStride, gapStride := int(pairs*density/budget)|1, int(pairs*(1-density)/budget)|1

	// A tile is drawn from each of equal runs.
	read := g.Tiles()
	for k := 0; k < tiles && ctx.Err() == nil; k++ {
		first, end := all*k/tiles, all*(k+1)/tiles
		number := first + random.IntN(end-first)
		row, col := sched.Cell(number)
		tile := read(row, col)
		e.tally(tile, row, col, true, random.IntN(edgeStride), edgeStride)
		e.tally(tile, row, col, false, random.IntN(gapStride), gapStride)
	}
	return context.Cause(ctx)
}

// tally adds the edges, or the other pairs, in every stride-th byte of a tile.
func (e *empiricalLink) tally(tile *kernels.Tile, row, col int, joined bool, first, stride int) {
	n, _ := e.positions.Dims()
	for at := first; at < len(tile)*side; at += stride {
		if joined && stride == 1 && at%8 == 0 && [8]byte(tile[at/side][at%side:]) == [8]byte{} {
			at += 7 // a sparse graph's tiles are mostly empty
			continue
		}
		entries, i := tile[at/side][at%side], row*side+at%side
		if !joined {
			entries = ^entries
		}
		for ; entries != 0; entries &= entries - 1 {
			if j := col*side + at/side*8 + bits.TrailingZeros8(entries); i < j && j < n {
				e.add(model.Dot(e.positions.RawRowView(i), e.positions.RawRowView(j)), joined, float64(stride))
			}
		}
	}
}

func (e *empiricalLink) add(t float64, joined bool, weight float64) {
	bin := &e.bins[max(0, min(linkBins-1, int((t/e.reach+1)*linkBins/2)))]
	bin.pairs += weight
	bin.t += weight * t
	if joined {
		bin.edges += weight
	}
	if e.link != nil {
		least, most := e.link.Bounds(max(-1, t-e.deviation), min(1, t+e.deviation))
		bin.expected += weight * e.link.Prob(t)
		bin.blur += weight * (most - least) / 2
	}
}

// judge returns the bins that hold pairs, and checks them against the link or,
// if it is unknown, for being monotone. The distance is the mean departure of
// the frequency, over its mean departure from the density.
func (e *empiricalLink) judge(edgesSampled float64) ([]result.LinkBin, *result.Check) {
	var total linkTally
	for _, b := range e.bins {
		total.pairs, total.edges, total.blur = total.pairs+b.pairs, total.edges+b.edges, total.blur+b.blur
	}
	var bins []result.LinkBin
	var signal, misfit float64
	for _, b := range e.bins {
		if b.pairs == 0 {
			continue
		}
		bin := result.LinkBin{T: b.t / b.pairs, Share: b.pairs / total.pairs, Frequency: b.edges / b.pairs}
		if e.link != nil {
			bin.Expected = new(b.expected / b.pairs)
			misfit += bin.Share * math.Abs(bin.Frequency-*bin.Expected)
		}
		signal += bin.Share * math.Abs(bin.Frequency-total.edges/total.pairs)
		bins = append(bins, bin)
	}
	if signal == 0 {
		return bins, nil
	}
	if e.link == nil {
		misfit = min(backtrack(bins, 1), backtrack(bins, -1))
	}
	sampling := 2 * total.edges / total.pairs * math.Sqrt(linkBins/edgesSampled)
	return bins, check(misfit/signal, 0.05+(sampling+total.blur/total.pairs)/signal)
}

// backtrack returns the mean amount by which sign·frequency must be cut to never fall as t grows.
func backtrack(bins []result.LinkBin, sign float64) (sum float64) {
	least := math.Inf(1)
	for k := len(bins) - 1; k >= 0; k-- {
		if bins[k].Share > 1e-3 { // rarer bins are too noisy to bind the others
			least = min(least, sign*bins[k].Frequency)
			sum += bins[k].Share * (sign*bins[k].Frequency - least)
		}
	}
	return sum
}

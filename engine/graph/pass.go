package graph

import (
	"context"
	"math"
	"sync"

	"example.com/rggbench/engine/sched"
	"example.com/rggbench/kernels"
)

// worker is the memory of one goroutine. Its size does not depend on n.
type worker struct {
	tile, transposed kernels.Tile
	product          kernels.ProductScratch
	sample           kernels.SampleScratch
	round            kernels.RoundScratch
	spare, total     [side]float64  // a panel of a vector
	parts            []kernels.Sums // what the current block adds to its panels; zero between blocks
	levels           []int32        // what its empty and full tiles add to every row of each part; likewise
}

// buffers is the memory that passes reuse.
type buffers struct {
	workers []*worker
	digits  []kernels.Digits
	sums    []kernels.Sums
}

func newBuffers(c kernels.Config) *buffers { return &buffers{workers: make([]*worker, c.Threads)} }

// worker returns the memory of a worker, which is the first to touch it.
func (b *buffers) worker(id int) *worker {
	if b.workers[id] == nil {
		b.workers[id] = new(worker)
	}
	return b.workers[id]
}

// pass is one visit to the tiles. It counts degrees, multiplies, or both.
//
// A work item is a square block of tiles whose digits and sums fit in cache. A
// worker adds a block up on its own, and then into the totals under one lock a
// panel. The sums are integers, so their order does not matter.
type pass struct {
	*Tiled
	product *product // nil to count only
	counts  []int32  // nil to multiply only
	block   int      // panels along one side of a block
	locks   []sync.Mutex
}

func (g *Tiled) pass(ctx context.Context, product *product) error {
	const tilesPerThread = 16 // fewer do not repay waking a core
	if product == nil {
		product = g.noProduct()
	}
	panels := Panels(g.n)
	p := &pass{Tiled: g, product: product, block: g.blockSide(product.width), locks: make([]sync.Mutex, panels)}
	if g.degrees == nil && product.panels == panels {
		p.counts = make([]int32, panels*side)
	}
	err := sched.Pass(ctx, min(g.config.Threads, 1+sched.Triangle(panels)/tilesPerThread), sched.Triangle((panels+p.block-1)/p.block), func(id, item int) {
		row, col := sched.Cell(item)
		p.visitBlock(p.worker(id), row*p.block, col*p.block)
	})
	if err == nil && p.counts != nil {
		g.degrees = p.counts[:g.n]
	}
	return err
}

// blockSide fills about half of a core's cache, but leaves each thread enough blocks to balance the load.
func (g *Tiled) blockSide(width int) int {
	const (
		blocksPerThread = 16
		longest         = 16 // panels: even at d = 256, a block ends within milliseconds
	)
	perPanel := 4 * side * 4 * (width + 1) // digits and sums, for rows and for columns
	if g.sampler != nil {
		perPanel += g.sampler.kernel.PanelBytes()
	}
	balanced := float64(Panels(g.n)) / math.Sqrt(float64(2*blocksPerThread*g.config.Threads))
	return max(1, min(kernels.CacheBytes()/2/perPanel, int(balanced), longest))
}

func (p *pass) worker(id int) *worker {
	w := p.buffers.worker(id)
	if need := 2 * p.block * (p.product.width + 1); len(w.parts) < need {
		w.parts, w.levels = make([]kernels.Sums, need), make([]int32, need)
	}
	return w
}

// part is a worker's sums for one panel of its block: a product's, then the counts.
type part struct {
	sums   []kernels.Sums
	levels []int32
}

func (p *pass) part(w *worker, k int) part {
	size := p.product.width + 1
	return part{w.parts[k*size:][:size], w.levels[k*size:][:size]}
}

func (p *pass) visitBlock(w *worker, top, left int) {
	panels := Panels(p.n)
	bottom, right := min(top+p.block, p.product.panels), min(left+p.block, panels)
	if top >= bottom {
		return
	}
	for col := left; col < right; col++ {
		end, columnPart := min(bottom, col+1), p.part(w, p.block+col-left)
		for row := top; row < end; row++ {
			if f := p.boxes.fill(row, col); f != mixed {
				p.addUniform(columnPart, f, row)
				if col < p.product.panels {
					p.addUniform(p.part(w, row-top), f, col)
				}
				continue
			}
			tile := p.upperTile(row, col, w)
			next := tile
			if p.sampler == nil && row+1 < end {
				next = p.Upper(row+1, col)
			} else if p.sampler == nil && col+1 < right {
				next = p.Upper(top, col+1)
			}
			p.config.Tier.Transpose(&w.transposed, tile)
			p.add(w, columnPart, &w.transposed, next, row)
			if col < p.product.panels {
				p.add(w, p.part(w, row-top), tile, next, col)
			}
		}
		p.drain(col, columnPart)
	}
	for row := top; row < bottom; row++ {
		p.drain(row, p.part(w, row-top))
	}
}

// add gives a part what a tile contributes to its rows, when its columns are panel from.
func (p *pass) add(w *worker, to part, tile, next *kernels.Tile, from int) {
	if p.counts != nil {
		p.config.Tier.CountRows(&to.sums[p.product.width], tile)
	}
	if p.product.width > 0 {
		p.config.Tier.Multiply(to.sums, tile, next, p.product.digitsOf(from), &w.product)
	}
}

// addUniform is add for an empty or a full tile, whose rows are all alike.
func (p *pass) addUniform(to part, f fill, from int) {
	for k, sums := range p.product.uniformOf(from) {
		if f == full {
			to.levels[k] += sums.Full
		} else {
			to.levels[k] += sums.Empty
		}
	}
	if f == full && p.counts != nil {
		to.levels[p.product.width] += side
	}
}

func (p *pass) drain(panel int, from part) {
	for k, level := range from.levels {
		if level != 0 {
			kernels.AddToAll(&from.sums[k], level)
		}
	}
	clear(from.levels)
	p.locks[panel].Lock()
	defer p.locks[panel].Unlock()
	totals := p.product.sumsOf(panel)
	for k := range totals {
		p.config.Tier.Drain(&totals[k], &from.sums[k])
	}
	if p.counts != nil {
		p.config.Tier.Drain((*kernels.Sums)(p.counts[panel*side:]), &from.sums[len(totals)])
	}
}

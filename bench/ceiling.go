package bench

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
	"example.com/rggbench/kernels/lapack"
)

// A Ceiling is the rate of one innermost loop alone, on data that stays in cache, summed over
// threads that share nothing. Rate is the best of its rounds.
type Ceiling struct {
	Series
	Rate  float64   `json:"rate"`
	Unit  string    `json:"unit"`
	Rates []float64 `json:"samples"`
}

// The loops whose ceilings are measured.
const (
	sampleLoop  = "sample-tile"
	productLoop = "product-tile"
	dgemmLoop   = "dgemm"
)

// A loop does some work, and returns how much. Each thread makes its own.
type (
	loop    func() (work float64, err error)
	newLoop func(context.Context) (loop, error)
)

// rate runs a loop on that many threads at once, and returns their work a second.
func rate(ctx context.Context, threads int, prepare newLoop) (float64, error) {
	const window = 30 * time.Millisecond
	loops := make([]loop, threads)
	for k := range loops {
		var err error
		if loops[k], err = prepare(ctx); err != nil {
			return 0, err
		}
	}
	// One clock for all, so that threads which take turns on a core do not count twice.
	var workers errgroup.Group
	done, start := make([]float64, threads), time.Now()
	for k, step := range loops {
		workers.Go(func() error {
			var total float64
			for total == 0 || time.Since(start) < window {
				work, err := step()
				if err != nil {
					return err
				}
				total += work
			}
			done[k] = total
			return nil
		})
	}
	err := workers.Wait()
	return floats.Sum(done) / time.Since(start).Seconds(), err
}

const tileEntries = kernels.TileSide * kernels.TileSide

// sampleTiles decides the pairs of a few tiles again and again. It neither transposes, counts nor stores them.
func sampleTiles(tier *kernels.Tier, m model.Model) newLoop {
	const panels = 8
	m.N = panels * kernels.TileSide
	return func(ctx context.Context) (loop, error) {
		g, err := sample(ctx, m, false, kernels.Config{Tier: tier, Threads: 1})
		if err != nil {
			return nil, err
		}
		read := g.Tiles()
		return func() (float64, error) {
			for col := 1; col < panels; col++ {
				read(0, col)
			}
			return (panels - 1) * tileEntries, nil
		}, nil
	}
}

// multiplyTile multiplies one tile by a block of vectors, in a time that does not depend on their entries.
func multiplyTile(tier *kernels.Tier) newLoop {
	return func(context.Context) (loop, error) {
		const repeats = 16
		tile, scratch := new(kernels.Tile), new(kernels.ProductScratch)
		sums, digits := make([]kernels.Sums, productWidth), make([]kernels.Digits, productWidth)
		return func() (float64, error) {
			for range repeats {
				tier.Multiply(sums, tile, tile, digits, scratch)
			}
			return repeats * tileEntries, nil
		}, nil
	}
}

// multiplyMatrices counts 10⁹ operations of the dense backend's matrix product.
func multiplyMatrices(ctx context.Context) (loop, error) {
	const n = 256
	a, c := make([]float64, n*n), make([]float64, n*n)
	floats.AddConst(1, a)
	return func() (float64, error) { return 2e-9 * n * n * n, lapack.Multiply(ctx, c, a, a, n) }, nil
}

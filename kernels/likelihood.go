package kernels

import "unsafe"

// likelihoodKernels are the part of a [Tier] that sums over pairs with weights.
type likelihoodKernels struct {
	weigh      func(weights *groupWeights, bits *[TileSide]byte, rows, cols *float32, d int, cells *[2][LookupCells]float32, scale, offset float32)
	sumRows    func(sums *float32, weights *groupWeights, terms *float32, count int)
	sumColumns func(sums *float32, weights *groupWeights, terms *float32, count int)
	sumPairs   func(sums *float32, pairs *uint32, count int, rows, cols *float32, d int, margin float32) (square float32)
}

// Feature is one number, such as a coordinate, for each node of a panel.
type Feature = [TileSide]float32

// LookupCells is the number of cells of a [Lookup]. With both values of the bit they fill 16 KiB.
const LookupCells = 2048

// Lookup gives a pair a weight from its inner product t and its bit: the value
// of the cell nearest to Scale·t + Offset, or of the first or last beyond them.
type Lookup struct {
	Scale, Offset float32
	Cells         [2][LookupCells]float32
}

// Weights of one group of eight columns, as [column][row].
type groupWeights = [8]Feature

// WeighScratch is the working memory of one goroutine that weighs pairs.
type WeighScratch struct{ weights groupWeights }

// Side is a panel as the rows or the columns of a tile.
type Side struct {
	Points []Feature // the coordinates
	Terms  []Feature // what its nodes give to the other side
	Sums   []Feature // what they get, one for each of the other side's terms; empty for nothing
}

// AddWeighted looks up the weight w of each pair (i, j) of a tile, and adds
// w·cols.Terms[k][j] to rows.Sums[k][i] and w·rows.Terms[k][i] to cols.Sums[k][j].
// With diagonal, it leaves out the pairs (i, i).
func (t *Tier) AddWeighted(rows, cols Side, tile *Tile, lookup *Lookup, diagonal bool, scratch *WeighScratch) {
	d, weights := len(rows.Points), &scratch.weights
	_, _, _ = cols.Points[d-1], cols.Terms[len(rows.Sums)-1], rows.Terms[:len(cols.Sums):len(rows.Terms)]
	for g := range tile {
		t.weigh(weights, &tile[g], &rows.Points[0][0], &cols.Points[0][8*g], d, &lookup.Cells, lookup.Scale, lookup.Offset)
		if diagonal {
			for j := range weights {
				weights[j][8*g+j] = 0
			}
		}
		t.sumRows(&rows.Sums[0][0], weights, &cols.Terms[0][8*g], len(rows.Sums))
		if len(cols.Sums) > 0 {
			t.sumColumns(&cols.Sums[0][8*g], weights, &rows.Terms[0][0], len(cols.Sums))
		}
	}
}

// featuresAt returns count consecutive features, and groupAt eight entries of the kth.
func featuresAt(first *float32, count int) []Feature {
	return unsafe.Slice((*Feature)(unsafe.Pointer(first)), count)
}

func groupAt(first *float32, k int) *[8]float32 {
	return (*[8]float32)(unsafe.Add(unsafe.Pointer(first), k*4*TileSide))
}

func weighPortable(weights *groupWeights, bits *[TileSide]byte, rows, cols *float32, d int, cells *[2][LookupCells]float32, scale, offset float32) {
	points := featuresAt(rows, d)
	for i, b := range bits {
		var t0, t1, t2, t3, t4, t5, t6, t7 float32
		for k := range points {
			x, y := points[k][i], groupAt(cols, k)
			t0, t1, t2, t3 = t0+x*y[0], t1+x*y[1], t2+x*y[2], t3+x*y[3]
			t4, t5, t6, t7 = t4+x*y[4], t5+x*y[5], t6+x*y[6], t7+x*y[7]
		}
		for j, t := range [...]float32{t0, t1, t2, t3, t4, t5, t6, t7} {
			weights[j][i] = cells[b>>j&1][min(max(nearest(scale*t+offset), 0), LookupCells-1)]
		}
	}
}

func sumRowsPortable(sums *float32, w *groupWeights, terms *float32, count int) {
	for k, all := 0, featuresAt(sums, count); k < count; k++ {
		sum, y := &all[k], *groupAt(terms, k)
		for i := range sum {
			sum[i] += (w[0][i]*y[0] + w[1][i]*y[1] + w[2][i]*y[2] + w[3][i]*y[3]) + (w[4][i]*y[4] + w[5][i]*y[5] + w[6][i]*y[6] + w[7][i]*y[7])
		}
	}
}

func sumColumnsPortable(sums *float32, w *groupWeights, terms *float32, count int) {
	for k, all := 0, featuresAt(terms, count); k < count; k++ {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		for i, x := range &all[k] {
			s0, s1, s2, s3 = s0+x*w[0][i], s1+x*w[1][i], s2+x*w[2][i], s3+x*w[3][i]
			s4, s5, s6, s7 = s4+x*w[4][i], s5+x*w[5][i], s6+x*w[6][i], s7+x*w[7][i]
		}
		for j, s := range [...]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
			groupAt(sums, k)[j] += s
		}
	}
}

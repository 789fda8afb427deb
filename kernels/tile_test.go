package kernels

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// tileWhere returns the tile of the entries that has admits.
func tileWhere(has func(i, j int) bool) *Tile {
	tile := new(Tile)
	for i := range TileSide {
		for j := range TileSide {
			if has(i, j) {
				tile.Set(i, j)
			}
		}
	}
	return tile
}

// testTiles are a random tile, an empty one, and a full one, on which narrow sums would overflow.
func testTiles(random *rand.Rand) []*Tile {
	return []*Tile{randomTile(random), new(Tile), tileWhere(func(int, int) bool { return true })}
}

func expectTile(t *testing.T, what string, got *Tile, want func(i, j int) bool) {
	t.Helper()
	for i := range TileSide {
		for j := range TileSide {
			if got.Has(i, j) != want(i, j) {
				t.Fatalf("%s: entry (%d, %d) is %v", what, i, j, got.Has(i, j))
			}
		}
	}
}

func TestKeep(t *testing.T) {
	whole := randomTile(rand.New(rand.NewPCG(1, 2)))
	tile := *whole
	tile.KeepUpper()
	expectTile(t, "upper", &tile, func(i, j int) bool { return whole.Has(i, j) && i < j })
	for _, count := range []int{0, 1, 8, 101, 255, 256} {
		tile = *whole
		tile.KeepColumns(count)
		expectTile(t, fmt.Sprint(count, " columns"), &tile, func(i, j int) bool { return whole.Has(i, j) && j < count })
	}
}

func TestWord(t *testing.T) {
	tile := randomTile(rand.New(rand.NewPCG(1, 2)))
	expectTile(t, "words", tile, func(i, j int) bool { return tile.Word(i, j&^63)>>(j&63)&1 != 0 })
}

func TestTranspose(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		src, dst := randomTile(random), &guarded(t, *randomTile(random))[0]
		tier.Transpose(dst, src)
		expectTile(t, "transpose", dst, func(i, j int) bool { return src.Has(j, i) })
	})
}

func TestCountRowsAdds(t *testing.T) {
	eachTier(t, func(t *testing.T, tier *Tier, random *rand.Rand) {
		var want [TileSide]int32
		counts := &guarded(t, want)[0]
		for _, tile := range testTiles(random) {
			for pair := range TileSide * TileSide {
				if tile.Has(pair/TileSide, pair%TileSide) {
					want[pair/TileSide]++
				}
			}
			tier.CountRows(counts, tile)
			expectSame(t, "counts", counts[:], want[:])
		}
	})
}

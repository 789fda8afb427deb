package kernels

// Sums is one panel of a product, in the tier's own order; see [Tier.AddScaled].
// It wraps round, so it may be added up in any order.
type Sums = [TileSide]int32

// nibbleTile is a tile spread into one byte a nibble.
type nibbleTile = [2 * tileGroups][TileSide]byte

// ProductScratch is the working memory of one goroutine that multiplies.
type ProductScratch struct {
	nibbles nibbleTile
	tables  *[2 * tileGroups][16]uint64 // of the portable tier
}

// Multiply adds tile × digits[k], and the shift of digits[k], to sums[k].
// Meanwhile it brings next into the cache.
func (t *Tier) Multiply(sums []Sums, tile, next *Tile, digits []Digits, scratch *ProductScratch) {
	t.multiply(sums, tile, next, digits, scratch)
}

type multiplyKernel = func(sums []Sums, tile, next *Tile, digits []Digits, scratch *ProductScratch)

// Drain adds part to total, and clears part.
func (t *Tier) Drain(total, part *Sums) { t.drain(total, part) }

// AddToAll adds x to every row.
func AddToAll(sums *Sums, x int32) {
	for i := 0; i < TileSide; i += 4 {
		s := (*[4]int32)(sums[i:])
		s[0], s[1], s[2], s[3] = s[0]+x, s[1]+x, s[2]+x, s[3]+x
	}
}

// AddScaled adds step × (sums − shift) to y, in the order of the rows. Within
// each vector of rows, sums holds every fourth row together.
func (t *Tier) AddScaled(y *[TileSide]float64, sums *Sums, shift int32, step float64) {
	t.addScaled(y, sums, shift, step)
}

// addScaledPortable reads sums in the order of a tier of that width.
func addScaledPortable(width int) func(y *[TileSide]float64, sums *Sums, shift int32, step float64) {
	return func(y *[TileSide]float64, sums *Sums, shift int32, step float64) {
		quarter := width / 4
		for first := 0; first < TileSide; first += width {
			for e := range quarter {
				v, at := (*[4]float64)(y[first+4*e:]), first+e
				v[0] += float64(step * float64(sums[uint8(at)]-shift))
				v[1] += float64(step * float64(sums[uint8(at+quarter)]-shift))
				v[2] += float64(step * float64(sums[uint8(at+2*quarter)]-shift))
				v[3] += float64(step * float64(sums[uint8(at+3*quarter)]-shift))
			}
		}
	}
}

// multiplyPortable looks up eight vectors at once, in tables that hold a byte of each.
func multiplyPortable(sums []Sums, tile, _ *Tile, digits []Digits, scratch *ProductScratch) {
	const evenBytes = 0x00ff00ff00ff00ff
	if scratch.tables == nil {
		scratch.tables = new([2 * tileGroups][16]uint64)
	}
	tables := scratch.tables
	for ; len(digits) > 0; sums, digits = sums[min(8, len(digits)):], digits[min(8, len(digits)):] {
		count := min(8, len(digits))
		clear(tables[:])
		for k := range count {
			for t := range tables {
				for entry, sum := range &digits[k].tables[t] {
					tables[t][entry] |= uint64(sum) << (8 * k & 63)
				}
			}
		}
		for i := range TileSide {
			var even, odd uint64
			for g := range tile {
				b := tile[g][uint8(i)]
				both := tables[2*g][b&15] + tables[2*g+1][b>>4]
				even, odd = even+both&evenBytes, odd+both>>8&evenBytes
			}
			at := uint8(i&^7 + i&3*2 + i>>2&1) // two rows to each quarter of a vector of eight
			for k := range count {
				sums[k][at] += int32(uint16(even))
				even, odd = odd, even>>16
			}
		}
	}
}

func drainPortable(total, part *Sums) {
	for i, s := range part {
		total[i] += s
	}
	clear(part[:])
}

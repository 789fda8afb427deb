package kernels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// Tier is the set of kernels for one instruction set.
type Tier struct {
	Name string

	width     int // bytes in a vector: the rows that one step decides or sums
	sample    [shapeCount]sampleKernel
	lead      func(lead *leadStrip, key *[6][4]uint32, first *[4]uint32)
	transpose func(dst, src *tileBytes)
	countRows func(counts *[TileSide]int32, tile *tileBytes)
	measure   func(parts *[2][4]float64, x *[TileSide]float64)
	round     func(tables *sumTables, sums *[2][8]int32, rounded, x *[TileSide]float64, step *[2]float64)
	multiply  multiplyKernel
	addScaled func(y *[TileSide]float64, sums *Sums, shift int32, step float64)
	drain     func(total, part *Sums)
	recur     func(previous, current, source *[16]float32, offsets *int64, neighbours *int32, lo, hi int, terms *[4][16]float64)
	mulPairs  func(y, x *Pair, offsets *int64, neighbours *int32, lo, hi int)
	advance   func(next, a, b *pairRows, terms *[3]float64, sketch, weights *Sketch, squares *[4]float64)
	dots      func(out *[4][4]float64, a, b *[4][]float64, lo, hi int)
	combine   func(dst *[4][]float64, src *[]float64, weights *[4]float64, count, lo, hi int)
	likelihoodKernels
}

// Config says what runs a pass: which kernels, on how many threads.
type Config struct {
	Tier    *Tier
	Threads int
}

var portable = &Tier{
	Name:  "portable",
	width: 8,
	sample: [...]sampleKernel{
		samplePortable(step), samplePortable(affine), samplePortable(sigmoid), samplePortable(inverseSquare), samplePortable(table),
	},
	lead:      leadPortable,
	transpose: transposePortable,
	countRows: countRowsPortable,
	measure:   measurePortable,
	round:     roundPortable,
	multiply:  multiplyPortable,
	addScaled: addScaledPortable(8),
	drain:     drainPortable,
	recur:     recurPortable,
	mulPairs:  mulPairsPortable,
	advance:   advancePortable,
	dots:      dotsPortable,
	combine:   combinePortable,

	likelihoodKernels: likelihoodKernels{weighPortable, sumRowsPortable, sumColumnsPortable, sumPairsPortable},
}

var available = append([]*Tier{portable}, vectorTiers(&cpuid.CPU)...)

// Available returns the tiers that this CPU can run, slowest first.
func Available() []*Tier { return slices.Clone(available) }

// Select returns the tier of that name, or the fastest for "auto" or "".
func Select(name string) (*Tier, error) {
	if name == "" || name == "auto" {
		return available[len(available)-1], nil
	}
	names := []string{"auto"}
	for _, t := range available {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("kernel %q is not available on this CPU: use %s", name, strings.Join(names, ", "))
}

// CacheBytes is the size of one core's second-level cache, from which callers size their blocks.
func CacheBytes() int {
	if cpuid.CPU.Cache.L2 <= 0 {
		return 512 << 10
	}
	return cpuid.CPU.Cache.L2
}

package estimate

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"example.com/rggbench/engine/model"
)

const half = 32 // bins of cosines on each side of 0

func binWidth(d int) float64 { return min(1, 4/math.Sqrt(float64(d))) / half }

var cosineTails [model.MaxD + 1]atomic.Pointer[[half]float64]

// cosineTail returns the chance that the cosine of two uniform directions lies in the outermost bin, the outermost two, and so on.
func cosineTail(d int) *[half]float64 {
	tail := cosineTails[d].Load()
	if tail == nil {
		tail = new([half]float64)
		for k := range tail {
			edge := float64(half-1-k) * binWidth(d)
			tail[k] = mathext.RegIncBeta(float64(d-1)/2, 0.5, 1-edge*edge) / 2
		}
		cosineTails[d].Store(tail)
	}
	return tail
}

// DirectionLaw returns the Kolmogorov distance between the cosines of pairs of
// rows, isolated nodes aside, and the cosine of two uniform directions. A window
// that is the linear eigenspace stays within the limit. The rows have d ≥ 2
// entries, and the pairs are a sample that depends only on the degrees.
func DirectionLaw(vectors *mat.Dense, degrees []int32) (distance, limit float64) {
	const tolerance = 0.01 // for directions that are estimates
	n, d := vectors.Dims()
	units := sampleDirections(vectors, degrees, min(2048, max(256, n/4)))
	m := len(units) / d
	if m < 3 {
		return 1, tolerance
	}

	// Each direction meets the next few round a circle, so no pair comes twice.
	var counts [2 * half]int
	partners := min((m-1)/2, 48)
	units = append(units, units[:partners*d]...)
	for i, scale := 0, 1/binWidth(d); i < m; i++ {
		unit := units[i*d:][:d]
		for others := units[(i+1)*d:][:partners*d]; len(others) > 0; others = others[d:] {
			cosine := 0.0
			for a, x := range others[:len(unit)] {
				cosine += x * unit[a]
			}
			counts[min(max(int(cosine*scale+half), 0), 2*half-1)]++
		}
	}

	pairs, below, above := float64(m*partners), 0, 0
	for k, tail := range cosineTail(d) {
		below, above = below+counts[k], above+counts[2*half-1-k]
		distance = max(distance, math.Abs(float64(below)/pairs-tail), math.Abs(float64(above)/pairs-tail))
	}
	return distance, tolerance + 2/math.Sqrt(pairs)
}

// sampleDirections returns, end to end and in random order, the unit vectors of
// up to size random rows of nodes that have an edge.
func sampleDirections(vectors *mat.Dense, degrees []int32, size int) []float64 {
	_, d := vectors.Dims()
	units := make([]float64, 0, (size+size/4)*d)
	for _, i := range sampleConnected(degrees, size) {
		row := vectors.RawRowView(int(i))
		if length := math.Sqrt(model.Dot(row, row)); length > 0 {
			for _, x := range row {
				units = append(units, x/length)
			}
		}
	}
	return units
}

// sampleConnected returns up to size distinct nodes that have an edge, in random
// order, the same on every call.
func sampleConnected(degrees []int32, size int) []int32 {
	nodes := make([]int32, 0, len(degrees))
	for i, k := range degrees {
		if k > 0 {
			nodes = append(nodes, int32(i))
		}
	}
	size = min(size, len(nodes))
	random := rand.New(rand.NewPCG(1, 2))
	for i := range size {
		j := i + random.IntN(len(nodes)-i)
		nodes[i], nodes[j] = nodes[j], nodes[i]
	}
	return nodes[:size]
}

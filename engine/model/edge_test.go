package model

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/rggbench/kernels/ars"
)

// parabola is a user's own link, f(t) = t².
type parabola struct{}

func (parabola) Prob(t float64) float64                    { return min(1, t*t) }
func (parabola) Slope(t float64) float64                   { return 2 * t }
func (parabola) Bounds(_, _ float64) (least, most float64) { return 0, 1 }
func (parabola) String() string                            { return "parabola" }

func adjacencyOf(t testing.TB, m Model) (adjacency, points *mat.Dense) {
	t.Helper()
	adjacency, points = mat.NewDense(m.N, m.N, nil), pointsOf(t, m)
	key := ars.NewKey(m.Seed)
	for j := range m.N {
		for i := range j {
			if Edge(key, m.Link, i, j, points.RawRowView(i), points.RawRowView(j)) {
				adjacency.Set(i, j, 1)
				adjacency.Set(j, i, 1)
			}
		}
	}
	return adjacency, points
}

func TestEdgeFrequencyIsTheLink(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	table := tableOf(t, []float64{-1, 0, 0.3}, []float64{0.9, 0.01, 0.5})
	for _, link := range []Link{Threshold{0.1}, Logistic{-5}, Logistic{20}, Linear{}, PowerLaw{0.001}, Constant{0.2}, table, parabola{}} {
		adjacency, points := adjacencyOf(t, Model{N: 500, D: 3, Nu: 0.5, Link: link, Seed: 3})
		var excess, variance [10]float64
		for j := range 500 {
			for i := range j {
				product := mat.Dot(points.RowView(i), points.RowView(j))
				bin, p := int(5*product+5), link.Prob(product)
				excess[bin] += adjacency.At(i, j) - p
				variance[bin] += p * (1 - p)
			}
		}
		for bin := range excess {
			requireStandard(t, fmt.Sprint(link, " in bin ", bin), excess[bin]/math.Sqrt(variance[bin]+0.01))
		}
	}
}

// In the uniform 3-ball a coordinate has density ¾(1 − t²), so these degree functions are elementary.
func TestDegreesFollowTheDegreeFunction(t *testing.T) {
	const others = 20000
	points, key := pointsOf(t, Model{N: others, D: 3, Nu: 0.5, Seed: 4}), ars.NewKey(4)
	for link, degree := range map[Link]func(r float64) float64{
		Threshold{0.1}:  func(r float64) float64 { s := 0.1 / r; return (2 - 3*s + s*s*s) / 4 },
		PowerLaw{0.001}: func(r float64) float64 { s := math.Sqrt(0.001) / r; return 3*s - 3*s*s + s*s*s },
		Logistic{-5}:    func(float64) float64 { return 0.5 },
		parabola{}:      func(r float64) float64 { return r * r / 5 },
	} {
		for k, r := range []float64{0.15, 0.5, 1} {
			count, x := 0.0, []float64{0.6 * r, 0, -0.8 * r}
			for i := range others {
				if Edge(key, link, i, others+k, points.RawRowView(i), x) {
					count++
				}
			}
			p := degree(r)
			requireStandard(t, fmt.Sprint(link, " at radius ", r), (count-others*p)/math.Sqrt(others*p*(1-p)))
		}
	}
}

func TestPairsAndSeedsAreIndependent(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	const n = 600
	m := Model{N: n, D: 2, Link: Constant{0.5}, Seed: 1}
	first, _ := adjacencyOf(t, m)
	m.Seed++
	second, _ := adjacencyOf(t, m)
	for name, other := range map[string]*mat.Dense{"the same seed": first, "the next seed": second} {
		for _, shift := range [][2]int{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {4, 0}, {8, 0}, {0, 8}, {8, 1}, {256, 0}, {0, 256}} {
			if other == first && shift == [2]int{} {
				continue
			}
			var x, y []float64
			for j := range n - shift[1] {
				for i := range j - shift[0] {
					x, y = append(x, first.At(i, j)), append(y, other.At(i+shift[0], j+shift[1]))
				}
			}
			requireUncorrelated(t, fmt.Sprint("pairs ", shift, " apart under ", name), x, y)
		}
	}
}

func TestFairCoinsGiveBinomialDegreesAndTriangles(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	const n = 500.0
	a, _ := adjacencyOf(t, Model{N: n, D: 2, Link: Constant{0.5}, Seed: 5})
	var index, scores []float64
	for i := range int(n) {
		index, scores = append(index, float64(i)), append(scores, (mat.Sum(a.RowView(i))-(n-1)/2)/math.Sqrt((n-1)/4))
	}
	requireUncorrelated(t, "degree and index", index, scores)
	requireUncorrelated(t, "degrees of neighbours", scores[1:], scores[:n-1])
	requireStandard(t, "mean degree", stat.Mean(scores, nil)*math.Sqrt(n/2))
	requireStandard(t, "variance of degrees", (stat.Variance(scores, nil)-1)*math.Sqrt(n/2))
	requireStandard(t, "kurtosis of degrees", stat.ExKurtosis(scores, nil)*math.Sqrt(n/24))

	// Two triangles are correlated only if they share an edge. With edges as ±1, not
	// even then, which makes the second count far the sharper test.
	const triples = n * (n - 1) * (n - 2) / 6
	triangles := func(a *mat.Dense) float64 {
		var paths mat.Dense
		paths.Mul(a, a)
		paths.MulElem(&paths, a)
		return mat.Sum(&paths) / 6
	}
	requireStandard(t, "triangles", (triangles(a)-triples/8)/math.Sqrt(triples*(7+3*(n-3))/64))
	a.Apply(func(i, j int, v float64) float64 { return (2*v - 1) * min(1, math.Abs(float64(i-j))) }, a)
	requireStandard(t, "signed triangles", triangles(a)/math.Sqrt(triples))
}

// uniformOf builds a pair's number, exactly, from the counters that the package documents.
func uniformOf(key *ars.Key, i, j int) *big.Float {
	low, high := key.Random(uint32(i/8), uint32(j), 1, 0)
	lead := [2]uint64{low, high}[i%8/4] >> (16 * (i % 4)) & 0xffff
	tail, _ := key.Random(uint32(i), uint32(j), 2, 0)
	return new(big.Float).SetPrec(69).Add(big.NewFloat(float64(lead)*0x1p-16), big.NewFloat(float64(tail>>11)*0x1p-69))
}

func TestAnEdgeTurnsOnAtTheLastBitOfItsNumber(t *testing.T) {
	key := ars.NewKey(6)
	for pair := range 2000 {
		i, j := pair%50, 50+pair/50
		exact := uniformOf(key, i, j)
		below, _ := exact.Float64()
		if big.NewFloat(below).Cmp(exact) > 0 {
			below = math.Nextafter(below, 0)
		}
		if Edge(key, Constant{below}, i, j, nil, nil) || !Edge(key, Constant{math.Nextafter(below, 1)}, i, j, nil, nil) {
			t.Fatalf("pair (%d, %d) does not turn on at %v", i, j, exact)
		}
	}
}

func TestProbabilitiesOfABillionthAreHonoured(t *testing.T) {
	const i, j = 53564, 59510 // the first pair of seed 1 whose number is below 10⁻⁹
	key := ars.NewKey(1)
	number, _ := uniformOf(key, i, j).Float64()
	if !Edge(key, Constant{1e-9}, i, j, nil, nil) || Edge(key, Constant{0.999 * number}, i, j, nil, nil) {
		t.Errorf("the pair's number is %v", number)
	}

	// One pair in 2¹⁶ leads with zeros. The rest of their numbers must decide them.
	var leaders, edges int
	for j := 8; leaders < 50; j++ {
		if Edge(key, Constant{0x1p-16}, j%8, j, nil, nil) {
			leaders++
			if Edge(key, Constant{1e-9}, j%8, j, nil, nil) {
				edges++
			}
		}
	}
	if edges > 0 {
		t.Errorf("%d of %d pairs that lead with zeros are edges", edges, leaders)
	}
}

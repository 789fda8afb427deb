package likelihood

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/kernels"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var fastest = kernels.Config{Tier: must(kernels.Select("auto")), Threads: 2}

func uniform(n, d int, link model.Link) model.Model {
	return model.Model{N: n, D: d, Nu: 0.5, Link: link, Seed: 1}
}

// table returns the link through the knots t₀, f₀, t₁, f₁, ….
func table(name string, knots ...float64) model.Link {
	var t, f []float64
	for k := 0; k < len(knots); k += 2 {
		t, f = append(t, knots[k]), append(f, knots[k+1])
	}
	return must(model.NewTable(name, t, f))
}

// trial is a sampled graph, and a start that is worse than an eigensolver's: the points with noise.
type trial struct {
	model.Model
	points, start *mat.Dense
	graph         graph.Graph
}

func newTrial(m model.Model) trial {
	ctx, random := context.Background(), rand.New(rand.NewPCG(m.Seed, 7))
	t := trial{Model: m, points: must(m.Points(ctx, 2)), start: new(mat.Dense)}
	t.graph = must(graph.Sample(ctx, m, t.points, true, fastest))
	t.start.Apply(func(_, _ int, x float64) float64 {
		return 0.9*x + 0.3*math.Sqrt(m.Ball().Variance())*random.NormFloat64()
	}, t.points)
	return t
}

func (t trial) refine(c kernels.Config) (positions, covariances *mat.Dense) {
	positions, covariances, err := Refine(context.Background(), t.graph, t.start, t.Ball(), t.Link, c)
	return must(positions, err), covariances
}

// gramError returns ‖XXᵀ − YYᵀ‖/n.
func (t trial) gramError(y *mat.Dense) float64 {
	square := func(a, b *mat.Dense) float64 {
		var product mat.Dense
		product.Mul(a.T(), b)
		return math.Pow(mat.Norm(&product, 2), 2)
	}
	return math.Sqrt(square(t.points, t.points)+square(y, y)-2*square(t.points, y)) / float64(t.N)
}

// coverage returns the share of the points that lie in their 95% ellipsoids, after the best rotation.
func (t trial) coverage(positions, covariances *mat.Dense) float64 {
	var cross, u, v, errors mat.Dense
	var svd mat.SVD
	cross.Mul(t.points.T(), positions)
	svd.Factorize(&cross, mat.SVDFull)
	svd.UTo(&u)
	svd.VTo(&v)
	errors.Product(t.points, &u, v.T())
	errors.Sub(&errors, positions)
	inside, limit := 0.0, distuv.ChiSquared{K: float64(t.D)}.Quantile(0.95)
	for i := range t.N {
		var scaled mat.VecDense
		_ = must(0, scaled.SolveVec(mat.NewDense(t.D, t.D, covariances.RawRowView(i)), errors.RowView(i)))
		if square := mat.Dot(&scaled, errors.RowView(i)); 0 <= square && square <= limit {
			inside++
		}
	}
	return inside / float64(t.N)
}

func sparseCopy(g graph.Graph) graph.Graph {
	offsets, neighbours := []int64{0}, []int32(nil)
	_ = must(0, graph.EachRow(context.Background(), g, func(_ int, row []int32) error {
		neighbours = append(neighbours, row...)
		offsets = append(offsets, int64(len(neighbours)))
		return nil
	}))
	return graph.NewSparse(offsets, neighbours, fastest)
}

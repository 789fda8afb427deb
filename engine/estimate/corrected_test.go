package estimate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/model"
)

// sampled is a graph with its truth and its linear eigenspace.
type sampled struct {
	model.Model
	graph   graph.Graph
	degrees []int32
	points  *mat.Dense
	space   Eigenspace
}

func sample(t testing.TB, m model.Model) sampled {
	t.Helper()
	s := sampled{Model: m, points: must(m.Points(t.Context(), 1))}
	s.graph = must(graph.Sample(t.Context(), m, s.points, true, config(1)))
	s.degrees, s.space = must(s.graph.Degrees(t.Context())), dominantSpace(t, s.graph, m.D)
	return s
}

// dominantSpace returns the d pairs after λ₀ by |λ|, from plain subspace iteration.
func dominantSpace(t testing.TB, g graph.Graph, d int) Eigenspace {
	t.Helper()
	n, random := g.N(), rand.New(rand.NewPCG(1, 1))
	x, y := mat.NewDense(d+1, n, nil), mat.NewDense(d+1, n, nil)
	y.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, y)
	rows := func(m *mat.Dense) [][]float64 { return slices.Collect(slices.Chunk(m.RawMatrix().Data, n)) }
	for range 25 {
		var svd mat.SVD
		var basis mat.Dense
		svd.Factorize(y.T(), mat.SVDThinU)
		svd.UTo(&basis)
		x.Copy(basis.T())
		if err := g.MulBlock(t.Context(), rows(y), rows(x), 0); err != nil {
			t.Fatal(err)
		}
	}
	var projected, rotation, vectors mat.Dense
	var eigen mat.EigenSym
	projected.Mul(x, y.T())
	projected.Scale(1/float64(n), &projected)
	eigen.Factorize(mat.NewSymDense(d+1, projected.RawMatrix().Data), true)
	eigen.VectorsTo(&rotation)
	vectors.Mul(x.T(), rotation.Slice(0, d+1, 0, d))
	return Eigenspace{Vectors: &vectors, Values: eigen.RawValues()[:d], Top: eigen.RawValues()[d]}
}

func (s sampled) corrected(t testing.TB, threads int, link model.Link) *mat.Dense {
	t.Helper()
	return must(Corrected(t.Context(), threads, s.space, s.degrees, s.Ball(), link))
}

func TestCorrectedConvergesWhereHEiCStalls(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	for _, link := range []model.Link{model.Threshold{Tau: 0.1}, model.Logistic{R: 5}, tableLink(t, -1, 0, 0, 0.05, 0.4, 0.9)} {
		var errs [][]PositionError
		for _, n := range []int{1000, 4000} {
			s := sample(t, model.Model{N: n, D: 3, Nu: 0.5, Link: link, Seed: 1})
			errs = append(errs, must(PositionErrors(t.Context(), config(1), s.points, HEiC(s.space.Vectors, s.Ball()), s.corrected(t, 1, link), s.corrected(t, 1, nil))))
		}
		for k, name := range []string{"known", "unknown"} {
			if heic, small, large := errs[1][0], errs[0][k+1], errs[1][k+1]; large.Gram > 0.7*small.Gram || large.Gram > 0.7*heic.Gram || large.Position > 0.7*heic.Position {
				t.Errorf("%v, %s: errors %v, then %v, against HEiC's %v", link, name, small, large, heic)
			}
		}
	}
}

func TestCorrectedStaysInTheBallWithIsolatedNodesAtTheOrigin(t *testing.T) {
	s := sample(t, model.Model{N: 4000, D: 2, Nu: 0.5, Link: model.Threshold{Tau: 0.2}, Seed: 2})
	if !slices.Contains(s.degrees, 0) {
		t.Fatal("no node is isolated")
	}
	for _, link := range []model.Link{s.Link, nil} {
		positions := s.corrected(t, 1, link)
		for i, k := range s.degrees {
			if r := mat.Norm(positions.RowView(i), 2); !(r <= 1) || (r == 0) != (k == 0) {
				t.Fatalf("link %v: degree %d has radius %v", link, k, r)
			}
		}
		if !mat.Equal(positions, s.corrected(t, 5, link)) {
			t.Errorf("link %v: the positions depend on the threads", link)
		}
	}
}

func TestNoiseEdgeBoundsAnErdosRenyiGraph(t *testing.T) {
	const n, p = 2000, 0.2
	degrees, _ := sampleDegrees(t, model.Model{N: n, D: 2, Link: model.Constant{P: p}, Seed: 1})
	if ratio := NoiseEdge(degrees) / (2 * math.Sqrt(p*(1-p)/n)); ratio < 1 || ratio > 1.1 {
		t.Errorf("the edge is %v times that of the semicircle", ratio)
	}
}

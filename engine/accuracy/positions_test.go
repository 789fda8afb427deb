package accuracy

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/theory"
)

func TestHEiCStopsAtItsFloor(t *testing.T) {
	for _, c := range []struct {
		link              string
		eigenvalue, error float64 // from independent NumPy simulations
	}{
		{"threshold:0.1", 0.234, 0.098}, {"logistic:-5", 0.169, 0.048}, {"logistic:5", -0.169, 0.048}, {"linear", -0.099, 0.020},
	} {
		m := modelOf(16000, 3, 0.5, c.link)
		results := runs(t, m, pick(1, 5), engine.HEiC)
		got, middle := meanGram(results, engine.HEiC), results[0].Cluster.Eigenvalues[1]
		met := math.Abs(got-c.error) < 0.003 && math.Abs(middle-c.eigenvalue) < 0.003 && found(results[0])
		target(t, met, m, "heic %.4f, expected %.3f; eigenvalue %.4f, expected %.3f", got, c.error, middle, c.eigenvalue)
	}
}

func TestGramErrorTargets(t *testing.T) {
	for _, c := range []struct {
		m                     model.Model
		corrected, mle, bound float64 // the last as a multiple of the Cramér–Rao bound
	}{
		{modelOf(16000, 3, 0.5, "threshold:0.1"), 0.028, 0.012, 0},
		{modelOf(8000, 3, 0.5, "logistic:-5"), 0.022, 0, 1.05},
		{modelOf(8000, 3, 0.5, "logistic:-20"), 0.072, 0, 1.10},
		{modelOf(8000, 3, 0.5, "linear"), 0.028, 0, 1.02},
	} {
		results := runs(t, c.m, pick(1, 5), pick(engine.Corrected, engine.MLE))
		got := meanGram(results, engine.Corrected)
		target(t, got <= c.corrected, c.m, "corrected %.4f, target %v; heic %.4f", got, c.corrected, meanGram(results, engine.HEiC))
		if !*whole {
			continue
		}
		if got := meanGram(results, engine.MLE); c.bound == 0 {
			target(t, 0 < got && got <= c.mle, c.m, "mle %.4f, target %v", got, c.mle)
		} else {
			bound, _ := theory.CramerRaoBound(c.m.Ball(), c.m.Link, c.m.N)
			target(t, 0 < got && got <= c.bound*bound, c.m, "mle %.4f, %.3f times the bound, target %v", got, got/bound, c.bound)
		}
	}
}

func TestEllipsoidsCoverTheTruePoints(t *testing.T) {
	for _, link := range pick([]string{"logistic:-5"}, []string{"logistic:-5", "logistic:5", "logistic:-20", "linear"}) {
		m := modelOf(pick(4000, 8000), 3, 0.5, link)
		results, share := runs(t, m, pick(1, 5), engine.MLE), 0.0
		for _, r := range results {
			share += coverage(r.Nodes, 0.95) / float64(len(results))
		}
		target(t, 0.93 <= share && share <= 0.97, m, "95%% ellipsoids cover %.1f%%", 100*share)
	}
}

// coverage returns the share of the true points, aligned with the positions, that lie in their ellipsoids of that level.
func coverage(nodes result.Nodes, level float64) (share float64) {
	var cross, u, v, truth mat.Dense
	var svd mat.SVD
	cross.Mul(nodes.Points.T(), nodes.Positions)
	svd.Factorize(&cross, mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	truth.Product(nodes.Points, &u, v.T())
	n, d := truth.Dims()
	radius := math.Sqrt(distuv.ChiSquared{K: float64(d)}.Quantile(level))
	for i := range n {
		var covariance mat.Cholesky
		if covariance.Factorize(mat.NewSymDense(d, nodes.Covariances.RawRowView(i))) &&
			stat.Mahalanobis(truth.RowView(i), nodes.Positions.RowView(i), &covariance) <= radius {
			share += 1 / float64(n)
		}
	}
	return share
}

func TestCorrectedIsNoWorseThanHEiCAndKeepsImproving(t *testing.T) {
	seeds := pick(1, 5)
	for _, m := range grid(4000) {
		results := where(runs(t, m, seeds, engine.Corrected), found)
		if len(results) == 0 {
			target(t, *whole, m, "no cluster is found")
			continue
		}
		heic, corrected := meanGram(results, engine.HEiC), meanGram(results, engine.Corrected)
		target(t, corrected <= 1.05*heic, m, "corrected %.4f, %.2f times heic, found in %d of %d", corrected, corrected/heic, len(results), seeds)
		if m.Link == (model.Threshold{}) {
			continue // at τ = 0 no graph tells the radii
		}
		m.N = pick(8000, 16000)
		larger := meanGram(runs(t, m, seeds, engine.Corrected), engine.Corrected)
		floor := theory.IsolatedErrorFloor(m.Ball(), m.Link)
		target(t, floor < larger && larger < corrected, m, "corrected %.4f, %.2f times that; floor %.4f", larger, larger/corrected, floor)
	}
}

package estimate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
)

func ballPoints(t testing.TB, n, d int, seed uint64) *mat.Dense {
	t.Helper()
	points, err := model.Model{N: n, D: d, Nu: 0.5, Seed: seed}.Points(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return points
}

func TestGramErrorEqualsTheFullMatrix(t *testing.T) {
	const n = 301
	x, y := ballPoints(t, n, 5, 1), ballPoints(t, n, 5, 2)
	var gx, gy mat.Dense
	gx.Mul(x, x.T())
	gy.Mul(y, y.T())
	gx.Sub(&gx, &gy)
	for i := range n {
		gx.Set(i, i, 0)
	}
	got := must(PositionErrors(t.Context(), config(2), x, x, y))
	if want := gx.Norm(2) / n; got[0].Gram > 1e-7 || math.Abs(got[1].Gram-want) > 1e-12 {
		t.Errorf("got %v, want 0 and %v", got, want)
	}
}

func TestPositionErrorIgnoresReflectionsAndThreads(t *testing.T) {
	const n = 20000
	x := ballPoints(t, n, 2, 1)
	var y mat.Dense
	y.Mul(x, mat.NewDense(2, 2, []float64{0.9 * 0.6, 0.9 * 0.8, 0.9 * 0.8, -0.9 * 0.6}))
	got := must(PositionErrors(t.Context(), config(1), x, &y))[0]
	if want := 0.1 * x.Norm(2) / math.Sqrt(n); math.Abs(got.Position-want) > 1e-10 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got7 := must(PositionErrors(t.Context(), config(7), x, &y))[0]; got7 != got {
		t.Errorf("7 threads give %v and 1 gives %v", got7, got)
	}
}

func TestNormErrorsLeaveOutNodesBelowTau(t *testing.T) {
	truth := mat.NewDense(3, 2, []float64{0.05, 0, 0, 0.5, 0.6, 0.8})
	got := NormErrors(truth, []float64{0.1, 0.8, 0.6}, 0.1)
	if math.Abs(got.ENorm-0.25) > 1e-15 || math.Abs(got.RMSE-0.5/math.Sqrt2) > 1e-15 {
		t.Errorf("got %+v", got)
	}
}

func TestDirectionLawTellsUniformFromOrderTwo(t *testing.T) {
	for _, n := range []int{30, 200, 1000, 20000} {
		degrees := slices.Repeat([]int32{1}, n)
		for _, d := range []int{2, 3, 10, 256} {
			if distance, limit := DirectionLaw(ballPoints(t, n, d, 3), degrees); distance > limit {
				t.Errorf("n = %d, d = %d: uniform directions are at %v, past %v", n, d, distance, limit)
			}
		}
		harmonics, points := mat.NewDense(n, 5, nil), ballPoints(t, n, 3, 4)
		for i := range n {
			x, y, z := points.At(i, 0), points.At(i, 1), points.At(i, 2)
			harmonics.SetRow(i, []float64{2 * x * y, 2 * x * z, 2 * y * z, x*x - y*y, (2*z*z - x*x - y*y) / math.Sqrt(3)})
		}
		if distance, limit := DirectionLaw(harmonics, degrees); n >= 200 && distance <= limit {
			t.Errorf("n = %d: harmonics of order 2 are at %v, within %v", n, distance, limit)
		}
	}
}

package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

func pointsOf(t testing.TB, m Model) *mat.Dense {
	t.Helper()
	points, err := m.Points(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return points
}

// requireUniform fails unless Kolmogorov's test, at the level 10⁻⁴, takes the sample for uniform on [0, 1].
func requireUniform(t *testing.T, what string, sample []float64) {
	t.Helper()
	slices.Sort(sample)
	n, distance := float64(len(sample)), 0.0
	for k, u := range sample {
		distance = max(distance, u-float64(k)/n, float64(k+1)/n-u)
	}
	if !(distance*math.Sqrt(n) < 2.23) {
		t.Errorf("%s: Kolmogorov distance %.4f on %v values", what, distance, n)
	}
}

// requireStandard fails unless z is a likely value of a standard normal number.
func requireStandard(t *testing.T, what string, z float64) {
	t.Helper()
	if !(math.Abs(z) < 4) {
		t.Errorf("%s: off by %.1f standard deviations", what, z)
	}
}

func requireUncorrelated(t *testing.T, what string, x, y []float64) {
	t.Helper()
	requireStandard(t, what, stat.Correlation(x, y, nil)*math.Sqrt(float64(len(x))))
}

// symmetricBeta is the distribution function of the density ∝ (1 − t²)^(a − 1).
func symmetricBeta(a, t float64) float64 { return mathext.RegIncBeta(a, a, max(0, min(1, (1+t)/2))) }

func TestRadiiAreBetaAndDirectionsUniform(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	for _, ball := range []Ball{{2, -0.25}, {2, 0}, {3, 0.5}, {5, 2}, {10, 0.49}, {3, 1000}, {MaxD, 0.5}} {
		t.Run(fmt.Sprint(ball), func(t *testing.T) {
			n := min(20000, 500000/ball.D)
			points := pointsOf(t, Model{N: n, D: ball.D, Nu: ball.Nu, Seed: 1})
			diagonal := slices.Repeat([]float64{1 / math.Sqrt(float64(ball.D))}, ball.D)
			var radii, lastAxis, oblique, coordinate []float64
			for i := range n {
				x := points.RawRowView(i)
				square, cosine := Dot(x, x), float64(ball.D-1)/2
				radii = append(radii, mathext.RegIncBeta(float64(ball.D)/2, ball.Nu+0.5, min(1, square)))
				lastAxis = append(lastAxis, symmetricBeta(cosine, x[ball.D-1]/math.Sqrt(square)))
				oblique = append(oblique, symmetricBeta(cosine, Dot(x, diagonal)/math.Sqrt(square)))
				coordinate = append(coordinate, symmetricBeta(ball.Gamma()+0.5, x[0]))
			}
			requireUncorrelated(t, "radius and direction", radii, oblique)
			requireUncorrelated(t, "radii of neighbours", radii[1:], radii[:n-1])
			requireUncorrelated(t, "directions of neighbours", oblique[1:], oblique[:n-1])
			requireUniform(t, "radii", radii)
			requireUniform(t, "directions along an axis", lastAxis)
			requireUniform(t, "directions along the diagonal", oblique)
			requireUniform(t, "a coordinate", coordinate)
			requireStandard(t, "variance", (stat.Variance(mat.Col(nil, 1, points), nil)/ball.Variance()-1)*math.Sqrt(float64(n)/2))
		})
	}
}

func TestPointsStayInTheBallAtTheLimitsOfNu(t *testing.T) {
	const n = 5000
	for _, nu := range []float64{math.Nextafter(-0.5, 0), -0.499, MaxNu} {
		m := Model{N: n, D: 2, Nu: nu, Seed: 2}
		points, sum := pointsOf(t, m), 0.0
		for i := range n {
			square := Dot(points.RawRowView(i), points.RawRowView(i))
			if sum += square; !(0 < square && square <= 1+1e-15) {
				t.Fatalf("ν = %v: point %d has the squared norm %v", nu, i, square)
			}
		}
		requireStandard(t, fmt.Sprint("mean square at ν = ", nu), (sum/n/(2*m.Ball().Variance())-1)*math.Sqrt(n))
	}
}

func TestAPointDependsOnItsSeedAndNumberAlone(t *testing.T) {
	m := Model{N: 5000, D: 3, Nu: 0.5, Seed: 7}
	want := pointsOf(t, m)
	m.N = 3001
	if got, err := m.Points(t.Context(), 7); err != nil || !mat.Equal(got, want.Slice(0, m.N, 0, m.D)) {
		t.Errorf("fewer points on more threads differ; error %v", err)
	}
	for _, seed := range []uint64{8, 7 + 1<<32, 7 + 1<<63} {
		other := pointsOf(t, Model{N: 5000, D: 3, Nu: 0.5, Seed: seed})
		a, b := mat.Col(nil, 0, want), mat.Col(nil, 0, other)
		requireUncorrelated(t, fmt.Sprint("seed ", seed), a, b)
		requireUncorrelated(t, fmt.Sprint("seed ", seed, ", one point on"), a[1:], b[:len(b)-1])
	}
}

func TestPointsStopWithTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Model{N: 10, D: 2}).Points(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Users rely on a seed giving the same points on every CPU and in every version.
func TestGoldenPoints(t *testing.T) {
	for _, c := range []struct {
		m    Model
		last []float64
	}{
		{Model{N: 1, D: 3, Nu: 0.5, Seed: 1}, []float64{0.35239234891788307, 0.022043796266759515, 0.857588278465033}},
		{Model{N: 2000, D: 2, Nu: -0.25, Seed: 1<<64 - 1}, []float64{-0.9895806037649992, -0.1439769994525264}},
		{Model{N: 77, D: 4, Nu: 30, Seed: 0}, []float64{0.15569990959338842, 0.03579493449794225, -0.18053183288139943, -0.03912324419753871}},
	} {
		if got := pointsOf(t, c.m).RawRowView(c.m.N - 1); !slices.Equal(got, c.last) {
			t.Errorf("%+v: the last point is %#v", c.m, got)
		}
	}
}

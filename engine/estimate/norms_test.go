package estimate

import (
	"math"
	"testing"

	"example.com/rggbench/engine/model"
)

func tableLink(t testing.TB, pairs ...float64) model.Link {
	t.Helper()
	var at, f []float64
	for k := 0; k < len(pairs); k += 2 {
		at, f = append(at, pairs[k]), append(f, pairs[k+1])
	}
	link, err := model.NewTable("test", at, f)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

// In the uniform 3-ball a coordinate has density ¾(1 − t²), so these degree functions are elementary.
func TestNormsInvertClosedForms(t *testing.T) {
	const n, alpha = 4001, 0.001
	for _, c := range []struct {
		link   model.Link
		floor  float64
		degree func(r float64) float64
	}{
		{tableLink(t, -1, 0, 0, 0, 1, 1), 0, func(r float64) float64 { return 3 * r / 16 }},
		{model.PowerLaw{Alpha: alpha}, math.Sqrt(alpha), func(r float64) float64 {
			s := math.Sqrt(alpha) / r
			return 3*s - 3*s*s + s*s*s
		}},
	} {
		table, floor := inverseDegreeTable(n-1, n, model.Ball{D: 3, Nu: 0.5}, c.link)
		if table == nil || math.Abs(floor-c.floor) > 1e-12 {
			t.Fatalf("%v: floor %v", c.link, floor)
		}
		for k, r := range table {
			if got := c.degree(r) * (n - 1); r < 1 && math.Abs(got-float64(k)) > 0.5 {
				t.Errorf("%v: degree %d has norm %v, which expects degree %v", c.link, k, r, got)
			}
		}
	}
}

func TestDegreesDoNotTellUnderOtherLinks(t *testing.T) {
	degrees, ball := []int32{1, 2, 1}, model.Ball{D: 3, Nu: 0.5}
	band := tableLink(t, 0.1, 0, 0.15, 1, 0.2, 0) // rises, then falls
	for _, link := range []model.Link{model.Logistic{R: -500}, model.Linear{}, model.Threshold{}, model.Constant{}, model.Constant{P: 0.2}, model.PowerLaw{Alpha: 2}, band} {
		if norms := NormsFromDegrees(degrees, ball, link); norms != nil {
			t.Errorf("%v gives %v", link, norms.Values)
		}
	}
}

func TestNormsOfSampledGraphs(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	for _, link := range []model.Link{model.Threshold{Tau: 0.4}, model.PowerLaw{Alpha: 0.001}, tableLink(t, 0.3, 0, 0.6, 1)} {
		m := model.Model{N: 4000, D: 3, Nu: 0.5, Link: link, Seed: 1}
		degrees, points := sampleDegrees(t, m)
		norms := NormsFromDegrees(degrees, m.Ball(), link)
		if got := NormErrors(points, norms.Values, norms.Floor).RMSE; got > 0.04 {
			t.Errorf("%v: RMSE %v", link, got)
		}
		for i, k := range degrees {
			if norms.IsBound[i] != (k == 0 || int(k) == m.N-1) {
				t.Fatalf("%v: degree %d is marked %v", link, k, norms.IsBound[i])
			}
		}
	}
}

func TestTheDegreeLawOfAConstantDegreeFunctionHasALimit(t *testing.T) {
	m := model.Model{N: 1000, D: 3, Link: model.Linear{}, Seed: 1}
	degrees, _ := sampleDegrees(t, m)
	for ball := m.Ball(); ball.Nu < 1; ball.Nu += 0.01 {
		if got := degreeLaw(degrees, ball, m.Link, 0.05); !got.Passed {
			t.Fatalf("ν = %v: got %+v", ball.Nu, got)
		}
	}
}

func TestTailExponentIsNearTheDimension(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	for _, d := range []int{2, 3, 5} {
		link := model.PowerLaw{Alpha: 1e-5}
		m := model.Model{N: 8000, D: d, Nu: 0.5, Link: link, Seed: 1}
		degrees, _ := sampleDegrees(t, m)
		tail := TailExponent(degrees, m.Ball(), link)
		if math.Abs(tail.Fitted-tail.Predicted) > 3*tail.StandardError || math.Abs(tail.Predicted/float64(d)-1) > 0.06 {
			t.Errorf("d = %d: got %+v", d, tail)
		}
	}
	if tail := TailExponent([]int32{1, 1, 0}, model.Ball{D: 3, Nu: 0.5}, model.PowerLaw{Alpha: 0.1}); tail != nil {
		t.Errorf("three nodes have the tail %+v", tail)
	}
}

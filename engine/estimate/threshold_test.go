package estimate

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/mathext"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/model"
)

func TestThresholdNormsMatchTheReference(t *testing.T) {
	text, err := os.ReadFile("../theory/testdata/values.json")
	if err != nil {
		t.Fatal(err)
	}
	var reference struct {
		Norms []struct {
			Degree, N, D  int
			Nu, Tau, Norm float64
		} `json:"norm_estimates"`
	}
	if err := json.Unmarshal(text, &reference); err != nil || len(reference.Norms) == 0 {
		t.Fatalf("%d reference norms, error %v", len(reference.Norms), err)
	}
	for _, c := range reference.Norms {
		got := thresholdNormTable(c.Degree, c.N, model.Ball{D: c.D, Nu: c.Nu}, c.Tau)[c.Degree]
		if !(math.Abs(got-c.Norm) <= 1e-11) {
			t.Errorf("%+v: got %.15f", c, got)
		}
	}
}

func TestThresholdNormsInvertTheDegreeFunction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ball := model.Ball{D: rapid.IntRange(2, 256).Draw(t, "d"), Nu: rapid.Float64Range(-0.4999, 1000).Draw(t, "nu")}
		tau, n := rapid.Float64Range(1e-3, 0.99).Draw(t, "tau"), rapid.IntRange(2, 3000).Draw(t, "n")
		expected := func(r float64) float64 {
			s := min(1, tau/r)
			return float64(n-1) * mathext.RegIncBeta(ball.Gamma()+0.5, 0.5, 1-s*s) / 2
		}
		for k, norm := range thresholdNormTable(n-1, n, ball, tau) {
			if !(expected(norm-1e-9) <= float64(k) && (norm == 1 || float64(k) <= expected(norm+1e-9))) {
				t.Fatalf("degree %d has norm %v, which expects degree %v", k, norm, expected(norm))
			}
		}
	})
}

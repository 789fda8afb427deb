package estimate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestASEFactorsABipartiteGraph(t *testing.T) {
	// The star with four leaves has the eigenvalues ±2.
	hub, leaf := math.Sqrt(0.5), math.Sqrt(0.125)
	x, e := ASE(mat.NewDense(5, 2, []float64{hub, -hub, leaf, leaf, leaf, leaf, leaf, leaf, leaf, leaf}), []float64{0.4, -0.4}, []int{0, 1})
	if x.At(0, 1) < 0 {
		t.Error("the second column points against its skew")
	}
	for i := range 5 {
		for j := range 5 {
			got, want := float64(e.Signs[0])*x.At(i, 0)*x.At(j, 0)+float64(e.Signs[1])*x.At(i, 1)*x.At(j, 1), 0.0
			if (i == 0) != (j == 0) {
				want = 1
			}
			if math.Abs(got-want) > 1e-14 {
				t.Errorf("entry (%d, %d) is %v", i, j, got)
			}
		}
	}
}

func TestByMagnitudePutsThePositiveOfATieFirst(t *testing.T) {
	if got := ByMagnitude([]float64{2, 0.5, -1, -2 - 1e-9}); !slices.Equal(got, []int{0, 3, 2, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestElbowEndsAtTheDrop(t *testing.T) {
	if d, candidates := Elbow([]float64{50, 9, 8, 2, 1.8, 1.7, -1.9, -8.5}); d != 4 || len(candidates) != 6 {
		t.Errorf("got %d from %v", d, candidates)
	}
	if d, candidates := Elbow([]float64{9, -1, -1, -1}); d != 1 || candidates != nil {
		t.Errorf("a complete graph gives %d from %v", d, candidates)
	}
}

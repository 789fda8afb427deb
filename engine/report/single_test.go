package report

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/result"
)

func TestFiguresFollowWhatAResultHas(t *testing.T) {
	degrees := []int32{0, 1, 1}
	for name, c := range map[string]struct {
		result result.Result
		want   []string
	}{
		"nothing":  {},
		"no edges": {result.Result{N: 1, Nodes: result.Nodes{Degrees: []int32{0}}}, []string{DegreesFile}},
		"a line":   {result.Result{N: 3, Nodes: result.Nodes{Degrees: degrees, Positions: mat.NewDense(3, 1, nil)}}, []string{DegreesFile, PositionsFile}},
		"everything": {result.Result{
			N: 3, Eigenvalues: []float64{0.3, 0, -0.3}, Cluster: &result.Cluster{Eigenvalues: []float64{0, -0.3}},
			Nodes: result.Nodes{Degrees: degrees, Positions: mat.NewDense(3, 2, nil), Points: mat.NewDense(3, 2, nil)},
		}, []string{DegreesFile, SpectrumFile, PositionsFile}},
	} {
		var got []string
		for _, file := range Figures(&c.result) {
			var svg bytes.Buffer
			if err := file.Write(&svg); err != nil || !strings.HasSuffix(svg.String(), "</svg>\n") || strings.Contains(svg.String(), "NaN") {
				t.Errorf("%s: %s is not a sound SVG file: %v", name, file.Name, err)
			}
			got = append(got, file.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestDegreePanelsCountEveryNode(t *testing.T) {
	panels := degreePanels(&result.Result{Nodes: result.Nodes{Degrees: []int32{1, 1, 2, 400}}})
	if bars := panels[0].Series[0]; floats.Sum(bars.Y) != 4 || bars.Y[0] != 3 || bars.X[len(bars.Y)] < 400 {
		t.Errorf("the histogram has edges %v and counts %v", bars.X, bars.Y)
	}
	if tail := panels[1].Series[0]; !slices.Equal(tail.X, []float64{1, 2, 400}) || !slices.Equal(tail.Y, []float64{1, 0.5, 0.25}) {
		t.Errorf("the tail is %v at %v", tail.Y, tail.X)
	}
}

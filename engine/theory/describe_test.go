package theory

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"example.com/rggbench/engine/model"
)

func references(t *testing.T) []Description {
	t.Helper()
	text, err := os.ReadFile("testdata/values.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Models []Description }
	if err := json.Unmarshal(text, &file); err != nil || len(file.Models) == 0 {
		t.Fatalf("%d reference models, error %v", len(file.Models), err)
	}
	return file.Models
}

func parse(t testing.TB, text string) model.Link {
	t.Helper()
	link, err := model.ParseLink(text)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

func describe(t testing.TB, d int, nu float64, link model.Link) *Description {
	t.Helper()
	got, err := Describe(t.Context(), model.Model{N: 8000, D: d, Nu: nu, Link: link}, 2)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.12g, want %.12g within %g", what, got, want, tolerance)
	}
}

func TestDescribeMatchesTheReference(t *testing.T) {
	if testing.Short() {
		t.Skip("takes large samples")
	}
	for _, want := range references(t) {
		t.Run(fmt.Sprint(want.Link, ",", want.D), func(t *testing.T) {
			got := describe(t, want.D, want.Nu, parse(t, want.Link))
			for r, degree := range want.DegreeFunction {
				near(t, "degree at "+r, got.DegreeFunction[r], degree, 1e-9)
			}
			near(t, "density", got.EdgeDensity, want.EdgeDensity, 2e-5)
			for l, value := range want.OperatorEigenvalues {
				near(t, fmt.Sprint("eigenvalue ", l), got.OperatorEigenvalues[l], value, 2e-5)
				near(t, fmt.Sprint("formula (3) at ", l), got.PublishedEigenvalues[l], want.PublishedEigenvalues[l], 1e-9)
			}
			if (got.HEiCErrorFloor == nil) != (want.HEiCErrorFloor == nil) {
				t.Fatalf("the floor is %v, want %v", got.HEiCErrorFloor, want.HEiCErrorFloor)
			}
			if want.HEiCErrorFloor != nil {
				near(t, "floor", *got.HEiCErrorFloor, *want.HEiCErrorFloor, 1e-4)
			}
		})
	}
}

func TestProfileMatchesTheReference(t *testing.T) {
	for _, want := range references(t) {
		for n, tolerance := range map[int]float64{1000: 1e-3, 20000: 1e-4} {
			p := ProfileOf(model.Ball{D: want.D, Nu: want.Nu}, parse(t, want.Link), n)
			near(t, fmt.Sprint(want.Link, " λ₀ for n = ", n), p.Top, want.OperatorEigenvalues[0], tolerance)
			near(t, fmt.Sprint(want.Link, " λ₁ for n = ", n), p.Linear, want.OperatorEigenvalues[1], tolerance)
			near(t, fmt.Sprint(want.Link, " density for n = ", n), p.mean(p.Degree), want.EdgeDensity, tolerance)
		}
	}
}

func BenchmarkProfile(b *testing.B) {
	for _, link := range []string{"threshold:0.1", "logistic:-5", "powerlaw:0.001"} {
		for _, n := range []int{1000, 20000, 200000} {
			key := profileKey{model.Ball{D: 3, Nu: 0.5}, parse(b, link), shellCount(n)}
			b.Run(fmt.Sprint(link, "/", n), func(b *testing.B) {
				for b.Loop() {
					key.compute()
				}
			})
		}
	}
}

func BenchmarkDescribe(b *testing.B) {
	for b.Loop() {
		describe(b, 3, 0.5, model.Logistic{R: -5})
	}
}

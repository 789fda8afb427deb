package model

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/rggbench/engine/input"
)

func tableOf(t testing.TB, at, f []float64) *Table {
	t.Helper()
	table, err := NewTable("test", at, f)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func drawBuiltIn(t *rapid.T) Link {
	return rapid.SampledFrom([]Link{
		Threshold{rapid.Float64Range(0, 0.999).Draw(t, "tau")},
		Logistic{rapid.Float64Range(-100, 100).Draw(t, "r")},
		Linear{},
		PowerLaw{rapid.Float64Range(1e-6, 2).Draw(t, "alpha")},
		Constant{rapid.Float64Range(0, 1).Draw(t, "p")},
	}).Draw(t, "link")
}

func drawLink(t *rapid.T) Link {
	if rapid.IntRange(0, 3).Draw(t, "kind") > 0 {
		return drawBuiltIn(t)
	}
	var at, f []float64
	for _, k := range rapid.SliceOfNDistinct(rapid.IntRange(-20, 20), 2, 9, rapid.ID).Draw(t, "knots") {
		at, f = append(at, float64(k)/20), append(f, rapid.Float64Range(0, 1).Draw(t, "f"))
	}
	table, err := NewTable("drawn", at, f)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestLinksAreTheirFormulas(t *testing.T) {
	table := tableOf(t, []float64{0.5, -0.5, 0}, []float64{0.2, 0.4, 1})
	for _, c := range []struct {
		link    Link
		t, want float64
	}{
		{Threshold{0.1}, 0.1, 1}, {Threshold{0.1}, math.Nextafter(0.1, 0), 0}, {Threshold{}, 0, 1},
		{Logistic{-5}, 0.2, math.E / (1 + math.E)}, {Logistic{5}, 0.2, 1 / (1 + math.E)},
		{Logistic{1e300}, 0.1, 0}, {Logistic{1e300}, -0.1, 1}, {Logistic{1e300}, 0, 0.5},
		{Linear{}, 0.5, 0.25}, {Linear{}, 1 + 1e-15, 0}, {Linear{}, -1 - 1e-15, 1},
		{PowerLaw{0.001}, 0, 1}, {PowerLaw{0.001}, 0.03, 1}, {PowerLaw{0.001}, -0.1, 0.1},
		{Constant{0.2}, -1, 0.2},
		{table, -1, 0.4}, {table, -0.25, 0.7}, {table, 0, 1}, {table, 0.125, 0.8}, {table, 1, 0.2},
	} {
		if got := c.link.Prob(c.t); !(math.Abs(got-c.want) <= 1e-15*c.want) {
			t.Errorf("%v at %v is %v, want %v", c.link, c.t, got, c.want)
		}
	}
}

func kinksWithin(link Link, lo, hi float64) (kinks []float64) {
	if kinked, ok := link.(Kinked); ok {
		kinks = slices.DeleteFunc(kinked.Kinks(), func(t float64) bool { return t < lo || t > hi })
	}
	return kinks
}

func TestBoundsAreTheLeastAndTheMostOfALink(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		link, lo := drawLink(t), rapid.Float64Range(-1, 1).Draw(t, "lo")
		hi := rapid.Float64Range(lo, 1).Draw(t, "hi")
		var values []float64
		for k := range 51 {
			values = append(values, link.Prob(min(hi, lo+(hi-lo)*float64(k)/49)))
		}
		for _, kink := range kinksWithin(link, lo, hi) {
			values = append(values, link.Prob(kink))
		}
		least, most := link.Bounds(lo, hi)
		if !(math.Abs(least-slices.Min(values)) < 1e-14 && math.Abs(most-slices.Max(values)) < 1e-14 && 0 <= least && most <= 1) {
			t.Fatalf("bounds [%v, %v] for values in [%v, %v]", least, most, slices.Min(values), slices.Max(values))
		}
	})
}

func TestSlopeIsTheDerivativeAwayFromKinks(t *testing.T) {
	const h = 1e-7
	rapid.Check(t, func(t *rapid.T) {
		link, at := drawLink(t), rapid.Float64Range(-0.99, 0.99).Draw(t, "t")
		want := (link.Prob(at+h) - link.Prob(at-h)) / (2 * h)
		if got := link.Slope(at); len(kinksWithin(link, at-h, at+h)) == 0 && !(math.Abs(got-want) <= 1e-6*(1+math.Abs(want))) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
	if got, want := (Logistic{-100}).Slope(1), 100*math.Exp(-100); math.Abs(got/want-1) > 1e-12 {
		t.Errorf("where f rounds to 1 the slope is %v, want %v", got, want)
	}
}

func TestParseLinkReadsWhatStringWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		link := drawBuiltIn(t)
		if got, err := ParseLink(link.String()); err != nil || got != link {
			t.Fatalf("got %v, %v", got, err)
		}
	})
	for text, want := range map[string]string{"Logistic : -5.0": "logistic:-5", "threshold:-0": "threshold:0", "powerlaw:1E-3": "powerlaw:0.001", "LINEAR": "linear"} {
		if got, err := ParseLink(text); err != nil || got.String() != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func requireRefusal(t *testing.T, what any, err error, cause string) {
	t.Helper()
	if !input.Is(err) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		t.Errorf("%+v: got the error %v, want one line with %q", what, err, cause)
	}
}

func TestBadLinksAreRefusedByName(t *testing.T) {
	for text, cause := range map[string]string{
		"": "unknown link", "cubic:1": "cubic", "a\nb": "unknown link", "linear:2": "no value",
		"threshold": "needs a number", "threshold:0,1": "needs a number", "logistic:1e999": "needs a number",
		"threshold:1": "tau", "threshold:-0.1": "tau", "threshold:NaN": "tau", "logistic:Inf": "r must", "logistic:nan": "r must",
		"powerlaw:0": "alpha", "powerlaw:inf": "alpha", "constant:1.01": "p must", "constant:NaN": "p must",
	} {
		_, err := ParseLink(text)
		requireRefusal(t, text, err, cause)
	}
}

func TestBadTablesAreRefused(t *testing.T) {
	for _, c := range []struct {
		t, f  []float64
		cause string
	}{
		{[]float64{0}, []float64{1}, "at least two"},
		{[]float64{0, 1}, []float64{1}, "at least two"},
		{[]float64{0, 0.5, 0.5}, []float64{0, 0, 1}, "twice"},
		{[]float64{0, 2}, []float64{0, 1}, "(2, 1)"},
		{[]float64{0, math.NaN()}, []float64{0, 1}, "(NaN, 1)"},
		{[]float64{0, 1}, []float64{-0.1, 1}, "(0, -0.1)"},
	} {
		_, err := NewTable("x", c.t, c.f)
		requireRefusal(t, c, err, c.cause)
	}
}

func TestBadModelsAreRefusedByName(t *testing.T) {
	for _, c := range []struct {
		m     Model
		cause string
	}{
		{Model{N: 0, D: 3, Link: Linear{}}, "n must"},
		{Model{N: MaxN + 1, D: 3, Link: Linear{}}, "n must"},
		{Model{N: 9, D: 1, Link: Linear{}}, "d must"},
		{Model{N: 9, D: MaxD + 1, Link: Linear{}}, "d must"},
		{Model{N: 9, D: 3, Nu: -0.5, Link: Linear{}}, "nu must"},
		{Model{N: 9, D: 3, Nu: math.NaN(), Link: Linear{}}, "nu must"},
		{Model{N: 9, D: 3, Nu: math.Inf(1), Link: Linear{}}, "nu must"},
		{Model{N: 9, D: 3}, "no link"},
		{Model{N: 9, D: 3, Link: Threshold{1}}, "tau must"},
	} {
		requireRefusal(t, c.m, c.m.Validate(), c.cause)
	}
	if err := (Model{N: 1, D: MaxD, Nu: -0.49, Link: parabola{}}).Validate(); err != nil {
		t.Error(err)
	}
}

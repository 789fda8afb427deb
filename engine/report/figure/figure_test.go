package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"pgregory.net/rapid"
)

// texts parses an SVG file and returns the text in it.
func texts(t rapid.TB, f Figure) (found []string) {
	file, err := f.SVG()
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(file, []byte("NaN")) || bytes.Contains(file, []byte("Inf")) {
		t.Fatal("a coordinate is not finite")
	}
	for decoder := xml.NewDecoder(bytes.NewReader(file)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			found = append(found, string(text))
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const label = `<script>a&b"</script>`
	got := texts(t, Figure{Panels: []Panel{{
		Title: label + "\x01", X: Axis{Label: "x"}, Y: Axis{Label: "y"},
		Series: []Series{{Label: label + "!", X: []float64{1, 2}, Y: []float64{3, 4}}},
	}}})
	for _, want := range []string{label + "\uFFFD", label + "!", "x", "y"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among the texts %q", want, got)
		}
	}
}

func TestAnyDataCanBeDrawn(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-1e12, 1e12), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1)}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 4).Draw(t, "n")
		column := rapid.SliceOfN(value, n, n)
		s := Series{
			Label: "s", Color: rapid.IntRange(Black, 50).Draw(t, "color"),
			Mark: rapid.SampledFrom([]Mark{Curve, Points, Line, Dashed, Cloud, Boxes}).Draw(t, "mark"),
			X:    column.Draw(t, "x"), Y: column.Draw(t, "y"), Low: column.Draw(t, "low"), High: column.Draw(t, "high"),
			Samples: rapid.SliceOfN(column, n, n).Draw(t, "samples"),
		}
		panel := Panel{Title: "title", X: Axis{Log: rapid.Bool().Draw(t, "log x")}, Y: Axis{Log: rapid.Bool().Draw(t, "log y")}, Series: []Series{s}}
		if !slices.Contains(texts(t, Figure{Panels: []Panel{panel}}), "title") {
			t.Fatal("the title is missing")
		}
	})
}

func TestTicksAreRoundNumbers(t *testing.T) {
	for want, ticks := range map[string][]plot.Tick{
		"−0.2 −0.1 0 0.1 0.2 0.3":  linearTicks(-0.25, 0.3, 7),
		"2 3":                      Axis{Whole: true}.ticks(1.97, 3.03),
		"500 1000 2000 5000 10000": logTicks(450, 17000),
		"1e−6 1e−5 0.0001 0.001":   logTicks(9e-7, 5e-3),
		"0.1 0.11 0.12 0.13 0.14":  logTicks(0.095, 0.14),
		"100000 200000 500000 1e6": logTicks(9e4, 1.5e6),
		"1000 1500 2000 3000 4000": logTicks(960, 4170),
	} {
		var labels []string
		for _, tick := range ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(strings.Fields(strings.Join(labels, " ")), " "); got != want {
			t.Errorf("got ticks %s, want %s", got, want)
		}
	}
}

func TestPNGHasTheShapeOfTheGrid(t *testing.T) {
	bars := Panel{Series: []Series{{Mark: Bars, X: []float64{0, 1, 2}, Y: []float64{3, 1}}}}
	file, err := Figure{Columns: 1, Panels: []Panel{bars, bars}}.PNG()
	if err != nil {
		t.Fatal(err)
	}
	size, err := png.DecodeConfig(bytes.NewReader(file))
	if err != nil || size.Width != 800 || size.Height != 1200 {
		t.Errorf("got %d by %d pixels, %v; want 800 by 1200", size.Width, size.Height, err)
	}
}

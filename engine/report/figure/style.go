package figure

import (
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	// palette is Okabe and Ito's, without the yellow that white paper hides.
	palette = []color.NRGBA{
		{0x00, 0x72, 0xB2, 0xFF}, {0xD5, 0x5E, 0x00, 0xFF}, {0x00, 0x9E, 0x73, 0xFF},
		{0xCC, 0x79, 0xA7, 0xFF}, {0xE6, 0x9F, 0x00, 0xFF}, {0x56, 0xB4, 0xE9, 0xFF},
	}
	// There is one shape more than colours, so that 42 series all differ.
	shapes = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{},
		draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{},
	}
	gridColor = color.Gray{Y: 0xE4}
)

func (s Series) color() color.NRGBA {
	if s.Color == Black {
		return color.NRGBA{A: 0xFF}
	}
	return palette[s.Color%len(palette)]
}

func (s Series) translucent(alpha uint8) color.NRGBA {
	c := s.color()
	c.A = alpha
	return c
}

func (s Series) lineStyle() draw.LineStyle {
	if s.Mark == Dashed {
		return draw.LineStyle{Color: s.color(), Width: 1, Dashes: []vg.Length{4, 2.5}}
	}
	return draw.LineStyle{Color: s.color(), Width: 1.3}
}

func (s Series) glyphStyle() draw.GlyphStyle {
	switch {
	case s.Mark == Cloud:
		return draw.GlyphStyle{Color: s.translucent(0x90), Radius: 1.3, Shape: draw.BoxGlyph{}}
	case s.Color == Black:
		return draw.GlyphStyle{Color: s.color(), Radius: 4, Shape: draw.CrossGlyph{}}
	}
	return draw.GlyphStyle{Color: s.color(), Radius: 2.8, Shape: shapes[s.Color%len(shapes)]}
}

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: sans(size), Handler: plot.DefaultTextHandler}
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// room is the width to leave for a text. A viewer that has no font like Liberation
// Sans takes a wider one.
func room(style text.Style, label string) vg.Length { return 1.15 * style.Width(label) }

// shorten cuts the middle out of a text that is wider than width. It also
// replaces control characters, which XML forbids.
func shorten(style text.Style, label string, width vg.Length) string {
	label = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, label)
	letters := []rune(label)
	for keep := min(len(letters)/2, 60); keep > 0 && room(style, label) > width; keep-- {
		label = string(letters[:keep]) + "…" + string(letters[len(letters)-keep:])
	}
	return label
}

// shows reports whether the axis has a place for v.
func (a Axis) shows(v float64) bool {
	return !math.IsNaN(v) && !math.IsInf(v, 0) && (v > 0 || !a.Log)
}

// apply styles an axis whose range has been set by the data.
func (a Axis) apply(axis *plot.Axis) {
	for _, v := range a.Include {
		if a.shows(v) {
			axis.Min, axis.Max = min(axis.Min, v), max(axis.Max, v)
		}
	}
	if axis.Min > axis.Max { // no data
		axis.Min, axis.Max = 1, 1
	}
	flat := axis.Max-axis.Min <= 1e-9*math.Abs(axis.Max)
	switch {
	case a.Log && flat:
		axis.Min, axis.Max = axis.Min/2, axis.Max*2
	case a.Log:
		room := math.Pow(axis.Max/axis.Min, 0.03)
		axis.Min, axis.Max = axis.Min/room, axis.Max*room
	case flat:
		room := math.Abs(axis.Max) / 2
		if room < 1e-100 {
			room = 1
		}
		axis.Min, axis.Max = axis.Min-room, axis.Max+room
	case axis.Min == 0:
		axis.Max *= 1.03
	default:
		room := 0.03 * (axis.Max - axis.Min)
		axis.Min, axis.Max = axis.Min-room, axis.Max+room
	}
	axis.Tick.Marker = plot.TickerFunc(a.ticks)
	if a.Log {
		axis.Scale = plot.LogScale{}
	}
	axis.Tick.Label.Font, axis.Tick.Length, axis.Padding = sans(9), 4, 3
}

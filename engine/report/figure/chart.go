package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// chart is a panel turned into gonum's plotters.
type chart struct {
	x, y   Axis
	square bool
	plot   *plot.Plot
	legend legend
}

func newChart(p Panel) (*chart, error) {
	c := &chart{x: p.X, y: p.Y, square: p.Square, plot: plot.New()}
	c.plot.BackgroundColor = nil
	c.plot.Title.Text = shorten(textStyle(11), p.Title, panelWidth-3*margin)
	c.plot.Title.TextStyle.Font, c.plot.Title.Padding = sans(11), 6
	rule := draw.LineStyle{Color: gridColor, Width: 0.5}
	c.plot.Add(&plotter.Grid{Vertical: rule, Horizontal: rule})
	for _, s := range p.Series {
		thumbs, err := c.add(s)
		if err != nil {
			return nil, err
		}
		if s.Label != "" && len(thumbs) > 0 {
			c.legend.add(s.Label, thumbs)
		}
	}
	p.X.apply(&c.plot.X)
	p.Y.apply(&c.plot.Y)
	return c, nil
}

// draw labels the axes itself: gonum takes the label of a log axis to lie near
// its end, and shrinks the plot to make room.
func (c *chart) draw(area draw.Canvas) {
	const labelLine = 15 // points
	inner := draw.Crop(area, labelLine, 0, labelLine, 0)
	if c.square {
		data := c.plot.DataCanvas(inner).Size()
		inner = draw.Crop(inner, (data.X-data.Y)/2, (data.Y-data.X)/2, 0, 0)
	}
	c.plot.Draw(inner)
	data := c.plot.DataCanvas(inner)
	style := textStyle(10)
	style.XAlign = draw.XCenter
	area.FillText(style, vg.Point{X: data.Center().X, Y: area.Min.Y}, c.x.Label)
	style.Rotation, style.YAlign = math.Pi/2, draw.YTop
	area.FillText(style, vg.Point{X: inner.Min.X - labelLine, Y: data.Center().Y}, c.y.Label)
}

// add plots a series, and returns what stands for it in the legend.
func (c *chart) add(s Series) ([]plot.Thumbnailer, error) {
	switch s.Mark {
	case Bars:
		return c.addBars(s), nil
	case Boxes:
		return c.addBoxes(s)
	default:
		return c.addPoints(s), nil
	}
}

func (c *chart) addPoints(s Series) (thumbs []plot.Thumbnailer) {
	var points plotter.XYs
	for k, x := range s.X {
		if !c.x.shows(x) || !c.y.shows(s.Y[k]) {
			continue
		}
		points = append(points, plotter.XY{X: x, Y: s.Y[k]})
		if s.Low != nil && c.y.shows(s.Low[k]) && c.y.shows(s.High[k]) {
			bar := plotter.XYs{{X: x, Y: s.Low[k]}, {X: x, Y: s.High[k]}}
			c.plot.Add(&plotter.Line{XYs: bar, LineStyle: draw.LineStyle{Color: s.color(), Width: 0.8}})
		}
	}
	if len(points) == 0 {
		return nil
	}
	if s.Mark != Points && s.Mark != Cloud {
		line := &plotter.Line{XYs: points, LineStyle: s.lineStyle()}
		c.plot.Add(line)
		thumbs = append(thumbs, line)
	}
	if s.Mark != Line && s.Mark != Dashed {
		markers := &plotter.Scatter{XYs: points, GlyphStyle: s.glyphStyle()}
		c.plot.Add(markers)
		thumb := *markers
		thumb.Radius = max(thumb.Radius, 2.8) // a cloud's dot is too small to show its colour
		thumbs = append(thumbs, &thumb)
	}
	return thumbs
}

func (c *chart) addBars(s Series) []plot.Thumbnailer {
	if len(s.Y) == 0 {
		return nil
	}
	outline := plotter.XYs{{X: s.X[0]}}
	for k, y := range s.Y {
		outline = append(outline, plotter.XY{X: s.X[k], Y: y}, plotter.XY{X: s.X[k+1], Y: y})
	}
	outline = append(outline, plotter.XY{X: s.X[len(s.Y)]})
	bars := &plotter.Polygon{XYs: []plotter.XYs{outline}, Color: s.translucent(0xB0), LineStyle: draw.LineStyle{Color: s.color(), Width: 0.5}}
	c.plot.Add(bars)
	return []plot.Thumbnailer{bars}
}

func (c *chart) addBoxes(s Series) (thumbs []plot.Thumbnailer, err error) {
	for k, x := range s.X {
		sample := slices.DeleteFunc(slices.Clone(s.Samples[k]), func(v float64) bool { return !c.y.shows(v) })
		if len(sample) == 0 || !c.x.shows(x) {
			continue
		}
		box, err := plotter.NewBoxPlot(14, x, plotter.Values(sample))
		if err != nil {
			return nil, err
		}
		edge := draw.LineStyle{Color: s.color(), Width: 0.8}
		box.FillColor, box.BoxStyle, box.WhiskerStyle, box.MedianStyle = s.translucent(0x50), edge, edge, s.lineStyle()
		box.GlyphStyle = draw.GlyphStyle{Color: s.color(), Radius: 1.6, Shape: draw.RingGlyph{}}
		c.plot.Add(box)
		thumbs = []plot.Thumbnailer{&plotter.Polygon{Color: box.FillColor, LineStyle: edge}}
	}
	return thumbs, nil
}

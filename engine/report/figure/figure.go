package figure

import (
	"bytes"
	"fmt"
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Figure is a grid of panels, filled row by row.
type Figure struct {
	Columns int // 0 means at most three
	Panels  []Panel
}

// Panel is one pair of axes.
type Panel struct {
	Title  string
	X, Y   Axis
	Series []Series
	Square bool // draw the axes equally long
}

// Axis spans the data, and also Include. Values that it cannot show (NaN,
// infinities, and on a log axis those not above zero) are left out.
type Axis struct {
	Label   string
	Log     bool
	Whole   bool // tick only whole numbers
	Include []float64
}

// Series is one set of data. Those with a Label get an entry in the legend.
type Series struct {
	Label string
	Mark  Mark
	Color int // 0, 1, 2, …, or [Black]; it also picks the marker's shape
	X, Y  []float64

	Low, High []float64   // optional error bars, for [Curve] and [Points]
	Samples   [][]float64 // for [Boxes], in place of Y
}

// Mark is how a series is drawn.
type Mark int

// The marks.
const (
	Curve  Mark = iota // markers joined by a line
	Points             // markers alone
	Line               // a solid line
	Dashed             // a dashed line, for fits and predictions
	Cloud              // small translucent dots
	Bars               // bar k spans X[k] to X[k+1], so X has one value more than Y; needs linear axes
	Boxes              // a box plot of Samples[k] at X[k]
)

// Black is the [Series.Color] of reference lines.
const Black = -1

const (
	panelWidth  = 300 * vg.Inch / 72
	panelHeight = 225 * vg.Inch / 72 // without the legend
	margin      = 8 * vg.Inch / 72
	pngDPI      = 192
)

// SVG returns the figure as an SVG file.
func (f Figure) SVG() ([]byte, error) {
	page, err := f.layOut()
	if err != nil {
		return nil, err
	}
	canvas := vgsvg.New(page.size.X, page.size.Y)
	page.draw(draw.New(canvas))
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return nil, fmt.Errorf("drawing: %w", err)
	}
	// Text is placed by the widths of Liberation Sans, which Arial and Helvetica share.
	const family = `"font-family:Liberation Sans`
	return bytes.ReplaceAll(file.Bytes(), []byte(family), []byte(family+",Arial,Helvetica,sans-serif")), nil
}

// PNG returns the figure as a PNG file.
func (f Figure) PNG() ([]byte, error) {
	page, err := f.layOut()
	if err != nil {
		return nil, err
	}
	canvas := vgimg.NewWith(vgimg.UseWH(page.size.X, page.size.Y), vgimg.UseDPI(pngDPI))
	page.draw(draw.New(canvas))
	var file bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: canvas}).WriteTo(&file); err != nil {
		return nil, fmt.Errorf("drawing: %w", err)
	}
	return file.Bytes(), nil
}

// sheet is a figure whose panels are ready to draw.
type sheet struct {
	size   vg.Point
	rows   [][]*chart
	legend []vg.Length // the height of each row's tallest legend
}

func (f Figure) layOut() (*sheet, error) {
	columns := f.Columns
	if columns == 0 {
		columns = 3
	}
	columns = max(1, min(columns, len(f.Panels)))
	s := &sheet{size: vg.Point{X: vg.Length(columns) * panelWidth}}
	for k, panel := range f.Panels {
		c, err := newChart(panel)
		if err != nil {
			return nil, fmt.Errorf("drawing %q: %w", panel.Title, err)
		}
		if k%columns == 0 {
			s.rows, s.legend = append(s.rows, nil), append(s.legend, 0)
		}
		row := k / columns
		s.rows[row] = append(s.rows[row], c)
		s.legend[row] = max(s.legend[row], c.legend.height())
	}
	for _, height := range s.legend {
		s.size.Y += panelHeight + height
	}
	return s, nil
}

func (s *sheet) draw(page draw.Canvas) {
	page.SetColor(color.White)
	page.Fill(page.Path())
	top := s.size.Y
	for r, row := range s.rows {
		for k, c := range row {
			left := vg.Length(k) * panelWidth
			area := page
			area.Min = vg.Point{X: left + margin, Y: top - panelHeight + margin}
			area.Max = vg.Point{X: left + panelWidth - 2*margin, Y: top - margin}
			c.draw(area)
			c.legend.draw(page, vg.Point{X: left + legendIndent, Y: area.Min.Y - margin/2})
		}
		top -= panelHeight + s.legend[r]
	}
}

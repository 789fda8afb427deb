package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes in points.
const (
	legendIndent = 3 * margin
	legendWidth  = panelWidth - legendIndent - margin
	legendFont   = 9
	legendLine   = 12
	thumbWidth   = 20
	thumbGap     = 4
	entryGap     = 6
)

// legend flows its entries from left to right, in as many lines as they need.
type legend struct {
	entries []entry
	next    vg.Point // where the next entry would start; Y grows downward
}

type entry struct {
	label  string
	thumbs []plot.Thumbnailer
	at     vg.Point
}

func (l *legend) add(label string, thumbs []plot.Thumbnailer) {
	style := textStyle(legendFont)
	label = shorten(style, label, legendWidth-thumbWidth-thumbGap)
	width := thumbWidth + thumbGap + room(style, label)
	if l.next.X > 0 && l.next.X+width > legendWidth {
		l.next = vg.Point{Y: l.next.Y + legendLine}
	}
	l.entries = append(l.entries, entry{label, thumbs, l.next})
	l.next.X += width + entryGap
}

func (l *legend) height() vg.Length {
	if len(l.entries) == 0 {
		return 0
	}
	return l.next.Y + legendLine
}

func (l *legend) draw(page draw.Canvas, topLeft vg.Point) {
	style := textStyle(legendFont)
	style.YAlign = draw.YCenter
	for _, e := range l.entries {
		left, middle := topLeft.X+e.at.X, topLeft.Y-e.at.Y-legendLine/2
		icon := page
		icon.Min, icon.Max = vg.Point{X: left, Y: middle - 3.5}, vg.Point{X: left + thumbWidth, Y: middle + 3.5}
		for _, thumb := range e.thumbs {
			thumb.Thumbnail(&icon)
		}
		page.FillText(style, vg.Point{X: icon.Max.X + thumbGap, Y: middle + 1}, e.label)
	}
}

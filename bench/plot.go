package bench

import (
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/rggbench/engine/report/figure"
)

// WritePlot writes an SVG file of time against n: a panel for each phase and link, with the fitted lines.
func (r *Report) WritePlot(w io.Writer) error {
	svg, err := r.scaling().SVG()
	if err == nil {
		_, err = w.Write(svg)
	}
	return err
}

func (r *Report) scaling() figure.Figure {
	f := figure.Figure{Columns: 4}
	colors := map[string]int{}
	for _, rungs := range r.Ladders() {
		s := rungs[0].Series
		if title := strings.TrimSpace(s.Phase + "  " + s.Link); len(f.Panels) == 0 || f.Panels[len(f.Panels)-1].Title != title {
			f.Panels = append(f.Panels, figure.Panel{
				Title: title, X: figure.Axis{Label: "nodes n", Log: true}, Y: figure.Axis{Label: "seconds", Log: true},
			})
		}
		label := strings.TrimSpace(fmt.Sprintf("%s threads=%d", s.Kernel, s.Threads))
		if _, seen := colors[label]; !seen {
			colors[label] = len(colors)
		}
		points := figure.Series{Label: label, Mark: figure.Points, Color: colors[label]}
		line := figure.Series{Mark: figure.Dashed, Color: points.Color}
		fit, fitted := r.Fit(s)
		for _, m := range rungs {
			n := float64(m.N)
			points.X, points.Y = append(points.X, n), append(points.Y, m.Seconds)
			if fitted {
				line.X, line.Y = append(line.X, n), append(line.Y, fit.Constant*math.Pow(n, fit.Exponent))
			}
		}
		if fitted {
			points.Label += fmt.Sprintf(", slope %.2f", fit.Exponent)
		}
		panel := &f.Panels[len(f.Panels)-1]
		panel.Series = append(panel.Series, line, points)
	}
	return f
}

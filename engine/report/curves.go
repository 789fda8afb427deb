package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/rggbench/engine/report/figure"
	"example.com/rggbench/engine/report/internal/page"
	"example.com/rggbench/engine/sweep"
)

// Past these, a figure could not be read. The tables have everything.
const (
	maxPanels = 36
	maxCurves = 12
)

// abscissa is the parameter that a sweep's figures have on the x axis.
type abscissa struct {
	axis  figure.Axis
	value func(sweep.Cell) float64
	rest  func(sweep.Cell) string // names the other parameters
}

// chooseAbscissa returns n if it varies, and otherwise what varies most.
func chooseAbscissa(stats []Stat) abscissa {
	choices := []abscissa{
		{figure.Axis{Label: "nodes n", Log: true}, func(c sweep.Cell) float64 { return float64(c.N) }, func(c sweep.Cell) string {
			return fmt.Sprintf("%s, d = %d, ν = %v", c.Link, c.D, c.Nu)
		}},
		{figure.Axis{Label: "dimension d", Whole: true}, func(c sweep.Cell) float64 { return float64(c.D) }, func(c sweep.Cell) string {
			return fmt.Sprintf("%s, n = %d, ν = %v", c.Link, c.N, c.Nu)
		}},
		{figure.Axis{Label: "ν"}, func(c sweep.Cell) float64 { return c.Nu }, func(c sweep.Cell) string {
			return fmt.Sprintf("%s, n = %d, d = %d", c.Link, c.N, c.D)
		}},
		{figure.Axis{Label: "parameter of the link"}, func(c sweep.Cell) float64 { _, value := splitLink(c.Link); return value }, func(c sweep.Cell) string {
			family, _ := splitLink(c.Link)
			return fmt.Sprintf("%s, n = %d, d = %d, ν = %v", family, c.N, c.D, c.Nu)
		}},
	}
	cells := groupBy(stats, func(s Stat) sweep.Cell { return s.Cell })
	curves := func(a abscissa) int { return len(groupBy(cells, func(s []Stat) string { return a.rest(s[0].Cell) })) }
	if curves(choices[0]) < len(cells) {
		return choices[0]
	}
	return slices.MinFunc(choices, func(a, b abscissa) int { return curves(a) - curves(b) })
}

// splitLink returns a link's family and parameter. A link without one is its own family.
func splitLink(link string) (family string, parameter float64) {
	family, text, _ := strings.Cut(link, ":")
	if parameter, err := strconv.ParseFloat(text, 64); err == nil && family != "table" {
		return family, parameter
	}
	return link, 0
}

// families are the figures of a sweep, each of the measures that start with its prefix.
var families = []struct{ name, prefix, label, caption string }{
	{"gram", "errors.gram.", "Gram error", "The Gram error ‖G* − Ĝ‖ (Frobenius, off the diagonal) of each estimator."},
	{"position", "errors.position.", "position error", "The root mean square distance to the true points, after alignment."},
	{"norm", "errors.norm.", "norm error", "The error of the norms that degrees give: the RMSE, and the paper's E_norm, which is the RMSE over √m."},
	{"seconds", "seconds.", "seconds", "The wall time of a run. Small runs have one thread each, and large ones more."},
}

// estimatorColors keeps an estimator's colour the same in every figure.
var estimatorColors = map[string]int{"heic": 1, "corrected": 0, "mle": 2, "ase": 3, "rmse": 0, "e_norm": 1}

// sweepFigures draws each family with a panel for each model, and then the
// models against each other.
func sweepFigures(stats []Stat) (figures []*page.Figure) {
	x := chooseAbscissa(stats)
	model := func(s Stat) string { return x.rest(s.Cell) }
	measure := func(s Stat) string { return s.Measure }
	const legend = " Markers are means, and bars one standard deviation."

	for _, family := range families {
		f := &page.Figure{Name: family.name, Caption: family.caption + legend}
		models := groupBy(withPrefix(stats, family.prefix), model)
		for _, ofModel := range firstFew(models, maxPanels, &f.Caption) {
			panel := figure.Panel{Title: model(ofModel[0]), X: x.axis, Y: figure.Axis{Label: family.label, Log: true}}
			for _, curve := range groupBy(ofModel, measure) {
				name := strings.TrimPrefix(curve[0].Measure, family.prefix)
				series := Series(curve, x.value, name, estimatorColors[name])
				if rate, ok := FitRate(curve); ok && x.axis.Log {
					series.Label += strings.Replace(fmt.Sprintf(", rate %.2f", rate.Rate), "-", "−", 1)
				}
				panel.Series = append(panel.Series, series)
			}
			f.Panels = append(f.Panels, panel)
		}
		if len(models) > 0 {
			figures = append(figures, f)
		}
	}

	f := &page.Figure{Name: "models", Caption: "The models side by side." + legend}
	models := firstFew(groupBy(stats, model), maxCurves, &f.Caption)
	for _, ofMeasure := range groupBy(slices.Concat(models...), measure) {
		name := ofMeasure[0].Measure
		if name == timeMeasure || strings.HasPrefix(name, "errors.position.") {
			continue
		}
		panel := figure.Panel{Title: name, X: x.axis, Y: figure.Axis{Label: strings.TrimPrefix(name, "errors."), Log: true}}
		for _, curve := range groupBy(ofMeasure, model) {
			color := slices.IndexFunc(models, func(m []Stat) bool { return model(m[0]) == model(curve[0]) })
			panel.Series = append(panel.Series, Series(curve, x.value, model(curve[0]), color))
		}
		if len(panel.Series) > 1 {
			f.Panels = append(f.Panels, panel)
		}
	}
	if len(f.Panels) > 0 {
		figures = append(figures, f)
	}
	return figures
}

func withPrefix(stats []Stat, prefix string) []Stat {
	return slices.DeleteFunc(slices.Clone(stats), func(s Stat) bool { return !strings.HasPrefix(s.Measure, prefix) })
}

// firstFew returns at most that many items, and says in the caption if there are more.
func firstFew[Item any](items []Item, most int, caption *string) []Item {
	if len(items) > most {
		*caption += fmt.Sprintf(" Only the first %d of %d are shown; the CSV files have all.", most, len(items))
	}
	return items[:min(most, len(items))]
}

// Series returns the means of a curve against x, with bars of one standard
// deviation that stop at the least value, so as to stay on a log axis.
func Series(curve []Stat, x func(sweep.Cell) float64, label string, color int) figure.Series {
	s := figure.Series{Label: label, Color: color}
	for _, point := range slices.SortedFunc(slices.Values(curve), func(a, b Stat) int { return cmp.Compare(x(a.Cell), x(b.Cell)) }) {
		spread := math.NaN()
		if point.SD != nil {
			spread = *point.SD
		}
		s.X, s.Y = append(s.X, x(point.Cell)), append(s.Y, point.Mean)
		s.Low, s.High = append(s.Low, max(point.Min, point.Mean-spread)), append(s.High, point.Mean+spread)
	}
	return s
}

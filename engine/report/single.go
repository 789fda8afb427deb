package report

import (
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine/report/figure"
	"example.com/rggbench/engine/result"
)

// The figures of a single result.
const (
	DegreesFile   = "degrees.svg"
	SpectrumFile  = "spectrum.svg"
	PositionsFile = "positions.svg"
)

// The most nodes drawn in a panel, as markers and as dots. More would only hide each other.
const (
	maxMarkers = 150
	maxDots    = 1200
)

// markedEnds is how many eigenvalues get a marker at each end of a spectrum. The rest are a line.
const markedEnds = 32

// Figures returns the degree histogram, the spectrum and the positions of r,
// as far as r has them, for [result.Dir.Write]. They are drawn when written.
func Figures(r *result.Result) []result.File {
	var files []result.File
	add := func(name string, known bool, panels func(*result.Result) []figure.Panel) {
		if known {
			files = append(files, result.File{Name: name, Write: func(w io.Writer) error {
				svg, err := figure.Figure{Panels: panels(r)}.SVG()
				if err == nil {
					_, err = w.Write(svg)
				}
				return err
			}})
		}
	}
	add(DegreesFile, len(r.Nodes.Degrees) > 0, degreePanels)
	add(SpectrumFile, len(r.Eigenvalues) > 0, spectrumPanels)
	add(PositionsFile, r.Nodes.Positions != nil, positionPanels)
	return files
}

func degreePanels(r *result.Result) []figure.Panel {
	degrees := r.Nodes.Degrees
	counts := make([]int, slices.Max(degrees)+1)
	for _, degree := range degrees {
		counts[degree]++
	}
	tail := figure.Series{Mark: figure.Line}
	above, drawn := len(degrees), 0.0
	for degree, count := range counts {
		// The line gets a point where it has moved by 1%, and always at its end.
		if moved := float64(degree) / float64(above); count > 0 && (moved > 1.01*drawn || above == count) {
			tail.X, tail.Y = append(tail.X, float64(degree)), append(tail.Y, float64(above)/float64(len(degrees)))
			drawn = moved
		}
		above -= count
	}
	return []figure.Panel{
		{Title: "Degree histogram", X: figure.Axis{Label: "degree"}, Y: figure.Axis{Label: "nodes"}, Series: []figure.Series{figure.Histogram(degrees, 50)}},
		{Title: "Degree tail", X: figure.Axis{Label: "degree k", Log: true}, Y: figure.Axis{Label: "share of degrees ≥ k", Log: true}, Series: []figure.Series{tail}},
	}
}

func spectrumPanels(r *result.Result) []figure.Panel {
	others := figure.Series{Mark: figure.Points}
	window := figure.Series{Mark: figure.Points, Color: 1}
	bulk := figure.Series{Mark: figure.Line}
	for k, value := range r.Eigenvalues {
		s := &others
		if r.Cluster != nil && slices.Contains(r.Cluster.Eigenvalues, value) {
			s = &window
		} else if min(k, len(r.Eigenvalues)-1-k) >= markedEnds {
			s = &bulk
		}
		s.X, s.Y = append(s.X, float64(k+1)), append(s.Y, value)
	}
	var edges []figure.Series
	if c := r.Cluster; c != nil {
		others.Label, window.Label = "others", fmt.Sprintf("cluster, gap %.3g", c.Gap)
		if !c.Found {
			window.Label = "best window (no cluster)"
		}
		ends := []float64{0, float64(len(r.Eigenvalues) + 1)}
		edges = []figure.Series{
			{Label: "edge of the noise", Mark: figure.Dashed, Color: figure.Black, X: ends, Y: []float64{c.NoiseEdge, c.NoiseEdge}},
			{Mark: figure.Dashed, Color: figure.Black, X: ends, Y: []float64{-c.NoiseEdge, -c.NoiseEdge}},
		}
	}
	return []figure.Panel{{
		Title:  fmt.Sprintf("Spectrum: %d of %d eigenvalues", len(r.Eigenvalues), r.N),
		X:      figure.Axis{Label: "rank among those computed", Whole: true, Include: []float64{0, 5}},
		Y:      figure.Axis{Label: "eigenvalue of A/n", Include: []float64{0}},
		Series: append([]figure.Series{window, others, bulk}, edges...),
	}}
}

func positionPanels(r *result.Result) []figure.Panel {
	positions := r.Nodes.Positions
	n, d := positions.Dims()
	shown := make([]int, min(n, maxDots))
	for k := range shown {
		shown[k] = k * n / len(shown)
	}
	title := "Positions by " + r.Estimator
	if r.Cluster != nil && !r.Cluster.Found {
		title = "Positions (no cluster)"
	}
	if len(shown) < n {
		title += fmt.Sprintf(", %d nodes of %d", len(shown), n)
	}
	coordinate := func(k int) func(int) float64 { return func(i int) float64 { return positions.At(i, k) } }
	degree := func(i int) float64 { return float64(r.Nodes.Degrees[i]) }
	cloud := func(nodes []int, x, y func(int) float64) figure.Series {
		s := figure.Series{Mark: figure.Cloud}
		if n <= maxMarkers {
			s.Mark = figure.Points
		}
		for _, i := range nodes {
			s.X, s.Y = append(s.X, x(i)), append(s.Y, y(i))
		}
		return s
	}
	if d == 1 {
		return []figure.Panel{{Title: title, X: figure.Axis{Label: "x1"}, Y: figure.Axis{Label: "degree"}, Series: []figure.Series{cloud(shown, coordinate(0), degree)}}}
	}

	slices.SortFunc(shown, func(i, j int) int { return int(r.Nodes.Degrees[i] - r.Nodes.Degrees[j]) })
	plane := figure.Panel{Title: title, Square: true, X: figure.Axis{Label: "x1"}, Y: figure.Axis{Label: "x2"}}
	reach, color := 0.0, 0
	for third := range slices.Chunk(shown, (len(shown)+2)/3) {
		s := cloud(third, coordinate(0), coordinate(1))
		s.Label, s.Color = fmt.Sprintf("degree %.0f to %.0f", degree(third[0]), degree(third[len(third)-1])), color
		plane.Series, color = append(plane.Series, s), color+1
		reach = max(reach, floats.Norm(s.X, math.Inf(1)), floats.Norm(s.Y, math.Inf(1)))
	}
	plane.X.Include, plane.Y.Include = []float64{-reach, reach}, []float64{-reach, reach}
	if r.Nodes.Points == nil {
		return []figure.Panel{plane}
	}
	truth := func(i int) float64 { return floats.Norm(r.Nodes.Points.RawRowView(i), 2) }
	estimate := func(i int) float64 { return floats.Norm(positions.RawRowView(i), 2) }
	unit := []float64{0, 1}
	return []figure.Panel{plane, {
		Title: "Radii against the truth", X: figure.Axis{Label: "true radius"}, Y: figure.Axis{Label: "estimated radius"},
		Series: []figure.Series{cloud(shown, truth, estimate), {Label: "exact", Mark: figure.Dashed, Color: figure.Black, X: unit, Y: unit}},
	}}
}

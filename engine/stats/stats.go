// Package stats holds the summaries that benchmarks and reports share. It imports nothing of the project.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Median sorts the values, of which there is at least one, and returns the mean of the middle one or two.
func Median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// PowerLaw is a fit of y = Constant·x^Exponent by least squares on the logarithms, which it keeps.
type PowerLaw struct {
	Constant, Exponent, RSquared float64
	LogX, LogY                   []float64
}

// FitPowerLaw fits the positive points of at least two items.
func FitPowerLaw[T any](items []T, point func(T) (x, y float64)) (p PowerLaw) {
	for _, item := range items {
		x, y := point(item)
		p.LogX, p.LogY = append(p.LogX, math.Log(x)), append(p.LogY, math.Log(y))
	}
	intercept, slope := stat.LinearRegression(p.LogX, p.LogY, nil, false)
	p.Constant = min(math.Exp(intercept), math.MaxFloat64) // points that lie close can give any slope
	p.Exponent, p.RSquared = slope, stat.RSquared(p.LogX, p.LogY, nil, intercept, slope)
	return p
}

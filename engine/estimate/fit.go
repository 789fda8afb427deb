package estimate

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/theory"
)

// Family is a built-in link whose parameter is to be fitted.
type Family string

// The families, by the names of their links.
const (
	ThresholdFamily Family = "threshold"
	LogisticFamily  Family = "logistic"
	PowerLawFamily  Family = "powerlaw"
)

// Families lists the families.
var Families = []Family{ThresholdFamily, LogisticFamily, PowerLawFamily}

// Fit is a model fitted to a graph by the method of moments.
type Fit struct {
	Ball       model.Ball
	Link       model.Link
	NuFitted   bool
	Parameters []result.Parameter
}

// Observed is what a fit knows of a graph that has an edge.
type Observed struct {
	Degrees []int32
	Linear  float64 // the mean of the linear window, or 0 if none was found
}

// FitFamily fits the parameter of a link: τ or α to the edge density, and r to the
// linear eigenvalue. With freeNu it fits ν along with τ, to a high moment of the
// degrees, if the graph tells it well; otherwise the ball's ν stands. The link is
// nil if the graph does not tell the parameter.
func FitFamily(seen Observed, family Family, ball model.Ball, freeNu bool) Fit {
	f := newFitter(seen, Fit{Ball: ball})
	switch family {
	case ThresholdFamily:
		tau := unknown{"tau", theory.MeanDegree, 0, 0.9999, func(m *Fit, x float64) float64 {
			m.Link = model.Threshold{Tau: significant(x * x)}
			return significant(x * x)
		}}
		if freeNu {
			if fit := f.solve(nuUnknown(theory.StarDensity), tau); fit.NuFitted {
				return fit
			}
		}
		return f.solve(tau)
	case PowerLawFamily:
		return f.solve(unknown{"alpha", theory.MeanDegree, math.Log(1e-30), 0, func(m *Fit, x float64) float64 {
			m.Link = model.PowerLaw{Alpha: significant(math.Exp(x))}
			return significant(math.Exp(x))
		}})
	}
	if seen.Linear == 0 {
		return f.start
	}
	spread := math.Sqrt(float64(ball.D)) * ball.Variance() // of the inner product
	return f.solve(unknown{"r", theory.LinearEigenvalue, math.Log(1e-3 / spread), math.Log(300 / spread), func(m *Fit, x float64) float64 {
		r := significant(math.Copysign(math.Exp(x), -seen.Linear))
		m.Link = model.Logistic{R: r}
		return r
	}})
}

// FitNu fits ν under a known link, to the edge density or else to the linear
// eigenvalue. If the graph does not tell it well, the ball's ν stands.
func FitNu(seen Observed, ball model.Ball, link model.Link) Fit {
	f := newFitter(seen, Fit{Ball: ball, Link: link})
	statistic := theory.MeanDegree
	if !degreesVary(theory.ProfileOf(ball, link, len(seen.Degrees))) {
		statistic = theory.LinearEigenvalue
	}
	if fit := f.solve(nuUnknown(statistic)); fit.NuFitted {
		return fit
	}
	return f.start
}

// unknown is a parameter, searched for as an x in [lo, hi], to match one statistic.
type unknown struct {
	name      string
	statistic theory.Statistic
	lo, hi    float64
	set       func(m *Fit, x float64) (value float64)
}

func nuUnknown(statistic theory.Statistic) unknown {
	return unknown{"nu", statistic, math.Log(1e-3), math.Log(1e3), func(m *Fit, x float64) float64 {
		m.Ball.Nu = significant(math.Exp(x) - 0.5)
		return m.Ball.Nu
	}}
}

// significant rounds to five digits, so that the link that is reported is the one that was used.
func significant(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 5, 64), 64)
	return rounded
}

type fitter struct {
	start Fit
	n     int
	seen  map[theory.Statistic]float64
}

func newFitter(seen Observed, start Fit) fitter {
	return fitter{start, len(seen.Degrees), map[theory.Statistic]float64{
		theory.MeanDegree:       starDensity(seen.Degrees, 1),
		theory.StarDensity:      starDensity(seen.Degrees, theory.StarLeaves),
		theory.LinearEigenvalue: seen.Linear,
	}}
}

// starDensity returns the share of all stars with that many leaves that the graph holds. For one leaf it is the edge density.
func starDensity(degrees []int32, leaves int32) (mean float64) {
	n := int32(len(degrees))
	for _, k := range degrees {
		if k >= leaves {
			held, all := 1.0, float64(n)
			for leaf := range leaves {
				held, all = held*float64(k-leaf), all*float64(n-1-leaf)
			}
			mean += held / all
		}
	}
	return mean
}

// solve matches each unknown's statistic, and gives standard errors unless one ends on a limit.
func (f fitter) solve(unknowns ...unknown) Fit {
	fit, x := f.start, make([]float64, len(unknowns))
	inside := f.match(&fit, unknowns, x)
	for k, u := range unknowns {
		fit.Parameters = append(fit.Parameters, result.Parameter{Name: u.name, Value: u.set(&fit, x[k])})
	}
	if inside {
		f.addStandardErrors(&fit, unknowns, x)
	}
	// ν counts as told if it fixes the variance of a coordinate to a quarter.
	if nu := fit.Parameters[0]; nu.Name == "nu" && nu.StandardError != nil {
		fit.NuFitted = 2**nu.StandardError*fit.Ball.Variance() <= 0.25
	}
	return fit
}

// match solves for the first unknown, with the others solved anew at each trial.
func (f fitter) match(fit *Fit, unknowns []unknown, x []float64) (inside bool) {
	if len(unknowns) == 0 {
		return true
	}
	u := unknowns[0]
	x[0], inside = findRoot(u.lo, u.hi, func(trial float64) float64 {
		u.set(fit, trial)
		f.match(fit, unknowns[1:], x[1:])
		return theory.StatisticsOf(fit.Ball, fit.Link, f.n).Mean[u.statistic] - f.seen[u.statistic]
	})
	u.set(fit, x[0])
	return f.match(fit, unknowns[1:], x[1:]) && inside
}

// addStandardErrors uses the delta method: J⁻¹ΣJ⁻ᵀ, with J the slopes of the statistics.
func (f fitter) addStandardErrors(fit *Fit, unknowns []unknown, x []float64) {
	size, law := len(unknowns), theory.StatisticsOf(fit.Ball, fit.Link, f.n)
	slopes, covariance := mat.NewDense(size, size, nil), mat.NewDense(size, size, nil)
	for j, u := range unknowns {
		low, high, step := *fit, *fit, (u.hi-u.lo)/500
		width := u.set(&high, min(u.hi, x[j]+step)) - u.set(&low, max(u.lo, x[j]-step))
		above, below := theory.StatisticsOf(high.Ball, high.Link, f.n), theory.StatisticsOf(low.Ball, low.Link, f.n)
		for i, v := range unknowns {
			slopes.Set(i, j, (above.Mean[v.statistic]-below.Mean[v.statistic])/width)
			covariance.Set(i, j, law.Covariance.At(int(v.statistic), int(u.statistic)))
		}
	}
	var inverse, sandwich mat.Dense
	if inverse.Inverse(slopes) != nil {
		return
	}
	sandwich.Product(&inverse, covariance, inverse.T())
	for k := range unknowns {
		if deviation := math.Sqrt(sandwich.At(k, k)); deviation < math.MaxFloat64 {
			fit.Parameters[k].StandardError = &deviation
		}
	}
}

// findRoot returns a zero of f in [lo, hi], by Ridders' method. If f keeps its
// sign, it returns the end nearer to zero, and false.
func findRoot(lo, hi float64, f func(float64) float64) (x float64, inside bool) {
	fLo, fHi, tolerance := f(lo), f(hi), 1e-6*(hi-lo)
	if !(fLo*fHi < 0) {
		if math.Abs(fHi) < math.Abs(fLo) {
			return hi, false
		}
		return lo, false
	}
	for previous := math.Inf(1); hi-lo > tolerance; previous = x {
		mid := (lo + hi) / 2
		fMid := f(mid)
		x = mid + (mid-lo)*math.Copysign(1, fLo)*fMid/math.Sqrt(fMid*fMid-fLo*fHi)
		if fMid == 0 || math.Abs(x-previous) < tolerance && hi-lo < 1e4*tolerance {
			break
		}
		for _, point := range [][2]float64{{mid, fMid}, {x, f(x)}} {
			switch at, value := point[0], point[1]; {
			case at <= lo || at >= hi:
			case value*fLo > 0:
				lo, fLo = at, value
			default:
				hi, fHi = at, value
			}
		}
	}
	return x, true
}

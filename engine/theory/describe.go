package theory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/sched"
)

// Format is the version of the JSON encoding of a [Description].
const Format = 1

// Description is what a model predicts. Degrees are shares of the other nodes.
// A nil number does not exist for the model.
type Description struct {
	Format int     `json:"format"`
	N      int     `json:"n"` // matters only to the Cramér–Rao bound
	D      int     `json:"d"`
	Nu     float64 `json:"nu"`
	Link   string  `json:"link"`

	DegreeFunction  Curve   `json:"degree_function"`  // by radius
	DegreeQuantiles Curve   `json:"degree_quantiles"` // by the share of nodes at or below
	EdgeDensity     float64 `json:"edge_density"`
	IsolatedShare   float64 `json:"isolated_share"`

	// By order from 0: the paper's formula (3), which is not the spectrum unless the
	// link is linear; the true eigenvalue of largest |λ|; and its multiplicity.
	PublishedEigenvalues []float64 `json:"published_eigenvalues"`
	OperatorEigenvalues  []float64 `json:"operator_eigenvalues"`
	Multiplicities       []float64 `json:"multiplicities"`

	Spectrum []Eigenvalue `json:"spectrum"` // the largest |λ| of all orders, by signed value, descending
	Gap      *float64     `json:"gap"`      // from λ₁ to the nearest other eigenvalue

	// Gram errors: HEiC's limit as n grows, the limit that isolated nodes set for any
	// method, and the Cramér–Rao bound on N nodes.
	HEiCErrorFloor     *float64 `json:"heic_error_floor"`
	IsolatedErrorFloor float64  `json:"isolated_error_floor"`
	CramerRaoBound     *float64 `json:"cramer_rao_bound"`
}

// Eigenvalue is one eigenvalue of the operator.
type Eigenvalue struct {
	Value        float64 `json:"value"`
	Order        int     `json:"order"`
	Multiplicity float64 `json:"multiplicity"`
}

// Curve maps arguments in [0, 1] to values. Its keys always hold a decimal
// point, so they sort as their numbers do.
type Curve map[string]float64

func (c Curve) set(x, y float64) {
	key := strconv.FormatFloat(x, 'f', -1, 64)
	if x == math.Floor(x) {
		key += ".0"
	}
	c[key] = y
}

// Describe returns what a model predicts. It ignores the seed.
func Describe(ctx context.Context, m model.Model, threads int) (*Description, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	const shells, orders, listedOrders = 400, 20, 4
	ball := m.Ball()
	op := newOperator(ball, m.Link, shells, orders, fine)
	modes := make([][]mode, orders)
	if err := sched.For(ctx, threads, orders, func(_, l int) { modes[l] = op.order(l).modes(16) }); err != nil {
		return nil, err
	}
	top := modes[0][0].value
	for _, order := range modes {
		for k := range order {
			if negligible(order[k].value, top) {
				order[k].value = 0
			}
		}
	}

	out := &Description{
		Format: Format, N: m.N, D: m.D, Nu: m.Nu, Link: m.Link.String(),
		EdgeDensity:        min(1, op.mean(op.order(0).apply())),
		IsolatedShare:      shareWithin(ball, op.dead),
		Spectrum:           leading(m.D, modes),
		IsolatedErrorFloor: IsolatedErrorFloor(ball, m.Link),
	}
	out.describeDegrees(ball, m.Link, listedOrders)
	for l, order := range modes[:listedOrders] {
		out.OperatorEigenvalues = append(out.OperatorEigenvalues, order[0].value)
		out.Multiplicities = append(out.Multiplicities, multiplicity(m.D, l))
	}
	if linear := modes[1][0]; linear.value != 0 {
		out.Gap, out.HEiCErrorFloor = new(linearGap(modes)), new(op.heicErrorFloor(linear))
		if bound, exists := CramerRaoBound(ball, m.Link, m.N); exists {
			out.CramerRaoBound = &bound
		}
	}
	return out, context.Cause(ctx)
}

// describeDegrees fills in all that is a mean over one coordinate.
func (out *Description) describeDegrees(ball model.Ball, link model.Link, orders int) {
	coordinate := newQuadrature(ball, link, ball.Gamma(), exact)
	out.DegreeFunction = Curve{}
	for _, r := range []float64{0.05, 0.25, 0.5, 0.75, 1} {
		out.DegreeFunction.set(r, min(1, coordinate.mean(r)))
	}
	out.PublishedEigenvalues = make([]float64, orders)
	coordinate.moments(out.PublishedEigenvalues, 1)
	for l, value := range out.PublishedEigenvalues {
		if math.Abs(value) < 1e-12*out.PublishedEigenvalues[0] {
			out.PublishedEigenvalues[l] = 0
		}
	}

	// Sorting the degrees at evenly spaced quantiles of the radius is exact for a
	// monotone degree function, and good to one step for any other.
	const steps = 500
	coordinate = newQuadrature(ball, link, ball.Gamma(), fine)
	degrees := make([]float64, steps-1)
	for k := range degrees {
		degrees[k] = coordinate.mean(radiusQuantile(ball, float64(k+1)/steps))
	}
	slices.Sort(degrees)
	out.DegreeQuantiles = Curve{}
	for _, share := range []float64{0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99} {
		out.DegreeQuantiles.set(share, min(1, degrees[int(math.Round(share*steps))-1]))
	}
}

// leading returns the nonzero eigenvalues of largest |λ|, by signed value, descending.
func leading(d int, modes [][]mode) []Eigenvalue {
	const count = 10
	all := []Eigenvalue{}
	for l, order := range modes {
		for _, mode := range order {
			if math.Abs(mode.value) > 1e-5*modes[0][0].value { // smaller ones are mostly interpolation error
				all = append(all, Eigenvalue{mode.value, l, multiplicity(d, l)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Eigenvalue) int { return cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)) })
	all = all[:min(count, len(all))]
	slices.SortStableFunc(all, func(a, b Eigenvalue) int { return cmp.Compare(b.Value, a.Value) })
	return all
}

// linearGap returns the distance from λ₁ to the rest of the spectrum, 0 included.
func linearGap(modes [][]mode) float64 {
	linear := modes[1][0].value
	gap := math.Abs(linear)
	for l, order := range modes {
		for k, mode := range order {
			if l != 1 || k != 0 {
				gap = min(gap, math.Abs(mode.value-linear))
			}
		}
	}
	return gap
}

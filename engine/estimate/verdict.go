package estimate

import (
	"context"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/theory"
)

// Evidence is a graph with an edge, and what was estimated of it.
type Evidence struct {
	Graph     graph.Graph
	Ball      model.Ball
	Link      model.Link // nil if unknown
	Window    *Window
	Found     bool       // whether Window is a cluster
	GuessedD  bool       // whether the dimension is only the best of the candidates
	Positions *mat.Dense // from Window
}

// Judge tells whether the model fits a graph, by the law of the directions, the
// law of the degrees, and the frequency of edges by estimated inner product.
// That frequency stands in for an unknown link, and must then be monotone. The
// window's eigenvalues must be the link's or, if it is unknown, repeat.
func Judge(ctx context.Context, e Evidence) (*result.Verdict, error) {
	degrees, err := e.Graph.Degrees(ctx)
	if err != nil {
		return nil, err
	}
	v := new(result.Verdict)
	if e.Link != nil {
		v.DegreeLaw = degreeLaw(degrees, e.Ball, e.Link, 0.05)
		v.Eigenvalue = e.checkEigenvalue(degrees)
	} else {
		v.Eigenvalue = e.checkTwin(degrees)
	}
	if e.showsGeometry(degrees) {
		v.DirectionLaw = e.checkDirections(degrees)
		if v.LinkBins, v.Link, err = e.checkLink(ctx, degrees); err != nil {
			return nil, err
		}
		if e.Link == nil && e.Found { // worse positions would blur the link too much
			if link, err := linkThrough(v.LinkBins); err == nil {
				v.DegreeLaw = degreeLaw(degrees, e.Ball, link, 0.3)
			}
		}
	}
	e.conclude(v)
	return v, nil
}

func check(distance, limit float64) *result.Check {
	return &result.Check{Passed: distance <= limit, Distance: distance, Limit: limit}
}

// slack widens the limits for a window that is not a cluster. Even under the model
// it is mixed with its neighbours, so only a gross departure counts.
func (e Evidence) slack() float64 {
	if e.Found {
		return 1
	}
	return 3
}

// showsGeometry reports whether the window stands above the noise, or by the link should.
func (e Evidence) showsGeometry(degrees []int32) bool {
	edge := NoiseEdge(degrees)
	if e.Link != nil {
		linear := theory.ProfileOf(e.Ball, e.Link, len(degrees)).Linear
		if linear == 0 || math.Abs(linear) > 2*edge {
			return linear != 0
		}
	}
	return math.Abs(e.Window.Mean()) > 1.1*edge
}

// checkEigenvalue compares the window with the link's linear eigenvalue. It returns
// nil if the link has other eigenvalues that the window may hold instead.
func (e Evidence) checkEigenvalue(degrees []int32) *result.Check {
	p := theory.ProfileOf(e.Ball, e.Link, len(degrees))
	if least, most := e.Link.Bounds(-1, 1); least != most && !e.Found && (p.Linear == 0 || p.Outside() > 0) {
		return nil
	}
	return check(math.Abs(e.Window.Mean()-p.Linear), 1.1*NoiseEdge(degrees)+0.05*math.Abs(p.Linear)+5*e.Window.splitting())
}

// checkTwin measures the distance between the window's two outermost eigenvalues. Under a monotone
// link they are copies of one, whatever d is. It returns nil if neither stands clear of the noise.
func (e Evidence) checkTwin(degrees []int32) *result.Check {
	pair, edge := e.outermostPair(), NoiseEdge(degrees)
	if math.Max(pair.Values[0], -pair.Values[1]) <= 1.1*edge {
		return nil
	}
	return check(pair.Values[0]-pair.Values[1], 10*pair.splitting()+edge/4)
}

func (e Evidence) outermostPair() Eigenspace {
	w, first := e.Window, 0
	if w.Mean() < 0 {
		first = len(w.Values) - 2
	}
	return Eigenspace{Vectors: w.Vectors.Slice(0, e.Graph.N(), first, first+2).(*mat.Dense), Values: w.Values[first:][:2]}
}

func (e Evidence) checkDirections(degrees []int32) *result.Check {
	distance, limit := DirectionLaw(e.Positions, degrees)
	if flaw(e.Window.Values, e.Window.Gap, NoiseEdge(degrees)) != "" {
		limit *= 1.5
		if e.GuessedD { // the window may be too wide
			outermost, _ := DirectionLaw(e.outermostPair().Vectors, degrees)
			distance = min(distance, outermost)
		}
	}
	return check(distance, e.slack()*limit)
}

func (e Evidence) checkLink(ctx context.Context, degrees []int32) ([]result.LinkBin, *result.Check, error) {
	n := float64(len(degrees))
	density := starDensity(degrees, 1)
	spread := math.Sqrt(float64(e.Ball.D)) * e.Ball.Variance() // of the inner product
	link := empiricalLink{positions: e.Positions, link: e.Link, reach: min(1, 4*spread)}
	if e.Link != nil {
		noise := theory.ProfileOf(e.Ball, e.Link, len(degrees)).RowNoise(len(degrees), e.Ball.D)
		link.deviation = e.slack() * spread * math.Sqrt(2*min(noise, 0.04))
	}
	budget := min(2e5, max(2e4, 8*n))
	if err := link.sample(ctx, e.Graph, density, budget); err != nil {
		return nil, nil, err
	}
	bins, outcome := link.judge(min(budget, density*n*(n-1)/2))
	return bins, outcome, nil
}

// linkThrough returns the piecewise linear link through the bins' frequencies.
func linkThrough(bins []result.LinkBin) (model.Link, error) {
	var t, f []float64
	for _, bin := range bins {
		t, f = append(t, bin.T), append(f, bin.Frequency)
	}
	return model.NewTable("empirical", t, f)
}

func (e Evidence) conclude(v *result.Verdict) {
	linkFault, eigenvalueFault := "edges do not follow the link", "the linear eigenvalue is not the link's"
	if e.Link == nil {
		linkFault, eigenvalueFault = "edges are not monotone in the inner product", "the leading eigenvalue after the first is not repeated"
	}
	var faults []string
	for _, c := range []struct {
		*result.Check
		fault string
	}{
		{v.DirectionLaw, "directions are not uniform"},
		{v.DegreeLaw, "degrees do not follow their law"},
		{v.Eigenvalue, eigenvalueFault},
		{v.Link, linkFault},
	} {
		if c.Check != nil && !c.Passed {
			faults = append(faults, c.fault)
		}
	}
	switch {
	case len(faults) > 0:
		v.Fits, v.Reason = new(false), strings.Join(faults, "; ")
	case e.Found && v.Link != nil:
		v.Fits, v.Reason = new(true), "directions, degrees and edges are as the model predicts"
	case v.DegreeLaw != nil:
		v.Reason = "degrees follow their law, but no cluster shows the geometry"
	default:
		v.Reason = "nothing contradicts the model, but no cluster shows a geometry"
	}
}

package engine

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/estimate/likelihood"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
	"example.com/rggbench/engine/theory"
)

// geometry is a job that recovers positions, and what it has learnt so far.
type geometry struct {
	*job
	ball model.Ball
	link model.Link // nil if unknown

	spectrum  *estimate.Spectrum
	linear    *result.Cluster       // of the linear window; the result's own is HEiC's if that is the estimator
	ruledOut  bool                  // no window counts, whatever it looks like
	estimates map[string]*mat.Dense // by estimator, whether or not a cluster is found
}

// queryUnder returns where a model's theory puts the linear eigenspace.
func queryUnder(ball model.Ball, link model.Link, n int) estimate.Query {
	q := estimate.Query{D: ball.D}
	if p := theory.ProfileOf(ball, link, n); p.Linear != 0 {
		// A window deeper than this is not looked for, and the one at the end fails the direction law.
		const deepest = 256
		if q.Sign = int(math.Copysign(1, p.Linear)); p.Outside() <= deepest {
			q.Before = int(p.Outside())
		}
	}
	return q
}

func (j *job) geometryNeeds(n int, q estimate.Query) (needs, error) {
	const matrices = 5 // of n×d: the window's vectors as columns and as rows, HEiC's window, and two estimates
	if least := max(q.D, 2); n <= least {
		return needs{}, input.Errorf("n must be above d = %d to recover a geometry, not %d", least, n)
	}
	d := q.D
	if d == 0 {
		d = min(q.MaxD, n-1)
	}
	w := needs{bytes: int64(n) * (normBytes + matrices*8*int64(d)), shape: q.Shape, vectors: d, passes: 3}
	if j.Estimator == MLE {
		w.bytes += likelihood.Bytes(n, d, j.Threads)
	}
	return w, nil
}

// search finds the windows of a query and with them the dimension, and judges whether they are clusters.
func (g *geometry) search(ctx context.Context, q estimate.Query) error {
	if err := g.solve(ctx, func(ctx context.Context, p estimate.Problem) (_ estimate.Pairs, err error) {
		if g.spectrum, err = p.Search(ctx, q); err != nil {
			return estimate.Pairs{}, err
		}
		if g.Estimator == ASE {
			_, err = g.embed(ctx, p, q.D)
		}
		return g.spectrum.Pairs, err
	}); err != nil {
		return err
	}
	return g.estimating(ctx, func(context.Context) error {
		r, s := g.result, g.spectrum
		g.ball.D, r.Candidates = len(s.Linear.Values), s.Candidates
		g.linear = s.Linear.Cluster(r.Nodes.Degrees)
		if r.Cluster = g.linear; g.Estimator == HEiC && s.Published != s.Linear {
			r.Cluster = s.Published.Cluster(r.Nodes.Degrees)
		}
		if reason := g.objection(q); reason != "" {
			g.reject(reason)
		}
		return nil
	})
}

// objection says why the linear window of a query is not the linear eigenspace, although it may look like it.
func (g *geometry) objection(q estimate.Query) string {
	// By chance, a part of a larger cluster can be tight, with rows in uniform directions.
	if w := g.spectrum.Linear; (g.link == nil || q.D == 0) && g.linear.Found && w.GapMayBeChance() {
		return fmt.Sprintf("the gap of %.3g is one that sampling can open inside a larger cluster", w.Gap)
	}
	if g.link == nil {
		return ""
	}
	ball := g.ball
	if q.D == 0 && !g.linear.Found {
		ball.D = 2 // where other orders come closest to the linear one
	}
	switch expected := queryUnder(ball, g.link, g.result.N); {
	case expected.Sign == 0:
		return fmt.Sprintf("the link %v has no linear eigenspace", g.link)
	case expected.Sign != q.Sign || expected.Before != q.Before:
		return fmt.Sprintf("under the link %v the linear eigenspace is not at the end of the spectrum, so d must be given", g.link)
	}
	return ""
}

func (g *geometry) reject(reason string) {
	g.ruledOut = true
	for _, c := range []*result.Cluster{g.linear, g.result.Cluster} {
		c.Found, c.Reason = false, reason
	}
}

// place estimates positions from the windows. It puts the chosen estimator's in
// the result if a cluster is found, or the job is forced. Otherwise it spares
// the likelihood, unless the estimates are to be scored.
func (g *geometry) place(ctx context.Context, scored bool) (err error) {
	r := g.result
	g.estimates = map[string]*mat.Dense{}
	if published := g.spectrum.Published; published != nil {
		g.estimates[HEiC] = estimate.HEiC(published.Vectors, g.ball)
	}
	if g.estimates[Corrected], err = estimate.Corrected(ctx, g.Threads, g.spectrum.Linear.Eigenspace, r.Nodes.Degrees, g.ball, g.link); err != nil {
		return err
	}
	if g.Estimator == ASE {
		g.estimates[ASE] = r.Nodes.Positions
		return nil
	}
	r.Estimator = g.Estimator
	var covariances *mat.Dense
	given := r.Cluster.Found || g.Force
	if g.Estimator == MLE && (given || scored) {
		if covariances, err = g.refine(ctx); err != nil {
			return err
		}
	}
	if given {
		r.Nodes.Positions, r.Nodes.Covariances = g.estimates[r.Estimator], covariances
	}
	return nil
}

// refine adds the likelihood's estimate, or says why it has nothing to add to the corrected one.
func (g *geometry) refine(ctx context.Context) (covariances *mat.Dense, err error) {
	if problem := likelihood.Check(g.ball, g.link, g.result.N); problem != nil {
		g.result.Estimator = Corrected
		g.notice("%v", problem)
		return nil, nil
	}
	start := g.estimates[Corrected]
	g.estimates[MLE], covariances, err = likelihood.Refine(ctx, g.graph, start, g.ball, g.link, g.config)
	switch {
	case err != nil:
	case mat.EqualApprox(start, g.estimates[MLE], 1e-12):
		g.result.Estimator = Corrected
		g.notice("the graph is too small or too sparse for the likelihood, so mle keeps the corrected positions")
	case covariances == nil:
		g.notice("mle gives no covariances under the link %v, which jumps or is too steep", g.link)
	}
	return covariances, err
}

// score measures every estimate against the true points.
func (g *geometry) score(ctx context.Context) error {
	r, names := g.result, slices.Sorted(maps.Keys(g.estimates))
	var estimates []*mat.Dense
	for _, name := range names {
		estimates = append(estimates, g.estimates[name])
	}
	errs, err := estimate.PositionErrors(ctx, g.config, r.Nodes.Points, estimates...)
	if r.Errors == nil {
		r.Errors = new(result.Errors)
	}
	r.Errors.Gram, r.Errors.Position = map[string]float64{}, map[string]float64{}
	for k, e := range errs {
		r.Errors.Gram[names[k]], r.Errors.Position[names[k]] = e.Gram, e.Position
	}
	return err
}

// estimating does work in the phase "estimate".
func (j *job) estimating(ctx context.Context, work func(context.Context) error) error {
	return sched.Phase(ctx, "estimate", &j.result.Seconds.Estimate, work)
}

func (j *job) notice(format string, args ...any) {
	j.result.Notices = append(j.result.Notices, fmt.Sprintf(format, args...))
}

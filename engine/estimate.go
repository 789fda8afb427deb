package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// Estimate fits the model to an observed graph: it finds what the prior leaves
// open, estimates norms and positions, and gives a verdict on the fit.
//
// Finding no cluster is not an error. The result's Cluster then says why, and it
// has no positions unless the job is forced. The estimator [ASE] fits no model,
// takes only D from the prior, and always gives positions.
func Estimate(ctx context.Context, s Source, p Prior, o Options) (*result.Result, error) {
	if o.Estimator == ASE {
		return embedding(ctx, s, p, o)
	}
	if err := p.validate(); err != nil {
		return nil, err
	}
	if o.Estimator == MLE && p.linkName() == "" {
		return nil, input.Errorf("the estimator mle needs a link (--link), or a family to fit, such as logistic")
	}
	return do(ctx, s, o, p.task, func(ctx context.Context, j *job) error {
		g := p.geometry(j)
		if err := g.search(ctx, p.query(j, j.graph.N())); err != nil {
			return err
		}
		return j.estimating(ctx, func(ctx context.Context) error { return p.explain(ctx, g) })
	})
}

// explain does all that follows the search.
func (p Prior) explain(ctx context.Context, g *geometry) (err error) {
	r := g.result
	if m := g.stated; m != nil && p.linkName() == "" {
		g.notice("the file was sampled with --d %d --nu %v --link %v, which count only if they are given", m.D, m.Nu, m.Link)
	}
	if p.Family == estimate.PowerLawFamily {
		g.reject("the link powerlaw has no linear eigenspace")
	}
	if p.D > 0 || g.linear.Found || g.Force {
		if p.fit(g); g.link != nil {
			g.reportNorms(g.ball, g.link, r.Link)
		} else if p.Family != "" {
			g.notice("the graph does not tell the parameter of the link %s", p.Family)
		}
	} else if p.linkName() != "" {
		// Nothing that depends on d may be reported, or held against the model.
		g.notice("norms and parameters under the link %s need d (--d), which the spectrum does not show", p.linkName())
		if g.link = nil; p.Link != nil {
			r.Link = p.Link.String()
			if g.ruledOut {
				r.Verdict = &result.Verdict{Reason: fmt.Sprintf("nothing can be checked under the link %v without d", p.Link)}
				return nil
			}
		}
	}
	if err := g.place(ctx, false); err != nil {
		return err
	}
	if r.Edges == 0 {
		r.Verdict = &result.Verdict{Reason: r.Cluster.Reason}
		return nil
	}
	r.Verdict, err = estimate.Judge(ctx, estimate.Evidence{
		Graph: g.graph, Ball: g.ball, Link: g.link,
		Window: g.spectrum.Linear, Found: g.linear.Found, GuessedD: p.D == 0, Positions: g.estimates[Corrected],
	})
	if err == nil && p.D == 0 && r.Verdict.Fits == nil && g.clusterMayBeWider() {
		g.notice("more than %d eigenvalues stand clear of the noise: d may be larger than that (--max-d)", g.MaxD)
	}
	return err
}

// clusterMayBeWider reports whether every candidate lies in one run of eigenvalues, clear of the noise and with no real gap.
func (g *geometry) clusterMayBeWider() bool {
	w, values := g.spectrum.Linear, g.result.Eigenvalues
	inNoise := func(value float64) bool { return math.Abs(value) <= g.linear.NoiseEdge }
	return len(values) > g.MaxD && !slices.ContainsFunc(values, inNoise) && w.GapMayBeChance()
}

func embedding(ctx context.Context, s Source, p Prior, o Options) (*result.Result, error) {
	switch {
	case p.Nu != nil || p.linkName() != "":
		return nil, input.Errorf("the estimator ase fits no model, so it takes no link and no nu")
	case p.D < 0 || p.D > model.MaxD:
		return nil, input.Errorf("d must be between 1 and %d for the estimator ase, not %d", model.MaxD, p.D)
	}
	return do(ctx, s, o, func(j *job, n int) (needs, error) {
		if n < max(1, p.D) {
			return needs{}, input.Errorf("n must be at least d = %d for an embedding, not %d", max(1, p.D), n)
		}
		return embeddingNeeds(n, j.embeddingPairs(n, p.D)), nil
	}, func(ctx context.Context, j *job) error {
		p.forget(j)
		return j.solve(ctx, func(ctx context.Context, problem estimate.Problem) (estimate.Pairs, error) {
			return j.embed(ctx, problem, p.D)
		})
	})
}

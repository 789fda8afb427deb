package engine

import (
	"cmp"
	"slices"
	"strings"

	"example.com/rggbench/engine/estimate"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// Prior is what is known of the model behind an observed graph. The zero Prior knows nothing.
type Prior struct {
	D      int             // 0 finds it from the spectrum
	Nu     *float64        // nil fits it where the graph tells it, and otherwise assumes ½
	Link   model.Link      // nil and no Family takes the link to be unknown, but monotone
	Family estimate.Family // "threshold", "logistic" or "powerlaw", instead of Link: its parameter is fitted
}

// SetLink sets the Family if text is the bare name of one, and otherwise the Link, by [ParseLink].
func (p *Prior) SetLink(text string) (err error) {
	p.Link, p.Family = nil, ""
	if family := estimate.Family(strings.ToLower(strings.TrimSpace(text))); slices.Contains(estimate.Families, family) {
		p.Family = family
	} else {
		p.Link, err = ParseLink(text)
	}
	return err
}

// linkName returns the name of the link or the family, or nothing.
func (p Prior) linkName() string {
	if p.Link != nil {
		return p.Link.String()
	}
	return string(p.Family)
}

// ball returns the measure as far as it is known, and the usual one for the rest.
func (p Prior) ball() model.Ball {
	return model.Ball{D: cmp.Or(p.D, 3), Nu: *cmp.Or(p.Nu, new(0.5))}
}

func (p Prior) validate() error {
	if err := p.ball().Validate(); err != nil {
		return err
	}
	switch {
	case p.Family == "" && p.Link == nil:
	case p.Family == "":
		return model.ValidateLink(p.Link)
	case p.Link != nil:
		return input.Errorf("the prior has both the link %v and the family %s", p.Link, p.Family)
	case !slices.Contains(estimate.Families, p.Family):
		return input.Errorf("unknown family of links %q: use one of %v", p.Family, estimate.Families)
	case p.Family == estimate.PowerLawFamily && p.D == 0:
		return input.Errorf("fitting the link powerlaw needs d (--d), which its spectrum does not show")
	}
	return nil
}

func (p Prior) query(j *job, n int) (q estimate.Query) {
	if p.Link != nil {
		q = queryUnder(p.ball(), p.Link, n)
	} else if p.Family == estimate.ThresholdFamily {
		q.Sign = 1
	}
	if q.D = p.D; p.D == 0 {
		q.MaxD, q.Before = j.MaxD, 0
	}
	q.Published = j.Estimator == HEiC
	return q
}

func (p Prior) task(j *job, n int) (needs, error) { return j.geometryNeeds(n, p.query(j, n)) }

// forget takes a sampled source's own model out of the result, which tells only what was assumed or found.
func (p Prior) forget(j *job) { j.result.D, j.result.Nu, j.result.Link = p.D, nil, "" }

func (p Prior) geometry(j *job) *geometry {
	p.forget(j)
	return &geometry{job: j, ball: p.ball(), link: p.Link}
}

// fit completes a geometry of known dimension with the parameters that the prior leaves open, and reports the model.
func (p Prior) fit(g *geometry) {
	r := g.result
	seen, fit := estimate.Observed{Degrees: r.Nodes.Degrees}, estimate.Fit{Ball: g.ball, Link: g.link}
	if g.linear != nil && (g.linear.Found || g.Force) {
		seen.Linear = g.spectrum.Linear.Mean()
	}
	switch {
	case r.Edges == 0:
	case p.Family != "":
		fit = estimate.FitFamily(seen, p.Family, g.ball, p.Nu == nil)
	case p.Link != nil && p.Nu == nil:
		fit = estimate.FitNu(seen, g.ball, p.Link)
	}
	g.ball, g.link = fit.Ball, fit.Link
	r.D, r.Nu, r.NuSource, r.Parameters = g.ball.D, &fit.Ball.Nu, result.NuAssumed, fit.Parameters
	if p.Nu != nil {
		r.NuSource = result.NuGiven
	} else if fit.NuFitted {
		r.NuSource = result.NuFitted
	}
	if g.link != nil {
		r.Link = g.link.String()
	}
}

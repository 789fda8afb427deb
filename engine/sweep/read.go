package sweep

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
)

// estimators are in the order in which a run tries them. An earlier one may
// score later ones on its way, which then need no run of their own.
var estimators = []string{engine.MLE, engine.ASE, engine.Corrected, engine.HEiC}

// ReadPlan is [ParsePlan] of a file.
func ReadPlan(path string) (*Plan, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, input.Errorf("cannot read %s: %w", path, result.Reason(err))
	}
	defer func() { _ = file.Close() }() // it was only read
	return ParsePlan(path, file)
}

// ParsePlan reads a plan in TOML. Keys that are left out get the defaults of
// a single run. Errors name path and a line, and the files of table links are
// found from the directory of path.
func ParsePlan(path string, text io.Reader) (*Plan, error) {
	entries, err := readEntries(path, text)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, input.Errorf("%s is empty: a plan needs a key, as in n = [1000, 2000]", path)
	}
	link := model.Threshold{Tau: 0.1}
	p := &Plan{
		N: []int{20000}, D: []int{3}, Nu: []float64{0.5}, Links: []string{link.String()}, Replicates: 1,
		Settings: Settings{Seed: 1, Estimators: []string{engine.Corrected}, Solver: engine.Auto, Tables: map[string]string{}},
		path:     path, links: map[string]model.Link{link.String(): link},
	}
	for _, e := range entries {
		if err := p.set(e); err != nil {
			return nil, err
		}
		if !p.valid() {
			return nil, e.errorf(e.line, "the plan has more than %d runs", MaxRuns)
		}
	}
	for _, e := range entries {
		if err := p.conflict(e); err != nil {
			return nil, err
		}
	}
	if p.DegreesOnly {
		p.Estimators, p.Solver = nil, ""
	}
	return p, nil
}

// conflict returns an error if an entry does not go with the rest of the plan.
func (p *Plan) conflict(e entry) error {
	switch {
	case p.DegreesOnly && (e.key == "estimator" || e.key == "solver"):
		return e.errorf(e.line, "%s does not apply with degrees_only = true", e.key)
	case !p.DegreesOnly && e.key == "n":
		d := slices.Max(p.D)
		if k := slices.IndexFunc(p.N, func(n int) bool { return n <= d }); k >= 0 {
			return e.errorf(e.lines[k], "n must be above d = %d to recover a geometry, not %d", d, p.N[k])
		}
	}
	return nil
}

func (p *Plan) set(e entry) (err error) {
	switch e.key {
	case "n":
		p.N, err = list(e, whole(1, model.MaxN))
	case "d":
		p.D, err = list(e, whole(2, model.MaxD))
	case "nu":
		p.Nu, err = list(e, parseNu)
	case "link":
		p.Links, err = list(e, p.parseLink)
	case "replicates":
		p.Replicates, err = single(e, whole(1, MaxRuns))
	case "seed":
		var seed int
		seed, err = single(e, whole(0, math.MaxInt))
		p.Seed = uint64(seed)
	case "estimator":
		p.Estimators, err = list(e, oneOf(estimators))
		slices.SortFunc(p.Estimators, func(a, b string) int { return slices.Index(estimators, a) - slices.Index(estimators, b) })
	case "solver":
		p.Solver, err = single(e, oneOf(engine.Solvers))
	case "degrees_only":
		p.DegreesOnly, err = single(e, boolean)
	default:
		err = e.errorf(e.line, "unknown key %q: the keys are n, d, nu, link, replicates, seed, estimator, solver and degrees_only", e.key)
	}
	return err
}

func parseNu(raw any) (float64, error) {
	nu, err := number(raw)
	if err != nil {
		return 0, err
	}
	return nu, model.Ball{D: 2, Nu: nu}.Validate()
}

// parseLink returns the one spelling of a link, so that 0.10 and .1 name the
// same runs. A table is named as in the plan, wherever the sweep is started.
func (p *Plan) parseLink(raw any) (string, error) {
	text, ok := raw.(string)
	if !ok {
		return "", wrongKind(`text such as "logistic:-5"`)
	}
	file := model.TableFile(text)
	if file == "" {
		link, err := engine.ParseLink(text)
		if err != nil {
			return "", err
		}
		p.links[link.String()] = link
		return link.String(), nil
	}

	name := "table:" + filepath.Clean(file)
	if !filepath.IsAbs(file) {
		file = filepath.Join(filepath.Dir(p.path), file)
	}
	link, err := engine.ParseLink("table:" + file)
	if err != nil {
		return "", err
	}
	p.links[name], p.Tables[name] = link, digest(link)
	return name, nil
}

// digest identifies a table by its pairs, however its file spells them.
func digest(link model.Link) string {
	var pairs []byte
	if table, ok := link.(model.Kinked); ok {
		for _, t := range table.Kinks() {
			pairs = fmt.Appendf(pairs, "%g %g\n", t, link.Prob(t))
		}
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(pairs))
}

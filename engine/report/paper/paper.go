package paper

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"text/template"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/host"
	"example.com/rggbench/engine/report"
	"example.com/rggbench/engine/report/internal/page"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sweep"
)

//go:embed plans/*.toml
var plans embed.FS

// Options are those of [Reproduce]. The zero value is the default.
type Options struct {
	Quick   bool // 5 replicates in place of 25, and smaller graphs
	PNG     bool // draw figures as PNG as well as SVG
	Threads int
	Memory  int64
	Kernel  string

	// Watch, if set, is called as each sweep starts, and stop as it ends.
	Watch func(name string, progress *sweep.Progress) (stop func())
}

// Claim is a statement, with the test that the runs put it to.
type Claim struct {
	Source    string `json:"source"` // a part of the paper, or "rggbench"
	Statement string `json:"statement"`
	Test      string `json:"test"`
	Holds     bool   `json:"holds"`
	Evidence  string `json:"evidence"`
}

// Verdict spells Holds.
func (c Claim) Verdict() string {
	if c.Holds {
		return "holds"
	}
	return "does not hold"
}

// Findings are what [Reproduce] found.
type Findings struct {
	Format     int     `json:"format"`
	Replicates int     `json:"replicates"`
	Claims     []Claim `json:"claims"`
	Page       string  `json:"page"`
}

// Reproduce writes report.html, claims.json and figures in dir, and each sweep,
// with its plan and its own report, under dir/sweeps. The same call resumes.
func Reproduce(ctx context.Context, dir string, o Options) (*Findings, error) {
	o.Threads = cmp.Or(o.Threads, host.Threads())
	s := &study{Options: o, dir: dir, replicates: 25}
	if o.Quick {
		s.replicates = 5
	}
	if err := cmp.Or(s.sweepOptions(nil).Validate(), result.CheckFile(filepath.Join(dir, page.File), true)); err != nil {
		return nil, err
	}
	for _, part := range []func(context.Context) error{s.powerLaw, s.norms, s.gram} {
		if err := part(ctx); err != nil {
			return nil, err
		}
	}
	findings := &Findings{result.Format, s.replicates, s.claims, filepath.Join(dir, page.File)}
	files, err := s.page().Files(ctx, dir, o.PNG, o.Threads)
	if err != nil {
		return nil, err
	}
	claims := result.File{Name: filepath.Join(dir, "claims.json"), Write: func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(findings)
	}}
	return findings, result.WriteFiles(ctx, append(files, claims)...)
}

// study gathers the sections and the claims of the page.
type study struct {
	Options
	dir        string
	replicates int
	sections   []page.Section
	claims     []Claim
}

func (s *study) page() *page.Page {
	table := page.Table{Head: []string{"source", "claim", "verdict", "what the runs show", "test"}, Words: 5}
	for _, c := range s.claims {
		table.Rows = append(table.Rows, page.Row{Cells: []string{c.Source, c.Statement, c.Verdict(), c.Evidence, c.Test}, Alert: !c.Holds})
	}
	opening := page.Section{Text: []string{
		fmt.Sprintf("The experiments of the paper's Section 6, run by rggbench %s with %d graphs for each point. ", engine.Version(), s.replicates) +
			"Unless a figure says otherwise, d = 3, the ball is uniform (ν = ½), markers are means and bars are one standard deviation. " +
			"Where the paper's text gives no sizes or parameters, those here are our own. The plans and the runs are in sweeps/.",
	}}
	if s.Quick {
		opening.Alerts = []string{"This is the quick version, with fewer and smaller graphs."}
	}
	return &page.Page{
		Title:    "Random Geometric Graphs on Euclidean Balls, reproduced",
		Sections: append([]page.Section{opening, {Heading: "Claims", Tables: []page.Table{table}}}, s.sections...),
	}
}

func (s *study) engineOptions() engine.Options {
	return engine.Options{Threads: s.Threads, Memory: s.Memory, Kernel: s.Kernel}
}

func (s *study) sweepOptions(progress *sweep.Progress) sweep.Options {
	return sweep.Options{Threads: s.Threads, Memory: s.Memory, Kernel: s.Kernel, Progress: progress}
}

// experiment is a finished sweep.
type experiment struct {
	*sweep.Plan
	records []sweep.Record
	stats   []report.Stat
}

// run finishes the sweep of one of the plans.
func (s *study) run(ctx context.Context, name string) (*experiment, error) {
	var text bytes.Buffer
	layout, err := template.ParseFS(plans, "plans/"+name+".toml")
	if err == nil {
		err = layout.Execute(&text, map[string]any{"Replicates": s.replicates, "Full": !s.Quick})
	}
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(s.dir, "sweeps", name)
	path := filepath.Join(dir, "plan.toml")
	if err := result.WriteFile(ctx, path, func(w io.Writer) error { _, err := text.WriteTo(w); return err }); err != nil {
		return nil, err
	}
	plan, err := sweep.ReadPlan(path)
	if err != nil {
		return nil, err
	}

	progress := new(sweep.Progress)
	if s.Watch != nil {
		defer s.Watch(name, progress)()
	}
	status, err := sweep.Execute(ctx, plan, dir, s.sweepOptions(progress))
	if err == nil {
		err = status.Err()
	}
	if err != nil {
		return nil, err
	}
	r, err := report.Write(ctx, dir, report.Options{Threads: s.Threads})
	if err != nil {
		return nil, err
	}
	// A quick study may follow a full one, and leaves the other runs out.
	records := slices.DeleteFunc(r.Store.Finished, func(r sweep.Record) bool {
		return r.Replicate >= plan.Replicates || !slices.Contains(plan.N, r.N)
	})
	return &experiment{plan, records, report.Summarize(records).Stats}, nil
}

// cell returns a cell in the paper's dimension.
func cell(link string, nu float64, n int) sweep.Cell {
	return sweep.Cell{N: n, D: 3, Nu: nu, Link: link}
}

// uniform is the ν of the uniform ball.
const uniform = 0.5

// mean averages a number over the replicates of a cell.
func (e *experiment) mean(c sweep.Cell, number func(*result.Result) float64) (mean float64) {
	for _, r := range e.records {
		if r.Cell == c {
			mean += number(r.Result) / float64(e.Replicates)
		}
	}
	return mean
}

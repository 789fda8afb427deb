package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.com/rggbench/engine/result"
)

// sheet is a short table of named facts.
type sheet struct{ strings.Builder }

// row adds the parts that are not empty, with commas between them and lines of
// at most 100 columns where it can. With no such part it adds nothing.
func (s *sheet) row(name string, parts ...string) {
	const nameWidth, width = 16, 100
	column := 0
	for _, part := range parts {
		size := utf8.RuneCountInString(part)
		switch {
		case part == "":
			continue
		case column == 0:
			fmt.Fprintf(s, "%-*s%s", nameWidth, name, part)
			column = nameWidth + size
		case column+size+3 > width:
			fmt.Fprintf(s, ",\n%*s%s", nameWidth, "", part)
			column = nameWidth + size
		default:
			s.WriteString(", " + part)
			column += size + 2
		}
	}
	if column > 0 {
		s.WriteByte('\n')
	}
}

func (s *sheet) write(w io.Writer) error {
	_, err := io.WriteString(w, s.String())
	return err
}

// unless formats a value that is not zero.
func unless[T comparable](format string, value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// pointed formats the value behind a pointer that is not nil.
func pointed[T any](format string, value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf(format, *value)
}

// each formats every value.
func each[T any](format string, values []T) []string {
	parts := make([]string, len(values))
	for k, value := range values {
		parts[k] = fmt.Sprintf(format, value)
	}
	return parts
}

// abridged keeps the ends of a long list.
func abridged(parts []string, most int) []string {
	if len(parts) <= most+2 {
		return parts
	}
	return slices.Concat(parts[:most/2], []string{fmt.Sprintf("… %d more …", len(parts)-most)}, parts[len(parts)-most/2:])
}

// printResult writes the short table of any result.
func printResult(w io.Writer, r *result.Result) error {
	s := new(sheet)
	s.graph(r)
	s.model(r)
	s.spectrum(r)
	s.estimates(r)
	s.verdict(r.Verdict)
	s.cost(r)
	return s.write(w)
}

func (s *sheet) graph(r *result.Result) {
	if in := r.Input; in != nil {
		s.row("file", fmt.Sprintf("%s (%s)", in.Path, in.Format))
	}
	s.row("graph", counted(int64(r.N), "node", "nodes"), counted(r.Edges, "edge", "edges"),
		"largest degree "+humanize.Comma(int64(r.MaxDegree)), humanize.Comma(int64(r.Isolated))+" isolated")
}

func (s *sheet) model(r *result.Result) {
	s.row("model", unless("d %d", r.D), pointed("nu %v", r.Nu)+unless(" (%s)", r.NuSource), unless("link %s", r.Link), pointed("seed %d", r.Seed))
	var fitted, scores []string
	for _, p := range r.Parameters {
		fitted = append(fitted, fmt.Sprintf("%s %v %s", p.Name, p.Value, cmp.Or(pointed("± %.2g", p.StandardError), "(the end of its range)")))
	}
	s.row("fitted", fitted...)
	for _, c := range r.Candidates {
		scores = append(scores, fmt.Sprintf("%d: %.2g", c.D, c.Score))
	}
	s.row("score by d", scores...)
	if t := r.Tail; t != nil {
		s.row("degree tail", fmt.Sprintf("exponent %.2f ± %.2f over degrees %d to %d", t.Fitted, t.StandardError, t.From, t.To),
			fmt.Sprintf("predicted %.2f", t.Predicted), fmt.Sprintf("limit %v", t.Limit))
	}
}

func (s *sheet) spectrum(r *result.Result) {
	if r.Cluster != nil || r.Embedding != nil {
		s.row("eigenvalues", abridged(each("%.4g", r.Eigenvalues), 16)...)
	} else {
		s.row("eigenvalues", each("%.7g", r.Eigenvalues)...)
	}
	if len(r.Residuals) > 0 {
		s.row("residuals", fmt.Sprintf("at most %.1e", slices.Max(r.Residuals)))
	}
	c := r.Cluster
	if c == nil {
		return
	}
	state := "found"
	if !c.Found {
		state = "not found: " + c.Reason
	}
	s.row("cluster", state)
	if len(c.Eigenvalues) > 0 {
		window := fmt.Sprintf("%d eigenvalues from %.4g to %.4g", len(c.Eigenvalues), slices.Max(c.Eigenvalues), slices.Min(c.Eigenvalues))
		if !c.Converged {
			window += " (not converged)"
		}
		s.row("window", window, fmt.Sprintf("gap %.3g", c.Gap), fmt.Sprintf("noise edge %.3g", c.NoiseEdge))
	}
}

func (s *sheet) estimates(r *result.Result) {
	if r.Nodes.Positions != nil {
		covariances := ""
		if r.Nodes.Covariances != nil {
			covariances = "with covariances"
		}
		s.row("positions", unless("by %s", r.Estimator), covariances)
	}
	if r.Embedding != nil {
		s.row("signs", each("%+d", r.Embedding.Signs)...)
	}
	if len(r.Nodes.Norms) > 0 {
		s.row("norms", "by degree", fmt.Sprintf("from %.3g to %.3g", slices.Min(r.Nodes.Norms), slices.Max(r.Nodes.Norms)))
	} else if r.Link != "" && r.D > 0 && r.Cluster != nil {
		s.row("norms", "degrees do not tell them under this link")
	}
	if e := r.Errors; e != nil {
		s.row("Gram error", byEstimator(e.Gram)...)
		s.row("position error", byEstimator(e.Position)...)
		if e.Norm != nil {
			s.row("norm error", fmt.Sprintf("RMSE %.3g", e.Norm.RMSE), fmt.Sprintf("E_norm %.3g", e.Norm.ENorm))
		}
	}
}

func byEstimator(errors map[string]float64) (parts []string) {
	for _, name := range slices.Sorted(maps.Keys(errors)) {
		parts = append(parts, fmt.Sprintf("%s %.4g", name, errors[name]))
	}
	return parts
}

func (s *sheet) verdict(v *result.Verdict) {
	switch {
	case v == nil:
		return
	case v.Fits == nil:
		s.row("verdict", "undecided: "+v.Reason)
	case *v.Fits:
		s.row("verdict", "the model fits: "+v.Reason)
	default:
		s.row("verdict", "the model does not fit: "+v.Reason)
	}
	s.check("  directions", v.DirectionLaw)
	s.check("  degrees", v.DegreeLaw)
	s.check("  eigenvalue", v.Eigenvalue)
	s.check("  link", v.Link)
	var frequencies []string
	var density float64
	for _, bin := range v.LinkBins {
		density += bin.Share * bin.Frequency
	}
	for _, bin := range v.LinkBins {
		if bin.Share >= 0.01 || bin.Share*bin.Frequency >= 0.01*density { // of the pairs, or of the edges
			frequencies = append(frequencies, fmt.Sprintf("%.2f: %.2g", bin.T, bin.Frequency))
		}
	}
	s.row("  edges by t", frequencies...)
}

func (s *sheet) check(name string, c *result.Check) {
	if c != nil {
		outcome := map[bool]string{true: "passed", false: "failed"}[c.Passed]
		s.row(name, fmt.Sprintf("%s: distance %.3g", outcome, c.Distance), fmt.Sprintf("limit %.3g", c.Limit))
	}
}

func (s *sheet) cost(r *result.Result) {
	t, b := r.Seconds, r.Backend
	seconds := func(name string, value float64) string { return unless(name+" %v", math.Round(value*1e4)/1e4) }
	s.row("seconds", seconds("read", t.Read), seconds("sample", t.Sample), seconds("eigen", t.Eigen),
		seconds("estimate", t.Estimate), seconds("write", t.Write), seconds("total", t.Total))
	if r.PeakBytes > 0 {
		s.row("peak memory", humanize.IBytes(uint64(r.PeakBytes)))
	}
	passes := ""
	if b.Passes > 0 {
		passes = " in " + counted(int64(b.Passes), "pass", "passes")
	}
	s.row("backend", unless("%s kernels", b.Kernel), unless("%s storage", b.Storage),
		b.Solver+passes, b.BLAS, counted(int64(b.Threads), "thread", "threads"))
}

func counted(count int64, one, many string) string {
	return humanize.Comma(count) + " " + english.PluralWord(int(count), one, many)
}

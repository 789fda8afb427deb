package graphio

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/kernels"
)

// The formats.
const (
	EdgeList     = "edgelist"
	Matrix       = "matrix"
	MatrixMarket = "mtx"
	METIS        = "metis"
	NPY          = "npy"
	RGG          = "rgg"
)

const auto = "auto"

// The values that the fields of a [Layout] may take. An empty field means "auto".
var (
	Formats     = []string{auto, EdgeList, Matrix, MatrixMarket, METIS, NPY, RGG}
	WeightRules = []string{auto, nonzero, positive, ignore}
	HeaderRules = []string{auto, "yes", "no"}
)

// Layout settles what a file leaves ambiguous.
type Layout struct {
	Format string
	// Weights says what a negative weight is: an error ("auto"), an edge
	// ("nonzero") or no edge ("positive"). With "ignore", every listed pair is an edge.
	Weights string
	// Header says whether the first row of an edge list names its columns.
	Header string
}

// Options are those of [Read]. The zero value reads any file on one thread.
type Options struct {
	Layout
	Memory int64 // the budget in bytes; 0 means none
	Config kernels.Config
	Stdin  io.Reader // the file "-"; nil means the standard input of the process
}

// File is a graph that was read.
type File struct {
	Graph   graph.Graph
	Labels  []string // of the nodes, in order; nil means 0, 1, 2, …
	Input   result.Input
	Notices []string
	Model   *model.Model // that the graph was sampled from, if it is a .rgg file that determines one
}

// Read reads the graph at path, or on standard input if path is "-". A fault
// of the file, or its being too large, is an input error that starts with file:line.
func Read(ctx context.Context, path string, o Options) (*File, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	return scan.Read(ctx, path, o.Stdin, func(source *scan.Source) (*File, error) {
		r := &reader{Layout: o.Layout, source: source, job: &assemble.Job{Config: o.Config, Memory: o.Memory}}
		r.Input.Path = path
		r.tallies = make([]tally, o.Config.Threads)
		if err := r.read(ctx); err != nil {
			return nil, err
		}
		r.summarise()
		file := r.File // a copy, which keeps none of the reader's memory alive
		return &file, nil
	})
}

func (o *Options) complete() (err error) {
	for _, setting := range []struct {
		name    string
		value   *string
		choices []string
	}{{"format", &o.Format, Formats}, {"weights", &o.Weights, WeightRules}, {"header", &o.Header, HeaderRules}} {
		if *setting.value = strings.ToLower(*setting.value); *setting.value == "" {
			*setting.value = auto
		}
		if !slices.Contains(setting.choices, *setting.value) {
			return input.Errorf("unknown --%s %q: use %s", setting.name, *setting.value, strings.Join(setting.choices, ", "))
		}
	}
	o.Config.Threads = max(1, o.Config.Threads)
	if o.Config.Tier == nil {
		o.Config.Tier, err = kernels.Select(auto)
	}
	return err
}

// reader is the state of one [Read].
type reader struct {
	File
	Layout
	source  *scan.Source
	text    *scan.Text
	job     *assemble.Job
	tallies []tally // one a thread
	// mirrored tells that the format writes an undirected edge in both directions.
	mirrored bool
}

func (r *reader) read(ctx context.Context) (err error) {
	switch {
	case r.Format == NPY || r.Format == auto && r.source.StartsWith(result.NPYMagic):
		return r.readNPY(ctx)
	case r.Format == RGG || r.Format == auto && r.source.StartsWith(rggMagic):
		return r.readRGG(ctx)
	}
	if r.text, err = scan.NewText(r.source); err != nil {
		return err
	}
	if err := refuseForeign(r.text.Head.Data, r.Format == auto); err != nil {
		return err
	}
	return r.readText(ctx)
}

// notice adds a notice about the file.
func (r *reader) notice(format string, args ...any) {
	r.Notices = append(r.Notices, scan.Name(r.Input.Path)+": "+fmt.Sprintf(format, args...))
}

// summarise counts what was done to make the graph simple, and says so in one notice.
func (r *reader) summarise() {
	in := &r.Input
	in.Merged, in.Repeats = r.job.Merged, r.job.Repeats
	if r.mirrored && in.Merged == r.job.Edges {
		in.Merged = 0 // the file is undirected already
	}
	for _, t := range r.tallies {
		in.Loops, in.ZeroWeights, in.Weighted = in.Loops+t.loops, in.ZeroWeights+t.zeros, in.Weighted+t.weighted
	}
	var changes []string
	for _, change := range []struct {
		count      int64
		noun, verb string
	}{
		{in.Merged, "reverse direction", "merged"},
		{in.Loops, "loop", "dropped"},
		{in.Repeats, "repeat", "dropped"},
		{in.ZeroWeights, "zero weight", "taken as no edge"},
		{in.Weighted, "weight", "taken as 1"},
	} {
		if change.count > 0 {
			changes = append(changes, plural(change.count, change.noun)+" "+change.verb)
		}
	}
	if changes != nil {
		r.notice("read as a simple undirected graph: %s", strings.Join(changes, ", "))
	}
}

func plural(count int64, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// numberedFromOne finishes a format that numbers its n nodes from 1, and whose keys count from 0.
func (r *reader) numberedFromOne(ctx context.Context, pairs *assemble.Pairs, n int) (err error) {
	if r.Labels, err = r.job.Labels("", n, func(i int) int { return i + 1 }); err != nil {
		return err
	}
	r.Graph, err = pairs.Graph(ctx, n)
	return err
}

package report

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/rggbench/engine/host"
	"example.com/rggbench/engine/report/internal/page"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sweep"
)

// The tables of a report.
const (
	resultsFile    = "results.csv"
	summaryFile    = "summary.csv"
	ratesFile      = "rates.csv"
	unfinishedFile = "unfinished.csv"
)

// Options are those of [Write]. The zero value is the default.
type Options struct {
	PNG     bool // draw figures as PNG as well as SVG
	Threads int
}

// Report is the state of a sweep, and the summary of its finished runs.
type Report struct {
	Format   int `json:"format"`
	Planned  int `json:"planned"`
	Finished int `json:"finished"`
	Failed   int `json:"failed"`
	Missing  int `json:"missing"`

	// Resubmit lists the shards with unfinished runs as sbatch --array takes
	// them, and Command is a shell command that does those runs.
	Shards   int    `json:"shards"`
	Resubmit string `json:"resubmit,omitempty"`
	Command  string `json:"command,omitempty"`

	Notices []string `json:"notices,omitempty"`
	Page    string   `json:"page"`
	Summary

	Store *sweep.Store `json:"-"`
}

// Write reads the store in dir, which may be in use, and writes there
// results.csv, summary.csv, rates.csv, unfinished.csv, figures and report.html.
// They replace those of an earlier report, all or none.
func Write(ctx context.Context, dir string, o Options) (*Report, error) {
	threads := cmp.Or(o.Threads, host.Threads())
	store, err := sweep.Load(ctx, dir, threads)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	columns := resultColumns(store.Finished)
	r := &Report{
		Format: result.Format, Planned: store.Plan.Size(), Finished: len(store.Finished), Shards: store.Shards,
		Notices: store.Notices, Page: filepath.Join(dir, page.File), Summary: summarize(store.Finished, columns), Store: store,
	}
	r.countUnfinished(absolute)
	r.noteClusterless()

	drawn, err := r.page(filepath.Base(absolute)).Files(ctx, dir, o.PNG, threads)
	if err != nil {
		return nil, err
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	tables := []result.File{
		csvFile(ctx, in(resultsFile), threads, store.Finished, columns),
		csvFile(ctx, in(summaryFile), threads, r.Stats, columnsOf(r.Stats)),
		csvFile(ctx, in(ratesFile), threads, r.Rates, columnsOf(r.Rates)),
		csvFile(ctx, in(unfinishedFile), threads, store.Unfinished, columnsOf(store.Unfinished)),
	}
	return r, result.WriteFiles(ctx, append(tables, drawn...)...)
}

func (r *Report) countUnfinished(dir string) {
	var shards []int
	for _, run := range r.Store.Unfinished {
		if run.Error != "" {
			r.Failed++
		} else {
			r.Missing++
		}
		shards = append(shards, run.Shard)
	}
	if len(shards) == 0 {
		return
	}
	slices.Sort(shards)
	r.Resubmit = ranges(slices.Compact(shards))
	plan, dir := shellWord(r.Store.PlanFile), shellWord(dir)
	r.Command = fmt.Sprintf("rggbench sweep %s --out %s", plan, dir)
	if r.Shards > 1 {
		r.Command = fmt.Sprintf("submit.sh %s %s %d --array=%s", plan, dir, r.Shards, r.Resubmit)
	}
}

// noteClusterless warns of runs whose errors are those of noise, since they flatten a rate.
func (r *Report) noteClusterless() {
	runs := 0
	for _, record := range r.Store.Finished {
		if cluster := record.Result.Cluster; cluster != nil && !cluster.Found {
			runs++
		}
	}
	if runs > 0 {
		r.Notices = append(r.Notices, fmt.Sprintf("runs that found no cluster: %d; means and rates include them, and cluster.found in %s marks them", runs, resultsFile))
	}
}

// ranges spells ascending numbers as in 1,3-5.
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		part := strconv.Itoa(numbers[0])
		if length > 1 {
			part += "-" + strconv.Itoa(numbers[length-1])
		}
		parts, numbers = append(parts, part), numbers[length:]
	}
	return strings.Join(parts, ",")
}

// shellWord quotes text, where it must, so that a shell takes it as one word.
func shellWord(text string) string {
	if regexp.MustCompile(`^[\w./+-]+$`).MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/rggbench/engine/report/internal/page"
	"example.com/rggbench/engine/sweep"
)

// maxRows is the longest table on the page.
const maxRows = 1000

func (r *Report) page(name string) *page.Page {
	p := &page.Page{Title: "Sweep " + name, Sections: []page.Section{r.overview()}}
	if len(r.Store.Unfinished) > 0 {
		p.Sections = append(p.Sections, page.Section{Heading: "Unfinished runs", Alerts: []string{r.Advice()}, Command: r.Command, Tables: []page.Table{r.gapTable()}})
	}
	if r.Finished > 0 {
		p.Sections = append(p.Sections, page.Section{Heading: "Figures", Figures: sweepFigures(r.Stats)})
		if table := r.rateTable(); len(table.Rows) > 0 {
			p.Sections = append(p.Sections, page.Section{Heading: "Convergence rates", Tables: []page.Table{table}})
		}
		p.Sections = append(p.Sections, page.Section{Heading: "Means", Tables: []page.Table{r.meanTable()}})
	}
	return p
}

// Tally is the state of the sweep in one line.
func (r *Report) Tally() string {
	return fmt.Sprintf("%d of %d planned runs finished, %d failed, %d missing", r.Planned-r.Failed-r.Missing, r.Planned, r.Failed, r.Missing)
}

func (r *Report) overview() page.Section {
	plan := r.Store.Plan
	table := page.Table{Head: []string{"setting", "value"}, Words: 2}
	add := func(key string, values ...string) {
		note := ""
		if text := strings.Join(firstFew(values, 100, &note), ", "); text != "" {
			table.Rows = append(table.Rows, page.Row{Cells: []string{key, text + note}})
		}
	}
	add("plan", r.Store.PlanFile)
	add("n", spellAll(plan.N)...)
	add("d", spellAll(plan.D)...)
	add("nu", spellAll(plan.Nu)...)
	add("link", plan.Links...)
	add("replicates", strconv.Itoa(plan.Replicates))
	add("seed", strconv.FormatUint(plan.Seed, 10))
	add("estimator", plan.Estimators...)
	add("solver", plan.Solver)
	if plan.DegreesOnly {
		add("degrees_only", "true")
	}
	var versions, hosts []string
	for k, record := range r.Store.Finished {
		if k == 0 || record.Version != versions[len(versions)-1] || record.Host != hosts[len(hosts)-1] {
			versions, hosts = append(versions, record.Version), append(hosts, record.Host)
		}
	}
	add("rggbench", slices.Compact(slices.Sorted(slices.Values(versions)))...)
	add("hosts", slices.Compact(slices.Sorted(slices.Values(hosts)))...)
	return page.Section{Text: []string{r.Tally() + "."}, Alerts: r.Notices, Tables: []page.Table{table}}
}

func spellAll[Number int | float64](values []Number) (texts []string) {
	for _, v := range values {
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}

// gap is the unfinished runs of one cell that have the same reason.
type gap struct {
	sweep.Cell
	Replicates string // as in 1,3-5
	Reason     string // "missing", or "failed: " and the error
}

// gaps lists the unfinished runs in few lines, the failed ones first.
func (r *Report) gaps() []gap {
	var failed, missing []gap
	for _, runs := range groupBy(r.Store.Unfinished, func(u sweep.Unfinished) gap { return gap{Cell: u.Cell, Reason: u.Error} }) {
		var replicates []int
		for _, run := range runs {
			replicates = append(replicates, run.Replicate)
		}
		list := ranges(replicates)
		if len(list) > 40 {
			list = fmt.Sprintf("%s,… (%d in all)", list[:strings.LastIndex(list[:30], ",")], len(runs))
		}
		if runs[0].Error == "" {
			missing = append(missing, gap{runs[0].Cell, list, "missing"})
		} else {
			failed = append(failed, gap{runs[0].Cell, list, "failed: " + runs[0].Error})
		}
	}
	return append(failed, missing...)
}

func (r *Report) gapTable() page.Table {
	table := page.Table{Caption: "unfinished.csv has each run with its shard.", Head: []string{"link", "d", "ν", "n", "replicate numbers", "state"}, Words: 6}
	for _, g := range firstFew(r.gaps(), maxRows, &table.Caption) {
		table.Rows = append(table.Rows, page.Row{Cells: append(cellTexts(g.Cell), g.Replicates, g.Reason), Alert: g.Reason != "missing"})
	}
	return table
}

// Advice introduces [Report.Command].
func (r *Report) Advice() string {
	if r.Shards > 1 {
		return fmt.Sprintf("Of the %d shards, these have runs left: %s. Unless their tasks are still queued or running, resubmit them, adding your options for sbatch:", r.Shards, r.Resubmit)
	}
	return "Unless the sweep is still running, this command does the runs that are left:"
}

// Table is a table of the page as plain text. File has all of it.
type Table struct {
	File string
	Head []string
	Rows [][]string
}

// Brief returns the rates, or the means if there are no rates, and the unfinished runs if there are any.
func (r *Report) Brief() (tables []Table) {
	add := func(file string, from page.Table) {
		table := Table{File: file, Head: from.Head}
		for _, row := range from.Rows {
			table.Rows = append(table.Rows, row.Cells)
		}
		if len(table.Rows) > 0 {
			tables = append(tables, table)
		}
	}
	if len(r.Rates) > 0 {
		add(ratesFile, r.rateTable())
	} else {
		add(summaryFile, r.meanTable())
	}
	add(unfinishedFile, r.gapTable())
	return tables
}

func cellTexts(c sweep.Cell) []string {
	return []string{c.Link, strconv.Itoa(c.D), fmt.Sprint(c.Nu), strconv.Itoa(c.N)}
}

// plusMinus spells a value and, if there is one, its uncertainty.
func plusMinus(format string, value float64, spread *float64) string {
	if spread == nil {
		return fmt.Sprintf(format, value)
	}
	return fmt.Sprintf(format+" ± %.2g", value, *spread)
}

func (r *Report) rateTable() page.Table {
	table := page.Table{
		Caption: "The rate is the slope of log mean against log n, ± its standard error: −0.5 is the parametric rate. " +
			"The last rate is that between the two largest n, and nears 0 as an error meets a floor.",
		Head: []string{"link", "measure", "d", "ν", "n", "rate", "last rate"}, Words: 2,
	}
	for _, rate := range firstFew(r.Rates, maxRows, &table.Caption) {
		table.Rows = append(table.Rows, page.Row{Cells: []string{
			rate.Link, rate.Measure, strconv.Itoa(rate.D), fmt.Sprint(rate.Nu), fmt.Sprintf("%d to %d", rate.MinN, rate.MaxN),
			plusMinus("%.3f", rate.Rate, rate.SE), fmt.Sprintf("%.3f", rate.LastRate),
		}})
	}
	return table
}

func (r *Report) meanTable() page.Table {
	table := page.Table{
		Caption: "Means ± standard deviations over all finished runs, whether or not they found a cluster.",
		Head:    []string{"link", "d", "ν", "n", "runs", "found"}, Words: 1,
	}
	places := map[string]int{}
	for _, s := range r.Stats {
		if places[s.Measure] == 0 {
			places[s.Measure], table.Head = len(table.Head), append(table.Head, strings.TrimPrefix(s.Measure, "errors."))
		}
	}
	runs, found := map[sweep.Cell]int{}, map[sweep.Cell]int{}
	for _, record := range r.Store.Finished {
		runs[record.Cell]++
		if cluster := record.Result.Cluster; cluster != nil && cluster.Found {
			found[record.Cell]++
		}
	}
	for _, stats := range firstFew(groupBy(r.Stats, func(s Stat) sweep.Cell { return s.Cell }), maxRows, &table.Caption) {
		cell := stats[0].Cell
		texts := make([]string, len(table.Head))
		copy(texts, append(cellTexts(cell), strconv.Itoa(runs[cell]), strconv.Itoa(found[cell])))
		if r.Store.Plan.DegreesOnly {
			texts[5] = ""
		}
		for _, s := range stats {
			texts[places[s.Measure]] = plusMinus("%.3g", s.Mean, s.SD)
		}
		table.Rows = append(table.Rows, page.Row{Cells: texts})
	}
	return table
}

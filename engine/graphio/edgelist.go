package graphio

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
)

// list says how to read the rows of an edge list.
type list struct {
	columns
	layout    *Layout
	bipartite bool
	maxWidth  int     // 0 for any
	needsAll  bool    // a row without its weight is an error
	pointZero [2]bool // this end's column spells 7 as 7.0, and the other does not
}

func (r *reader) readEdgeList(ctx context.Context, sample scan.Sample, stated preamble) error {
	r.Input.Format = EdgeList
	if stated.konect {
		sample = r.text.SampleAt(scan.Blanks) // KONECT mixes spaces and tabs
	}
	pairs := r.job.NewPairs()
	l := &list{columns: findColumns(sample, r.Header), layout: &r.Layout, bipartite: stated.bipartite}
	if len(l.body) == 0 && stated.nodes == 0 {
		return input.Errorf("the file lists no edges")
	}
	if r.Format == auto && !stated.isList {
		if err := l.refuseLookalike(sample); err != nil {
			return err
		}
	}
	if err := l.checkShape(r.Format == auto); err != nil {
		return err
	}
	dialect, start := &sample.Dialect, scan.Block{Line: r.text.Lines() + 1}
	if len(l.body) > 0 {
		start = l.body[0].From
	}
	if l.header != nil && l.names != nil && dialect.Separator != scan.Blanks {
		// Below a header, a row as wide as it is data, even if it starts with a hashtag.
		start = sample.Rows[l.titles].From
		if _, err := (&scan.Splitter{Dialect: *dialect}).Split(&start); err != nil {
			return err
		}
		dialect.TagWidth, l.maxWidth = len(l.header), max(len(l.names), usual(l.body, width))
	}
	if l.header != nil && len(l.names) == usual(l.body, width) {
		l.maxWidth = len(l.names)
	}
	l.needsAll = l.weight >= 0 && l.weight < len(l.names) && slices.ContainsFunc(column(l.body, l.weight), func(cell string) bool { return cell != "" })
	for end, k := range l.ends {
		l.pointZero[end] = mostly(column(l.body, k), func(cell string) bool { return strings.HasSuffix(cell, ".0") }) &&
			mostly(column(l.body, l.ends[1-end]), isInteger)
	}
	var quick *quickRows
	isShort := func(cell string) bool { return isInteger(cell) && len(cell) < 10 }
	if l.ends == [2]int{0, 1} && slices.ContainsFunc(column(l.body, 0), isShort) && dialect.Margin == 0 && !l.bipartite && (l.weight < 0 || l.weight == 2) {
		quick = &quickRows{separator: dialect.Separator, pairs: !l.needsAll, width: cmp.Or(l.maxWidth, math.MaxInt), weighted: l.weight == 2 && r.Weights != ignore, limit: assemble.MaxNodes}
	}

	if stated.nodes > 0 {
		if err := pairs.Declare(stated.nodes); err != nil {
			return scan.At(1, err)
		}
	}
	rows, err := r.readRows(start, *dialect, pairs, quick, l.entry)
	if err != nil {
		return err
	}
	if err := cmp.Or(r.checkLength(rows, stated), r.checkStrays(rows)); err != nil {
		return err
	}
	number := pairs.Number
	if l.bipartite {
		number = pairs.NumberSides
	}
	n, labels, err := number(ctx)
	if err != nil {
		return err
	}
	r.Labels = labels
	if r.Graph, err = pairs.Graph(ctx, n); err != nil {
		return err
	}
	return r.reportGuesses(ctx, sample, l, rows)
}

// checkShape refuses tables that would read as an edge list, but most likely are none.
func (l *list) checkShape(guess bool) error {
	if guess && len(l.names) == 2 && findName(l.names, weightNames[0]) >= 0 {
		return input.Errorf("the header names a weight and only one other column, but an edge needs two nodes")
	}
	if !guess || l.header != nil || len(l.body) == 0 {
		return nil
	}
	line, widths := l.body[0].From.Line, map[int]bool{}
	for _, row := range l.body {
		widths[width(row)] = true
	}
	describes := func(row scan.Row) bool {
		return strings.HasPrefix(row.Cell(2), "{") || isInteger(row.Cell(0)) && isInteger(row.Cell(1)) && slices.ContainsFunc(row.Cells, isText)
	}
	if len(widths) > 3 && !mostly(l.body, describes) {
		return scan.Errorf(line, "the rows have many different lengths, as in an adjacency list: use --format metis for METIS, or --format edgelist to take the first two columns")
	}
	if mostly(append(column(l.body, l.ends[0]), column(l.body, l.ends[1])...), func(cell string) bool {
		x, ok := scan.Number(cell)
		return ok && x != 0 && math.Abs(x) < 1
	}) {
		return scan.Errorf(line, "the first two columns hold fractions, like points and not nodes: use --format edgelist if they are labels")
	}
	return nil
}

// dictionaryWeight finds the weight in NetworkX's {'weight': 2.5} or {'weight': np.float64(2.5)}.
var dictionaryWeight = scan.NewPattern(`[{ ]['"]+weight['"]+: *(?:np\.\w+\()?['"]*([^,})'"]*)`)

// entry reads the splitter's row. A repeat of the header, as where files were joined, is skipped.
func (l *list) entry(s *scan.Splitter, keys *assemble.Batch) (e entry, err error) {
	cells := s.Cells
	if len(cells) == len(l.header) && slices.EqualFunc(cells, l.header, func(a []byte, b string) bool { return string(a) == b }) {
		return entry{skip: true}, nil
	}
	if l.maxWidth > 0 && scan.Width(cells) > l.maxWidth {
		return e, input.Errorf("the row has %d cells and the header %d: a label that holds the separator needs quotes", scan.Width(cells), l.maxWidth)
	}
	var (
		labels [2][]byte
		ends   [2]uint32
	)
	for end, k := range l.ends {
		if k >= len(cells) || len(cells[k]) == 0 {
			return e, input.Errorf("an edge needs two nodes, but column %d of %.60q is empty or missing", k+1, s.Raw)
		}
		label := cells[k]
		if l.pointZero[end] && len(label) > 2 {
			label = bytes.TrimSuffix(label, []byte(".0"))
		}
		labels[end], ends[end] = label, keys.Key(label)
		e.named = e.named || label[0] > '9' || label[len(label)-1]-'0' > 9
		if l.bipartite {
			if ends[end] >= assemble.MaxNodes {
				return e, input.Errorf("the label %.40q is no node number, which a bipartite KONECT file needs", label)
			}
			ends[end] = 2*ends[end] + uint32(end)
		}
	}
	if e.From, e.To = ends[0], ends[1]; !l.bipartite && bytes.Equal(labels[0], labels[1]) {
		e.To = e.From // so that it counts as a loop
	}
	e.weight = 1
	switch {
	case l.names == nil && len(cells) > 2 && bytes.HasPrefix(cells[2], []byte("{")):
		if found := dictionaryWeight().FindSubmatch(s.Raw); found != nil {
			e.weight, err = l.layout.listWeight(found[1])
		}
	case l.weight >= 0 && l.weight < len(cells) && len(cells[l.weight]) > 0:
		e.weight, err = l.layout.listWeight(cells[l.weight])
	case l.needsAll:
		e.weight, err = l.layout.listWeight(nil)
	}
	return e, err
}

// checkLength compares the rows read with the number that a comment states.
func (r *reader) checkLength(rows int64, stated preamble) error {
	if rows >= stated.rows {
		return nil
	}
	// A KONECT weight may stand for several edges, and people thin out SNAP files but keep the comments.
	weighted := slices.ContainsFunc(r.tallies, func(t tally) bool { return t.weighted > 0 })
	if r.Format == auto && (r.text.Cut && 2*rows != stated.rows || stated.konect && !weighted) {
		return scan.Errorf(r.text.Lines(), "the file is truncated after %d of its %d edges: use --format edgelist to read what is there", rows, stated.rows)
	}
	r.notice("its comments announce %d edges, but it lists %d", stated.rows, rows)
	return nil
}

// checkStrays looks for a few rows of text in a list of numbers, which are more often damage than edges.
func (r *reader) checkStrays(rows int64) error {
	strays, first := int64(0), int64(math.MaxInt64)
	for _, t := range r.tallies {
		if t.named > 0 {
			strays, first = strays+t.named, min(first, t.firstNamed)
		}
	}
	switch {
	case r.Format != auto || strays == 0 || rows < 10*strays:
	case strays == 1:
		return scan.Errorf(first, "only this row has a label that is no number: mend it, or use --format edgelist if it is an edge")
	case rows >= 20*strays:
		r.notice("only %d rows, from line %d on, have a label that is no number: they were read as edges", strays, first)
	}
	return nil
}

// equalNumbers returns the first two of the sorted labels that spell one number, if any do.
func equalNumbers(labels []string) (a, b string) {
	const exactDigits = 15
	last := math.NaN()
	for k, label := range labels {
		value, ok := scan.Number(label)
		if !ok || math.Abs(value) >= math.Pow10(exactDigits) {
			break
		}
		if value == last {
			return labels[k-1], label
		}
		last = value
	}
	return "", ""
}

// reportGuesses tells of the rows whose meaning was a guess.
func (r *reader) reportGuesses(ctx context.Context, sample scan.Sample, l *list, rows int64) error {
	if l.titles > 0 && l.header == nil {
		r.notice("skipped %s above line %d as a title", plural(int64(l.titles), "row"), l.body[0].From.Line)
	}
	if k := slices.IndexFunc(sample.Tagged, func(row scan.Row) bool { return isText(row.Cell(1)) && recurs(row, l.body) }); k >= 0 && sample.TagWidth == 0 {
		r.notice("line %d was skipped as a comment: if it is an edge, put its first label in quotes", sample.Tagged[k].From.Line)
	}
	if a, b := equalNumbers(r.Labels); a != b {
		r.notice("the labels %q and %q are the same number, but are different nodes", a, b)
	}
	if l.bipartite {
		r.notice("the file is bipartite, so the nodes of its two columns are kept apart, as \"left 1\" and \"right 1\"")
	}
	if l.header != nil || r.Header != auto || rows < 4 {
		return nil
	}
	first := l.body[0]
	a, b := first.Cell(l.ends[0]), first.Cell(l.ends[1])
	nodes, _ := scan.Integer(a)
	if edges, _ := scan.Integer(b); rows >= 10 && edges == rows-1 && nodes >= int64(r.Graph.N()-2) && width(first) == 2 {
		return scan.Errorf(first.From.Line, "this could be an edge, or the numbers of nodes and edges: use --header no or --header yes")
	}
	if !isText(a) || !isText(b) || recurs(first, l.body[1:]) {
		return nil
	}
	degrees, err := r.Graph.Degrees(ctx)
	if i, j := slices.Index(r.Labels, a), slices.Index(r.Labels, b); err == nil && min(i, j) >= 0 && degrees[i]+degrees[j] == 2 {
		// Two such nodes are no surprise only in a graph with many leaves.
		if leaves := scan.Count(degrees, func(degree int32) bool { return degree == 1 }); rows >= max(10, 20*int64(leaves-2)) {
			return scan.Errorf(first.From.Line, "%.40q and %.40q occur nowhere else, so this could be a header or an edge: use --header yes or --header no", a, b)
		}
		r.notice("line %d was read as an edge, though %.40q and %.40q occur nowhere else: if it is a header, use --header yes", first.From.Line, a, b)
	}
	return err
}

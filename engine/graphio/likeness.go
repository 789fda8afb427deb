package graphio

import (
	"slices"

	"example.com/rggbench/engine/graphio/internal/scan"
)

// The tests here tell whether a further column of a list without a header holds nodes too.

// leastNodes is the number of rows from which numbers can show that they are an adjacency list.
const leastNodes = 6

var (
	dateOrTime  = scan.NewPattern(`^(\d{4}[-/]\d\d[-/]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})($|[ T])|^\d\d?:\d\d(:\d\d)?$`)
	unixTime    = scan.NewPattern(`^(1\d|2[01])\d{8}(\d{3}|\.\d+)?$`)
	capitalised = scan.NewPattern(`^\p{Lu}\p{Ll}`)
)

// hasTimeFirst reports whether the first column is a time, and the next two are the nodes.
func hasTimeFirst(rows []scan.Row) bool {
	first, second, third := column(rows, 0), column(rows, 1), column(rows, 2)
	if slices.Contains(third, "") {
		return false
	}
	if mostly(first, dateOrTime().MatchString) || all(first, unixTime().MatchString) && !mostly(second, unixTime().MatchString) {
		return true
	}
	times, ok := numbers(first)
	if !ok || anyEqual(second, third) { // weights that chance to look like the second column would equal it in some row
		return false
	}
	largest := 0.0
	if nodes, ok := numbers(second); ok {
		largest = slices.Max(nodes)
	}
	if len(rows) >= 5 && alikeIntegers(second, third) && (slices.Max(times) > 2*largest || len(rows) >= 100 && anyEqual(first, second)) {
		return true
	}
	// In order of time, less will do. Contacts come in the same pairs again and again.
	pairs := map[[2]string]bool{}
	for k := range rows {
		pairs[[2]string{second[k], third[k]}] = true
	}
	sources, targets := setOf(second), setOf(third)
	alike := shared(sources, targets)
	return slices.IsSorted(times) && 4*alike >= max(len(sources), len(targets)) &&
		(times[0] > largest || 4*len(pairs) <= 3*len(rows) && 4*shared(setOf(first), sources) < alike)
}

// hasSecondNeighbour reports whether the nodes, in order, each have one row, whose third cell looks as much like a node as its second.
func hasSecondNeighbour(rows []scan.Row) bool {
	heads, second, third := column(rows, 0), column(rows, 1), column(rows, 2)
	return len(rows) >= leastNodes && counts(heads) && alikeIntegers(second, third) && !anyEqual(second, third) && !anyEqual(heads, third)
}

// hasFurtherNames reports whether one of the two columns from extra on is text, like the labels of the ends and with some of them.
func hasFurtherNames(rows []scan.Row, extra int, labels map[string]bool) bool {
	return slices.ContainsFunc([]int{extra, extra + 1}, func(k int) bool {
		cells := column(rows, k)
		names := setOf(cells)
		known := shared(names, labels)
		return mostly(cells, isText) && known > 0 && (2*known >= len(names) || 2*len(names) >= len(labels)/2)
	})
}

// hasFourNames reports whether the rows start with four capitalised words, which all vary as names do.
func hasFourNames(rows []scan.Row) bool {
	return !slices.ContainsFunc([]int{0, 1, 2, 3}, func(k int) bool {
		cells := column(rows, k)
		return !mostly(cells, capitalised().MatchString) || k > 1 && 4*len(setOf(cells)) < min(len(rows), 40)
	})
}

// alikeIntegers reports whether two columns hold integers of about the same range and variety.
func alikeIntegers(a, b []string) bool {
	if !all(a, isInteger) || !all(b, isInteger) {
		return false
	}
	x, _ := numbers(a)
	y, _ := numbers(b)
	overlap := min(slices.Max(x), slices.Max(y)) - max(slices.Min(x), slices.Min(y))
	hull := max(slices.Max(x), slices.Max(y)) - min(slices.Min(x), slices.Min(y))
	inA, inB := len(setOf(a)), len(setOf(b))
	return 2*overlap > hull && 2*min(inA, inB) >= max(inA, inB)
}

// numbers returns the values of the cells, if all are numbers.
func numbers(cells []string) ([]float64, bool) {
	values := make([]float64, len(cells))
	for k, cell := range cells {
		var ok bool
		if values[k], ok = scan.Number(cell); !ok {
			return nil, false
		}
	}
	return values, true
}

// anyEqual reports whether two columns agree in some row.
func anyEqual(a, b []string) bool {
	for k := range a {
		if a[k] == b[k] {
			return true
		}
	}
	return false
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, cell := range slices.Concat(lists...) {
		set[cell] = true
	}
	delete(set, "")
	return set
}

// shared returns the number of members that two sets have in common.
func shared(a, b map[string]bool) (n int) {
	for member := range a {
		if b[member] {
			n++
		}
	}
	return n
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// An outcome is a row and the medians of its two sides.
type outcome struct {
	row
	our, their timing
}

// ratio is how many times faster rggbench is. A row without a peer ranks last.
func (o outcome) ratio() float64 {
	if o.peer == nil {
		return math.Inf(1)
	}
	return o.their.seconds / o.our.seconds
}

// writeTables writes a table for each group, worst ratio first.
func writeTables(w io.Writer, outcomes []outcome) {
	for _, g := range groups {
		members := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.group != g })
		if len(members) == 0 {
			continue
		}
		slices.SortStableFunc(members, func(a, b outcome) int { return cmp.Compare(a.ratio(), b.ratio()) })
		fmt.Fprintf(w, "### %s\n\n", g.title)
		fmt.Fprint(w, "| Work | Time | Peer's time | Ratio | Memory | Peer's memory | Target |\n|---|--:|--:|--:|--:|--:|---|\n")
		for _, o := range members {
			fmt.Fprintln(w, o.line())
		}
		fmt.Fprintln(w)
	}
}

func (o outcome) line() string {
	work := "`" + o.work() + "`"
	cells := []string{work, duration(o.our.seconds), "", "", size(o.our.bytes), "", o.verdict()}
	if o.peer != nil {
		cells[2], cells[3], cells[5] = duration(o.their.seconds), figure(o.ratio())+"×", size(o.their.bytes)
		if o.peer[0] == "rggbench" {
			cells[0] += " against `" + o.peer[1:].String() + "`"
		}
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// verdict states the row's targets, and marks those that it missed.
func (o outcome) verdict() string {
	var parts []string
	state := func(target string, met bool) {
		if !met {
			target += " **missed**"
		}
		parts = append(parts, target)
	}
	switch {
	case o.target >= 1:
		state(fmt.Sprintf("≥ %g×", o.target), o.ratio() >= o.target)
	case o.target > 0:
		state(fmt.Sprintf("≥ 1/%.0f", 1/o.target), o.ratio() >= o.target)
	}
	if o.mostBytes > 0 {
		state("< "+size(o.mostBytes), o.our.bytes < o.mostBytes)
	}
	if o.leaner {
		state("no more memory", o.our.bytes <= o.their.bytes)
	}
	return strings.Join(parts, ", ")
}

func duration(seconds float64) string {
	if seconds < 1 {
		return figure(1000*seconds) + " ms"
	}
	return figure(seconds) + " s"
}

// figure has three significant digits, and no exponent.
func figure(x float64) string {
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(x)))), x)
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

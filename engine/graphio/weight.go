package graphio

import (
	"bytes"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
)

// The rules for weights, besides auto.
const (
	nonzero  = "nonzero"
	positive = "positive"
	ignore   = "ignore"
)

// tally counts what one thread has dropped or simplified.
type tally struct {
	loops, zeros, weighted int64
	named, firstNamed      int64    // the rows with a label that is no number, and the line of the first
	_                      [88]byte // keeps threads off each other's cache lines
}

var thousands = scan.NewPattern(`^-?[1-9]\d{0,2}([,.' \x{A0}\x{202F}]\d{3})+([.,]\d+)?$`)

// parseWeight reads a number, or a truth value as pandas and R write it.
// Of a number with its digits in groups, such as 1,234.5, it keeps only the sign and that it is large.
func parseWeight(cell []byte) (float64, bool) {
	if weight, ok := scan.Number(cell); ok {
		return weight, true
	}
	if len(cell) > 0 && cell[0] <= '9' && thousands().Match(cell) {
		if cell[0] == '-' {
			return -1000, true
		}
		return 1000, true
	}
	if bytes.EqualFold(cell, []byte("true")) {
		return 1, true
	}
	return 0, bytes.EqualFold(cell, []byte("false"))
}

func isWeight(cell string) bool {
	if isInteger(cell) { // without a copy
		return true
	}
	_, ok := parseWeight([]byte(cell))
	return ok
}

// isEdge reports whether a weight makes an edge.
func (l *Layout) isEdge(weight float64) (bool, error) {
	if weight < 0 && l.Weights == auto {
		return false, input.Errorf("the weight is negative, which could mean an edge or none: use --weights nonzero or --weights positive")
	}
	return weight > 0 || weight < 0 && l.Weights != positive, nil
}

// listWeight reads the weight of a listed pair, and returns 0 for no edge.
func (l *Layout) listWeight(cell []byte) (float64, error) {
	if l.Weights == ignore {
		return 1, nil
	}
	weight, ok := parseWeight(cell)
	if len(cell) == 0 {
		return 0, input.Errorf("the weight is missing: fill it in, or use --weights ignore")
	} else if !ok {
		return 0, input.Errorf("the weight %.40q is not a finite number: mend it, or use --weights ignore", cell)
	}
	if edge, err := l.isEdge(weight); !edge {
		return 0, err
	}
	return weight, nil
}

// add counts a listed pair, and appends it, or if it is no edge a mention of its nodes.
func (t *tally) add(chunk []assemble.Pair, from, to uint32, weight float64) []assemble.Pair {
	switch {
	case weight == 0:
		t.zeros++
		chunk, to = append(chunk, assemble.Pair{From: to, To: to}), from
	case from == to:
		t.loops++
	case weight != 1:
		t.weighted++
	}
	return append(chunk, assemble.Pair{From: from, To: to})
}

// cell counts an entry of a dense matrix, and reports whether it is an edge.
func (t *tally) cell(l *Layout, weight float64, diagonal bool) (bool, error) {
	edge, err := l.isEdge(weight)
	switch {
	case edge && diagonal:
		t.loops++
	case edge && weight != 1:
		t.weighted++
	case !edge && weight != 0:
		t.zeros++
	}
	return edge, err
}

// weightCache is [parseWeight] for a dense matrix, which mostly repeats one spelling each of 0 and 1.
type weightCache struct{ spelling [2]string }

func (c *weightCache) parse(cell []byte) (float64, bool) {
	for value, spelling := range c.spelling {
		if string(cell) == spelling && spelling != "" {
			return float64(value), true
		}
	}
	weight, ok := parseWeight(cell)
	if ok && (weight == 0 || weight == 1) && c.spelling[int(weight)] == "" {
		c.spelling[int(weight)] = string(cell)
	}
	return weight, ok
}

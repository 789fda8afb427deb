package graphio

import (
	"example.com/rggbench/engine/graphio/internal/scan"
)

// nodeRange is the comment by which an edge list keeps its isolated nodes.
const nodeRange = "# nodes 0 to %d\n"

var (
	konectKind  = scan.NewPattern(`^%\s*(sym|asym|bip)\s+[a-z]+$`)
	konectSizes = scan.NewPattern(`^%\s*(\d+)\s+(\d+)\s+(\d+)$`)
	snapSizes   = scan.NewPattern(`^#\s*Nodes:\s*\d+\s+Edges:\s*(\d+)$`)
	ownRange    = scan.NewPattern(`^# nodes 0 to (\d+)$`)
)

// preamble is what the comments above an edge list say about it.
type preamble struct {
	isList    bool
	konect    bool
	bipartite bool  // the two columns number their nodes separately
	rows      int64 // 0 if not stated
	nodes     int64 // the labels below this are all nodes; 0 if not stated
}

func readPreamble(comments []string) (p preamble) {
	for _, comment := range comments {
		if kind := konectKind().FindStringSubmatch(comment); kind != nil {
			p.isList, p.konect, p.bipartite = true, true, kind[1] == "bip"
		} else if sizes := konectSizes().FindStringSubmatch(comment); sizes != nil && p.konect {
			p.rows, _ = scan.Integer(sizes[1])
		} else if sizes := snapSizes().FindStringSubmatch(comment); sizes != nil {
			p.isList = true
			p.rows, _ = scan.Integer(sizes[1])
		} else if last := ownRange().FindStringSubmatch(comment); last != nil {
			p.isList = true
			p.nodes, _ = scan.Integer(last[1])
			p.nodes++
		}
	}
	return p
}

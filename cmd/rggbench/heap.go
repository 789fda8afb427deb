package main

import (
	"cmp"
	"os"
	"runtime/debug"

	"example.com/rggbench/engine/host"
)

// limitHeap makes the collector work before garbage can take the process past
// its budget, or past the default one if that is 0. The user's GOMEMLIMIT stands.
func limitHeap(budget int64) {
	const outsideHeap = 12 << 20 // the program's own pages
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(outsideHeap, cmp.Or(budget, host.Memory())-outsideHeap))
	}
}

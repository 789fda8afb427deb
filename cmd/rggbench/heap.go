package main

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"

	"example.com/rggbench/engine/host"
	"example.com/rggbench/engine/pages"
)

// ballast is never touched, so it takes no memory. It only keeps the collector
// from running until as much again has been allocated.
var ballast [][]byte

// prepareHeap saves a small job the page faults and collections that would take
// half of its time: the first megabytes that it allocates come on huge pages.
func prepareHeap() {
	runtime.MemProfileRate = 0 // unless --profile sets it again
	first := pages.Make[byte](8 << 20)
	// The ballast fences them off: Go clears the whole of a large block that starts in freed memory.
	ballast = append(ballast, pages.Make[byte](8<<20))
	runtime.KeepAlive(first)
	runtime.GC()
}

// growBallast suits it to small runs side by side. They leave so little alive
// that the collector would start after every few, and take a third of the time.
func growBallast(threads int, budget int64) {
	ballast = append(ballast, make([]byte, max(0, min(int64(threads)*4<<20, budget/64))))
}

// limitHeap makes the collector work before garbage can take the process past
// its budget, or past the default one if that is 0. The user's GOMEMLIMIT stands.
func limitHeap(budget int64) {
	const outsideHeap = 24 << 20 // the pages of the program and its libraries
	if os.Getenv("GOMEMLIMIT") == "" {
		limit := max(outsideHeap, cmp.Or(budget, host.Memory())-outsideHeap)
		for _, untouched := range ballast {
			limit += int64(len(untouched))
		}
		debug.SetMemoryLimit(limit)
	}
}

// Package sched is the one scheduler: it shards numbered work items over
// goroutines, stops them when a context ends, and tells how far they are.
// It imports nothing of the engine.
package sched

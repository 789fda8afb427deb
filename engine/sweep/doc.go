// Package sweep runs the cross product of a plan, in shards that need no
// coordination, and keeps the results in a store that survives any crash.
//
// A store is a directory of journals. Each start of a task makes a journal of
// its own, and only ever adds lines to it, so there is nothing to lock, repair
// or rename. Readers ignore a line that is not whole, and count each run once
// however many journals have it.
//
// It imports engine and the packages below it, and not report.
package sweep

// Package engine is the front door of rggbench: it samples random geometric
// graphs on the Euclidean ball, and recovers their geometry from the edges alone.
//
// [Run] samples a model and scores the estimates against the truth. [Estimate]
// fits a graph from any [Source]. [Degrees] and [Spectrum] stop earlier, and
// [Generate] writes a graph to a file. All take a context, return errors and
// never print; input.Is tells an error in the request from a failure while running.
//
// It composes the packages below it, and imports neither sweep nor report.
package engine

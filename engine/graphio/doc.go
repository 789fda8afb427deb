// Package graphio reads graphs and numeric tables as people save them, and
// writes graphs as other tools read them. docs/formats.md gives the rules.
//
// This package tells layouts apart and parses each. Below it, internal/scan
// turns a file into rows of cells, and internal/assemble turns entries into a graph.
//
// Of the project it imports only graph, input, model, pages, result, sched and kernels.
package graphio

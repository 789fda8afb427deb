// Package assemble makes a simple undirected graph, packed or sparse, from the
// directed entries of a file. It knows nothing of file formats.
//
// Of the project it imports only graph, input, pages, sched, kernels and scan.
package assemble

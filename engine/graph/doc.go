// Package graph holds simple undirected graphs behind one interface, and makes
// every pass over them: sampling, degrees, and products with blocks of vectors.
//
// A dense graph is the upper triangle of bit tiles, stored or sampled afresh on
// each pass; each tile serves both its row panel and its column panel. A sparse
// graph is compressed rows. Degrees and products are the same, bit for bit, on
// any number of threads.
//
// It imports model, sched, pages and kernels.
package graph

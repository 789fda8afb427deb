// Package model defines the random graph: the measure on the ball, the links,
// and the one function that decides an edge. A graph is a pure function of its
// [Model], the same on every CPU.
//
// All randomness is ARS-5 under the key of the seed, at these counters:
//
//	(i, k, 0, 0)      the k-th block of draws for point i
//	(⌊i/8⌋, j, 1, 0)  16-bit word i mod 8 leads the uniform number of pair i < j
//	(i, j, 2, 0)      the top 53 bits of the low half continue that number
//
// Go may fuse x*y + z on some CPUs and not on others, so arithmetic here either
// asks for [math.FMA] or rounds the product with float64(x*y).
//
// Of the project it imports only input, sched and kernels/ars.
package model

// Package lapack solves dense symmetric eigenproblems. It is the only package that uses cgo,
// and it imports nothing of the engine.
//
// With the build tag openblas and cgo, LAPACK from OpenBLAS does the work. The link needs
// liblapacke and libopenblas; add the tag bundledlapacke where libopenblas holds LAPACKE itself.
// Otherwise Gonum serves behind the same functions.
//
// A matrix is n×n in a []float64. Only the entries a[i*n+j] with j ≥ i are read, so the
// memory of the others need never be touched. The whole matrix may be overwritten.
// Eigenvalues are numbered from the largest: index 0 is the top and n−1 the bottom.
//
// Every function may be called from many goroutines. Solves on one thread run side by side; a
// solve on more has OpenBLAS to itself. LAPACK cannot be interrupted, so when a context ends the
// function returns at once and leaves the routine to finish in the background: do not use that
// matrix again. Each routine runs under the pprof label lapack=name.
package lapack

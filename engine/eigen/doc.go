// Package eigen finds eigenpairs of a symmetric operator: the ends of the
// spectrum by a block Krylov method or, where that is faster, by the Lanczos
// recurrence; or all of it by LAPACK. It knows nothing of
// graphs, and leaves it to its caller to say which pairs matter.
//
// Eigenvalues are numbered from the largest. No result of the Krylov solver
// depends on the number of threads.
//
// It imports sched, pages, kernels and kernels/lapack.
package eigen

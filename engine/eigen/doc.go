// Package eigen finds eigenpairs of a symmetric operator: the ends of the spectrum by
// a block Krylov method or the Lanczos recurrence, or all of it by LAPACK. It knows
// nothing of graphs, and leaves it to its caller to say which pairs matter.
//
// Eigenvalues are numbered from the largest. Only LAPACK's last bits depend on the
// number of threads.
//
// It imports sched, pages, kernels and kernels/lapack.
package eigen

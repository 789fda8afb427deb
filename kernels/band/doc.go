// Package band reduces a symmetric band matrix to a tridiagonal one with the same eigenvalues.
//
// It is the bulge chasing of LAPACK's dsytrd_sb2st, which OpenBLAS runs on one thread, in BLAS
// calls too small to be fast. Its assembly keeps it apart from the cgo package lapack.
// It imports nothing of the project.
package band

//go:generate go run -C ../gen ./band -pkg band -out ../band/avx2_amd64.s -stubs ../band/avx2_amd64.go

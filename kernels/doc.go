// Package kernels holds the innermost loops, each on one tile or one run of
// rows: deciding pairs, transposing and counting bits, multiplying bits by
// vectors, and the tall products of the eigensolver. It is the only package
// that knows the instruction set.
//
// A [Tier] is one implementation of them all. The portable Go tier states what
// each kernel computes; the assembly tiers are written by the module in gen/.
// Kernels do no threading and know nothing of models. Of the project this
// package imports only kernels/ars.
package kernels

//go:generate go run -C gen . -out ..

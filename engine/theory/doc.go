// Package theory computes what a model predicts without sampling it: degrees,
// the spectrum of its integral operator, and the limits of recovery.
//
// The operator commutes with rotations, so it splits by the order ℓ of spherical
// harmonics. Each order acts on the radius alone, with the kernel k_ℓ(r·s), where
// k_ℓ(u) is the mean of f(u·t)·P_ℓ(t) over the cosine t of two uniform directions.
// Cutting the ball into shells makes each order a small symmetric matrix.
//
// [Describe] is accurate and takes a fraction of a second. [ProfileOf] and
// [StatisticsOf] are only as accurate as a graph on n nodes can tell, and take
// a fraction of a millisecond. Every function takes a valid ball and link.
//
// Of the project it imports only model and sched.
package theory

// Package result holds what a job found, and writes it so that files appear
// whole or not at all. It is a leaf: of the engine it imports only input.
package result

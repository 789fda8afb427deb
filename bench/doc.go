// Package bench times each phase of the engine over a ladder of sizes, kernels and threads,
// and sets the rates against ceilings that it measures on the same machine.
//
// It stands above the engine, and only the command imports it. The program in peers/ compares
// the command with NumPy, SciPy and graspologic.
package bench

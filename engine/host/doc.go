// Package host tells how many threads and how much memory this process may use,
// from the machine, its control groups and Slurm, and how much it has used.
// It runs on Linux and macOS, and imports nothing of the engine.
package host

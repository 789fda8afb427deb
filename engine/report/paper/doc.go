// Package paper repeats the experiments of "Random Geometric Graphs on
// Euclidean Balls", redraws its Figures 2 to 8, and judges its claims by the
// runs. It stands on top of engine, theory, sweep and report.
package paper

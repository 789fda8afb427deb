// Package figure draws plots in the project's one style, with gonum/plot: the
// colours of Okabe and Ito, which the colour-blind can tell apart, a marker
// shape for each colour, and legends below the data and never on it.
// It imports nothing of the engine.
package figure

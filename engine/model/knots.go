package model

import "slices"

// Knots returns the table's knots (t[k], f[k]), by increasing t.
func (l *Table) Knots() (t, f []float64) { return slices.Clone(l.t), slices.Clone(l.f) }

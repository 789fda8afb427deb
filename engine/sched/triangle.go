package sched

import "math"

// Triangle returns the number of cells on and above the diagonal of k columns.
func Triangle(k int) int { return k * (k + 1) / 2 }

// Cell returns the place, row ≤ col, of an item of a triangle counted column by column.
func Cell(item int) (row, col int) {
	col = int((math.Sqrt(float64(8*item+1)) - 1) / 2)
	return item - Triangle(col), col
}

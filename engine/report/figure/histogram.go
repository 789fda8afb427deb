package figure

import "slices"

// Histogram returns the [Bars] that count some integers, in at most that many
// bins. The bins are equally wide and hold whole numbers, so they do not alias.
func Histogram(values []int32, bins int) Series {
	least, most := int(slices.Min(values)), int(slices.Max(values))
	width := (most-least)/bins + 1
	s := Series{Mark: Bars, Y: make([]float64, (most-least)/width+1)}
	for _, v := range values {
		s.Y[(int(v)-least)/width]++
	}
	for k := range len(s.Y) + 1 {
		s.X = append(s.X, float64(least+k*width)-0.5)
	}
	return s
}

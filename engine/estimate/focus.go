package estimate

import (
	"cmp"
	"slices"

	"example.com/rggbench/engine/eigen"
)

// narrow is a width at which a pass costs little more than its product.
const narrow = 8

// focus returns the pass that improves the open pairs.
func (c *choice) focus(open []int, width int) eigen.Focus {
	open = distinct(open)
	rough := slices.Concat(c.rough(c.linear), c.rough(c.published))
	f := eigen.Focus{Refine: c.withNeighbours(c.toRefine(open, len(rough) > 0, width), open), Open: open}
	for _, i := range open {
		if slices.Contains(rough, i) {
			f.Gain = max(f.Gain, c.Residuals[i]/(angle*c.score(c.linear)))
		} else {
			f.Gain = max(f.Gain, c.Doubt(i)/(gapShare*c.score(c.linear)))
		}
	}
	for _, i := range slices.Concat(c.shown(), f.Refine[:min(width, len(f.Refine))]) {
		if c.Values[i] > 0 {
			f.Top = max(f.Top, i+1)
		} else {
			f.Bottom = max(f.Bottom, len(c.Values)-i)
		}
	}
	return f
}

// toRefine lists the open pairs. While a window is rough, or an open pair is still a blur of the interior, it adds
// others, in which rivals can show: all that a narrow block holds, or in a wide one a few that are rough.
// Of the blurs it takes only the first few, which the others must not crowd out.
func (c *choice) toRefine(open []int, anyRough bool, width int) []int {
	sharp := slices.DeleteFunc(slices.Clone(open), c.Blurred)
	if len(sharp) == len(open) && !anyRough {
		return sharp
	}
	first := distinct(slices.Concat(sharp, open))
	if width <= narrow {
		return slices.DeleteFunc(c.filled(first[:min(len(first), len(sharp)+1)]), c.Converged)
	}
	first = first[:min(len(first), len(sharp)+4)]
	all := slices.DeleteFunc(c.filled(first), func(i int) bool {
		return c.Converged(i) || c.Residuals[i] <= angle*c.score(c.linear) && !slices.Contains(open, i)
	})
	return all[:min(len(all), max(narrow, len(first)))]
}

// withNeighbours fills a list up to four with the pairs next in from the open ones.
// Alone, a value at the edge of the noise can settle on an eigenvalue short of the outermost.
func (c *choice) withNeighbours(refine, open []int) []int {
	for _, i := range open {
		for step := 1; step <= 3 && len(refine) < 4; step++ {
			if next := i + step*cmp.Compare(c.Values[i], 0); next >= 0 && next < len(c.Values) && !c.Converged(next) {
				refine = distinct(append(refine, next))
			}
		}
	}
	return refine
}

// distinct returns the first of each index, in order.
func distinct(indices []int) (first []int) {
	seen := make(map[int]bool, len(indices))
	for _, i := range indices {
		if !seen[i] {
			first, seen[i] = append(first, i), true
		}
	}
	return first
}

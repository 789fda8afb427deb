package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

func (a Axis) ticks(lo, hi float64) []plot.Tick {
	switch {
	case a.Log:
		return logTicks(lo, hi)
	case a.Whole:
		return linearTicks(lo, hi, min(7, hi-lo))
	}
	return linearTicks(lo, hi, 7)
}

// linearTicks labels the multiples of a step of 1, 2 or 5 times a power of ten,
// with at most that many steps.
func linearTicks(lo, hi, steps float64) []plot.Tick {
	step := math.Pow(10, math.Floor(math.Log10((hi-lo)/steps)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if (hi-lo)/(step*factor) <= steps {
			step *= factor
			break
		}
	}
	var ticks []plot.Tick
	for k := math.Ceil(lo / step); k*step <= hi+step*1e-9; k++ {
		ticks = append(ticks, plot.Tick{Value: min(hi, k*step), Label: tickLabel(k * step)})
	}
	return ticks
}

// logTicks labels as many round numbers as there is room for.
func logTicks(lo, hi float64) []plot.Tick {
	decades := math.Log10(hi) - math.Log10(lo)
	labelled := []float64{1}
	switch {
	case decades < 0.4: // the steps shrink toward hi, so there is room for few
		return linearTicks(lo, hi, 5)
	case decades < 0.75:
		labelled = []float64{1, 1.5, 2, 3, 4, 6}
	case decades < 1.1:
		labelled = []float64{1, 2, 3, 5}
	case decades < 2.4:
		labelled = []float64{1, 2, 5}
	case decades < 3:
		labelled = []float64{1, 3}
	}
	stride := int(math.Ceil(decades / 7))
	var ticks []plot.Tick
	for power := int(math.Floor(math.Log10(lo))); power <= int(math.Ceil(math.Log10(hi))); power++ {
		for _, digit := range []float64{1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9} {
			switch v := digit * math.Pow10(power); {
			case v < lo || v > hi:
			case power%stride == 0 && slices.Contains(labelled, digit):
				ticks = append(ticks, plot.Tick{Value: v, Label: tickLabel(v)})
			case stride == 1 && digit != 1.5:
				ticks = append(ticks, plot.Tick{Value: v})
			}
		}
	}
	return ticks
}

// tickLabel spells v without its rounding error, and 1e-05 as 1e−5.
func tickLabel(v float64) string {
	if v == 0 {
		return "0"
	}
	label := strconv.FormatFloat(v, 'g', 11, 64)
	if math.Abs(v) >= 1e6 {
		rounded, _ := strconv.ParseFloat(label, 64)
		label = strconv.FormatFloat(rounded, 'e', -1, 64)
	}
	for _, edit := range [][2]string{{"e+0", "e"}, {"e+", "e"}, {"e-0", "e-"}, {"-", "−"}} {
		label = strings.ReplaceAll(label, edit[0], edit[1])
	}
	return label
}

package scan

import (
	"bytes"
	"math"
	"strconv"
)

// Integer returns the value of a cell of 1 to 18 digits.
func Integer[T string | []byte](cell T) (value int64, ok bool) {
	if len(cell) == 0 || len(cell) > 18 {
		return 0, false
	}
	for k := range len(cell) {
		digit := cell[k] - '0'
		if digit > 9 {
			return 0, false
		}
		value = 10*value + int64(digit)
	}
	return value, true
}

// Number returns the value of a cell that is a finite number, with a decimal point or comma.
func Number[T string | []byte](cell T) (value float64, ok bool) {
	if whole, ok := Integer(cell); ok {
		return float64(whole), true
	}
	const minus = "\u2212" // as typeset
	var storage [32]byte
	text := storage[:0]
	if len(cell) > len(minus) && string(cell[:len(minus)]) == minus {
		text, cell = append(text, '-'), cell[len(minus):]
	}
	if len(cell) == 0 || cell[0] > '9' || cell[len(cell)-1] == ',' {
		return 0, false
	}
	text = append(text, cell...)
	if comma := bytes.IndexByte(text, ','); comma >= 0 {
		text[comma] = '.'
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
}

// IsNumber reports whether [Number] reads the cell.
func IsNumber(cell string) bool {
	_, ok := Number(cell)
	return ok
}

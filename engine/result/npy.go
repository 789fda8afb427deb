package result

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// NPYMagic starts every NumPy array file.
const NPYMagic = "\x93NUMPY"

// NPYHeader returns what precedes the elements of an array, in C order and of
// two or more dimensions, in version 1.0 of NumPy's format.
func NPYHeader(dtype string, shape ...int) []byte {
	sides := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, sides)
	const prefix, alignment = len(NPYMagic) + 4, 64
	text += strings.Repeat(" ", alignment-1-(prefix+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(NPYMagic+"\x01\x00"), uint16(len(text))), text...)
}

// WriteNPY writes m as a NumPy array of float64. With a rowShape, each row is
// an array of that shape.
func WriteNPY(w io.Writer, m *mat.Dense, rowShape ...int) error {
	rows, cols := m.Dims()
	if rowShape == nil {
		rowShape = []int{cols}
	}
	_, err := w.Write(NPYHeader("<f8", append([]int{rows}, rowShape...)...))
	row := make([]byte, 8*cols)
	for i := 0; i < rows && err == nil; i++ {
		for k, x := range m.RawRowView(i) {
			binary.LittleEndian.PutUint64(row[8*k:], math.Float64bits(x))
		}
		_, err = w.Write(row)
	}
	return err
}

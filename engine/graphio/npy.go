package graphio

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"strings"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/kernels"
)

// array is the header of a two-dimensional .npy file. Libraries that read one
// load it whole, which for a graph is up to 128 times the memory needed.
type array struct {
	rows, cols int64
	fortran    bool // columns come one after another
	size       int  // of an element
	kind       byte // b, u, i or f
	order      binary.ByteOrder
}

var (
	npyType  = regexp.MustCompile(`'descr':\s*'([<>|=]?)(b1|[iu][1248]|f[248])'`)
	npyOrder = regexp.MustCompile(`'fortran_order':\s*(True|False)`)
	npyShape = regexp.MustCompile(`'shape':\s*\((\d{1,18})L?,\s*(\d{1,18})L?,?\s*\)`)
)

func readArrayHeader(s *scan.Source) (a array, err error) {
	const maxHeader = 1 << 16
	if !s.StartsWith(result.NPYMagic) {
		return a, input.Errorf("this is no .npy file")
	}
	var start [len(result.NPYMagic) + 2 + 4]byte // the magic, the version, and a length of 2 or 4 bytes
	if err := s.Fill(start[:10]); err != nil {
		return a, err
	}
	if version := start[6]; version == 2 || version == 3 {
		err = s.Fill(start[10:])
	} else if version != 1 {
		err = input.Errorf("the .npy file has the unknown version %d", version)
	}
	if err != nil {
		return a, err
	}
	length := binary.LittleEndian.Uint32(start[8:])
	if length > maxHeader {
		return a, input.Errorf("the .npy header is longer than the limit of %d bytes", maxHeader)
	}
	header := make([]byte, length)
	if err := s.Fill(header); err != nil {
		return a, err
	}
	text := strings.TrimSpace(strings.ReplaceAll(string(header), `"`, "'"))
	dtype, order, shape := npyType.FindStringSubmatch(text), npyOrder.FindStringSubmatch(text), npyShape.FindStringSubmatch(text)
	if dtype == nil || order == nil || shape == nil {
		return a, input.Errorf("the array must have two dimensions and hold bools, integers or floats, but its header is %.120q", text)
	}
	a = array{fortran: order[1] == "True", size: int(dtype[2][1] - '0'), kind: dtype[2][0], order: binary.LittleEndian}
	if dtype[1] == ">" {
		a.order = binary.BigEndian
	}
	a.rows, _ = scan.Integer(shape[1])
	a.cols, _ = scan.Integer(shape[2])
	return a, nil
}

// value decodes the element that data starts with.
func (a *array) value(data []byte) float64 {
	var word uint64
	switch a.size {
	case 1:
		word = uint64(data[0])
	case 2:
		word = uint64(a.order.Uint16(data))
	case 4:
		word = uint64(a.order.Uint32(data))
	default:
		word = a.order.Uint64(data)
	}
	switch unused := 64 - 8*a.size; {
	case a.kind == 'i':
		return float64(int64(word<<unused) >> unused)
	case a.kind != 'f':
		return float64(word)
	case a.size == 2:
		return half(uint16(word))
	case a.size == 4:
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}

// half decodes an IEEE 754 binary16 number; infinities become NaN, as neither is a weight.
func half(word uint16) float64 {
	exponent, fraction, sign := int(word>>10&31), float64(word&1023), 1-2*float64(word>>15)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 31:
		return math.NaN()
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}

// one returns the bits of the element 1, as a little-endian load sees them.
func (a *array) one() uint64 {
	word := uint64(1)
	if a.kind == 'f' {
		word = map[int]uint64{2: 0x3C00, 4: uint64(math.Float32bits(1)), 8: math.Float64bits(1)}[a.size]
	}
	var data [8]byte
	if a.order.PutUint64(data[:], word); a.order == binary.BigEndian {
		return binary.LittleEndian.Uint64(data[:]) >> (64 - 8*a.size)
	}
	return word
}

func (r *reader) readNPY(ctx context.Context) error {
	r.Input.Format, r.mirrored = NPY, true
	r.source.AllowAnyRatio()
	a, err := readArrayHeader(r.source)
	if err != nil {
		return err
	}
	if a.rows != a.cols {
		return input.Errorf("the array is %d×%d, but the matrix of a graph is square", a.rows, a.cols)
	}
	if err := assemble.CheckNodes(a.rows); err != nil {
		return err
	}
	n := int(a.rows)
	var (
		band []assemble.Bits
		data []byte
	)
	// A transposed matrix is the same undirected graph, so the order matters only to messages.
	r.Graph, err = r.job.Dense(ctx, n, func(lo, hi int) ([]assemble.Bits, error) {
		if band == nil {
			band, data = assemble.NewRows(min(n, kernels.TileSide), n), make([]byte, 8*assemble.RowBytes(n)*a.size)
		}
		for i := lo; i < hi; i++ {
			if err := r.source.Fill(data[:n*a.size]); err != nil {
				return nil, fmt.Errorf("%w in row %d of %d", err, i+1, n)
			}
			if err := r.packRow(&a, band[i-lo], data, i); err != nil {
				return nil, err
			}
		}
		return band[:hi-lo], nil
	})
	if err != nil {
		return err
	}
	return r.source.End()
}

// packRow sets row to the edges in data, which is row i padded with zeros to the length of row.
func (r *reader) packRow(a *array, row assemble.Bits, data []byte, i int) error {
	one, size, t := a.one(), a.size, &r.tallies[0]
	for g := range row {
		group := data[8*g*size:][:8*size]
		edges, plain := packZerosAndOnes(group, one)
		if plain && g != i/8 {
			row[g] = edges
			continue
		}
		row[g] = 0
		for j := 8 * g; j < 8*g+8; j++ {
			weight := a.value(data[j*size:])
			edge, err := t.cell(&r.Layout, weight, i == j)
			if i != j && (math.IsNaN(weight) || math.IsInf(weight, 0)) {
				err = input.Errorf("%v is not a finite number", weight)
			}
			if err != nil && a.fortran {
				return fmt.Errorf("entry [%d, %d]: %w", j, i, err)
			} else if err != nil {
				return fmt.Errorf("entry [%d, %d]: %w", i, j, err)
			}
			if edge {
				row.Set(j)
			}
		}
	}
	return nil
}

// packZerosAndOnes returns a bit for each of eight elements, and whether all are 0 or 1.
func packZerosAndOnes(group []byte, one uint64) (edges byte, plain bool) {
	var stray uint64
	pack := func(k int, word uint64) {
		var bit uint64
		if word != 0 {
			bit = 1
		}
		edges, stray = edges|byte(bit<<(k&7)), stray|word^(one&-bit)
	}
	switch len(group) {
	case 8:
		word := binary.LittleEndian.Uint64(group)
		return byte(word * 0x0102040810204080 >> 56), word&^0x0101010101010101 == 0
	case 16:
		for k := range 8 {
			pack(k, uint64(binary.LittleEndian.Uint16(group[2*k:])))
		}
	case 32:
		for k := range 8 {
			pack(k, uint64(binary.LittleEndian.Uint32(group[4*k:])))
		}
	case 64:
		for k := range 8 {
			pack(k, binary.LittleEndian.Uint64(group[8*k:]))
		}
	}
	return edges, stray == 0
}

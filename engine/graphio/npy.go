package graphio

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"sync"
	"unsafe"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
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
	npyType  = scan.NewPattern(`'descr':\s*'([<>|=]?)(b1|[iu][1248]|f[248])'`)
	npyOrder = scan.NewPattern(`'fortran_order':\s*(True|False)`)
	npyShape = scan.NewPattern(`'shape':\s*\((\d{1,18})L?,\s*(\d{1,18})L?,?\s*\)`)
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
	dtype, order, shape := npyType().FindStringSubmatch(text), npyOrder().FindStringSubmatch(text), npyShape().FindStringSubmatch(text)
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
	var rows *arrayRows // made once the graph is known to fit
	// A transposed matrix is the same undirected graph, so the order matters only to messages.
	r.Graph, err = r.job.Dense(ctx, n, func(lo, hi int) ([]assemble.Bits, error) {
		if rows == nil {
			rows = &arrayRows{reader: r, array: a, band: assemble.NewRows(min(n, side), n), data: make([][]byte, len(r.tallies))}
		}
		return rows.band[:hi-lo], rows.read(ctx, lo, hi)
	})
	if err != nil {
		return err
	}
	return r.source.End()
}

// arrayRows turns the rows of a square array into bits.
type arrayRows struct {
	reader *reader
	array
	band []assemble.Bits
	data [][]byte // for each thread, the rows that it has read
}

// read fills the band. Threads take turns to read the next few rows, and pack them at the same time.
func (a *arrayRows) read(ctx context.Context, lo, hi int) error {
	const turnBytes = 128 << 10
	var turn sync.Mutex
	size, stride := int(a.cols)*a.size, 8*len(a.band[0])*a.size+8
	step, next, faults := min(side, max(1, turnBytes/stride)), lo, make([]error, hi-lo)
	err := sched.For(ctx, len(a.data), (hi-lo+step-1)/step, func(worker, _ int) {
		if a.data[worker] == nil {
			a.data[worker] = make([]byte, step*stride)
		}
		turn.Lock()
		first, end := next, min(hi, next+step)
		for ; next < end; next++ {
			if err := a.reader.source.Fill(a.data[worker][(next-first)*stride:][:size]); err != nil {
				faults[next-lo] = fmt.Errorf("%w in row %d of %d", err, next+1, a.rows)
			}
		}
		turn.Unlock()
		for i := first; i < end && faults[i-lo] == nil; i++ {
			faults[i-lo] = a.pack(a.band[i-lo], a.data[worker][(i-first)*stride:], i, &a.reader.tallies[worker])
		}
	})
	return cmp.Or(err, cmp.Or(faults...))
}

// pack sets row to the edges in data, which is row i padded with zeros to the length of row and 8 bytes more.
func (a *arrayRows) pack(row assemble.Bits, data []byte, i int, t *tally) error {
	one, size := a.one(), a.size
	for g := 0; g < len(row); g++ {
		plain := row[g:]
		if g <= i/8 {
			plain = row[g : i/8] // the diagonal is counted apart
		}
		if g += packZerosAndOnes(plain, data[8*g*size:], size, one); g == len(row) {
			break
		}
		row[g] = 0
		for j := 8 * g; j < 8*g+8; j++ {
			weight := a.value(data[j*size:])
			edge, err := t.cell(&a.reader.Layout, weight, i == j)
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

// packZerosAndOnes sets a byte of row for each eight elements of data, at most
// until it meets an element that is neither 0 nor 1. It returns how many bytes it has set.
func packZerosAndOnes(row, data []byte, size int, one uint64) int {
	switch size {
	case 1:
		return packBytes(row, data)
	case 2:
		return packWords[uint16](row, data, one)
	case 4:
		return packWords[uint32](row, data, one)
	}
	return packWords[uint64](row, data, one)
}

// packBytes goes four bytes of row at a time, and so may leave up to three.
func packBytes(row, data []byte) (set int) {
	const ones, gather = 0x0101010101010101, 0x0102040810204080 // the product has the eight low bits in its top byte
	for load := binary.LittleEndian.Uint64; len(row) >= 4 && len(data) >= 32; row, data, set = row[4:], data[32:], set+4 {
		a, b, c, d := load(data), load(data[8:]), load(data[16:]), load(data[24:])
		if (a|b|c|d)&^ones != 0 {
			break
		}
		row[0], row[1], row[2], row[3] = byte(a*gather>>56), byte(b*gather>>56), byte(c*gather>>56), byte(d*gather>>56)
	}
	return set
}

func packWords[T uint16 | uint32 | uint64](row, data []byte, one uint64) int {
	size := int(unsafe.Sizeof(T(0)))
	for g := range row {
		var edges, stray uint64
		group := data[8*g*size:][:8*size+7] // each element is loaded as the low end of 8 bytes
		for k := 7; k >= 0; k-- {
			word := uint64(T(binary.LittleEndian.Uint64(group[k*size:])))
			bit := (word | -word) >> 63
			edges, stray = 2*edges+bit, stray|word^(one&-bit)
		}
		if stray != 0 {
			return g
		}
		row[g] = byte(edges)
	}
	return len(row)
}

package graphio

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"sync/atomic"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
)

// entry is one row of a list of pairs.
type entry struct {
	assemble.Pair
	weight float64 // 0 for no edge
	skip   bool    // the row holds no pair
	named  bool    // a label does not look like a number
}

// readRows adds every row from start on to pairs, in parallel, and returns how
// many there were. Rows that quick, if not nil, does not take are read by parse.
func (r *reader) readRows(start scan.Block, dialect scan.Dialect, pairs *assemble.Pairs, quick *quickRows, parse func(*scan.Splitter, *assemble.Batch) (entry, error)) (int64, error) {
	type worker struct {
		splitter scan.Splitter
		chunk    []assemble.Pair
		batch    *assemble.Batch
		_        [64]byte
	}
	workers := make([]worker, len(r.tallies))
	for k := range workers {
		workers[k].splitter.Dialect, workers[k].batch = dialect, pairs.NewBatch()
	}
	var rows atomic.Int64
	err := r.text.Each(len(workers), start, func(k int, b *scan.Block) error {
		s, t, chunk := &workers[k].splitter, &r.tallies[k], workers[k].chunk[:0]
		zeros := t.zeros
		for len(b.Data) > 0 {
			if quick != nil {
				chunk = quick.read(b, chunk, t)
			}
			if found, err := s.Next(b); err != nil {
				return err
			} else if !found {
				break
			}
			e, err := parse(s, workers[k].batch)
			if err != nil {
				return scan.At(s.Line, err)
			}
			if e.named {
				t.named, t.firstNamed = t.named+1, cmp.Or(t.firstNamed, s.Line)
			}
			if !e.skip {
				chunk = t.add(chunk, e.From, e.To, e.weight)
			}
		}
		workers[k].chunk = chunk
		rows.Add(int64(len(chunk)) - (t.zeros - zeros)) // a zero weight adds two mentions
		return workers[k].batch.Add(chunk)
	})
	return rows.Load(), err
}

// quickRows reads the rows that nearly all large files consist of: two plain
// numbers, and perhaps a plain weight and further cells. It gives what the general parser would.
type quickRows struct {
	separator    byte
	pairs        bool   // a row may have no third cell
	width        int    // the most cells that a row may have
	weighted     bool   // a third cell is the weight
	first, limit uint32 // a number v has the key v − first, which is below limit
}

// read takes rows from b until it meets one that it leaves to the general parser.
func (q *quickRows) read(b *scan.Block, chunk []assemble.Pair, t *tally) []assemble.Pair {
	const longest = 64 // the most that reading a row looks at
	data, lines := b.Data, int64(0)
	separator, other := q.separator, q.separator
	if separator == scan.Blanks {
		other = '\t'
	}
	for len(data) >= longest {
		row := (*[longest]byte)(data)
		from, end := plainNumber(row, 0)
		if c := row[end%longest]; end == 0 || c != separator && c != other {
			break
		}
		start := end + 1
		to, end := plainNumber(row, start)
		if from, to = from-q.first, to-q.first; end == start || max(from, to) >= q.limit {
			break
		}
		weight := 1.0
		if c := row[end%longest]; c == '\n' && q.pairs {
			if from == to {
				t.loops++
			}
			chunk = append(chunk, assemble.Pair{From: from, To: to})
		} else {
			if c != separator && c != other {
				break
			}
			if end++; row[end%longest] == '\n' { // a separator ends the row
				if !q.pairs {
					break
				}
			} else if weight, end = q.rest(row, end, other); end == 0 {
				break
			}
			chunk = t.add(chunk, from, to, weight)
		}
		data, lines = data[end+1:], lines+1
	}
	b.Data, b.Line = data, b.Line+lines
	return chunk
}

// rest reads a row from its third cell on. It returns the weight and where the row ends, or 0 if it is not plain.
func (q *quickRows) rest(row *[64]byte, start uint, other byte) (weight float64, end uint) {
	if weight, end = plainWeight(row, start); end == 0 {
		return 0, 0
	}
	if !q.weighted {
		weight = 1
	}
	for cells := 3; end < 64 && cells <= q.width; end++ {
		switch c := row[end]; {
		case c == '\n':
			return weight, end
		case c == q.separator || c == other:
			cells++
		case c == '"' || cells == 3:
			return 0, 0
		}
	}
	return 0, 0
}

// plainNumber reads up to nine digits from start, which is below 32, and returns
// where they end. It takes none if they have a needless zero in front.
func plainNumber(row *[64]byte, start uint) (value uint32, end uint) {
	const ones = 0x0101010101010101
	start %= 32
	digits := binary.LittleEndian.Uint64(row[start:]) ^ '0'*ones
	// A byte is no digit if it is 10 or more, which sets its top bit here. A carry
	// can only spoil the bytes after such a one.
	length := uint(bits.TrailingZeros64((digits+(0x80-10)*ones|digits)&(0x80*ones))) / 8
	if length == 0 || length > 1 && byte(digits) == 0 {
		return 0, start
	}
	// Move the digits to the high end, then join neighbours: into twos, fours and the eight.
	digits <<= (64 - 8*length) % 64
	digits = digits * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	digits = digits * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	value, end = uint32(digits*(10000<<32+1)>>32), start+length
	if ninth := row[end%64] - '0'; ninth <= 9 {
		return 10*value + uint32(ninth), end + 1
	}
	return value, end
}

// plainWeight reads digits with at most one point, and an exponent of up to two digits.
// It returns 0, 1, or 2 for any other weight, and where it ends, or 0 if there is none.
func plainWeight(row *[64]byte, start uint) (weight float64, end uint) {
	const last = 64 - uint(len("e+00\n"))
	var sum, point, first uint // first is where the first digit stands that is not 0
	for end = start; end < last; end++ {
		if digit := uint(row[end] - '0'); digit <= 9 {
			if sum == 0 {
				first = end
			}
			sum += digit
		} else if row[end] == '.' && point == 0 {
			point = end
		} else {
			break
		}
	}
	if end == start || point == start && end == start+1 {
		return 0, 0
	}
	power := int(cmp.Or(point, end)) - int(first) // of ten, at the first digit
	if power > 0 {
		power--
	}
	if row[end]|0x20 == 'e' {
		sign, exponent := 1, 0
		if end++; row[end] == '-' {
			sign, end = -1, end+1
		} else if row[end] == '+' {
			end++
		}
		if row[end]-'0' > 9 {
			return 0, 0
		}
		for stop := end + 2; end < stop && row[end]-'0' <= 9; end++ {
			exponent = 10*exponent + int(row[end]-'0')
		}
		power += sign * exponent
	}
	if sum == 0 || sum == 1 && power == 0 {
		return float64(sum), end
	}
	return 2, end
}

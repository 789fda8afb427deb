package scan

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLine   = 64 << 20
	blockSize = 256 << 10 // stays in a core's cache from the read to the parse
)

// Block is a run of whole lines, each ending in \n. Reading consumes it.
type Block struct {
	Data []byte
	Line int64 // the number of the first line in Data
}

// Next takes the first line, and returns it without its end. Data must not be empty.
func (b *Block) Next() []byte {
	end := bytes.IndexByte(b.Data, '\n')
	line := b.Data[:end]
	b.Data, b.Line = b.Data[end+1:], b.Line+1
	return line
}

// CheckText returns an input error if the block has a NUL byte.
func (b Block) CheckText() error {
	if at := bytes.IndexByte(b.Data, 0); at >= 0 {
		return Errorf(b.Line+count(b.Data[:at], '\n'), "the line has a NUL byte, so the file is binary, damaged, or UTF-16 without a byte-order mark")
	}
	return nil
}

// Text is a file cut into blocks.
type Text struct {
	// Head is the start of the file: enough to tell its layout from.
	Head Block
	// Ended tells that the last block has been read, and Cut that the last line had no end.
	Ended, Cut bool

	r     io.Reader
	carry []byte // read, but in no block yet
	lines int64  // in the blocks so far
}

// NewText reads the head of s. Bytes are taken as they are, unless a byte-order mark says otherwise.
func NewText(s *Source) (*Text, error) {
	var decoded io.Reader = s
	if first, _ := s.Peek(1); len(first) == 1 && first[0] >= 0xEF { // the decoder costs a copy
		decoded = transform.NewReader(s, unicode.BOMOverride(transform.Nop))
	}
	t := &Text{Head: Block{Line: 1}, r: &newlines{r: decoded}}
	for rows := 0; rows < 8 && !t.Ended && len(t.Head.Data) < maxLine; {
		b, err := t.next(nil)
		if err != nil {
			return nil, err
		}
		t.Head.Data = append(t.Head.Data, b.Data...)
		for rows < 8 && len(b.Data) > 0 {
			if line := Trim(b.Next()); len(line) > 0 && !IsComment(line) {
				rows++
			}
		}
	}
	return t, nil
}

// Lines returns the number of lines read so far.
func (t *Text) Lines() int64 { return t.lines }

// Each calls parse on from, which is what remains of the head, and on every
// later block. The calls run on up to threads goroutines, and no two at once
// have the same worker. It returns the error that comes first in the file.
func (t *Text) Each(threads int, from Block, parse func(worker int, b *Block) error) error {
	var (
		mu       sync.Mutex
		failure  error
		failedAt int64
	)
	fail := func(line int64, err error) {
		if failure == nil || line < failedAt {
			failure, failedAt = err, line
		}
	}
	take := func(buffer []byte) (b Block, ok bool) {
		mu.Lock()
		defer mu.Unlock()
		if failure != nil || t.Ended {
			return b, false
		}
		b, err := t.next(buffer)
		if err != nil {
			fail(t.lines+1, err)
		}
		return b, err == nil
	}
	run := func(worker int, b Block) {
		first, err := b.Line, b.CheckText()
		if err == nil {
			err = parse(worker, &b)
		}
		if err != nil {
			mu.Lock()
			defer mu.Unlock()
			fail(first, err)
		}
	}
	drain := func(worker int) {
		for b, ok := take(nil); ok; b, ok = take(b.Data[:0]) {
			run(worker, b)
		}
	}
	if t.Ended {
		threads = 1
	}
	var helpers sync.WaitGroup
	for worker := 1; worker < threads; worker++ {
		helpers.Go(func() { drain(worker) })
	}
	run(0, from)
	drain(0)
	helpers.Wait()
	return failure
}

// next reads a block into the storage of data.
func (t *Text) next(data []byte) (Block, error) {
	data = append(data, t.carry...)
	end := 0
	for size := blockSize; end == 0 && !t.Ended; size *= 2 {
		if len(data) > maxLine {
			return Block{}, Errorf(t.lines+1, "the line is longer than the limit of %d MiB", maxLine>>20)
		}
		size = min(max(size, len(data)+blockSize/2), maxLine+1)
		for len(data) < size && !t.Ended {
			if len(data) == cap(data) { // in steps, as most small files need only the first
				data = slices.Grow(data, min(size-len(data), 4<<10+8*len(data)))
			}
			n, err := t.r.Read(data[len(data):min(size, cap(data))])
			data = data[:len(data)+n]
			if t.Ended = errors.Is(err, io.EOF); err != nil && !t.Ended {
				return Block{}, At(t.lines+1+count(data, '\n'), err)
			}
		}
		end = bytes.LastIndexByte(data, '\n') + 1
	}
	if !t.Ended {
		end = outsideQuotes(data[:end])
	} else if t.Cut = end < len(data); t.Cut {
		data = append(data, '\n')
		end = len(data)
	}
	t.carry = append(t.carry[:0], data[end:]...)
	b := Block{data[:end], t.lines + 1}
	t.lines += count(b.Data, '\n')
	return b, nil
}

// outsideQuotes returns the length of the most lines that leave no quote open,
// so that a cell with a line break stays in one block. If there are none, the
// quote is a stray one, and it returns them all.
func outsideQuotes(lines []byte) int {
	quotes := count(lines, '"')
	for end := len(lines); end > 0; {
		if quotes%2 == 0 {
			return end
		}
		start := bytes.LastIndexByte(lines[:end-1], '\n') + 1
		quotes -= count(lines[start:end], '"')
		end = start
	}
	return len(lines)
}

func count(data []byte, c byte) int64 { return int64(bytes.Count(data, []byte{c})) }

// newlines turns \r\n and \r into \n.
type newlines struct {
	r       io.Reader
	afterCR bool
}

func (l *newlines) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := 0
	for rest := p[:n]; len(rest) > 0; {
		if l.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		end := bytes.IndexByte(rest, '\r')
		if l.afterCR = end >= 0; !l.afterCR {
			return kept + copy(p[kept:], rest), err
		}
		rest[end] = '\n'
		kept += copy(p[kept:], rest[:end+1])
		rest = rest[end+1:]
	}
	return kept, err
}

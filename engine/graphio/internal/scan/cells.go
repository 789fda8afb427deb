package scan

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"unicode"
	"unicode/utf8"
)

// Blanks is the separator that stands for any run of spaces and tabs.
const Blanks = ' '

const maxCells = 1 << 20

// Dialect tells how lines split into cells.
type Dialect struct {
	Separator byte
	// Margin is the number of empty columns to the left of the table.
	Margin int
	// TagWidth, if positive, makes a line such as "#tag,bob" a row and no
	// comment when it has this many cells.
	TagWidth int
}

// Splitter reads rows, on one goroutine.
type Splitter struct {
	Dialect
	// Cells, trimmed and unquoted, are those of the last row, Raw is its first
	// line, and Line is the number of that. They last until the next row.
	Cells [][]byte
	Raw   []byte
	Line  int64

	csv      *csv.Reader
	feed     feed
	storage  [][]byte
	unquoted []byte
}

// Next reads the next row that is no comment and has a filled cell, and reports whether there is one.
func (s *Splitter) Next(b *Block) (bool, error) {
	for len(b.Data) > 0 {
		if found, err := s.Split(b); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// Split takes one line, or more if a quoted cell runs on, and reports whether it is a row.
func (s *Splitter) Split(b *Block) (bool, error) {
	start := *b
	s.Line, s.Raw = start.Line, b.Next()
	trimmed := Trim(s.Raw)
	comment := len(trimmed) > 0 && IsComment(trimmed)
	if len(trimmed) == 0 || comment && (s.TagWidth == 0 || !isTag(trimmed)) {
		return false, nil
	}
	var quoted bool
	cells := s.storage[:0]
	if s.Separator == Blanks || s.Separator == '\t' && numbersApart(trimmed) {
		cells, quoted = splitBlanks(cells, trimmed)
	} else {
		cells, quoted = splitAt(cells, s.Raw, s.Separator)
	}
	if len(cells) > maxCells {
		return false, Errorf(s.Line, "the line has more than the limit of %d columns", maxCells)
	}
	if quoted {
		afterLine := *b
		*b = start
		var err error
		if cells, err = s.unquote(cells[:0], b); err != nil && comment {
			*b = afterLine
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	s.storage = cells
	for k := 0; k < s.Margin && len(cells) > 0 && len(cells[0]) == 0; k++ {
		cells = cells[1:]
	}
	s.Cells = cells
	return Width(cells) > 0 && (!comment || s.TagWidth < 0 || len(cells) == s.TagWidth), nil
}

// splitAt and splitBlanks stop at a cell that starts with a quote, and report it.
func splitAt(cells [][]byte, line []byte, separator byte) (_ [][]byte, quoted bool) {
	start := 0
	for end := 0; end <= len(line) && len(cells) <= maxCells; end++ {
		if end == len(line) || line[end] == separator {
			cell := Trim(line[start:end])
			if len(cell) > 0 && cell[0] == '"' {
				return cells, true
			}
			cells, start = append(cells, cell), end+1
		}
	}
	return cells, false
}

func splitBlanks(cells [][]byte, line []byte) (_ [][]byte, quoted bool) {
	for word, rest := Word(line); len(word) > 0 && len(cells) <= maxCells; word, rest = Word(rest) {
		if word[0] == '"' {
			return cells, true
		}
		if len(cells) >= 2 && IsComment(word) {
			break
		}
		cells = append(cells, word)
	}
	return cells, false
}

// numbersApart reports whether line is digits with spaces alone between them,
// as when someone adds an edge to a tab-separated file by hand.
func numbersApart(line []byte) bool {
	for _, c := range line {
		if c != ' ' && c-'0' > 9 {
			return false
		}
	}
	return true
}

func (s *Splitter) unquote(cells [][]byte, b *Block) ([][]byte, error) {
	if s.csv == nil {
		s.csv = csv.NewReader(&s.feed)
		s.csv.Comma, s.csv.TrimLeadingSpace = rune(s.Separator), s.Separator != '\t'
		s.csv.FieldsPerRecord, s.csv.ReuseRecord = -1, true
	}
	s.feed = feed{block: b}
	record, err := s.csv.Read()
	if bad, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, Errorf(s.Line, "%w", bad.Err)
	}
	s.unquoted = s.unquoted[:0]
	for _, cell := range record {
		s.unquoted = append(s.unquoted, cell...)
		cells = append(cells, Trim(s.unquoted[len(s.unquoted)-len(cell):]))
	}
	return cells, err
}

// feed hands a CSV reader one line at a time, so that it reads no further than
// its record, and without the blanks that it would not allow after a last quote.
type feed struct {
	block *Block
	rest  []byte
	open  bool // the current line's end is still to come
}

func (f *feed) Read(p []byte) (int, error) {
	if !f.open {
		if len(f.block.Data) == 0 {
			return 0, io.EOF
		}
		f.rest, f.open = bytes.TrimRight(f.block.Next(), " \t"), true
	}
	n := copy(p, f.rest)
	if f.rest = f.rest[n:]; n < len(p) {
		p[n], f.open = '\n', false
		n++
	}
	return n, nil
}

// Word returns the first run of text that has no blank, and what follows it.
func Word(text []byte) (word, rest []byte) {
	start := 0
	for start < len(text) && isBlank(text[start]) {
		start++
	}
	end := start
	for end < len(text) && !isBlank(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

// Trim removes the blanks around text.
func Trim(text []byte) []byte {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// Width returns the number of cells up to the last that is filled.
func Width[T string | []byte](cells []T) int {
	width := len(cells)
	for width > 0 && len(cells[width-1]) == 0 {
		width--
	}
	return width
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// noComment matches a spreadsheet's error, and a letter escaped as in a URL.
var noComment = NewPattern(`^(#(N/A\b|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!)|%[C-F][0-9A-F]%)`)

// IsComment reports whether text, trimmed and not empty, starts a comment.
func IsComment(text []byte) bool {
	return (text[0] == '#' || text[0] == '%') && !noComment().Match(text[:min(len(text), 8)])
}

// isTag reports whether a letter follows the comment mark, as in a hashtag.
func isTag(text []byte) bool {
	second, _ := utf8.DecodeRune(text[1:])
	return unicode.IsLetter(second)
}

package graphio

import (
	"context"
	"slices"
	"strings"

	"example.com/rggbench/engine/graphio/internal/assemble"
	"example.com/rggbench/engine/graphio/internal/scan"
	"example.com/rggbench/engine/input"
)

var bannerStart = scan.NewPattern(`(?i)^%+\s*MatrixMarket\s+(matrix|vector|graph)\b`)

func hasBanner(sample scan.Sample) bool {
	return slices.ContainsFunc(sample.Comments, bannerStart().MatchString)
}

// lostItsBanner reports whether the first row is a size line, n n entries, and no weighted loop.
func lostItsBanner(sample scan.Sample, extension string) bool {
	size, body := sample.Rows[0], sample.Rows[1:]
	n, _ := scan.Integer(size.Cell(0))
	entries, ok := scan.Integer(size.Cell(2))
	if !ok || n == 0 || width(size) != 3 || size.Cell(0) != size.Cell(1) || len(body) == 0 {
		return false
	}
	inside := scan.Count(append(column(body, 0), column(body, 1)...), func(cell string) bool {
		node, _ := scan.Integer(cell)
		return 1 <= node && node <= n
	})
	complete := sample.Whole && entries == int64(len(body)) || !sample.Whole && entries >= int64(len(body))
	return inside == 2*len(body) && (extension == ".mtx" || complete && usual(body, width) == 2)
}

// banner is what the first lines of a Matrix Market file say.
type banner struct {
	array, pattern, general bool
	skew                    bool
	n, entries              int64
	body                    scan.Block
}

func readBanner(sample scan.Sample) (b banner, err error) {
	if len(sample.Rows) == 0 {
		return b, input.Errorf("the Matrix Market file has no size line")
	}
	size := sample.Rows[0]
	b.body = size.From
	b.body.Next()
	words := []string{"coordinate"}
	if b.pattern = usual(sample.Rows[1:], width) < 3; hasBanner(sample) {
		words = strings.Fields(strings.ToLower(sample.Comments[slices.IndexFunc(sample.Comments, bannerStart().MatchString)]))
		b.pattern = slices.Contains(words, "pattern")
	}
	b.array, b.skew = slices.Contains(words, "array"), slices.Contains(words, "skew-symmetric")
	b.general = !b.skew && !slices.Contains(words, "symmetric") && !slices.Contains(words, "hermitian")
	if slices.Contains(words, "complex") || slices.Contains(words, "vector") || !b.array && !slices.Contains(words, "coordinate") {
		return b, scan.Errorf(1, "a graph needs a coordinate or array matrix of pattern, integer or real type, not %.80q", strings.Join(words[1:], " "))
	}

	var numbers []int64
	for _, cell := range size.Cells[:width(size)] {
		number, ok := scan.Integer(cell)
		if numbers = append(numbers, number); !ok {
			numbers = nil
			break
		}
	}
	if b.array && len(numbers) != 2 || !b.array && len(numbers) != 3 {
		return b, scan.Errorf(size.From.Line, "%.60q is no size line, which has the rows, the columns and, unless the matrix is an array, the entries: "+
			"if there is none, use --format edgelist", strings.Join(size.Cells, " "))
	}
	if b.n, b.entries = numbers[0], numbers[len(numbers)-1]; numbers[1] != b.n {
		return b, scan.Errorf(size.From.Line, "the matrix is %d×%d, but that of a graph is square", b.n, numbers[1])
	}
	return b, scan.At(size.From.Line, assemble.CheckNodes(b.n))
}

func (r *reader) readMatrixMarket(ctx context.Context, sample scan.Sample) error {
	r.Input.Format = MatrixMarket
	sample.TagWidth = 0
	b, err := readBanner(sample)
	if err != nil {
		return err
	}
	if b.skew && r.Weights != nonzero && r.Weights != ignore {
		return scan.Errorf(1, "a skew-symmetric matrix has negative weights: use --weights nonzero to take every entry for an edge")
	}
	r.mirrored = b.general
	if err := r.job.CheckRoom(b.n); err != nil {
		return scan.At(b.body.Line-1, err)
	}
	pairs, read := r.job.NewPairs(), r.readCoordinates
	if b.array {
		read = r.readArray
	}
	if err := read(b, sample.Dialect, pairs); err != nil {
		return err
	}
	return r.numberedFromOne(ctx, pairs, int(b.n))
}

func (r *reader) readCoordinates(b banner, dialect scan.Dialect, pairs *assemble.Pairs) error {
	quick := &quickRows{separator: dialect.Separator, pairs: b.pattern, width: 3, weighted: !b.pattern && r.Weights != ignore, first: 1, limit: uint32(b.n)}
	entries, err := r.readRows(b.body, dialect, pairs, quick, func(s *scan.Splitter, _ *assemble.Batch) (e entry, err error) {
		if len(s.Cells) < 2 || len(s.Cells) < 3 && !b.pattern {
			return e, input.Errorf("the entry %.60q is incomplete", s.Raw)
		}
		for _, cell := range s.Cells[:2] {
			node, _ := scan.Integer(cell)
			if node < 1 || node > b.n {
				return e, input.Errorf("%.40q is no index from 1 to %d", cell, b.n)
			}
			e.From, e.To = e.To, uint32(node-1)
		}
		if e.weight = 1; !b.pattern {
			e.weight, err = r.listWeight(s.Cells[2])
		}
		return e, err
	})
	if err != nil {
		return err
	}
	return r.checkEntries(entries, b.entries)
}

func (r *reader) checkEntries(found, stated int64) error {
	if found < stated {
		return scan.Errorf(r.text.Lines(), "the file is truncated after %d of the %d entries that its size line announces", found, stated)
	}
	if found > stated {
		return scan.Errorf(r.text.Lines(), "the file has %d entries, but its size line announces %d", found, stated)
	}
	return nil
}

// readArray reads values column by column: all of each, or its part in the lower triangle.
func (r *reader) readArray(b banner, _ scan.Dialect, pairs *assemble.Pairs) error {
	r.source.AllowAnyRatio()
	top := func(col int64) int64 {
		switch {
		case b.general:
			return 0
		case b.skew:
			return col + 1
		}
		return col
	}
	stated := b.n * b.n
	if !b.general {
		stated = (b.n - top(0)) * (b.n - top(0) + 1) / 2
	}
	var (
		found, row, col = int64(0), top(0), int64(0)
		chunk           []assemble.Pair
		values          weightCache
	)
	err := r.text.Each(1, b.body, func(_ int, block *scan.Block) error {
		for chunk = chunk[:0]; len(block.Data) > 0; {
			for word, rest := scan.Word(block.Next()); len(word) > 0 && !scan.IsComment(word); word, rest = scan.Word(rest) {
				if found++; found > stated {
					return scan.Errorf(block.Line-1, "the file has more than the %d entries that its size line announces", stated)
				}
				weight, ok := values.parse(word)
				if !ok {
					return scan.Errorf(block.Line-1, "the entry %.40q is not a finite number", word)
				}
				if edge, err := r.tallies[0].cell(&r.Layout, weight, row == col); err != nil {
					return scan.At(block.Line-1, err)
				} else if edge {
					chunk = append(chunk, assemble.Pair{From: uint32(row), To: uint32(col)})
				}
				if row++; row == b.n {
					row, col = top(col+1), col+1
				}
			}
		}
		return pairs.Add(chunk)
	})
	if err != nil {
		return err
	}
	return r.checkEntries(found, stated)
}

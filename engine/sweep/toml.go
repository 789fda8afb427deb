package sweep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
)

const maxPlanBytes = 1 << 20

// entry is one key of a plan. A single value counts as a list of one.
type entry struct {
	path, key string
	line      int
	values    []any
	lines     []int // of each value
}

func (e entry) errorf(line int, format string, args ...any) error {
	return input.Errorf("%s:%d: %w", e.path, line, fmt.Errorf(format, args...))
}

// readEntries returns the keys of a TOML file without sections, in order.
func readEntries(path string, file io.Reader) ([]entry, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxPlanBytes+1))
	if err != nil {
		return nil, input.Errorf("cannot read %s: %w", path, result.Reason(err))
	}
	if len(text) > maxPlanBytes {
		return nil, input.Errorf("%s is no plan: it is longer than 1 MiB", path)
	}
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		where, cause := path, strings.TrimPrefix(err.Error(), "toml: ")
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			where = fmt.Sprintf("%s:%d", path, line)
			// The decoder would name only the first byte of what a word processor put there.
			rest := bytes.Split(text, []byte("\n"))[line-1]
			if r, size := utf8.DecodeRune(rest[min(column-1, len(rest)):]); size > 1 {
				cause = fmt.Sprintf("%#U is no plain space, quote or minus", r)
			}
		}
		return nil, input.Errorf(`%s: not TOML: %s (write keys like n = [1000, 2000], nu = 0.5 and link = "logistic:-5")`, where, cause)
	}

	// The decoder gives the values but not their lines; the parser gives the lines.
	var parser unstable.Parser
	parser.Reset(text)
	line, offset := 1, uint32(0)
	lineOf := func(node *unstable.Node) int { // nodes come in order, and some have no range
		if node.Raw.Offset > offset {
			line += strings.Count(string(text[offset:node.Raw.Offset]), "\n")
			offset = node.Raw.Offset
		}
		return line
	}
	var entries []entry
	for parser.NextExpression() {
		node := parser.Expression()
		key := node.Key()
		key.Next()
		e := entry{path: path, key: string(key.Node().Data), line: lineOf(key.Node())}
		if node.Kind != unstable.KeyValue {
			return nil, e.errorf(e.line, "a plan has no sections: remove the line that names %q", e.key)
		}
		list, isList := values[e.key].([]any)
		e.values, e.lines = []any{values[e.key]}, []int{e.line}
		if isList {
			e.values, e.lines = list, nil
			for items := node.Value().Children(); items.Next(); {
				e.lines = append(e.lines, lineOf(items.Node()))
			}
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// list converts an entry's values, which must all differ.
func list[T comparable](e entry, convert func(any) (T, error)) ([]T, error) {
	if len(e.values) == 0 {
		return nil, e.errorf(e.line, "%s is an empty list", e.key)
	}
	values, seen := make([]T, len(e.values)), map[T]bool{}
	for k, raw := range e.values {
		value, err := convert(raw)
		if mismatch, ok := errors.AsType[wrongKind](err); ok {
			return nil, e.errorf(e.lines[k], "%s must be %s, not %s", e.key, string(mismatch), spell(raw))
		} else if err != nil {
			return nil, e.errorf(e.lines[k], "%w", err)
		}
		if seen[value] {
			return nil, e.errorf(e.lines[k], "%s lists %v twice", e.key, value)
		}
		values[k], seen[value] = value, true
	}
	return values, nil
}

// single converts an entry's only value.
func single[T comparable](e entry, convert func(any) (T, error)) (value T, err error) {
	if len(e.values) > 1 {
		return value, e.errorf(e.line, "%s takes one value, not a list", e.key)
	}
	values, err := list(e, convert)
	if err != nil {
		return value, err
	}
	return values[0], nil
}

// wrongKind is the error of a converter, and says what the value must be.
type wrongKind string

func (w wrongKind) Error() string { return string(w) }

func spell(raw any) string {
	switch raw.(type) {
	case string:
		return fmt.Sprintf("the text %q", raw)
	case []any:
		return "a list"
	case map[string]any:
		return "a table"
	}
	return fmt.Sprint(raw)
}

// whole converts whole numbers from least to most, 1e6 among them.
func whole(least, most int) func(any) (int, error) {
	return func(raw any) (int, error) {
		if x, ok := raw.(float64); ok && x == math.Trunc(x) && math.Abs(x) < 1<<53 {
			raw = int64(x)
		}
		if k, ok := raw.(int64); ok && int64(least) <= k && k <= int64(most) {
			return int(k), nil
		}
		return 0, wrongKind(fmt.Sprintf("a whole number from %d to %d", least, most))
	}
}

func number(raw any) (float64, error) {
	switch x := raw.(type) {
	case int64:
		return float64(x), nil
	case float64:
		return x + 0, nil // −0 is 0
	}
	return 0, wrongKind("a number")
}

func boolean(raw any) (bool, error) {
	if b, ok := raw.(bool); ok {
		return b, nil
	}
	return false, wrongKind("true or false")
}

func oneOf(names []string) func(any) (string, error) {
	return func(raw any) (string, error) {
		text, _ := raw.(string)
		if name := strings.ToLower(strings.TrimSpace(text)); slices.Contains(names, name) {
			return name, nil
		}
		return "", wrongKind("one of " + strings.Join(names, ", "))
	}
}

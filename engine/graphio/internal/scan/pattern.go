package scan

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression that is compiled on first use, so that a job without a file does not pay for it.
type Pattern func() *regexp.Regexp

// NewPattern returns the pattern of a valid expression.
func NewPattern(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Package input marks the errors that a caller can mend by changing a flag or a
// file, as opposed to failures while running. It imports nothing of the engine.
package input

import (
	"errors"
	"fmt"
)

type invalid struct{ error }

func (e invalid) Unwrap() error { return e.error }

// Errorf is [fmt.Errorf] for bad input. The message is one line that names the cause.
func Errorf(format string, args ...any) error {
	return invalid{fmt.Errorf(format, args...)}
}

// Is reports whether err is, or wraps, an error made by [Errorf].
func Is(err error) bool {
	return errors.As(err, new(invalid))
}

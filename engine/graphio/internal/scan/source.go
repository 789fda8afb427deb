package scan

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
)

// Limits on a gzip stream. Real edge lists shrink by less than 20 to 1.
const (
	maxUnpacked  = 1 << 40
	maxRatio     = 200
	freeUnpacked = 256 << 20 // any ratio is allowed up to this size
)

// Source is the bytes of a file, unpacked if it is gzipped.
type Source struct {
	*bufio.Reader
	unpacker *unpacker
}

// Read calls parse on the file at path, or on stdin if path is "-", and puts
// the file's name in front of its error. It returns as soon as ctx ends, even
// if a pipe has stalled.
func Read[T any](ctx context.Context, path string, stdin io.Reader, parse func(*Source) (T, error)) (value T, err error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var out outcome
		out.err = open(ctx, path, stdin, func(s *Source) (err error) {
			out.value, err = parse(s)
			return err
		})
		done <- out
	}()
	select {
	case out := <-done:
		if out.err == nil {
			return out.value, nil
		}
		err = out.err
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return value, context.Cause(ctx)
	}
	if at, ok := errors.AsType[lineError](err); ok {
		return value, fmt.Errorf("%s:%d: %w", Name(path), at.line, at.error)
	}
	return value, fmt.Errorf("%s: %w", Name(path), err)
}

// Name returns what messages call the file at path.
func Name(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

func open(ctx context.Context, path string, stdin io.Reader, parse func(*Source) error) error {
	raw := &counter{ctx: ctx, r: stdin}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return input.Errorf("%w", result.Reason(err))
		}
		defer func() { _ = file.Close() }()
		raw.r = file
	} else if stdin == nil {
		raw.r = os.Stdin
	}
	s := &Source{Reader: bufio.NewReaderSize(raw, 32<<10)}
	if _, err := s.Peek(1); errors.Is(err, io.EOF) {
		return input.Errorf("the file is empty")
	} else if err != nil {
		return input.Errorf("%w", result.Reason(err))
	}
	if s.StartsWith("\x1f\x8b") {
		unpacked, err := gzip.NewReader(s.Reader)
		if err != nil {
			return damaged(err)
		}
		s.unpacker = &unpacker{packed: raw, unpacked: counter{ctx: ctx, r: unpacked}}
		s.Reader = bufio.NewReader(s.unpacker)
	}
	return parse(s)
}

// StartsWith reports whether the unread bytes start with prefix.
func (s *Source) StartsWith(prefix string) bool {
	start, _ := s.Peek(len(prefix))
	return string(start) == prefix
}

// AllowAnyRatio lifts the limit on the ratio of a gzip stream, for a dense
// matrix: it may be nearly all zeros, and its width bounds its size.
func (s *Source) AllowAnyRatio() {
	if s.unpacker != nil {
		s.unpacker.anyRatio = true
	}
}

// Fill fills p from a binary file.
func (s *Source) Fill(p []byte) error {
	_, err := io.ReadFull(s, p)
	if !input.Is(err) && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
		return input.Errorf("the file is truncated")
	}
	return err
}

// End checks that a binary file has no more bytes, and so its gzip checksum too.
func (s *Source) End() error {
	_, err := s.ReadByte()
	if err == nil {
		return input.Errorf("the file goes on after the data that its header announces")
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// counter counts the bytes read, and fails once ctx has ended.
type counter struct {
	ctx   context.Context
	r     io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	if c.ctx.Err() != nil {
		return 0, context.Cause(c.ctx)
	}
	n, err := c.r.Read(p)
	c.bytes += int64(n)
	return n, err
}

type unpacker struct {
	packed   *counter
	unpacked counter
	anyRatio bool
}

func (u *unpacker) Read(p []byte) (int, error) {
	switch size := u.unpacked.bytes; {
	case size > maxUnpacked:
		return 0, input.Errorf("the gzip data unpack to more than the limit of %d TiB", maxUnpacked>>40)
	case size > freeUnpacked && size > maxRatio*u.packed.bytes && !u.anyRatio:
		return 0, input.Errorf("the gzip data unpack to more than the limit of %d times their size", maxRatio)
	}
	n, err := u.unpacked.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return input.Errorf("the gzip data are truncated or damaged (%w)", err)
}

type lineError struct {
	error
	line int64
}

func (e lineError) Unwrap() error { return e.error }

// At places err, which may be nil, at a line of the file.
func At(line int64, err error) error {
	if err == nil {
		return nil
	}
	return lineError{err, line}
}

// Errorf returns an input error at a line of the file.
func Errorf(line int64, format string, args ...any) error {
	return At(line, input.Errorf(format, args...))
}

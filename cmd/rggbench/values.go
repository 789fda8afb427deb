package main

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// count is a flag for a whole number of at least 1, which may be written like 1e6 or 1_000_000.
type count int

func (c *count) Set(text string) error {
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if whole := x == math.Trunc(x) && x >= 1 && x <= 1<<53; err != nil || !whole {
		return errors.New("want a whole number of at least 1, such as 20000 or 2e4")
	}
	*c = count(x)
	return nil
}

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (*count) Type() string     { return "N" }

// size is a flag for a number of bytes, such as 2GiB.
type size int64

func (s *size) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes == 0 || bytes > math.MaxInt64 {
		return errors.New("want a size, such as 500MB or 2GiB")
	}
	*s = size(bytes)
	return nil
}

func (s *size) String() string { return strconv.FormatInt(int64(*s), 10) }
func (*size) Type() string     { return "SIZE" }

// seed is a flag for a decimal number, in which a leading zero does not mean octal.
type seed uint64

func (s *seed) Set(text string) error {
	x, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return errors.New("want a whole number from 0 to 2^64 - 1")
	}
	*s = seed(x)
	return nil
}

func (s *seed) String() string { return strconv.FormatUint(uint64(*s), 10) }
func (*seed) Type() string     { return "S" }

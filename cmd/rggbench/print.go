package main

import (
	"io"

	"example.com/rggbench/engine/result"
)

// printResult prints a result for a person to read.
func printResult(w io.Writer, r *result.Result) error { return r.Encode(w) }

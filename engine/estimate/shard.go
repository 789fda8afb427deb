package estimate

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.com/rggbench/engine/sched"
)

// shardRows returns the least number of rows, at that many operations each, worth waking a goroutine for.
func shardRows(operations int) int { return max(512, 1<<17/(operations+24)) }

// sumRows returns the sum of the vectors, each of the given size and zero at
// first, that add fills for the ranges [lo, hi) that cover n rows. The ranges
// and the order of the sum do not depend on threads.
func sumRows(ctx context.Context, threads, n, size int, add func(sum []float64, lo, hi int)) ([]float64, error) {
	const maxShards = 64
	rows := max(shardRows(size), (n+maxShards-1)/maxShards)
	parts := make([][]float64, (n+rows-1)/rows)
	err := sched.Ranges(ctx, threads, n, rows, func(_, lo, hi int) {
		parts[lo/rows] = make([]float64, size)
		add(parts[lo/rows], lo, hi)
	})
	if err != nil {
		return nil, err
	}
	for _, part := range parts[1:] {
		floats.Add(parts[0], part)
	}
	return parts[0], nil
}

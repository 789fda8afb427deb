package sched

import (
	"context"
	"sync/atomic"
)

// share is the run of items that one worker starts on, alone on its cache lines.
type share struct {
	next       atomic.Int64
	start, end int64
	_          [104]byte
}

// For calls work once for each item in [0, items), on at most threads
// goroutines, and returns the cause if ctx ends first. No two concurrent calls
// have the same worker, which lies in [0, threads).
//
// Each worker starts on a contiguous share, the same on every call, so it meets
// again the memory that it first touched. Then it helps with the other shares.
func For(ctx context.Context, threads, items int, work func(worker, item int)) error {
	if min(threads, items) > 1 {
		return run(ctx, divide(threads, items), work)
	}
	for item := 0; item < items && ctx.Err() == nil; item++ {
		work(0, item)
	}
	return context.Cause(ctx)
}

// Pass is [For] over a whole graph: it also shows in the [Progress] of ctx.
func Pass(ctx context.Context, threads, items int, work func(worker, item int)) error {
	shares := divide(threads, items)
	progressOf(ctx).watch(shares)
	return run(ctx, shares, work)
}

// Ranges is [For] over the consecutive ranges [lo, hi), of at most size each, that cover [0, n).
func Ranges(ctx context.Context, threads, n, size int, work func(worker, lo, hi int)) error {
	return For(ctx, threads, (n+size-1)/size, func(worker, item int) {
		work(worker, item*size, min(n, (item+1)*size))
	})
}

func divide(threads, items int) []share {
	shares := make([]share, max(1, min(threads, items)))
	for w := range shares {
		s := &shares[w]
		s.start, s.end = int64(items*w/len(shares)), int64(items*(w+1)/len(shares))
		s.next.Store(s.start)
	}
	return shares
}

func run(ctx context.Context, shares []share, work func(worker, item int)) error {
	together(ctx, len(shares), func(worker int) {
		for k := range shares {
			s := &shares[(worker+k)%len(shares)]
			for s.next.Load() < s.end && ctx.Err() == nil {
				if item := s.next.Add(1) - 1; item < s.end {
					work(worker, int(item))
				}
			}
		}
	})
	return context.Cause(ctx)
}

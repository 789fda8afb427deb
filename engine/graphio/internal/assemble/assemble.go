package assemble

import (
	"context"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/kernels"
)

// MaxNodes is the most nodes that a file may have.
const MaxNodes = 1_000_000_000

// Job is the means for assembling one graph, and what was found on the way.
type Job struct {
	Config kernels.Config // with at least one thread
	Memory int64          // the budget in bytes; 0 means none

	Edges   int64
	Merged  int64 // pairs given in both directions
	Repeats int64 // entries given before, in the same direction

	used atomic.Int64
}

// Reserve counts bytes that are about to be allocated, and returns an input
// error if they pass the budget. It is safe for concurrent use.
func (j *Job) Reserve(bytes int64) error {
	if used := j.used.Add(bytes); j.Memory > 0 && used > j.Memory {
		return input.Errorf("reading it needs at least %s, more than the memory budget of %s (--memory)",
			humanize.IBytes(uint64(used)), humanize.IBytes(uint64(j.Memory)))
	}
	return nil
}

func (j *Job) release(bytes int64) { j.used.Add(-bytes) }

// CheckNodes returns an input error unless a graph can have n nodes.
func CheckNodes(n int64) error {
	if n < 1 {
		return input.Errorf("the graph has no nodes")
	}
	if n > MaxNodes {
		return input.Errorf("%d nodes are more than the limit of %d", n, MaxNodes)
	}
	return nil
}

// CheckRoom returns an input error unless there is room for the labels and rows of n nodes.
func (j *Job) CheckRoom(n int64) error {
	if err := CheckNodes(n); err != nil {
		return err
	}
	size := labelBytes*n + sparseBytes(int(n), 0)
	defer j.release(size)
	return j.Reserve(size)
}

func sparseBytes(n int, edges int64) int64 { return 8*int64(n+1) + 8*edges }

// NewPacked returns an empty packed graph, if the budget has room for it.
func (j *Job) NewPacked(n int) (*graph.Tiled, error) {
	if err := j.Reserve(graph.PackedBytes(n)); err != nil {
		return nil, err
	}
	return graph.NewPacked(n, j.Config), nil
}

// Smaller returns g, which has j.Edges edges, in compressed rows if they are
// smaller and there is room to make them.
func (j *Job) Smaller(ctx context.Context, g *graph.Tiled) (graph.Graph, error) {
	size := sparseBytes(g.N(), j.Edges)
	if size >= graph.PackedBytes(g.N()) || j.Memory > 0 && j.used.Load()+size > j.Memory {
		return g, nil
	}
	offsets, neighbours := make([]int64, 1, g.N()+1), make([]int32, 0, 2*j.Edges)
	err := graph.EachRow(ctx, g, func(_ int, row []int32) error {
		neighbours = append(neighbours, row...)
		offsets = append(offsets, int64(len(neighbours)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return graph.NewSparse(offsets, neighbours, j.Config), nil
}

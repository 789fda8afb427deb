package engine

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"example.com/rggbench/engine/graph"
	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/model"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
)

// Files are those of [Generate]. The extension of each output chooses its format.
type Files struct {
	Graph  string
	Points string // where the points go, if anywhere

	// FromPoints, if not empty, holds the points to sample on, or is "-" for standard
	// input. They take the place of the model's N, D and Nu.
	FromPoints string

	Overwrite bool // existing outputs may be replaced
}

// Generate samples the graph of a model and writes it. The graph is never stored,
// so memory grows only as n. The outputs appear whole or not at all.
func Generate(ctx context.Context, m model.Model, files Files, o Options) (*result.Result, error) {
	j, err := newJob(o)
	if err != nil {
		return nil, err
	}
	outputs, err := j.outputs(ctx, files)
	if err != nil {
		return nil, err
	}
	if files.FromPoints == "" {
		err = j.sample(ctx, m, generateTask)
	} else {
		err = j.sampleOn(ctx, files.FromPoints, m)
	}
	if err != nil {
		return nil, err
	}
	return j.finish(ctx, func(ctx context.Context, j *job) error {
		if err := j.countDegrees(ctx); err != nil {
			return err
		}
		if isolated := j.result.Isolated; isolated > 0 && graphio.ListsIsolatedAsLoops(files.Graph) {
			j.notice("%s lists each isolated node as a loop, which is no edge: there are %d", files.Graph, isolated)
		}
		return sched.Phase(ctx, "write", &j.result.Seconds.Write, func(ctx context.Context) error { return result.WriteFiles(ctx, outputs...) })
	})
}

func generateTask(j *job, n int) (needs, error) {
	return needs{bytes: graphio.WriteBytes(n, j.Threads)}, nil
}

// outputs checks that the files can be written, and returns them for when the job has its graph.
func (j *job) outputs(ctx context.Context, files Files) ([]result.File, error) {
	writeGraph, err := graphio.WriterFor(files.Graph)
	if err != nil {
		return nil, err
	}
	outputs := []result.File{{Name: files.Graph, Write: func(w io.Writer) error {
		return writeGraph(ctx, w, j.graph, graphio.Origin{Model: j.sampled, OwnPoints: files.FromPoints != "", Threads: j.Threads})
	}}}
	if files.Points != "" {
		writePoints, err := graphio.PointsWriterFor(files.Points)
		if err != nil {
			return nil, err
		}
		if samePath(files.Points, files.Graph) {
			return nil, input.Errorf("the graph and the points cannot both go to %s", files.Graph)
		}
		outputs = append(outputs, result.File{Name: files.Points, Write: func(w io.Writer) error { return writePoints(w, j.result.Nodes.Points) }})
	}
	for _, output := range outputs {
		if samePath(output.Name, files.FromPoints) {
			return nil, input.Errorf("%s holds the points to sample on, so it cannot be written", output.Name)
		}
		if err := result.CheckFile(output.Name, files.Overwrite); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// samePath reports whether two paths lead to one file, which need not exist.
func samePath(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second)
	}
	return filepath.Base(a) == filepath.Base(b) && (a == b || samePath(filepath.Dir(a), filepath.Dir(b)))
}

// sampleOn is [job.sample] on the points in a file.
func (j *job) sampleOn(ctx context.Context, path string, m model.Model) error {
	r := j.result
	if err := sched.Phase(ctx, "read", &r.Seconds.Read, func(ctx context.Context) (err error) {
		r.Nodes.Points, err = graphio.ReadPoints(ctx, path, graphio.Options{Memory: j.Memory, Config: j.config})
		return err
	}); err != nil {
		return err
	}
	m.N, m.D = r.Nodes.Points.Dims()
	m.Nu = 0 // any valid value, as no point is drawn
	if _, err := j.planSampled(m, generateTask); err != nil {
		return err
	}
	j.sampled, r.D, r.Link, r.Seed = &m, m.D, m.Link.String(), &m.Seed
	return sched.Phase(ctx, "sample", &r.Seconds.Sample, func(ctx context.Context) (err error) {
		j.graph, err = graph.Sample(ctx, m, r.Nodes.Points, false, j.config)
		return err
	})
}

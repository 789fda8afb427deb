package engine

import (
	"io"

	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/model"
)

// Source is where a job gets its graph.
type Source struct {
	model  *model.Model
	path   string
	stream io.Reader // in place of standard input
	layout graphio.Layout
}

// Sampled is the graph of a model.
func Sampled(m model.Model) Source { return Source{model: &m} }

// File is the graph in a file, or on standard input if path is "-". The zero layout suits nearly any file.
func File(path string, layout graphio.Layout) Source { return Source{path: path, layout: layout} }

// Stream is the graph that r holds, in any format that a [File] may have. It serves one job.
func Stream(r io.Reader, layout graphio.Layout) Source {
	return Source{path: "-", stream: r, layout: layout}
}

// ParseLink returns the link spelt threshold:τ, logistic:r, linear, powerlaw:α, constant:p or table:FILE.
func ParseLink(text string) (model.Link, error) {
	path := model.TableFile(text)
	if path == "" {
		return model.ParseLink(text)
	}
	table, err := graphio.ReadLinkTable(path)
	if err != nil {
		return nil, err
	}
	return table, nil
}

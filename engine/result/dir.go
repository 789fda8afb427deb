package result

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// The files of a saved result.
const (
	ResultFile      = "result.json"
	NodesFile       = "nodes.csv"
	PositionsFile   = "positions.npy"
	CovariancesFile = "covariances.npy"
	PointsFile      = "points.npy"
)

// Dir is a directory that holds one result, and perhaps files of the user's own.
type Dir struct {
	Path      string
	Overwrite bool // an existing result may be replaced
}

// manifest is the part of a saved result that names the files beside it, so
// that its replacement can remove those and no others.
type manifest struct {
	Files []string `json:"files,omitempty"`
}

// Check returns an input error if the directory cannot be written, or holds a
// result or one of the extra files and Overwrite is not set. Call it before any
// work, with [PointsFile] among the extra files if the graph is to be sampled.
func (d Dir) Check(extra ...string) error {
	return d.check(append([]string{ResultFile, NodesFile, PositionsFile, CovariancesFile}, extra...))
}

func (d Dir) check(names []string) error {
	for _, name := range names {
		if err := CheckFile(filepath.Join(d.Path, name), d.Overwrite); err != nil {
			return err
		}
	}
	return nil
}

// Write saves r, what it knows of the nodes, and the extra files, whose names
// have no directory. It writes all or nothing, as [WriteFiles] does, and then
// removes what is left of an older result.
func (d Dir) Write(ctx context.Context, r *Result, extra ...File) error {
	files := append(r.Nodes.files(), extra...)
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	// result.json takes its name last, so that whoever sees it finds the rest.
	files = append(files, File{ResultFile, func(w io.Writer) error { return r.encode(w, names) }})
	current := append(slices.Clone(names), ResultFile)
	if err := d.check(current); err != nil {
		return err
	}
	older := d.savedFiles()
	for k := range files {
		files[k].Name = filepath.Join(d.Path, files[k].Name)
	}
	if err := WriteFiles(ctx, files...); err != nil {
		return err
	}
	for _, name := range older {
		if name != filepath.Base(name) || !filepath.IsLocal(name) || slices.Contains(current, name) {
			continue
		}
		if err := os.Remove(filepath.Join(d.Path, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// savedFiles returns the files of the result now in the directory, if it has a readable one.
func (d Dir) savedFiles() []string {
	var saved manifest
	if data, err := os.ReadFile(filepath.Join(d.Path, ResultFile)); err != nil || json.Unmarshal(data, &saved) != nil {
		return nil
	}
	return saved.Files
}

func (nodes *Nodes) files() []File {
	var files []File
	if nodes.count() > 0 {
		files = append(files, File{NodesFile, nodes.writeCSV})
	}
	array := func(name string, m *mat.Dense, rowShape ...int) {
		if m != nil {
			files = append(files, File{name, func(w io.Writer) error { return WriteNPY(w, m, rowShape...) }})
		}
	}
	array(PositionsFile, nodes.Positions)
	array(CovariancesFile, nodes.Covariances, nodes.dimension(), nodes.dimension())
	array(PointsFile, nodes.Points)
	return files
}

// Package page writes a report's figures and its one self-contained HTML page.
// It imports only figure and result.
package page

import (
	"context"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"example.com/rggbench/engine/report/figure"
	"example.com/rggbench/engine/result"
)

// The page, and the directory beside it that holds each figure once more.
const (
	File       = "report.html"
	figuresDir = "figures"
)

// Page is a list of sections. All of its text is escaped.
type Page struct {
	Title    string
	Sections []Section
}

// Section shows its parts in this order, and leaves out those that are empty.
type Section struct {
	Heading string
	Text    []string // paragraphs
	Alerts  []string // paragraphs that stand out
	Command string
	Figures []*Figure
	Tables  []Table
}

// Table is a grid of text. The first Words columns are set left, and the
// numbers after them right.
type Table struct {
	Caption string
	Head    []string
	Words   int
	Rows    []Row
}

// Row is a line of a table.
type Row struct {
	Cells []string
	Alert bool
}

// Figure is a figure with the stem of its file's name.
type Figure struct {
	figure.Figure
	Name, Caption string

	Source template.URL // set by [Page.Files]
}

//go:embed page.html
var layout string

// Files draws the figures, and returns them and the page as files in dir. A
// figure is also drawn as PNG on request, or if it has a PNG that would go stale.
func (p *Page) Files(ctx context.Context, dir string, png bool, threads int) ([]result.File, error) {
	html, err := template.New("page").Parse(layout)
	if err != nil {
		return nil, err
	}
	var files []result.File
	drawing, ctx := errgroup.WithContext(ctx)
	drawing.SetLimit(threads)
	draw := func(path string, render func() ([]byte, error)) {
		var data []byte
		drawing.Go(func() (err error) {
			if err = context.Cause(ctx); err == nil {
				data, err = render()
			}
			return err
		})
		files = append(files, result.File{Name: path, Write: func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		}})
	}
	for _, section := range p.Sections {
		for _, f := range section.Figures {
			stem := filepath.Join(dir, figuresDir, f.Name)
			draw(stem+".svg", func() ([]byte, error) {
				svg, err := f.SVG()
				f.Source = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
				return svg, err
			})
			if _, err := os.Stat(stem + ".png"); png || err == nil {
				draw(stem+".png", f.PNG)
			}
		}
	}
	page := result.File{Name: filepath.Join(dir, File), Write: func(w io.Writer) error { return html.Execute(w, p) }}
	return append(files, page), drawing.Wait()
}

package result_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(name, content string) result.File {
	return result.File{Name: name, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}}
}

// contents maps each file in dir, hidden ones too, to its text.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		files[entry.Name()] = string(data)
	}
	return files
}

func sample() *result.Result {
	return &result.Result{N: 2, D: 2, Edges: 1, Nodes: result.Nodes{
		Labels:      []string{`Zoë "Z", jr`, "=1+1"},
		Degrees:     []int32{1, 1},
		Norms:       []float64{0.5, 0.1},
		NormIsBound: []bool{false, true},
		Positions:   mat.NewDense(2, 2, []float64{0.3, -0.4, 1e-9, 0.1}),
		Covariances: mat.NewDense(2, 4, []float64{1, 2, 2, 5, 6, 7, 7, 9}),
		Points:      mat.NewDense(2, 3, []float64{1, 2, 0, 3, 4, 0}).Slice(0, 2, 0, 2).(*mat.Dense),
	}}
}

func TestDirHoldsTheResult(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "out")
	must(t, result.Dir{Path: dir}.Write(t.Context(), sample()))
	files := contents(t, dir)

	want := "node,degree,norm,x1,x2,norm_is_bound\n\"Zoë \"\"Z\"\", jr\",1,0.5,0.3,-0.4,0\n'=1+1,1,0.1,1e-09,0.1,1\n"
	if files["nodes.csv"] != want {
		t.Errorf("nodes.csv is\n%s", files["nodes.csv"])
	}
	r, err := result.Decode([]byte(files["result.json"]))
	if err != nil || r.Format != result.Format || r.Edges != 1 {
		t.Errorf("result.json gives %+v, %v", r, err)
	}
	for name, want := range map[string][]any{
		"positions.npy":   {[]int{2, 2}, []float64{0.3, -0.4, 1e-9, 0.1}},
		"points.npy":      {[]int{2, 2}, []float64{1, 2, 3, 4}},
		"covariances.npy": {[]int{2, 2, 2}, []float64{1, 2, 2, 5, 6, 7, 7, 9}},
	} {
		reader, err := npy.NewReader(strings.NewReader(files[name]))
		must(t, err)
		var values []float64
		must(t, reader.Read(&values))
		if got := []any{reader.Header.Descr.Shape, values}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s holds %v, not %v", name, got, want)
		}
	}
}

func TestOverwriteRemovesTheOlderResultAlone(t *testing.T) {
	dir := result.Dir{Path: t.TempDir()}
	older := sample()
	older.Nodes.Points = nil
	must(t, os.WriteFile(filepath.Join(dir.Path, "points.npy"), []byte("the user's"), 0o600))
	if err := dir.Check(result.PointsFile); !input.Is(err) {
		t.Errorf("the user's points would be replaced: %v", err)
	}
	must(t, dir.Check())
	must(t, dir.Write(t.Context(), older, text("figure.svg", "<svg/>")))

	newer := &result.Result{N: 1, Nodes: result.Nodes{Degrees: []int32{0}}}
	for _, err := range []error{dir.Check(), dir.Write(t.Context(), newer)} {
		if !input.Is(err) || !strings.Contains(err.Error(), "--overwrite") {
			t.Errorf("an existing result gives %v", err)
		}
	}
	dir.Overwrite = true
	must(t, dir.Write(t.Context(), newer))
	files := contents(t, dir.Path)
	if len(files) != 3 || files["points.npy"] != "the user's" || files["nodes.csv"] != "node,degree\n0,0\n" {
		t.Errorf("the directory holds %q", files)
	}
}

func TestFailureChangesNothing(t *testing.T) {
	for name, fail := range map[string]func(context.CancelFunc) error{
		"full disk": func(context.CancelFunc) error { return syscall.ENOSPC },
		"interrupt": func(cancel context.CancelFunc) error { cancel(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			must(t, result.Dir{Path: root}.Write(t.Context(), sample()))
			before := contents(t, root)
			for _, path := range []string{root, filepath.Join(root, "a", "b")} {
				ctx, cancel := context.WithCancel(t.Context())
				failing := result.File{Name: "figure.svg", Write: func(io.Writer) error { return fail(cancel) }}
				err := result.Dir{Path: path, Overwrite: true}.Write(ctx, &result.Result{N: 7}, failing)
				cancel()
				if after := contents(t, root); err == nil || input.Is(err) || !reflect.DeepEqual(before, after) {
					t.Errorf("error %v, and the directory holds %q", err, after)
				}
			}
		})
	}
}

func TestWriteErrorCountsThoughIgnored(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("no /dev/full")
	}
	err := result.WriteFile(t.Context(), "/dev/full", func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return nil
	})
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a full device gives %v", err)
	}
}

func TestPermissionsAndLinks(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	dir := t.TempDir()
	fresh, private, link := filepath.Join(dir, "fresh"), filepath.Join(dir, "private"), filepath.Join(dir, "link")
	must(t, os.WriteFile(private, nil, 0o600))
	must(t, os.Symlink(private, link))
	must(t, result.WriteFiles(t.Context(), text(fresh, "a"), text(link, "b")))
	for path, want := range map[string]os.FileMode{fresh: 0o640, private: 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode() != want || info.Size() != 1 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
}

func TestCheckRefusesWhatCannotBeWritten(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for _, path := range []string{file, filepath.Join(file, "below")} {
		if err := (result.Dir{Path: path, Overwrite: true}).Check(); !input.Is(err) {
			t.Errorf("%s gives %v", path, err)
		}
	}
	must(t, result.Dir{Path: filepath.Join(root, "new")}.Check())
	if files := contents(t, root); len(files) != 1 {
		t.Errorf("checking left %q", files)
	}
}

func TestGuardCell(t *testing.T) {
	for _, plain := range []string{"", "a=b", "-5", "+1", "-1.5e-3", "007", "'t Hooft", "'-5", "Zoë"} {
		if got := result.GuardCell(plain); got != plain {
			t.Errorf("%q became %q", plain, got)
		}
	}
	for _, formula := range []string{"=A1", "+1+1", "-2+3", "-", "-inf", "@SUM(A1)", " =1", "\t=1", "'=1", "＝1"} {
		if got := result.GuardCell(formula); got != "'"+formula {
			t.Errorf("%q became %q", formula, got)
		}
	}
}

func TestLabelsSurviveCSV(t *testing.T) {
	dir := result.Dir{Path: t.TempDir(), Overwrite: true}
	labels := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("a1é \t\n,;\"'=-")), 1, 4, -1), 2000, 2000).Example(1)
	must(t, dir.Write(t.Context(), &result.Result{Nodes: result.Nodes{Labels: labels}}))
	rows, err := csv.NewReader(strings.NewReader(contents(t, dir.Path)["nodes.csv"])).ReadAll()
	must(t, err)
	owner := map[string]string{}
	for i, label := range labels {
		cell := rows[i+1][0]
		if other, seen := owner[cell]; cell != result.GuardCell(label) || seen && other != label {
			t.Errorf("%q came back as %q", label, cell)
		}
		owner[cell] = label
	}
}

// keeps reports whether a JSON value has all that an older one had, and perhaps further fields.
func keeps(now, before any) bool {
	switch before := before.(type) {
	case map[string]any:
		now, _ := now.(map[string]any)
		for name, value := range before {
			if !keeps(now[name], value) {
				return false
			}
		}
		return true
	case []any:
		now, _ := now.([]any)
		return slices.EqualFunc(now, before, keeps)
	}
	return now == before
}

// The files were written by the first release. They must open in every later one, and never be written again.
func TestFormat1(t *testing.T) {
	for _, name := range []string{"run", "estimate", "embedding"} {
		stored, err := os.ReadFile("testdata/format1/" + name + ".json")
		must(t, err)
		r, err := result.Decode(stored)
		must(t, err)
		var again bytes.Buffer
		must(t, r.Encode(&again))
		var before, now map[string]any
		must(t, errors.Join(json.Unmarshal(stored, &before), json.Unmarshal(again.Bytes(), &now)))
		if delete(before, "files"); !keeps(now, before) { // only a directory lists files
			t.Errorf("%s has become\n%s", name, &again)
		}
	}
}

func TestDecode(t *testing.T) {
	want := sample()
	var encoded bytes.Buffer
	must(t, want.Encode(&encoded))
	want.Format, want.Nodes = result.Format, result.Nodes{}
	if got, err := result.Decode(encoded.Bytes()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("decoded %+v, %v", got, err)
	}
	for data, cause := range map[string]string{
		`{"format": 99, "n": "many"}`: "newer rggbench",
		`{"n": 3}`:                    "no format version",
		`{"format": 1, "n": 3`:        "not a result",
	} {
		if _, err := result.Decode([]byte(data)); !input.Is(err) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v", data, err)
		}
	}
}

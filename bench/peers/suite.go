package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const graspologic = "with_graspologic.py"

// A group is one table. Its name starts the names of its rows.
type group struct{ name, title string }

var (
	target  = group{"target", "Speed targets"}
	dense   = group{"dense", "The dense solver against SciPy's dsyevr"}
	library = group{"graspologic", "Against graspologic"}
	small   = group{"small", "Other work, on small graphs"}
	large   = group{"large", "Other work, on ten times the nodes"}
	files   = group{"files", "Graphs from files"}
	scale   = group{"scale", "Scale"}
	groups  = []group{target, dense, library, small, large, files, scale}
)

// A row is one piece of work, done by rggbench and, unless peer is nil, by a peer.
type row struct {
	group      group
	ours, peer command
	inputs     map[string]command // files, and the commands that write them given --out
	texts      map[string]string  // files, and their contents

	target    float64 // the least ratio
	mostBytes int64
	leaner    bool // must take no more memory than the peer
}

// work is our command line, with files by their base names.
func (r row) work() string {
	var shown []string
	for _, word := range r.ours[1:] {
		if filepath.IsAbs(word) {
			word = filepath.Base(word)
		}
		shown = append(shown, word)
	}
	return strings.Join(shown, " ")
}

func (r row) name() string { return r.group.name + "/" + r.work() }

func (r row) atLeast(ratio float64) row { r.target = ratio; return r }
func (r row) within(bytes int64) row    { r.mostBytes = bytes; return r }

// versus gives both commands the flags of a model, each in its own spelling.
func (g group) versus(ours, peer, model string) row {
	theirs := strings.NewReplacer("table:ramp.csv", "table --param 0.2", ":", " --param ").Replace(model)
	return row{
		group: g, ours: words("rggbench %s %s", ours, model), peer: words("%s %s", peer, theirs), target: 1,
		texts: map[string]string{"ramp.csv": "-1,0\n0,0.2\n1,1\n"},
	}
}

func (g group) run(format string, args ...any) row {
	return g.versus("run", "peer.py", fmt.Sprintf(format, args...))
}

func (g group) degrees(format string, args ...any) row {
	return g.versus("degrees", "peer.py --solver none", fmt.Sprintf(format, args...))
}

func (g group) alone(format string, args ...any) row {
	return row{group: g, ours: words("rggbench "+format, args...)}
}

func (g group) sweep(n, replicates int) row {
	plan := fmt.Sprintf("%d-runs-of-%d.toml", replicates, n)
	return row{
		group: g, ours: words("rggbench sweep %s --out out/study", plan), target: 1,
		peer:  words("tasks.py sweep --n %d --replicates %d", n, replicates),
		texts: map[string]string{plan: fmt.Sprintf("n = %d\nreplicates = %d\n", n, replicates)},
	}
}

var mainLinks = []string{"threshold:0.1", "logistic:-5"}

func suite() []row {
	rows := slices.Concat(targetRows(), denseRows())
	for _, link := range mainLinks {
		rows = append(rows, library.versus("run", graspologic, "--n 4000 --link "+link))
	}
	return slices.Concat(rows, wideRows(small, 2001), wideRows(large, 20011), scaleRows())
}

func targetRows() (rows []row) {
	for _, link := range mainLinks {
		rows = append(rows,
			target.run("--n 1000 --link %s", link).atLeast(3),
			target.run("--n 20000 --link %s", link).atLeast(10).within(150e6),
			target.run("--n 40000 --link %s", link).atLeast(10))
	}
	for _, link := range append(mainLinks, "powerlaw:0.001", "linear") {
		rows = append(rows, target.degrees("--n 100000 --link %s", link).atLeast(10))
	}
	for _, model := range []string{
		"--n 20000 --d 2", "--n 20000 --d 5", "--n 20000 --d 10", "--n 20000 --d 16", "--n 20000 --d 16 --link logistic:-5",
		"--n 20000 --nu 3", "--n 20000 --nu 0 --link logistic:-20", "--n 20000 --link threshold:0.3", "--n 17389 --link logistic:5",
	} {
		rows = append(rows, target.run("%s", model).atLeast(5))
	}
	rows = append(rows, target.run("--n 4000 --solver dsyevr").atLeast(2), target.sweep(1000, 1000).atLeast(5))
	for _, job := range []string{"degrees", "run"} {
		r := target.alone("%s --n 50000 --threads 2", job).atLeast(1.8)
		r.peer = words("rggbench %s --n 50000 --threads 1", job)
		rows = append(rows, r)
	}
	return rows
}

func denseRows() (rows []row) {
	for n := 2000; n <= 16000; n *= 2 {
		model := fmt.Sprintf("--n %d --solver dsyevr", n)
		rows = append(rows, dense.versus("spectrum --all", "tasks.py spectrum", model), dense.versus("spectrum --top 5", "tasks.py spectrum --top 5", model))
	}
	rows = append(rows, dense.versus("spectrum --top 200", "tasks.py spectrum --top 200", "--n 4000 --solver dsyevr"))
	for k := range rows {
		rows[k].leaner = true
	}
	return rows
}

// wideRows covers each subcommand, estimator, link, storage, solver, reader and writer, on awkward models.
func wideRows(g group, n int) (rows []row) {
	for _, model := range []string{
		"--link linear", "--link logistic:5", "--link logistic:-200", "--link powerlaw:0.001", "--link table:ramp.csv",
		"--d 32", "--d 64", "--d 64 --link logistic:-20", "--nu -0.49", "--nu 20",
		"--link threshold:0.85", "--link constant:0.001", // nearly empty
		"--link powerlaw:0.5", "--link constant:0.99", // nearly complete
		"--link logistic:-0.5", "--d 10 --link linear", // weak gaps
	} {
		rows = append(rows, g.run("--n %d %s", n, model), g.degrees("--n %d %s", 2*n+1, model))
	}
	size := fmt.Sprintf("--n %d", n)
	for _, link := range mainLinks {
		model := size + " --link " + link
		rows = append(rows,
			g.versus("run --estimator heic", "peer.py", model),
			g.versus("run --estimator ase", "peer.py", model),
			g.versus("run --estimator mle", "tasks.py mle", model),
			g.versus("run --kernel portable", "peer.py", model),
			g.versus("spectrum --top 5 --bottom 2", "tasks.py spectrum --top 5 --bottom 2", model))
	}
	rows = append(rows,
		g.versus("spectrum --top 30", "tasks.py spectrum --top 30", size),
		g.run("--n %d --solver dsyevr", n/7), g.sweep(n/10, 100), g.alone("theory --d %d", n/500))
	if g == large {
		rows = append(rows, g.versus("run --memory 48MiB", "peer.py", "--n 30011"), g.alone("reproduce --quick --out out/paper"))
	}
	report := g.sweep(100, n/2)
	study := fmt.Sprintf("study-of-%d", n/2)
	report.inputs = map[string]command{study: report.ours[:3]}
	report.ours, report.peer, report.target = words("rggbench report %s", study), nil, 0
	return slices.Concat(rows, []row{report}, formatRows(g, n))
}

// sparseJobs solve a graph from a file. The peer of estimate always knows d.
var sparseJobs = []command{
	words("estimate"), words("estimate --d 3"), words("spectrum --top 5 --bottom 2"), words("spectrum --top 30"), words("spectrum --top 100"),
}

// formatRows writes and reads a dense graph in each format, and solves a dense and a sparse one.
func formatRows(g group, n int) (rows []row) {
	denseModel, sparseModel := fmt.Sprintf("--n %d", n/3), fmt.Sprintf("--n %d --link threshold:0.8", 5*n)
	reading := func(job, flags, model, file, peerFile string) row {
		return row{
			group: g, ours: words("rggbench %s %s %s", job, file, flags), peer: words("tasks.py %s --file %s %s", job, peerFile, flags), target: 1,
			inputs: map[string]command{file: words("rggbench generate %s", model), peerFile: words("rggbench generate %s", model)},
		}
	}
	for _, extension := range []string{"txt", "txt.gz", "csv", "mtx", "graph", "npy", "rgg"} {
		file, out := fmt.Sprintf("dense-%d.%s", n/3, extension), "generate --out out/g."+extension
		peerFile := strings.Replace(file, ".rgg", ".npy", 1)
		rows = append(rows, g.versus(out, "tasks.py "+out, denseModel), reading("degrees", "", denseModel, file, peerFile))
		if extension == "txt" || extension == "npy" {
			rows = append(rows, reading("estimate", "", denseModel, file, file), reading("estimate", "--d 3", denseModel, file, file))
		}
	}
	file := fmt.Sprintf("sparse-%d.txt", 5*n)
	for _, job := range sparseJobs {
		rows = append(rows, reading(job[0], strings.Join(job[1:], " "), sparseModel, file, file))
	}
	return rows
}

func fileRows(path string) (rows []row) {
	for _, job := range append([]command{{"degrees"}}, sparseJobs...) {
		rows = append(rows, row{
			group: files, target: 1,
			ours: slices.Concat(command{"rggbench"}, job, command{path}),
			peer: slices.Concat(command{"tasks.py"}, job, command{"--file", path}),
		})
	}
	return rows
}

func scaleRows() []row {
	regenerated := scale.alone("run --n 1e6 --memory 1GiB").atLeast(1.0 / 170).within(1 << 30)
	regenerated.peer = words("rggbench run --n 100000")
	return []row{scale.alone("run --n 200000").within(6e9), scale.alone("degrees --n 1e6").within(200e6), regenerated}
}

package main

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/theory"
)

// requireOutput runs a command line, and fails unless it ends with that status and prints every phrase.
func requireOutput(t *testing.T, line string, want int, phrases ...string) {
	t.Helper()
	stdout, stderr, status := call(t, line)
	words := strings.Join(strings.Fields(stdout+stderr), " ")
	for _, phrase := range phrases {
		if status != want || !strings.Contains(words, phrase) {
			t.Fatalf("%s: status %d, want %d and %q in\n%s%s", line, status, want, phrase, stdout, stderr)
		}
	}
}

func TestEstimateFitsAFileFromItsEdgesAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	callJSON(t, "generate --n 1500 --d 4 --link threshold:0.2 --out g.rgg")
	r := callJSON(t, "estimate g.rgg --link threshold --nu 0.5 --out fit")
	if r.D != 4 || len(r.Candidates) != 15 || r.NuSource != result.NuGiven || !*r.Verdict.Fits || !strings.HasPrefix(r.Link, "threshold:0.") ||
		math.Abs(r.Parameters[0].Value-0.2) > 0.01 || !slices.Contains(filesIn("fit"), result.PositionsFile) {
		t.Errorf("got %+v and the files %v", r, filesIn("fit"))
	}
	requireOutput(t, "estimate g.rgg --max-d 5", 0, "d 4, nu 0.5 (assumed)", "score by d 2: ", "the model fits", "edges by t", "count only if they are given")
	requireOutput(t, "estimate g.rgg --d 4 --link threshold --estimator mle", 0, "(fitted)", "±", "positions by mle", "norms by degree")
	requireOutput(t, "degrees g.rgg --d 4 --link threshold:0.2", 0, "norms by degree, from 0.2 to 1")
	requireOutput(t, "degrees g.rgg --d 4 --link logistic:-5", 0, "degrees do not tell")
}

func TestEstimateWithoutAClusterSavesNoPositionsAndExitsWithThree(t *testing.T) {
	t.Chdir(t.TempDir())
	callJSON(t, "generate --n 400 --link constant:0.2 --out g.txt")
	requireOutput(t, "estimate g.txt --out none", exitNoCluster, "no cluster found", "noise", "--estimator ase")
	nodes, _ := os.ReadFile("none/" + result.NodesFile)
	if files := filesIn("none"); slices.Contains(files, result.PositionsFile) || !slices.Contains(files, result.ResultFile) || !strings.HasPrefix(string(nodes), "node,degree\n") {
		t.Errorf("saved %v, with the columns %.20q", files, nodes)
	}
	requireOutput(t, "estimate g.txt --force", 0, "not found", "positions by corrected")
	requireOutput(t, "estimate g.txt --estimator ase --d 2", 0, "positions by ase", "signs +1, ")
	requireOutput(t, "run --n 400 --link constant:0.2", 0, "not found", "Gram error corrected", "heic")
}

func TestABadPriorIsRefusedBeforeTheFileIsRead(t *testing.T) {
	for line, cause := range map[string]string{
		"estimate x --link powerlaw":               "needs d",
		"estimate x --link threshold:1":            "tau",
		"estimate x --link cubic":                  "unknown link",
		"estimate x --nu NaN":                      "nu must",
		"estimate x --d 1":                         "d must",
		"estimate x --d 3 --max-d 4":               "max-d",
		"estimate x --estimator mle":               "needs a link",
		"estimate x --estimator ase --link linear": "no link",
		"degrees x --d 3":                          "only under a link",
		"theory --link logistic":                   "needs a number",
	} {
		requireOutput(t, line, exitBadInput, cause)
	}
}

func TestTheoryTakesATableLink(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "linear.csv", "t,f\n-1,1\n1,0\n")
	stdout, _, _ := call(t, "theory --link table:linear.csv --json")
	var got theory.Description
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || math.Abs(got.OperatorEigenvalues[1]+0.1) > 1e-6 {
		t.Errorf("got %s, %v", stdout, err)
	}
	requireOutput(t, "theory --link logistic:-5 --n 8000", 0, "the paper's formula (3)", "1 3 0.16984 0.1504", "0.0153 at n = 8000")
	requireOutput(t, "theory --link powerlaw:0.001", 0, "no linear eigenspace")
}

func TestLongRowsWrapUnderTheirName(t *testing.T) {
	s := new(sheet)
	s.row("nothing", "", "")
	s.row("name", strings.Repeat("a", 50), "", "b", strings.Repeat("c", 50))
	if want := "name            " + strings.Repeat("a", 50) + ", b,\n                " + strings.Repeat("c", 50) + "\n"; s.String() != want {
		t.Errorf("got %q", s)
	}
}

package main

import (
	"strings"
	"testing"
)

func TestBadInputGetsOneLineThatNamesIt(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "g.txt", "0 1\n1 2\n2 3\n3 4\n")
	for line, want := range map[string]string{
		"run --nu NaN":                           "nu",
		"run --nu -0.5":                          "nu",
		"run --nu half":                          "--nu",
		"run --link threshold:1":                 "tau",
		"run --link logistic:NaN":                "logistic",
		"run --link threshold":                   "needs a number",
		"run --link cubic:1":                     `"cubic:1"`,
		"run --link table:none.csv":              "none.csv",
		"run --n 0":                              "--n",
		"run --n 1.5":                            "--n",
		"run --n 1e12":                           "n must be",
		"run --n 3":                              "above d",
		"run --d 1":                              "d must be",
		"run --d 257":                            "d must be",
		"run --seed -1":                          "--seed",
		"run --threads 0":                        "--threads",
		"run --memory lots":                      "--memory",
		"run --n 1e7 --memory 100MB":             "budget",
		"run --n 50000 --solver dsyevr":          "at most",
		"run --kernel neon":                      "neon",
		"run --profile heat":                     "heat",
		"run --profile-dir p":                    "needs --profile",
		"run --profile cpu --profile-dir g.txt":  "g.txt",
		"run --overwrite":                        "needs --out",
		"run --out g.txt":                        "g.txt",
		"run --colour":                           "--colour",
		"run g.txt":                              "g.txt",
		"runn":                                   "runn",
		"spectrum g.txt --seed 2":                "--seed",
		"spectrum g.txt --dry-run":               "--dry-run",
		"spectrum g.txt --top -1":                "top",
		"spectrum g.txt --top 0":                 "top",
		"spectrum g.txt --all --top 2":           "all",
		"spectrum g.txt --all --solver krylov":   "krylov",
		"spectrum --format mtx":                  "--format",
		"spectrum missing.txt":                   "missing.txt",
		"degrees g.txt g.txt":                    "at most 1",
		"degrees --n 100 --solver krylov --json": "--solver",
	} {
		stdout, stderr, status := call(t, line)
		if status != exitBadInput || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, output %q, message %q, which should name %q", line, status, stdout, stderr, want)
		}
	}
}

func TestFlagsAreObeyedWhereverTheyStand(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "g.txt", "0 1\n1 2\n2 3\n3 4\n")
	if r := callJSON(t, "spectrum --bottom 1 g.txt --top 2 --threads 3 --kernel portable"); len(r.Eigenvalues) != 3 || r.Backend.Threads != 3 || r.Backend.Kernel != "portable" {
		t.Errorf("got %+v", r)
	}
	if r := callJSON(t, "run --n 1e3 --d 2 --nu -0.25 --link logistic:-5 --seed 010"); r.N != 1000 || r.D != 2 || *r.Nu != -0.25 || r.Link != "logistic:-5" || *r.Seed != 10 {
		t.Errorf("got %+v", r)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range newRootCommand().Commands() {
		if help, _, status := call(t, command.Name()+" --help"); status != 0 || !strings.Contains(help, "Examples:\n  rggbench "+command.Name()) {
			t.Errorf("%s: status %d, help %s", command.Name(), status, help)
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"--version":                 "rggbench version ",
		"completion bash":           "complete -o default",
		"__complete run --solver d": "dsyevr",
	} {
		if stdout, _, status := call(t, line); status != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: status %d, output %q", line, status, stdout)
		}
	}
}

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRowNamesAreDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range suite() {
		if seen[r.name()] {
			t.Errorf("two rows are named %s", r.name())
		}
		seen[r.name()] = true
	}
}

// TestTable stands shell scripts in for both sides. They log their turns and report set times.
func TestTable(t *testing.T) {
	t.Chdir(t.TempDir())
	log, _ := filepath.Abs("log")
	for name, script := range map[string]string{
		"bin/rggbench": `printf o >>` + log + `; case "$*" in *linear*) echo broken >&2; exit 1;; *logistic*) s=0.5;; *) s=0.1;; esac
			echo '{"edges": 1e9, "seconds": {"total": '$s'}}'`,
		".tools/peer/bin/python": `printf p >>` + log + `; case "$*" in *powerlaw*) e=5e8;; *) e=1e9;; esac
			case $(cat ` + log + `) in op) s=90;; opop) s=2;; *) s=3;; esac; echo '{"edges": '$e', "total_s": '$s'}'`,
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte("#!/bin/sh\n"+script), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, stderr strings.Builder
	err := run(t.Context(), &stdout, &stderr, []string{"-rows", "target/degrees --n 100000", "-repeats", "3"})
	if err == nil || !strings.Contains(err.Error(), "broken") || !strings.Contains(err.Error(), "different work") {
		t.Errorf("error: %v", err)
	}
	if turns, _ := os.ReadFile(log); string(turns) != strings.Repeat("op", 9)+"o" {
		t.Errorf("turns: %s", turns)
	}
	lines := strings.Split(strings.TrimSpace(stdout.String()), "\n")[4:]
	if len(lines) != 2 ||
		!strings.Contains(lines[0], "logistic:-5` | 500 ms | 3.00 s | 6.00× |") || !strings.HasSuffix(lines[0], "| ≥ 10× **missed** |") ||
		!strings.Contains(lines[1], "threshold:0.1` | 100 ms | 3.00 s | 30.0× |") || !strings.HasSuffix(lines[1], "| ≥ 10× |") {
		t.Errorf("table:\n%s", &stdout)
	}
}

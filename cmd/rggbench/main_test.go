package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/rggbench/engine/result"
)

const asCommand = "RGGBENCH_TEST_AS_COMMAND"

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// process returns the command with these arguments, as a process of its own.
func process(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}

// call runs a command line, whose arguments hold no spaces, in this process.
func call(t *testing.T, line string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	status = run(t.Context(), strings.Fields(line), &out, &errs)
	return out.String(), errs.String(), status
}

// callJSON runs a command line that must succeed, and returns its result.
func callJSON(t *testing.T, line string) *result.Result {
	t.Helper()
	stdout, stderr, status := call(t, line+" --json")
	r, err := result.Decode([]byte(stdout))
	if status != 0 || err != nil {
		t.Fatalf("%s: status %d, %v: %s", line, status, err, stderr)
	}
	return r
}

// write saves a file in the current directory.
func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// filesIn lists a directory, which need not exist.
func filesIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func manualPages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	top, _ := filepath.Glob("../../*.md")
	pages := map[string]string{}
	for _, path := range append(paths, top...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// The blocks of a page that are marked sh run in order, in a directory of their own. Those marked text need a checkout or a cluster.
func TestTheManualsExamplesRun(t *testing.T) {
	if testing.Short() {
		t.Skip("runs whole jobs")
	}
	command, bin, blocks := process(t), t.TempDir(), 0
	if err := os.Symlink(command.Path, filepath.Join(bin, "rggbench")); err != nil {
		t.Fatal(err)
	}
	for path, text := range manualPages(t) {
		dir := t.TempDir()
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
			shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", block[1])
			shell.Dir, shell.Env = dir, append(command.Environ(), "PATH="+bin+":"+os.Getenv("PATH"))
			if output, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%s: %v in\n%s\n%s", path, err, block[1], output)
			}
			blocks++
		}
	}
	if blocks < 10 {
		t.Errorf("only %d examples were found", blocks)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, notInAnchor := manualPages(t), regexp.MustCompile(`[^\w\n -]`)
	for path, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			headings := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(pages[target]), ""), " ", "-")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !strings.Contains(headings, "\n-"+link[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}

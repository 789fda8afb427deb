package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/rggbench/bench"
	"example.com/rggbench/kernels/lapack"
)

func TestBenchSavesAndPrints(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "bench --phase degrees --n 300,6e2 --link linear --kernel portable --threads 1 --count 2"
	table, stderr, status := call(t, line+" --out node")
	if status != 0 || !strings.Contains(strings.Join(strings.Fields(table), " "), "degrees linear portable 1 600 ") {
		t.Fatalf("status %d: %s%s", status, table, stderr)
	}
	if got := filesIn("node"); !slices.Equal(got, []string{"bench.json", "bench.txt", "scaling.svg"}) {
		t.Errorf("saved %v", got)
	}
	var saved bench.Report
	data, _ := os.ReadFile("node/bench.json")
	if err := json.Unmarshal(data, &saved); err != nil || saved.Format != bench.Format || len(saved.Measurements) != 2 || saved.Measurements[1].Pairs <= 0 {
		t.Errorf("%v: %s", err, data)
	}
	if text, _, _ := call(t, line+" --benchfmt"); strings.Count(text, "BenchmarkDegrees/link=linear/kernel=portable/threads=1/n=600 1 ") != 2 {
		t.Errorf("--benchfmt printed %s", text)
	}
	for flags, cause := range map[string]string{
		"--out node": "--overwrite", "--overwrite": "--out", "--json --benchfmt": "--benchfmt",
		"--n 5,x": "--n", "--link cubic": "cubic", "--phase all": "phase", "--kernel mmx": "mmx",
	} {
		if _, stderr, status := call(t, line+" "+flags); status != exitBadInput || !strings.Contains(stderr, cause) {
			t.Errorf("%s: status %d: %s", flags, status, stderr)
		}
	}
}

func TestInfoFollowsSlurmAndNamesTheBackend(t *testing.T) {
	cmd := process(t, "info", "--json")
	cmd.Env = append(cmd.Env, "SLURM_CPUS_PER_TASK=1", "SLURM_MEM_PER_NODE=100")
	data, err := cmd.Output()
	var m bench.Machine
	if err != nil || json.Unmarshal(data, &m) != nil || m.Threads != 1 || m.MemoryBytes != 90<<20 || m.MemorySource != "Slurm" {
		t.Errorf("%v: %s", err, data)
	}
	if table, _, status := call(t, "info"); status != 0 || !strings.Contains(table, "dense    "+lapack.Backend().Name) {
		t.Errorf("status %d: %s", status, table)
	}
}

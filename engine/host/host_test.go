package host

import (
	"runtime"
	"testing"
	"testing/fstest"
)

const gib = 1 << 30

type texts = map[string]string

func TestLimits(t *testing.T) {
	const cores, free = 64, 100 * gib
	allCores, allFree := Limit{cores, "cores"}, Limit{free, "free memory"}
	for name, c := range map[string]struct {
		files, env      texts
		threads, memory Limit
	}{
		"bare machine": {threads: allCores, memory: allFree},
		"v2 without limits": {
			files: texts{
				"proc/self/cgroup":           "0::/a\n",
				"sys/fs/cgroup/a/cpu.max":    "max 100000\n",
				"sys/fs/cgroup/a/memory.max": "max\n",
			},
			threads: allCores, memory: allFree,
		},
		"v2 limits on an ancestor, page cache not counted": {
			files: texts{
				"proc/self/cgroup":                  "0::/job/step/task\n",
				"sys/fs/cgroup/job/step/memory.max": "max\n",
				"sys/fs/cgroup/job/step/cpu.max":    "800000 100000\n",
				"sys/fs/cgroup/job/cpu.max":         "250000 100000\n",
				"sys/fs/cgroup/job/memory.max":      "8589934592\n",
				"sys/fs/cgroup/job/memory.stat":     "anon_thp 7\nanon 1073741824\nfile 5368709120\nshmem 1073741824\n",
			},
			threads: Limit{3, "cgroup"}, memory: Limit{6 * gib, "cgroup"},
		},
		"v2 throttled below its maximum": {
			files: texts{
				"proc/self/cgroup":          "0::/\n",
				"sys/fs/cgroup/memory.max":  "8589934592\n",
				"sys/fs/cgroup/memory.high": "2147483648\n",
			},
			threads: allCores, memory: Limit{2 * gib, "cgroup"},
		},
		"v1 container that mounts its own group as the root": {
			files: texts{
				"proc/self/cgroup":                           "5:cpuset:/\n4:memory:/docker/x\n3:cpu,cpuacct:/docker/x\n0::/\n",
				"sys/fs/cgroup/cpu/cpu.cfs_quota_us":         "50000\n",
				"sys/fs/cgroup/cpu/cpu.cfs_period_us":        "100000\n",
				"sys/fs/cgroup/memory/memory.limit_in_bytes": "4294967296\n",
				"sys/fs/cgroup/memory/memory.stat":           "rss 5\ntotal_rss 1073741824\n",
			},
			threads: Limit{1, "cgroup"}, memory: Limit{3 * gib, "cgroup"},
		},
		"v1 without limits": {
			files: texts{
				"proc/self/cgroup":                           "4:memory:/\n3:cpu:/\n",
				"sys/fs/cgroup/cpu/cpu.cfs_quota_us":         "-1\n",
				"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
			},
			threads: allCores, memory: allFree,
		},
		"Slurm by task": {
			env:     texts{"SLURM_CPUS_PER_TASK": "4", "SLURM_CPUS_ON_NODE": "16", "SLURM_MEM_PER_CPU": "512"},
			threads: Limit{4, "Slurm"}, memory: Limit{2 * gib, "Slurm"},
		},
		"Slurm by node": {
			env:     texts{"SLURM_CPUS_ON_NODE": "16", "SLURM_MEM_PER_NODE": "3072"},
			threads: Limit{16, "Slurm"}, memory: Limit{3 * gib, "Slurm"},
		},
		"Slurm gives the whole node": {
			env:     texts{"SLURM_CPUS_ON_NODE": "128", "SLURM_MEM_PER_NODE": "0"},
			threads: allCores, memory: allFree,
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := fstest.MapFS{}
			for name, text := range c.files {
				root[name] = &fstest.MapFile{Data: []byte(text)}
			}
			s := system{root, func(key string) string { return c.env[key] }}
			if got := s.threads(cores); got != c.threads {
				t.Errorf("threads = %v, want %v", got, c.threads)
			}
			if got := s.memory(free); got != c.memory {
				t.Errorf("memory = %v, want %v", got, c.memory)
			}
		})
	}
}

func TestThisMachine(t *testing.T) {
	if got := Threads(); got < 1 || got > runtime.GOMAXPROCS(0) {
		t.Errorf("Threads() = %d of %d", got, runtime.GOMAXPROCS(0))
	}
	if got := Memory(); got <= 0 || got >= MemoryLimit().Value {
		t.Errorf("Memory() = %d of %v", got, MemoryLimit())
	}
}

func TestPeakFollowsTouchedMemory(t *testing.T) {
	block := make([]byte, PeakBytes()+32<<20)
	for i := 0; i < len(block); i += 1024 {
		block[i] = 1
	}
	if got := PeakBytes(); got < int64(len(block)) {
		t.Errorf("PeakBytes() = %d after touching %d", got, len(block))
	}
}

func BenchmarkFirstCall(b *testing.B) {
	for b.Loop() {
		this.threads(1)
		this.memory(freeBytes())
	}
}

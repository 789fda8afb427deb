package host

import (
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"sync"
)

// A Limit is the tightest bound on a resource, and who set it.
type Limit struct {
	Value  int64  `json:"value"`
	Source string `json:"source"`
}

// tighten lowers l to value. A value that is not positive is no bound.
func (l *Limit) tighten(value int64, source string) {
	if value > 0 && (l.Value == 0 || value < l.Value) {
		*l = Limit{value, source}
	}
}

// Threads is the default number of threads.
func Threads() int { return int(ThreadLimit().Value) }

// Memory is the default memory budget in bytes. It leaves a tenth of [MemoryLimit]
// to the runtime and to other processes.
func Memory() int64 { return MemoryLimit().Value / 10 * 9 }

// ThreadLimit is the least of GOMAXPROCS, the CPU quotas of the process's control
// groups, and Slurm's allocation, as they were on the first call.
func ThreadLimit() Limit { return threadLimit() }

// MemoryLimit is the least of the free memory, the room left in the process's control
// groups, and Slurm's allocation, in bytes, as they were on the first call.
func MemoryLimit() Limit { return memoryLimit() }

var (
	this        = system{os.DirFS("/"), os.Getenv}
	threadLimit = sync.OnceValue(func() Limit { return this.threads(runtime.GOMAXPROCS(0)) })
	memoryLimit = sync.OnceValue(func() Limit { return this.memory(freeBytes()) })
)

// A system is the files and environment that limits are read from.
type system struct {
	root   fs.FS
	getenv func(string) string
}

func (s system) threads(cores int) Limit {
	l := Limit{int64(cores), "cores"}
	for _, g := range s.cgroups("cpu") {
		l.tighten(g.cpus(), "cgroup")
	}
	l.tighten(s.slurmCPUs(), "Slurm")
	return l
}

func (s system) memory(free int64) Limit {
	const mib = 1 << 20
	l := Limit{free, "free memory"}
	for _, g := range s.cgroups("memory") {
		l.tighten(g.room(), "cgroup")
	}
	l.tighten(number(s.getenv("SLURM_MEM_PER_NODE"))*mib, "Slurm")
	l.tighten(number(s.getenv("SLURM_MEM_PER_CPU"))*mib*s.slurmCPUs(), "Slurm")
	return l
}

// slurmCPUs is 0 outside a job. Slurm sets SLURM_CPUS_PER_TASK only on request.
func (s system) slurmCPUs() int64 {
	if cpus := number(s.getenv("SLURM_CPUS_PER_TASK")); cpus > 0 {
		return cpus
	}
	return number(s.getenv("SLURM_CPUS_ON_NODE"))
}

// number is 0 for all that means no limit: "", "max", "-1".
func number(text string) int64 {
	v, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return max(v, 0)
}

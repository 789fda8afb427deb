package bench

import (
	"cmp"
	"runtime"

	"github.com/klauspost/cpuid/v2"

	"example.com/rggbench/engine"
	"example.com/rggbench/engine/host"
	"example.com/rggbench/kernels"
	"example.com/rggbench/kernels/lapack"
)

// Machine describes this build, and what it finds of the computer that it runs on.
type Machine struct {
	Version string `json:"version"`
	Go      string `json:"go"`
	OS      string `json:"os"`
	Arch    string `json:"arch"`

	CPU     string `json:"cpu"`
	L1Bytes int    `json:"l1_bytes,omitempty"` // a core's data cache
	L2Bytes int    `json:"l2_bytes,omitempty"`
	L3Bytes int    `json:"l3_bytes,omitempty"`

	Kernel    string      `json:"kernel"`  // the default tier
	Kernels   []string    `json:"kernels"` // all that the CPU can run, slowest first
	BLAS      lapack.Info `json:"blas"`
	DenseMaxN int         `json:"dense_max_n"`

	Threads       int    `json:"threads"`
	ThreadsSource string `json:"threads_source"`
	MemoryBytes   int64  `json:"memory_bytes"` // the default budget
	MemorySource  string `json:"memory_source"`
}

// Describe returns this machine.
func Describe() Machine {
	cache := cpuid.CPU.Cache
	m := Machine{
		Version: engine.Version(), Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH,
		CPU:     cmp.Or(cpuid.CPU.BrandName, "unknown"),
		L1Bytes: max(0, cache.L1D), L2Bytes: max(0, cache.L2), L3Bytes: max(0, cache.L3),
		BLAS: lapack.Backend(), DenseMaxN: lapack.MaxN,
		Threads: host.Threads(), ThreadsSource: host.ThreadLimit().Source,
		MemoryBytes: host.Memory(), MemorySource: host.MemoryLimit().Source,
	}
	for _, tier := range kernels.Available() {
		m.Kernel, m.Kernels = tier.Name, append(m.Kernels, tier.Name)
	}
	return m
}

package host

import (
	"os"
	"syscall"
)

const kib = 1 << 10

// PeakBytes is the most resident memory that the process has held.
func PeakBytes() int64 {
	// Unlike getrusage, this does not inherit the peak of the parent process.
	return field(this.read("proc/self/status"), "VmHWM:") * kib
}

// ResetPeak starts [PeakBytes] again from what the process holds now, where the system allows it.
func ResetPeak() { _ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) }

func freeBytes() int64 {
	if available := field(this.read("proc/meminfo"), "MemAvailable:"); available > 0 {
		return available * kib
	}
	var info syscall.Sysinfo_t // a chroot may have no /proc
	_ = syscall.Sysinfo(&info) // fails only on a bad address
	return int64(info.Freeram) * int64(info.Unit)
}

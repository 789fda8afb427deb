package host

import "golang.org/x/sys/unix"

// PeakBytes is the most resident memory that the process has held.
func PeakBytes() int64 {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // fails only on bad arguments
	return usage.Maxrss
}

// ResetPeak does nothing: macOS cannot start [PeakBytes] again.
func ResetPeak() {}

// freeBytes is half of the machine's memory: macOS keeps next to none free, and compresses on demand.
func freeBytes() int64 {
	total, _ := unix.SysctlUint64("hw.memsize")
	return int64(total / 2)
}

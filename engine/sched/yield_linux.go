package sched

import "syscall"

// yieldCore lets another thread have this core, in case the one that is awaited shares it.
func yieldCore() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }

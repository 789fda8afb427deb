package pages

import "golang.org/x/sys/unix"

// adviseHuge only advises: where the kernel declines, small pages serve.
func adviseHuge(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }

// Package pages allocates the engine's large buffers. It imports nothing of the project.
package pages

import "unsafe"

// Make is make([]T, n) on huge pages where the system offers them. A page fault
// then maps 2 MiB instead of 4 KiB, which would cost more than sampling it.
func Make[T any](n int) []T {
	const worthwhile = 2 << 20
	s := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(s[0]); size >= worthwhile {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

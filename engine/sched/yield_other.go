//go:build !linux

package sched

func yieldCore() {}

//go:build !amd64 || purego

package kernels

import "github.com/klauspost/cpuid/v2"

func vectorTiers(*cpuid.CPUInfo) []*Tier { return nil }

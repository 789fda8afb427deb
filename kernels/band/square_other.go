//go:build !amd64 || purego

package band

func kernelsFor(int) squareKernels { return portable }

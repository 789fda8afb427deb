//go:build openblas && cgo

package lapack

/*
#cgo !bundledlapacke LDFLAGS: -llapacke
#cgo LDFLAGS: -lopenblas

char *openblas_get_config(void);
char *openblas_get_corename(void);
void openblas_set_num_threads(int);

// OpenBLAS calls this itself before a fork, and starts its threads again when it next needs
// them. A build without threads lacks it.
int blas_thread_shutdown_(void) __attribute__((weak));

static void stop_threads(void) {
	openblas_set_num_threads(1);
	if (blas_thread_shutdown_) blas_thread_shutdown_();
}
*/
import "C"

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sync/semaphore"
)

var (
	// config is like "OpenBLAS 0.3.21 DYNAMIC_ARCH Haswell MAX_THREADS=64".
	config     = strings.Fields(C.GoString(C.openblas_get_config()))
	maxThreads = configuredThreads()
	// The thread count is global, and OpenBLAS has buffers for only so many callers.
	callers = semaphore.NewWeighted(maxThreads)
)

// OpenBLAS's idle threads spin for some 70 ms after it loads and after each call, and would take
// the cores from goroutines. So they exist only during a solve.
func init() { C.stop_threads() }

func configuredThreads() int64 {
	for _, word := range config {
		if value, ok := strings.CutPrefix(word, "MAX_THREADS="); ok {
			if threads, err := strconv.ParseInt(value, 10, 64); err == nil {
				return threads
			}
		}
	}
	return 1 // a serial build, which is not safe for concurrent callers
}

// Backend describes the library that does the work.
func Backend() Info {
	return Info{Name: "OpenBLAS", Version: config[1], Core: C.GoString(C.openblas_get_corename())}
}

// acquire waits until a solve may run on that many threads.
func acquire(ctx context.Context, threads int) (release func(), err error) {
	if threads <= 1 {
		return func() { callers.Release(1) }, callers.Acquire(ctx, 1)
	}
	if err := callers.Acquire(ctx, maxThreads); err != nil {
		return nil, err
	}
	C.openblas_set_num_threads(C.int(threads))
	return func() {
		C.stop_threads()
		callers.Release(maxThreads)
	}, nil
}

// UseBestCore executes the program again with OPENBLAS_CORETYPE set, if OpenBLAS has chosen
// kernels for narrower vectors than the CPU has, and the variable is not set already. OpenBLAS reads
// it only as it loads, so call this first in main. It returns if there is nothing to do, or on failure,
// after which the weaker kernels still serve.
func UseBestCore() error {
	const variable = "OPENBLAS_CORETYPE"
	if _, set := os.LookupEnv(variable); set {
		return nil
	}
	core := betterCore(config, Backend().Core, cpuid.CPU.Supports)
	if core == "" {
		return nil
	}
	program, err := os.Executable()
	if err == nil {
		err = syscall.Exec(program, os.Args, append(os.Environ(), variable+"="+core))
	}
	return fmt.Errorf("restarting with %s=%s: %w", variable, core, err)
}

// Command rggbench samples random geometric graphs on the Euclidean ball and
// recovers their geometry. Each subcommand parses its flags, calls the engine and prints.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/kernels/lapack"
)

// The exit statuses.
const (
	exitFailed    = 1
	exitBadInput  = 2
	exitNoCluster = 3
	exitSignalled = 128 // plus the signal
)

// exitError is an error with a status of its own.
type exitError struct {
	error
	status int
}

func main() {
	if err := lapack.UseBestCore(); err != nil {
		fmt.Fprintln(os.Stderr, "rggbench:", err)
	}
	prepareHeap()
	os.Exit(run(untilSignal(), os.Args[1:], os.Stdout, os.Stderr))
}

// untilSignal returns a context that ends at the first signal to stop. Later ones
// are ignored, because Slurm may send two, and the first is being obeyed.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGUSR1)
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		cancel(exitError{fmt.Errorf("stopped by signal %d (%v)", number, number), exitSignalled + int(number)})
	}()
	return ctx
}

// run executes one command line and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	err := execute(ctx, args, stdout, stderr)
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, "rggbench:", err)
	if exit, ok := errors.AsType[exitError](errors.Join(context.Cause(ctx), err)); ok {
		return exit.status
	}
	if input.Is(err) {
		return exitBadInput
	}
	return exitFailed
}

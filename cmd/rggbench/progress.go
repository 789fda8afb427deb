package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"example.com/rggbench/engine/sched"
)

// showProgress returns a context whose phases and passes are shown on w until stop is called.
func showProgress(ctx context.Context, w io.Writer, quiet bool) (_ context.Context, stop func()) {
	if quiet {
		return ctx, func() {}
	}
	progress := new(sched.Progress)
	return sched.WithProgress(ctx, progress), watch(w, func() (string, float64) {
		s := progress.Status()
		if s.Pass > 1 {
			return fmt.Sprintf("%s, pass %d", s.Phase, s.Pass), s.Fraction
		}
		return s.Phase, s.Fraction
	})
}

// watch shows a status until stop is called: as a bar on a terminal, and in a
// log as lines that come ever more rarely. A short job shows nothing.
func watch(w io.Writer, status func() (text string, fraction float64)) (stop func()) {
	const steps = 1000
	began, wait := time.Now(), 5*time.Second
	show := func(text string, fraction float64) {
		if 0 < fraction && fraction < 1 {
			text += fmt.Sprintf(", at %d%%", int(100*fraction))
		}
		fmt.Fprintf(w, "rggbench: %v: %s\n", time.Since(began).Round(time.Second), text)
		wait = min(2*wait, time.Minute)
	}
	var bar *progressbar.ProgressBar
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		wait = 400 * time.Millisecond
		show = func(text string, fraction float64) {
			if bar == nil {
				bar = progressbar.NewOptions(steps+1, progressbar.OptionSetWriter(w), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
			}
			bar.Describe(text)
			_ = bar.Set(int(fraction * steps)) // a job does not fail for its bar
			wait = 100 * time.Millisecond
		}
	}
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			select {
			case <-time.After(wait):
				show(status())
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		watcher.Wait()
		if bar != nil {
			_ = bar.Clear()
		}
	}
}

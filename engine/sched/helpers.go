package sched

import (
	"context"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// linger is how long a goroutine spins, for its next task or for its helpers, before it lets its core sleep.
// Waking a core can take as long as a whole pass over a small graph.
const linger = 200 * time.Microsecond

// together calls work(0), and meanwhile work(1) to work(count−1) on other goroutines, as
// far as those start before it returns. It waits for the ones that did.
func together(ctx context.Context, count int, work func(worker int)) {
	var working sync.RWMutex // once this call holds it, no more can start
	for worker := 1; worker < count; worker++ {
		hand(&task{ctx, &working, work, worker})
	}
	work(0)
	if !spin(working.TryLock) {
		working.Lock()
	}
}

type task struct {
	labels  context.Context
	working *sync.RWMutex
	work    func(worker int)
	worker  int
}

// A helper is a goroutine that does tasks for as long as they keep coming.
type helper struct{ next atomic.Pointer[task] }

// idle holds the helpers that are awake and have no task.
var idle struct {
	sync.Mutex
	helpers []*helper
}

// hand gives a task to an idle helper, or else to a new one.
func hand(t *task) {
	idle.Lock()
	defer idle.Unlock()
	if last := len(idle.helpers) - 1; last >= 0 {
		idle.helpers[last].next.Store(t)
		idle.helpers = idle.helpers[:last]
	} else {
		go new(helper).serve(t)
	}
}

func (h *helper) serve(t *task) {
	for ; t != nil; t = h.next.Swap(nil) {
		started := t.working.TryRLock()
		if started {
			pprof.SetGoroutineLabels(t.labels)
			t.work(t.worker)
		}
		stays := h.enlist() // before its caller can go on, and look for it
		if started {
			t.working.RUnlock()
		}
		if stays && !spin(func() bool { return h.next.Load() != nil }) {
			h.retire()
		}
	}
}

// enlist makes h idle, unless that would leave no core for other goroutines.
func (h *helper) enlist() bool {
	cores := runtime.GOMAXPROCS(0)
	idle.Lock()
	defer idle.Unlock()
	if len(idle.helpers)+1 >= cores {
		return false
	}
	idle.helpers = append(idle.helpers, h)
	return true
}

func (h *helper) retire() {
	idle.Lock()
	defer idle.Unlock()
	idle.helpers = slices.DeleteFunc(idle.helpers, func(other *helper) bool { return other == h })
}

// spin reports whether done comes true while it is worth staying awake.
func spin(done func() bool) bool {
	if done() {
		return true
	}
	for began := time.Now(); time.Since(began) < linger; yieldCore() {
		if done() {
			return true
		}
	}
	return false
}

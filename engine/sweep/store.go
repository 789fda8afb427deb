package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
)

// Store is the state of a sweep at one moment.
type Store struct {
	Plan     *Plan // that of the task which started last
	PlanFile string
	Shards   int // the N of that task's shard

	// Finished has each finished run once, in the order of a table. It keeps
	// runs that an earlier plan had and this one has not.
	Finished   []Record
	Unfinished []Unfinished
	Notices    []string
}

// Unfinished is a run of the plan that has no result.
type Unfinished struct {
	Run
	Seed  uint64 `json:"seed"`
	Shard int    `json:"shard"`
	Error string `json:"error"` // of the last attempt; empty if none has ended
}

// Load reads the store in dir. Tasks may be writing to it.
func Load(ctx context.Context, dir string, threads int) (*Store, error) {
	h, err := readHistory(ctx, dir, threads, true)
	if err != nil {
		return nil, err
	}
	if h.latest == nil {
		return nil, input.Errorf("%s holds no sweep: give the directory that was the --out of rggbench sweep", dir)
	}
	plan := h.latest.Plan
	if err := h.admit(dir, plan.Settings); err != nil {
		return nil, err
	}
	s := &Store{Plan: plan, PlanFile: h.latest.PlanFile, Shards: h.latest.Shard.Count, Finished: h.finished}
	slices.SortFunc(s.Finished, func(a, b Record) int { return plan.compare(a.Run, b.Run) })
	for run, shard := range plan.deal(s.Shards) {
		if !h.done[run] {
			s.Unfinished = append(s.Unfinished, Unfinished{run, plan.SeedOf(run), shard, h.failures[run]})
		}
	}
	slices.SortFunc(s.Unfinished, func(a, b Unfinished) int { return plan.compare(a.Run, b.Run) })
	s.Notices = h.notices(plan.Size() - len(s.Unfinished))
	return s, nil
}

// history is all the journals of a store, merged. Of two results of one run,
// that in the older journal counts.
type history struct {
	latest   *header
	settings *Settings // of the finished runs; nil while there are none
	finished []Record  // only when results were asked for
	done     map[Run]bool
	failures map[Run]string
	versions map[string]bool
	damage   []string
}

func readHistory(ctx context.Context, dir string, threads int, withResults bool) (*history, error) {
	h := &history{done: map[Run]bool{}, failures: map[Run]string{}, versions: map[string]bool{}}
	entries, err := os.ReadDir(filepath.Join(dir, journalDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, input.Errorf("cannot read %s: %w", dir, result.Reason(err))
	}
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) != journalExt || strings.HasPrefix(name, ".") {
			continue
		}
		path := filepath.Join(dir, journalDir, entry.Name())
		c, err := readJournal(ctx, path, threads, withResults)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case errors.Is(err, fs.ErrNotExist): // its task could not write the header, and removed it
		case err != nil:
			return nil, fmt.Errorf("cannot read %s: %w", path, result.Reason(err))
		}
		if err := h.merge(path, c); err != nil {
			return nil, err
		}
	}
	return h, nil
}

func (h *history) merge(path string, c contents) error {
	if c.header == nil {
		if c.damaged > 0 {
			h.damage = append(h.damage, fmt.Sprintf("%s is ignored: its first line is damaged", path))
		}
		return nil
	}
	if c.damaged > 0 {
		h.damage = append(h.damage, fmt.Sprintf("%s has damaged lines (%d), which are ignored", path, c.damaged))
	}
	if h.latest == nil || c.header.Started.After(h.latest.Started) {
		h.latest = c.header
	}
	if slices.ContainsFunc(c.records, func(r Record) bool { return r.Error == "" }) {
		if err := h.bind(path, c.header.Plan.Settings); err != nil {
			return err
		}
	}
	for _, r := range c.records {
		switch {
		case r.Error != "":
			h.failures[r.Run] = r.Error
		case !h.done[r.Run]:
			h.done[r.Run], h.versions[r.Version] = true, true
			if r.Result != nil {
				h.finished = append(h.finished, r)
			}
		}
	}
	return nil
}

// bind makes s the settings of the store. Journals disagree only if they were
// copied in, or their tasks started together on an empty store.
func (h *history) bind(path string, s Settings) error {
	if h.settings == nil {
		first := s
		first.Tables = map[string]string{}
		h.settings = &first
	}
	if difference := h.settings.differenceFrom(s); difference != "" {
		return input.Errorf("%s has runs made with %s, unlike the older files beside it: move it to another directory", path, difference)
	}
	maps.Copy(h.settings.Tables, s.Tables)
	return nil
}

// admit returns an input error unless runs under s may join the finished ones.
func (h *history) admit(dir string, s Settings) error {
	if h.settings != nil {
		if difference := s.differenceFrom(*h.settings); difference != "" {
			return input.Errorf("%s has runs made with %s: change the plan back, or sweep into another directory", dir, difference)
		}
	}
	return nil
}

// notices tells what is unusual in a store, given how many of its finished runs are planned.
func (h *history) notices(planned int) []string {
	notices := slices.Clone(h.damage)
	if extra := len(h.done) - planned; extra > 0 {
		notices = append(notices, fmt.Sprintf("finished runs that only an earlier plan had: %d; reports include them", extra))
	}
	if len(h.versions) > 1 {
		versions := strings.Join(slices.Sorted(maps.Keys(h.versions)), ", ")
		notices = append(notices, "the runs come from more than one version of rggbench: "+versions)
	}
	return notices
}

package sweep

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
	"example.com/rggbench/engine/sched"
)

// Format is the version of the store. It must also rise when [result.Format] does.
const Format = 1

const (
	journalDir = "runs"
	journalExt = ".jsonl"
)

// header is the first line of a journal.
type header struct {
	Format   int       `json:"format"`
	Started  time.Time `json:"started"`
	PlanFile string    `json:"plan_file"`
	Plan     *Plan     `json:"plan"`
	Shard    Shard     `json:"shard"`
}

// Record is every other line of a journal: one attempt at a run.
type Record struct {
	Attempt
	Result *result.Result `json:"result,omitempty"` // nil if the run failed
}

// Attempt tells which run was tried, by what, and how it ended.
type Attempt struct {
	Format int `json:"format"`
	Run
	Version string `json:"version"` // of the engine
	Host    string `json:"host"`
	Error   string `json:"error,omitempty"`
}

// journal is a file that one task, and no other, adds lines to.
type journal struct {
	mu    sync.Mutex
	file  *os.File
	dirty bool
	err   error // the first failure; nothing may follow a line that was cut short
}

// createJournal makes a new journal whose header is on the disk. Names sort by age.
func createJournal(store string, h header) (*journal, error) {
	dir := filepath.Join(store, journalDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", dir, result.Reason(err))
	}
	name := fmt.Sprintf("%s-shard%d-%s%s", h.Started.Format("20060102T150405.000Z"), h.Shard.Index, rand.Text()[:10], journalExt)
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", dir, result.Reason(err))
	}
	j := &journal{file: file}
	line, err := json.Marshal(h)
	if err == nil {
		err = j.add(line)
	}
	if err == nil {
		err = j.sync()
	}
	if err != nil {
		_, _ = file.Close(), os.Remove(file.Name()) // readers would ignore it anyway
		return nil, err
	}
	return j, nil
}

// add hands a line to the kernel, where it outlives the process.
func (j *journal) add(line []byte) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err != nil {
		return j.err
	}
	_, err := j.file.Write(append(line, '\n'))
	j.dirty = true
	return j.fail(err)
}

// sync makes the lines so far outlive the node, and shows them to other nodes.
// NFS and Lustre may report a full disk only now. It does not hold up add.
func (j *journal) sync() error {
	j.mu.Lock()
	dirty := j.dirty
	j.dirty = false
	j.mu.Unlock()
	var err error
	if dirty {
		err = j.file.Sync()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.fail(err)
}

// close returns the journal's first failure. No other call may be running.
func (j *journal) close() error {
	_ = j.sync() // remembered in j.err
	return j.fail(j.file.Close())
}

func (j *journal) fail(err error) error {
	if j.err == nil && err != nil {
		j.err = fmt.Errorf("cannot write %s: %w", j.file.Name(), result.Reason(err))
	}
	return j.err
}

// contents is what could be read of a journal.
type contents struct {
	header  *header // nil if it is missing or damaged
	records []Record
	damaged int // whole lines that make no sense, as a node's crash can leave
}

// readJournal reads a journal, which may be growing. A last line with no end
// is being written or was cut short, and is ignored.
func readJournal(ctx context.Context, path string, threads int, withResults bool) (c contents, err error) {
	file, err := os.Open(path)
	if err != nil {
		return c, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	reader := bufio.NewReaderSize(file, 256<<10)

	lines, err := readLines(reader, 1)
	if err != nil || len(lines) == 0 {
		return c, err
	}
	if c.header, err = parseHeader(lines[0]); c.header == nil {
		c.damaged++
		return c, err
	}
	const batch = 4096
	for len(lines) > 0 {
		if lines, err = readLines(reader, batch); err != nil {
			return c, err
		}
		records := make([]Record, len(lines))
		err = sched.For(ctx, threads, len(lines), func(_, k int) { records[k] = parseRecord(lines[k], withResults) })
		if err != nil {
			return c, err
		}
		for _, r := range records {
			if r.Format == 0 {
				c.damaged++
			} else {
				c.records = append(c.records, r)
			}
		}
		if len(lines) < batch { // reading on could start in the middle of a line
			break
		}
	}
	return c, nil
}

// readLines returns count whole lines, or fewer at the end of the file.
func readLines(reader *bufio.Reader, count int) (lines [][]byte, err error) {
	for len(lines) < count {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(bytes.TrimSpace(line)) > 0 {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

// parseHeader returns nil, and no error, for a damaged line.
func parseHeader(line []byte) (*header, error) {
	h := new(header)
	err := json.Unmarshal(line, h) // it sets Format even if a later release changed other fields' types
	if h.Format > Format {
		return nil, input.Errorf("it has format %d and this release reads up to %d: use a newer rggbench", h.Format, Format)
	}
	if sound := err == nil && h.Format > 0 && h.Plan != nil && h.Plan.valid() && h.Shard.validate() == nil; !sound {
		h = nil
	}
	return h, nil
}

// parseRecord returns the zero Record for a damaged line.
func parseRecord(line []byte, withResult bool) (r Record) {
	var into any = &r.Attempt
	if withResult {
		into = &r
	}
	if json.Unmarshal(line, into) != nil || r.N == 0 || withResult && r.Error == "" && r.Result == nil {
		return Record{}
	}
	return r
}

package result

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"

	"example.com/rggbench/engine/input"
)

// File is a file to be written. Write is given a buffered writer that fails
// once the context has ended. The writer keeps its first error and the file
// then fails, so Write need only look at errors in order to stop early.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// WriteFile is [WriteFiles] for one file.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	return WriteFiles(ctx, File{path, write})
}

// WriteFiles writes the files concurrently under temporary names, and when all
// are safely on disk gives them their names, in order. After a failure or the
// end of ctx, nothing new is left and older files are as they were.
//
// Missing directories are made. A file that is replaced keeps its permissions,
// and a symbolic link is followed. A device or a pipe is written directly.
func WriteFiles(ctx context.Context, files ...File) (err error) {
	var made []string
	outputs := make([]output, 0, len(files))
	defer func() {
		for _, out := range outputs {
			_ = out.discard() // does nothing after commit
		}
		for k := len(made) - 1; k >= 0 && err != nil; k-- {
			_ = os.Remove(made[k]) // fails, rightly, if another process has used it since
		}
	}()
	for _, file := range files {
		_, missing := existingAncestor(filepath.Dir(file.Name))
		made = append(made, missing...)
		out, err := create(file.Name)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Name, Reason(err))
		}
		outputs = append(outputs, out)
	}

	writers, writing := errgroup.WithContext(ctx)
	for k, file := range files {
		writers.Go(func() error { return outputs[k].fill(writing, file) })
	}
	err = writers.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for k := 0; k < len(files) && err == nil; k++ {
		if err = outputs[k].commit(); err != nil {
			err = fmt.Errorf("cannot write %s: %w", files[k].Name, Reason(err))
		}
	}
	return err
}

// CheckFile returns an input error if path cannot be written, or would replace
// a file without overwrite. It is for use before any work, and leaves nothing behind.
func CheckFile(path string, overwrite bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return input.Errorf("cannot write %s: %w", path, Reason(err))
	case info.IsDir():
		return input.Errorf("cannot write %s: it is a directory", path)
	case !info.Mode().IsRegular():
		return nil
	case !overwrite:
		return input.Errorf("%s exists: use --overwrite to replace it", path)
	}
	dir, _ := existingAncestor(filepath.Dir(followLinks(path)))
	probe, err := os.CreateTemp(dir, ".rggbench")
	if err != nil {
		return input.Errorf("cannot write in %s: %w", dir, Reason(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Reason strips the operation and the path from an error of the file system,
// for a message that names the file itself.
func Reason(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	return err
}

// output is an open file that does not yet count as written.
type output struct {
	file                  io.Writer
	sync, commit, discard func() error
}

func create(path string) (output, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		return output{device, func() error { return nil }, device.Close, device.Close}, err
	}
	path = followLinks(path)
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return output{}, err
	}
	pending, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(dir), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return output{}, err
	}
	return output{pending, pending.Sync, pending.CloseAtomicallyReplace, pending.Cleanup}, nil
}

func (out output) fill(ctx context.Context, file File) error {
	disk := &flusher{ctx: ctx, output: out}
	disk.flushes.SetLimit(1)
	w := bufio.NewWriterSize(disk, 256<<10)
	err := file.Write(w)
	if err == nil {
		err = w.Flush()
	}
	if err = cmp.Or(err, disk.flushes.Wait()); err == nil {
		err = out.sync() // some file systems report a full disk only now
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file.Name, Reason(err))
	}
	return nil
}

// flusher writes until its context ends. It keeps the disk busy meanwhile, so that little is left to flush at the end.
type flusher struct {
	ctx context.Context
	output
	unflushed int
	flushes   errgroup.Group
}

func (f *flusher) Write(p []byte) (int, error) {
	const worthFlushing = 8 << 20
	if f.ctx.Err() != nil {
		return 0, context.Cause(f.ctx)
	}
	n, err := f.file.Write(p)
	if f.unflushed += n; f.unflushed >= worthFlushing && f.flushes.TryGo(f.sync) {
		f.unflushed = 0
	}
	return n, err
}

func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// existingAncestor returns the nearest of dir and its parents that exists, and
// those below it that do not, outermost first.
func existingAncestor(dir string) (existing string, missing []string) {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return dir, nil
	}
	existing, missing = existingAncestor(filepath.Dir(dir))
	return existing, append(missing, dir)
}

// Package spool holds bytes for as long as a request needs them: in memory while they are few,
// and then in a file that has no name, so that not even a crash leaves anything behind.
package spool

import (
	"errors"
	"io"
	"os"
	"sync"
)

// File is written from start to end, and can be read meanwhile.
type File struct {
	dir string
	// inMemory is the most bytes that stay off the disk.
	inMemory int

	mu     sync.Mutex
	grown  sync.Cond
	memory []byte
	disk   *os.File
	size   int64
	// ended is why no more will be written.
	ended error
}

// New makes an empty file, on the disk of a folder.
func New(dir string) *File { return newFile(dir, 1<<20) }

func newFile(dir string, inMemory int) *File {
	f := &File{dir: dir, inMemory: inMemory}
	f.grown.L = &f.mu
	return f
}

func (f *File) Write(data []byte) (n int, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.grown.Broadcast()
	if f.disk == nil && len(f.memory)+len(data) > f.inMemory {
		if err := f.spill(); err != nil {
			return 0, err
		}
	}
	if f.disk == nil {
		f.memory, n = append(f.memory, data...), len(data)
	} else {
		n, err = f.disk.Write(data)
	}
	f.size += int64(n)
	return n, err
}

func (f *File) spill() error {
	disk, err := os.CreateTemp(f.dir, "spool-")
	if err != nil {
		return err
	}
	if err = os.Remove(disk.Name()); err == nil {
		_, err = disk.Write(f.memory)
	}
	if err != nil {
		return errors.Join(err, disk.Close())
	}
	f.disk, f.memory = disk, nil
	return nil
}

// ReadAt reads what has been written so far.
func (f *File) ReadAt(into []byte, at int64) (int, error) {
	f.mu.Lock()
	disk, memory := f.disk, f.memory
	f.mu.Unlock()
	if disk != nil {
		return disk.ReadAt(into, at)
	}
	if n := copy(into, memory[min(at, int64(len(memory))):]); n < len(into) {
		return n, io.EOF
	}
	return len(into), nil
}

// Size returns how much has been written.
func (f *File) Size() int64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.size
}

// From reads what has been written, from an offset on.
func (f *File) From(at int64) *io.SectionReader { return io.NewSectionReader(f, at, f.Size()-at) }

// End tells those who follow the file that nothing more will come: because it is whole, or else why not.
func (f *File) End(failure error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ended = failure; failure == nil {
		f.ended = io.EOF
	}
	f.grown.Broadcast()
}

// Follow reads the file from its start, and waits for what is still to be written. It reports a failure at once.
func (f *File) Follow() io.Reader { return &follower{file: f} }

type follower struct {
	file *File
	at   int64
}

func (r *follower) Read(into []byte) (int, error) {
	f := r.file
	f.mu.Lock()
	for r.at == f.size && f.ended == nil {
		f.grown.Wait()
	}
	left, ended := f.size-r.at, f.ended
	f.mu.Unlock()
	if left == 0 || ended != nil && ended != io.EOF { //nolint:errorlint // A failure may wrap an EOF.
		return 0, ended
	}
	n, err := f.ReadAt(into[:min(int64(len(into)), left)], r.at)
	r.at += int64(n)
	return n, err
}

// Close gives the space back.
func (f *File) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.disk != nil {
		_ = f.disk.Close() // Nobody will read what may not have been written.
	}
}

// Package spool holds bytes whose sender is not known yet, in little memory and a bounded share of the disk.
package spool

import (
	"errors"
	"os"
	"sync/atomic"
)

// InMemory is how many bytes of one spool stay in memory.
const InMemory = 64 << 10

// ErrFull reports bytes that were over the limit of their spool, or of all together.
var ErrFull = errors.New("spool: there was no room")

// Room is the disk space that spools share.
type Room struct {
	Dir  string
	Size int64
	used atomic.Int64
}

// Spool takes bytes. If it cannot keep them all it keeps none, and says so only when it is read.
type Spool struct {
	room   *Room
	left   int64
	start  []byte
	file   *os.File
	onDisk int64
	lost   error
}

// New makes a spool for up to limit bytes. It must be closed.
func (r *Room) New(limit int64) *Spool { return &Spool{room: r, left: limit} }

// Write never fails.
func (s *Spool) Write(data []byte) (int, error) {
	if s.lost == nil {
		if s.lost = s.keep(data); s.lost != nil {
			s.Close()
		}
	}
	return len(data), nil
}

func (s *Spool) keep(data []byte) (err error) {
	if s.left -= int64(len(data)); s.left < 0 {
		return ErrFull
	}
	fitting := min(len(data), InMemory-len(s.start))
	if s.start, data = append(s.start, data[:fitting]...), data[fitting:]; len(data) == 0 {
		return nil
	}
	if s.onDisk += int64(len(data)); s.room.used.Add(int64(len(data))) > s.room.Size {
		return ErrFull
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.room.Dir, "spool"); err != nil {
			return err
		}
		if err = os.Remove(s.file.Name()); err != nil { // So that not even a crash leaves it behind.
			return err
		}
	}
	_, err = s.file.Write(data)
	return err
}

// Bytes returns what was written.
func (s *Spool) Bytes() ([]byte, error) {
	if s.file == nil {
		return s.start, s.lost
	}
	all := make([]byte, InMemory+s.onDisk)
	_, err := s.file.ReadAt(all[copy(all, s.start):], 0)
	return all, err
}

// Close gives the room back.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // Nothing of it is needed any more.
	}
	s.room.used.Add(-s.onDisk)
	s.start, s.file, s.onDisk = nil, nil, 0
}

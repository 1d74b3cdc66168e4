package spool

import (
	"errors"
	"io"
	"sync/atomic"
)

// InMemory is the most bytes that are held without taking room.
const InMemory = 64 << 10

// ErrFull reports bytes that were over their own limit, or that of their room.
var ErrFull = errors.New("spool: there was no room")

// Room is the disk space that is shared by bytes whose sender is not known yet.
type Room struct {
	Dir  string
	Size int64
	used atomic.Int64
}

// Held takes bytes. If it cannot keep them all it keeps none, and says so only when it is read.
type Held struct {
	room         *Room
	file         *File
	limit, taken int64
	lost         error
}

// New holds up to limit bytes, until they are closed.
func (r *Room) New(limit int64) *Held {
	return &Held{room: r, file: newFile(r.Dir, InMemory), limit: limit}
}

// Write never fails.
func (h *Held) Write(data []byte) (int, error) {
	if h.lost == nil {
		if h.lost = h.keep(data); h.lost != nil {
			h.Close()
		}
	}
	return len(data), nil
}

func (h *Held) keep(data []byte) error {
	size := h.file.Size() + int64(len(data))
	if size > h.limit {
		return ErrFull
	} else if size > InMemory {
		used := h.room.used.Add(size - h.taken)
		if h.taken = size; used > h.room.Size {
			return ErrFull
		}
	}
	_, err := h.file.Write(data)
	return err
}

// Bytes returns what was written.
func (h *Held) Bytes() ([]byte, error) {
	if h.lost != nil {
		return nil, h.lost
	}
	all := make([]byte, h.file.Size())
	_, err := io.ReadFull(h.file.From(0), all)
	return all, err
}

// Close gives the room back.
func (h *Held) Close() {
	if h.file != nil {
		h.file.Close()
	}
	h.room.used.Add(-h.taken)
	h.file, h.taken = nil, 0
}

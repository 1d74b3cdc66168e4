package actor

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"sync"
)

// MemoryStore is a [Store] that lasts as long as the program. Its zero value is empty.
type MemoryStore struct {
	streams sync.Map // From Stream to *memoryStream.
}

type memoryStream struct {
	mu              sync.Mutex
	records         []Record
	snapshot        []byte
	snapshotVersion int64
}

// with calls use on a stream that is locked. Unless create is set, one that is missing stays so.
func (m *MemoryStore) with(stream Stream, create bool, use func(*memoryStream)) {
	found, exists := m.streams.Load(stream)
	if !exists && create {
		found, _ = m.streams.LoadOrStore(stream, &memoryStream{})
	}
	if s, ok := found.(*memoryStream); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		use(s)
	}
}

// Append implements [Store].
func (m *MemoryStore) Append(_ context.Context, stream Stream, expected int64, records []Record) error {
	err := ErrConflict
	m.with(stream, expected == 0, func(s *memoryStream) {
		if int64(len(s.records)) == expected {
			for _, r := range records {
				s.records = append(s.records, Record{r.Version, r.Name, bytes.Clone(r.Data)})
			}
			err = nil
		}
	})
	return err
}

// Load implements [Store].
func (m *MemoryStore) Load(_ context.Context, stream Stream, after int64) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		var records []Record
		m.with(stream, false, func(s *memoryStream) { records = s.records[min(after, int64(len(s.records))):] })
		for _, r := range records {
			if !yield(Record{r.Version, r.Name, bytes.Clone(r.Data)}, nil) {
				return
			}
		}
	}
}

// Snapshot implements [Store].
func (m *MemoryStore) Snapshot(_ context.Context, stream Stream) (snapshot []byte, _ error) {
	m.with(stream, false, func(s *memoryStream) { snapshot = bytes.Clone(s.snapshot) })
	return snapshot, nil
}

// SaveSnapshot implements [Store].
func (m *MemoryStore) SaveSnapshot(_ context.Context, stream Stream, version int64, snapshot []byte) error {
	m.with(stream, true, func(s *memoryStream) {
		if version >= s.snapshotVersion {
			s.snapshot, s.snapshotVersion = bytes.Clone(snapshot), version
		}
	})
	return nil
}

// Unfinished implements [Store].
func (m *MemoryStore) Unfinished(_ context.Context, typeName, after string, limit int) (ids []string, _ error) {
	for key := range m.streams.Range {
		if stream, _ := key.(Stream); stream.Type == typeName && stream.ID > after {
			m.with(stream, false, func(s *memoryStream) {
				if n := len(s.records); n > 0 && s.records[0].BeginsSaga() && !s.records[n-1].EndsSaga() {
					ids = append(ids, stream.ID)
				}
			})
		}
	}
	slices.Sort(ids)
	return ids[:min(limit, len(ids))], nil
}

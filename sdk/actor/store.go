package actor

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxIDLength is how many bytes an actor's id, or the key of a step, may have.
const MaxIDLength = 200

// IsValidID reports whether an actor can have this id.
func IsValidID(id string) bool {
	return id != "" && len(id) <= MaxIDLength && utf8.ValidString(id) && !strings.ContainsFunc(id, unicode.IsControl)
}

// ErrConflict reports an append to a stream that was not at the expected version. Nothing was stored.
var ErrConflict = errors.New("actor: the stream is at another version")

// Stream names the events of one actor.
type Stream struct{ Type, ID string }

// Record is an event as it is stored. A stream's versions count from 1, with no gap.
type Record struct {
	Version int64
	Name    string
	Data    json.RawMessage
}

// Store keeps streams. It is safe for concurrent use. The package storetest checks an implementation.
type Store interface {
	Source
	// Append stores all of the records or none. They go on from the expected version, which is 0 for a new stream.
	// If the stream is at another, the error is ErrConflict. After any other error, they may have been stored.
	Append(ctx context.Context, stream Stream, expected int64, records []Record) error
	// Unfinished lists, in byte order, up to limit ids after the given one: those of the type's streams which
	// have a record that BeginsSaga, and none that EndsSaga.
	Unfinished(ctx context.Context, typeName, after string, limit int) ([]string, error)
}

// Source is the part of a [Store] that rebuilds an actor.
type Source interface {
	// Load gives the records after a version, in order. An error is the last thing that it gives.
	Load(ctx context.Context, stream Stream, after int64) iter.Seq2[Record, error]
	// Snapshot returns the snapshot of the highest version that was saved, or nil.
	Snapshot(ctx context.Context, stream Stream) ([]byte, error)
	// SaveSnapshot replaces the stream's snapshot, unless that is of a higher version.
	SaveSnapshot(ctx context.Context, stream Stream, version int64, snapshot []byte) error
}

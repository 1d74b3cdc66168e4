package content

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Two hosts with folders of their own would each take the other's files for lost. So the first store of a kind to be
// used gets a marker, which the database names. A folder gets new ones as it grows, so that a copy does not pass for it.

// markerNumber is that of the row by which a marker that is no longer the newest is removed.
const markerNumber = -1

func markerOf(id uuid.UUID) string { return "store-" + id.String() }

// reach returns a store to read from.
func (k *Keeper) reach(ctx context.Context, kind string) (*store, error) {
	s := k.stores[kind]
	if s == nil {
		return nil, unavailable(errors.New("the file is in a bucket, and --files names none"))
	} else if s.known.Load() {
		return s, nil
	}
	_, err := k.confirm(ctx, s)
	return s, err
}

// reachToWrite looks at a folder each time, as it may have been unmounted or overtaken.
func (k *Keeper) reachToWrite(ctx context.Context) (*store, error) {
	s := k.stores[k.Kind]
	if k.Kind != Disk {
		return k.reach(ctx, k.Kind)
	} else if s.grown.Store(true); !s.marked.Load() {
		return s, k.renew(ctx, s)
	}
	_, err := k.confirm(ctx, s)
	return s, err
}

// confirm returns the id of the newest marker, if this host's store has it.
func (k *Keeper) confirm(ctx context.Context, s *store) (id uuid.UUID, _ error) {
	err := k.db.QueryRow(ctx, `SELECT id FROM purlin.file_stores WHERE kind = $1`, s.kind).Scan(&id)
	if errors.Is(err, pgx.ErrNoRows) {
		if id, err = putMarker(ctx, s); err == nil {
			err = k.db.QueryRow(ctx, `INSERT INTO purlin.file_stores AS s VALUES ($1, $2) ON CONFLICT (kind) DO UPDATE SET id = s.id RETURNING id`, s.kind, id).Scan(&id)
		}
	}
	if err != nil {
		return id, unavailable(err)
	}
	marker, err := s.Open(ctx, markerOf(id), 0)
	if s.known.Store(err == nil); err == nil {
		err = marker.Close()
	} else if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("this host's %s lacks the marker %s, so it is not where the installation keeps its files, or is an older copy. "+
			"Give every host the same storage, with --files or --files-dir. If no newer copy is left, create a file of that name in it", s.kind, markerOf(id))
	}
	return id, unavailable(err)
}

// renew keeps the old marker for as long as parts, so that it is in a backup which is newer than the database's.
func (k *Keeper) renew(ctx context.Context, s *store) error {
	for {
		old, err := k.confirm(ctx, s)
		if err != nil {
			return err
		}
		next, err := putMarker(ctx, s)
		if err != nil {
			return unavailable(err)
		}
		var spent uuid.UUID
		err = k.db.QueryRow(ctx, `
			WITH renewed AS (UPDATE purlin.file_stores SET id = $3 WHERE kind = $1 AND id = $2 RETURNING $2::uuid AS old)
			INSERT INTO purlin.file_parts (id, content_id, number, store, discard_at) VALUES (COALESCE((SELECT old FROM renewed), $3), $3, $4, $1, $5)
			RETURNING id`, s.kind, old, next, markerNumber, k.clock().Add(releaseGrace)).Scan(&spent)
		if err != nil {
			return err
		} else if spent == old { // Else another came first, and may have done so in another folder.
			s.marked.Store(true)
			return nil
		}
	}
}

func putMarker(ctx context.Context, s *store) (uuid.UUID, error) {
	id := uuid.New()
	return id, s.Put(ctx, markerOf(id), func(write func([]byte) error) error {
		return write([]byte("A Purlin installation keeps its files here.\n"))
	})
}

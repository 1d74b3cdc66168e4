// Package content keeps the bytes of files. A content is a row of parts that never change, each in one of
// the stores, with a seal by which every block is verified before anyone is given it.
package content

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/attachments/storage"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
)

// The errors of content.
var (
	ErrStorage = fault.Unavailable("filesystem.upload.providerUnavailable", "This host cannot reach the storage of files now. Its log has the cause.")
	ErrDamaged = fault.Conflict("filesystem.file.content.corrupt", "The stored file is damaged or missing, and is not delivered. An administrator can restore it from a backup.")
)

// The kinds of store.
const (
	Disk     = "disk"
	Database = "database"
	S3       = "s3"
)

// kinds lists them so that content only ever moves to a later one. Hosts that disagree cannot pass it back and forth.
var kinds = []string{Disk, Database, S3}

// Keeper is a host's way to the contents.
type Keeper struct {
	db     pg.Querier
	clock  func() time.Time
	stores map[string]*store
	// Close frees what the keeper holds.
	Close func()
	// Kind is that of the store which new content goes to.
	Kind string
}

type store struct {
	storage.Store
	// known is set once it is found to be the installation's own.
	known atomic.Bool
}

// NewKeeper takes where new content goes: Disk, Database, or the address of a bucket. dir is the folder of Disk.
func NewKeeper(db pg.Querier, clock func() time.Time, where, dir, spool string) (*Keeper, error) {
	k := &Keeper{db: db, clock: clock, Close: func() {}, Kind: cmp.Or(where, Disk), stores: map[string]*store{
		Disk: {Store: storage.Disk{Dir: dir}}, Database: {Store: storage.Database{DB: db}},
	}}
	if k.stores[k.Kind] != nil {
		return k, nil
	}
	bucket, err := storage.NewS3(where, spool)
	if err != nil {
		return nil, fmt.Errorf("--files takes disk, database or a bucket, and %w", err)
	}
	k.Kind, k.stores[S3], k.Close = S3, &store{Store: bucket}, bucket.Close
	return k, nil
}

// reach returns a store, if this host's is the one that the installation keeps its files in. Two hosts
// with folders of their own would otherwise each take the other's files for lost.
func (k *Keeper) reach(ctx context.Context, kind string) (*store, error) {
	s := k.stores[kind]
	if s == nil {
		return nil, unavailable(errors.New("the file is in a bucket, and --files names none"))
	} else if s.known.Load() {
		return s, nil
	}
	id, err := k.identify(ctx, kind, s)
	if err != nil {
		return nil, unavailable(err)
	}
	marker, err := s.Open(ctx, markerOf(id), 0)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("this host's %s lacks the marker %s, so it is not where the installation keeps its files. "+
			"Give every host the same storage, with --files or --files-dir", kind, markerOf(id))
	}
	if err != nil {
		return nil, unavailable(err)
	}
	s.known.Store(true)
	return s, marker.Close()
}

func markerOf(id uuid.UUID) string { return "store-" + id.String() }

// identify returns the id of the installation's store of a kind. The first to be used becomes it.
func (k *Keeper) identify(ctx context.Context, kind string, s *store) (id uuid.UUID, _ error) {
	if err := k.db.QueryRow(ctx, `SELECT id FROM purlin.file_stores WHERE kind = $1`, kind).Scan(&id); !errors.Is(err, pgx.ErrNoRows) {
		return id, err
	}
	id = uuid.New()
	err := s.Put(ctx, markerOf(id), func(write func([]byte) error) error {
		return write([]byte("A Purlin installation keeps its files here.\n"))
	})
	if err == nil {
		err = k.db.QueryRow(ctx, `INSERT INTO purlin.file_stores AS s VALUES ($1, $2) ON CONFLICT (kind) DO UPDATE SET id = s.id RETURNING id`, kind, id).Scan(&id)
	}
	return id, err
}

// unavailable blames the storage for an error, unless the caller may know it as it is.
func unavailable(err error) error {
	if err == nil || fault.From(err) != nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return errors.Join(ErrStorage, err)
}

// Package content keeps the bytes of files. A content is a row of parts that never change, each in one of
// the stores, with a seal by which every block is verified before anyone is given it.
package content

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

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
	kind string
	// known is set while it was last found to be the installation's own.
	known atomic.Bool
	// marked is set once this host has renewed its marker, and grown if the host has written to it since.
	marked, grown atomic.Bool
}

// NewKeeper takes where new content goes: Disk, Database, or the address of a bucket. dir is the folder of Disk.
func NewKeeper(db pg.Querier, clock func() time.Time, where, dir, spool string) (*Keeper, error) {
	k := &Keeper{db: db, clock: clock, Close: func() {}, Kind: cmp.Or(where, Disk), stores: map[string]*store{
		Disk: {Store: storage.Disk{Dir: dir}, kind: Disk}, Database: {Store: storage.Database{DB: db}, kind: Database},
	}}
	if k.stores[k.Kind] != nil {
		return k, nil
	}
	bucket, err := storage.NewS3(where, spool)
	if err != nil {
		return nil, fmt.Errorf("--files takes disk, database or a bucket, and %w", err)
	}
	k.Kind, k.stores[S3], k.Close = S3, &store{Store: bucket, kind: S3}, bucket.Close
	return k, nil
}

// unavailable blames the storage for an error, unless the caller may know it as it is.
func unavailable(err error) error {
	if err == nil || fault.From(err) != nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return errors.Join(ErrStorage, err)
}

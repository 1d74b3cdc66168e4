package attachments

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// ErrNoFile reports a file that is absent or not visible. The two must look the same.
var ErrNoFile = fault.NotFound("filesystem.file.notFound", "There is no such file, or you may not see it.")

// file is a row of the table of attachments.
type file struct {
	ID      uuid.UUID
	Version int64
	// Owner has no ID if the file was uploaded for a field.
	Owner      resource.Ref
	DraftOf    *string
	Name       string
	MediaType  string
	Roles      resource.Audience
	CreatedAt  time.Time
	CreatedBy  *string
	DeletedAt  *time.Time
	ExpiresAt  *time.Time
	ContentID  uuid.UUID
	Inspection filewire.Inspection
	Damaged    bool
}

const fileColumns = `id, version, context, owner_id, draft_of, name, media_type, roles, created_at, created_by, deleted_at, expires_at, content_id, inspection, damaged`

func scanFile(row pgx.CollectableRow) (*file, error) {
	f := &file{}
	return f, row.Scan(&f.ID, &f.Version, &f.Owner.Context, &f.Owner.ID, &f.DraftOf, &f.Name, &f.MediaType, (*[]string)(&f.Roles), &f.CreatedAt, &f.CreatedBy,
		&f.DeletedAt, &f.ExpiresAt, &f.ContentID, &f.Inspection, &f.Damaged)
}

// findFiles takes what follows WHERE.
func findFiles(ctx context.Context, db pg.Querier, where string, args ...any) ([]*file, error) {
	rows, _ := db.Query(ctx, `SELECT `+fileColumns+` FROM purlin.attachments a WHERE `+where, args...)
	return pgx.CollectRows(rows, scanFile)
}

// findFile takes a locking clause, or "".
func findFile(ctx context.Context, db pg.Querier, id uuid.UUID, lock string) (*file, error) {
	found, err := findFiles(ctx, db, `id = $1 `+lock, id)
	if len(found) == 0 {
		return nil, cmp.Or[error](err, ErrNoFile)
	}
	return found[0], err
}

func (f *file) queueInsert(batch *pgx.Batch) {
	batch.Queue(`INSERT INTO purlin.attachments (`+fileColumns+`) VALUES (`+fileValues+`)`, f.values()...)
}

func (f *file) queueUpdate(batch *pgx.Batch) {
	batch.Queue(`UPDATE purlin.attachments SET (`+fileColumns+`) = (`+fileValues+`) WHERE id = $1`, f.values()...)
}

const fileValues = `$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15`

func (f *file) values() []any {
	return []any{
		f.ID, f.Version, f.Owner.Context, f.Owner.ID, f.DraftOf, f.Name, f.MediaType, []string(f.Roles), f.CreatedAt, f.CreatedBy,
		f.DeletedAt, f.ExpiresAt, f.ContentID, f.Inspection, f.Damaged,
	}
}

// isListed reports whether the file is among its owner's attachments.
func (f *file) isListed() bool { return f.Owner.ID != uuid.Nil && f.DeletedAt == nil }

func (f *file) delete(now time.Time) { f.DeletedAt, f.ExpiresAt = &now, new(now.Add(KeepDeleted)) }

// describe takes the owner as the caller knows it, or nil if they see the file in another way.
func (f *file) describe(owner *eventwire.Resource) filewire.Attachment {
	a := filewire.Attachment{
		ID: f.ID, RowVersion: pg.Version(f.Version), Owner: owner, Name: f.Name, MediaType: f.MediaType, State: filewire.Available,
		Inspection: f.Inspection, CreatedAt: f.CreatedAt.UTC(), CreatedBy: f.CreatedBy,
	}
	if f.Damaged {
		a.State = filewire.Damaged
	}
	if owner != nil {
		if a.Roles = f.Roles; f.DeletedAt != nil {
			a.DeletedAt = new(f.DeletedAt.UTC())
		}
	}
	return a
}

// The events of attachments.
var (
	added    = events.DeclareAttached(filewire.Added)
	updated  = events.DeclareAttached(filewire.Updated)
	deleted  = events.DeclareAttached(filewire.Deleted)
	restored = events.DeclareAttached(filewire.Restored)
	movedOut = events.DeclareAttached(filewire.MovedOut)
	movedIn  = events.DeclareAttached(filewire.MovedIn)
)

// announce logs what has happened to an owner's attachment, and keeps the owner's search in step.
func (f *file) announce(call *op.Call, tx *txn.Tx, what events.Attached, source *resource.Import) {
	entry := what.Entry(call, f.Owner, f.Roles, filewire.Event{AttachmentID: f.ID, RowVersion: pg.Version(f.Version)}, struct {
		Name string
		filewire.Inspection
	}{f.Name, f.Inspection})
	tx.Log(source.Mark(entry, what == added))
	if names := (resource.Texts{Context: f.Owner.Context, Kind: resource.Attachments}); what == deleted || what == movedOut {
		names.Remove(tx.Batch, f.Owner.ID, f.ID.String())
	} else {
		names.Put(tx.Batch, f.Owner.ID, f.ID.String(), f.Name, f.Roles)
	}
}

// write makes a change as the call's transaction. Its receipt holds only the id, so that a replay goes by
// what the caller may see by then.
func (m *Module) write(ctx context.Context, call *op.Call, change func(*txn.Tx) (filewire.Attachment, error)) (result filewire.Attachment, _ error) {
	receipt, err := call.Transact(ctx, func(tx *txn.Tx) (_ []byte, err error) {
		result, err = change(tx)
		return result.ID[:], err
	})
	if err != nil || !call.Replayed {
		return result, err
	}
	return m.again(ctx, call, uuid.UUID(receipt))
}

// again answers for a write that was done before.
func (m *Module) again(ctx context.Context, call *op.Call, id uuid.UUID) (filewire.Attachment, error) {
	f, owner, err := m.visible(ctx, call, id, true)
	if errors.Is(err, ErrNoFile) {
		call.Warn(op.WarnWithheld.New())
		return filewire.Attachment{ID: id, State: filewire.Available}, nil
	} else if err != nil {
		return filewire.Attachment{}, err
	}
	return f.describe(owner), nil
}

package attachments

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
)

// replace puts next in the place of an attachment, and leaves it as what is stored afterwards.
func (m *Module) replace(ctx context.Context, call *op.Call, tx *txn.Tx, source *resource.Import, old, next *file) error {
	if old.Owner != next.Owner || !old.Roles.Includes(call.Caller) {
		return ErrTakenID.New().At("Id")
	}
	if source == nil || source.SourceCreatedBy == "" {
		next.CreatedBy = old.CreatedBy
	}
	if _, next.CreatedAt = source.Created("", old.CreatedAt); len(next.Roles) == 0 { // Leaving them out must not publish what was internal.
		next.Roles = old.Roles
	}
	sameBytes := old.Inspection.SHA256 == next.Inspection.SHA256
	var err error
	if !sameBytes { // The old content goes, which an invariant may forbid.
		_, err = m.resources.Open(ctx, call, tx, old.Owner, resource.Need{Use: resource.Detach, EvenClosed: true})
	}
	if err == nil && (!sameBytes || old.Name != next.Name || !slices.Equal(old.Roles, next.Roles)) {
		err = requireUnused(ctx, tx, old.ID, ErrInUse)
	}
	switch {
	case err != nil:
		return err
	case sameBytes && !old.Damaged && old.isListed() && old.readsAs(next):
		content.Discard(tx.Batch, call.Now, next.ContentID)
		*next = *old
		return nil
	case sameBytes:
		release(tx.Batch, call.Now, old.ContentID)
	default:
		keepVersion(call, tx, *old, next.Roles)
	}
	next.Version = old.Version + 1
	content.Claim(tx.Batch, next.ContentID, next.Inspection.Size, call.Now)
	next.queueUpdate(tx.Batch)
	next.announce(call, tx, map[bool]events.Attached{true: updated, false: restored}[old.isListed()], source)
	return nil
}

// readsAs reports whether two files have the same description.
func (f *file) readsAs(other *file) bool {
	author := func(f *file) string { return *cmp.Or(f.CreatedBy, new("")) }
	return f.Name == other.Name && f.MediaType == other.MediaType && slices.Equal(f.Roles, other.Roles) && f.CreatedAt.Equal(other.CreatedAt) && author(f) == author(other)
}

// keepVersion leaves a content that is replaced as a deleted attachment, which can be restored beside its successor.
func keepVersion(call *op.Call, tx *txn.Tx, old file, successors resource.Audience) {
	if old.ID, old.Version = uuid.Must(uuid.NewV7()), 1; len(old.Roles) == 0 {
		old.Roles = successors
	}
	old.delete(call.Now)
	old.queueInsert(tx.Batch)
}

// requireUnused needs the file's lock.
func requireUnused(ctx context.Context, tx *txn.Tx, id uuid.UUID, refusal *fault.Code) error {
	var used bool
	if err := tx.DB().QueryRow(ctx, `SELECT EXISTS (SELECT FROM purlin.file_uses WHERE file_id = $1)`, id).Scan(&used); err != nil || !used {
		return err
	}
	return refusal
}

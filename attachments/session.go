package attachments

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// The leases of a resumable upload. That of a function is shorter, as nobody aborts it when its host dies.
const (
	IdleLease         = 24 * time.Hour
	FunctionIdleLease = 15 * time.Minute
	Lifetime          = 48 * time.Hour
	// keepEnded is how long an upload is remembered under its key.
	keepEnded = journal.Retention
)

// The errors of a resumable upload.
var (
	ErrNoUpload   = fault.NotFound("filesystem.upload.notFound", "You have no such upload.")
	ErrExpired    = fault.Conflict("filesystem.upload.expired", "The upload has expired. Begin it again under the same Key.")
	ErrAborted    = fault.Conflict("filesystem.upload.aborted", "The upload was aborted.")
	ErrEnded      = fault.Conflict("filesystem.upload.ended", "The upload takes no more parts, and cannot be aborted.")
	ErrBadPart    = fault.Malformed("filesystem.upload.part.invalid", "The upload has no part of this number and size.")
	ErrIncomplete = fault.Conflict("filesystem.upload.incomplete", "Some parts of the upload have not arrived.")
)

// session is a row of the table of uploads.
type session struct {
	ID           uuid.UUID
	Key          string
	State        filewire.UploadState
	Size         int64
	Placement    placement
	StartedAt    time.Time
	ExpiresAt    time.Time
	Inspection   *filewire.Inspection
	AttachmentID uuid.UUID
	FailureCode  string
	// Arrived lists the numbers of its parts.
	Arrived []int
}

// findSessions takes a condition on the caller's uploads, which may lock. One whose time is up has Expired, whatever is stored.
func findSessions(ctx context.Context, call *op.Call, db pg.Querier, where string, arg any) ([]*session, error) {
	rows, _ := db.Query(ctx, `
		SELECT id, key, state, size, placement, started_at, expires_at, inspection, attachment_id, failure_code,
		       ARRAY(SELECT number FROM purlin.file_parts WHERE content_id = u.id AND size IS NOT NULL ORDER BY 1)
		FROM purlin.uploads u WHERE actor_id = $1 AND `+where, call.Caller.ID, arg)
	found, err := pgx.CollectRows(rows, pgx.RowToAddrOfStructByPos[session])
	for _, s := range found {
		if s.State.IsOpen() && !s.ExpiresAt.After(call.Now) {
			s.State, s.FailureCode = filewire.Expired, ErrExpired.Name
		}
	}
	return found, err
}

func findSession(ctx context.Context, call *op.Call, db pg.Querier, where string, arg any) (*session, error) {
	found, err := findSessions(ctx, call, db, where, arg)
	if len(found) == 0 {
		return nil, cmp.Or[error](err, ErrNoUpload)
	}
	return found[0], err
}

// isOpenSQL is the condition on the uploads that hold a share of their actor's capacity at the time $2.
const isOpenSQL = `state IN ('Uploading', 'Verifying') AND expires_at > $2`

// lockSession finds the upload in the call's path.
func lockSession(ctx context.Context, call *op.Call, tx *txn.Tx) (*session, error) {
	tx.Batch.Queue(`SELECT FROM purlin.uploads WHERE id = $1 AND actor_id = $2 FOR UPDATE`, namedID(call), call.Caller.ID)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	return findSession(ctx, call, tx.DB(), "id = $2", namedID(call))
}

func (s *session) parts() int { return int((s.Size + content.PartSize - 1) / content.PartSize) }

func (s *session) describe() filewire.Upload {
	u := filewire.Upload{
		ID: s.ID, Key: s.Key, Name: s.Placement.Name, State: s.State, Size: s.Size, PartSize: content.PartSize, ExpiresAt: s.ExpiresAt.UTC(),
		AttachmentID: s.AttachmentID, FailureCode: s.FailureCode,
	}
	for number := range s.parts() {
		if _, arrived := slices.BinarySearch(s.Arrived, number); !arrived && s.State == filewire.Uploading {
			u.Missing = append(u.Missing, number)
		}
	}
	return u
}

// require gives the error of an upload that is in none of these states.
func (s *session) require(states ...filewire.UploadState) error {
	switch {
	case slices.Contains(states, s.State):
		return nil
	case s.State == filewire.Expired:
		return ErrExpired
	case s.State == filewire.Aborted:
		return ErrAborted
	}
	return ErrEnded.Msgf("The upload is %s.", s.State).With("FailureCode", s.FailureCode)
}

func idleLease(call *op.Call) time.Duration {
	if call.Parent != nil {
		return FunctionIdleLease
	}
	return IdleLease
}

// save stores the upload's state. An open one gets a new lease, and one that has failed gives up its parts.
func (s *session) save(call *op.Call, tx *txn.Tx) {
	if s.ExpiresAt = call.Now; s.State.IsOpen() {
		s.ExpiresAt = call.Now.Add(min(idleLease(call), s.StartedAt.Add(Lifetime).Sub(call.Now)))
	} else if s.State != filewire.Published {
		content.Discard(tx.Batch, call.Now, s.ID)
	}
	tx.Batch.Queue(`UPDATE purlin.uploads SET state = $2, expires_at = $3, inspection = $4, attachment_id = $5, failure_code = $6 WHERE id = $1`,
		s.ID, s.State, s.ExpiresAt, s.Inspection, s.AttachmentID, s.FailureCode)
}

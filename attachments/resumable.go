package attachments

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// Beginning an upload and sending a part are safe to repeat by their nature, so the journal has no part in them.
// Its answers would be stale ones, once an attempt has expired.
func (m *Module) sessionOperations() []*op.Operation {
	const path = "uploads/{id}"
	ended := []*fault.Code{ErrNoUpload, ErrExpired, ErrAborted, ErrEnded}
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "uploads.start", Method: http.MethodPost, Path: "uploads", Access: op.SignedIn, Live: true,
			Summary: "Begin a resumable upload, or find the one that has this Key", Errors: append([]*fault.Code{journal.ErrKeyReuse}, placementErrors...),
		}, m.start),
		op.Read(op.Spec{
			Name: "uploads.list", Method: http.MethodGet, Path: "uploads", Access: op.SignedIn, Live: true, Summary: "List your open uploads",
		}, func(ctx context.Context, call *op.Call, _ wire.None) (page wire.Page[filewire.Upload], _ error) {
			open, err := findSessions(ctx, call, m.pool, isOpenSQL+" ORDER BY id", call.Now)
			for _, s := range open {
				page.Items = append(page.Items, s.describe())
			}
			return page, err
		}),
		op.Read(op.Spec{
			Name: "uploads.get", Method: http.MethodGet, Path: path, Access: op.SignedIn, Live: true, Summary: "Say how an upload stands", Errors: []*fault.Code{ErrNoUpload},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (filewire.Upload, error) {
			s, err := findSession(ctx, call, m.pool, "id = $2", namedID(call))
			if err != nil {
				return filewire.Upload{}, err
			}
			return s.describe(), nil
		}),
		op.Read(op.Spec{
			Name: "uploads.putPart", Method: http.MethodPut, Path: path + "/parts/{number}", Access: op.SignedIn, Live: true, Streams: true, MaxBody: content.PartSize,
			Summary: "Send one part, as the whole body", Errors: append([]*fault.Code{ErrBadPart, ErrTooManyUploads, content.ErrStorage}, ended...),
		}, m.putPart),
		op.Batched(op.Spec{
			Name: "uploads.complete", Method: http.MethodPost, Path: path + "/complete", Access: op.SignedIn,
			Summary: "Have an upload inspected and published", Errors: slices.Concat([]*fault.Code{ErrIncomplete, content.ErrDamaged}, ended, placementErrors),
		}, m.complete),
		op.Transactional(op.Spec{
			Name: "uploads.abort", Method: http.MethodDelete, Path: path, Access: op.SignedIn, Summary: "Give up an upload", Errors: ended,
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, _ wire.None) (filewire.Upload, error) {
			s, err := lockSession(ctx, call, tx)
			if err != nil {
				return filewire.Upload{}, err
			} else if s.State.IsOpen() {
				s.State, s.FailureCode = filewire.Aborted, ErrAborted.Name
				s.save(call, tx)
			}
			return s.describe(), s.require(filewire.Aborted, filewire.Expired, filewire.Rejected)
		}),
	}
}

func (m *Module) start(ctx context.Context, call *op.Call, req filewire.StartRequest) (result filewire.Upload, _ error) {
	p, err := m.resolve(call, req.Placement)
	switch {
	case err != nil:
		return result, err
	case req.Key == "" || utf8.RuneCountInString(req.Key) > op.MaxKeyLength || req.Size < 0:
		return result, ErrBadPlacement.Msgf("An upload needs a Key of 1 to %d characters, and its Size in bytes.", op.MaxKeyLength)
	case req.Size > m.maxSize:
		return result, m.tooLarge()
	}
	_, err = call.Transact(ctx, func(tx *txn.Tx) ([]byte, error) {
		tx.Batch.Queue(`SELECT pg_advisory_xact_lock($1, hashtext($2))`, pg.LockUploads, call.Caller.ID)
		if err := tx.Flush(ctx); err != nil {
			return nil, err
		}
		s, err := findSession(ctx, call, tx.DB(), "key = $2 AND state <> 'Expired' FOR UPDATE", req.Key)
		switch {
		case errors.Is(err, ErrNoUpload):
		case err != nil:
			return nil, err
		case s.Size != req.Size || !s.Placement.equals(p):
			return nil, journal.ErrKeyReuse.Msgf("You began another upload under this Key.").At("Key")
		case s.State != filewire.Expired:
			result = s.describe()
			return nil, nil
		default:
			s.save(call, tx)
		}
		s = &session{ID: uuid.Must(uuid.NewV7()), Key: req.Key, State: filewire.Uploading, Size: req.Size, Placement: p, StartedAt: call.Now, ExpiresAt: call.Now.Add(idleLease(call))}
		if _, _, err := m.admit(ctx, call, tx, p); err != nil {
			return nil, err
		} else if err := cmp.Or(m.MayStore(s.Size), m.reserve(ctx, call, tx.DB(), s.Size)); err != nil {
			return nil, err
		}
		tx.Batch.Queue(`INSERT INTO purlin.uploads (id, actor_id, key, state, size, placement, started_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			s.ID, call.Caller.ID, req.Key, s.State, s.Size, p, s.StartedAt, s.ExpiresAt)
		result = s.describe()
		return nil, nil
	})
	return result, err
}

func (m *Module) putPart(ctx context.Context, call *op.Call, none wire.None) (wire.None, error) {
	if err := call.ConfirmNow(); err != nil {
		return none, err
	}
	part, err := op.Receive(call, func(body io.Reader) (content.Part, any, error) {
		part, err := m.receivePart(ctx, call, body)
		return part, nil, err
	})
	if err != nil {
		return none, err
	}
	err = m.step(ctx, call, func(tx *txn.Tx, s *session) error {
		content.Accept(tx.Batch, s.ID, call.Now, part)
		return s.require(filewire.Uploading)
	})
	if isFinal(err) {
		m.contents.Drop(ctx, part)
	}
	return none, err
}

func (m *Module) receivePart(ctx context.Context, call *op.Call, body io.Reader) (part content.Part, _ error) {
	s, err := findSession(ctx, call, m.pool, "id = $2", namedID(call))
	if err == nil {
		err = s.require(filewire.Uploading)
	}
	if err != nil {
		return part, err
	}
	number, err := strconv.Atoi(call.Param("number"))
	if err != nil || number < 0 || number >= s.parts() {
		return part, ErrBadPart.Msgf("The upload has %d parts, which count from 0.", s.parts())
	}
	end, err := m.beginTransfer(call)
	if err != nil {
		return part, err
	}
	defer end()
	size := min(content.PartSize, s.Size-int64(number)*content.PartSize)
	wrongSize := ErrBadPart.Msgf("Part %d has %d bytes.", number, size)
	if part, err = m.contents.WritePart(ctx, s.ID, number, &bounded{body, size, wrongSize}); err == nil && part.Size != size {
		m.contents.Drop(ctx, part)
		return part, wrongSize
	}
	return part, err
}

// step changes the upload in the call's path, in a transaction that is not the call's own.
func (m *Module) step(ctx context.Context, call *op.Call, change func(*txn.Tx, *session) error) error {
	return txn.Retry(ctx, true, func() error {
		return m.runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) error {
			s, err := lockSession(ctx, call, tx)
			if err == nil {
				err = change(tx, s)
			}
			if err == nil {
				s.save(call, tx)
			}
			return err
		})
	})
}

package attachments

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// complete goes on if its caller goes away, who can then ask how the upload stands. After a crash, they call it again.
func (m *Module) complete(ctx context.Context, call *op.Call, req filewire.CompleteRequest) (result filewire.Attachment, _ error) {
	ctx = context.WithoutCancel(ctx)
	if err := call.ConfirmNow(); err != nil {
		return result, err
	}
	var s *session
	err := m.step(ctx, call, func(_ *txn.Tx, locked *session) error {
		if s = locked; len(s.describe().Missing) > 0 {
			return ErrIncomplete.New().With("Missing", s.describe().Missing)
		} else if s.State == filewire.Uploading {
			s.State = filewire.Verifying
		}
		return s.require(filewire.Verifying, filewire.Published)
	})
	if err != nil {
		return result, err
	}
	if s.Inspection == nil {
		err = m.inspect(ctx, call, s)
	}
	if err == nil {
		result, err = m.write(ctx, call, func(tx *txn.Tx) (filewire.Attachment, error) { return m.publishSession(ctx, call, tx, req) })
	}
	switch {
	case errors.Is(err, errPublished):
		if s, err = findSession(ctx, call, m.pool, "id = $2", s.ID); err == nil {
			return m.again(ctx, call, s.AttachmentID)
		}
	case isFinal(err) && !errors.Is(err, journal.ErrKeyReuse) && !errors.Is(err, journal.ErrSuperseded):
		code := cmp.Or(fault.From(err), ErrTakenID.New()).Problems[0].Code
		_ = m.step(ctx, call, func(_ *txn.Tx, s *session) error { // If this fails, the upload expires instead.
			open := s.require(filewire.Verifying)
			if s.State, s.FailureCode = filewire.Rejected, code; errors.Is(err, errOtherBytes) || errors.Is(err, content.ErrDamaged) {
				s.State = filewire.Expired // Only these parts are at fault, so a successor can succeed.
			}
			return open
		})
	}
	return result, err
}

var (
	errPublished  = errors.New("the upload is published already")
	errOtherBytes = errors.New("the upload's source changed between its parts")
)

// inspect stores what it finds, so that a call which must start again need not read it all again.
func (m *Module) inspect(ctx context.Context, call *op.Call, s *session) error {
	end, err := m.beginTransfer(call)
	if err != nil {
		return err
	}
	defer end()
	parts, err := content.Parts(ctx, m.pool, s.ID)
	if err != nil {
		return err
	}
	found, err := m.contents.Inspect(ctx, parts, s.Size)
	if err == nil {
		_, err = m.pool.Exec(ctx, `UPDATE purlin.uploads SET inspection = $2 WHERE id = $1`, s.ID, found)
	}
	return err
}

func (m *Module) publishSession(ctx context.Context, call *op.Call, tx *txn.Tx, req filewire.CompleteRequest) (result filewire.Attachment, _ error) {
	s, err := lockSession(ctx, call, tx)
	switch {
	case err != nil:
		return result, err
	case s.State == filewire.Published:
		return result, errPublished
	case s.State != filewire.Verifying:
		return result, s.require()
	case req.SHA256 != "" && !strings.EqualFold(req.SHA256, s.Inspection.SHA256):
		return result, errors.Join(errOtherBytes, ErrChecksum.Msgf("The parts that arrived do not have this Sha256. Begin the upload again under the same Key.").At("Sha256"))
	}
	result, err = m.publish(ctx, call, tx, s.Placement, stored{s.ID, *s.Inspection})
	s.State, s.AttachmentID = filewire.Published, result.ID
	s.save(call, tx)
	return result, err
}

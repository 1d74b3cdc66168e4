package attachments

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"

	"github.com/google/uuid"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// The limits of a form.
const (
	maxFormFields = 20
	maxFormValue  = 4 << 10
	// MaxUnplaced is the largest file that may come before the fields that say where it goes.
	MaxUnplaced = 32 << 20
	formRoom    = 1 << 20
	// formBuffer spares the system calls of a multipart reader, which asks for 4 KiB at a time.
	formBuffer = 128 << 10
)

func (m *Module) uploadOperation() *op.Operation {
	return op.Batched(op.Spec{
		Name: "attachments.upload", Method: http.MethodPost, Path: "attachments", Access: op.SignedIn, Streams: true, MaxBody: m.maxSize + formRoom,
		Summary: "Upload a file: as the part File of a form, or as the whole body", Errors: placementErrors,
	}, m.upload)
}

// arrival is a single upload whose bytes are stored.
type arrival struct {
	placement placement
	stored
	parts []content.Part
}

func (m *Module) upload(ctx context.Context, call *op.Call, given filewire.Placement) (result filewire.Attachment, _ error) {
	if err := call.ConfirmNow(); err != nil {
		return result, err
	}
	a, err := op.Receive(call, func(body io.Reader) (a *arrival, summary any, err error) {
		a = &arrival{}
		end, err := m.beginTransfer(call)
		if err != nil {
			return a, nil, err
		}
		defer end()
		if kind, parameters, _ := mime.ParseMediaType(call.Header.Get("Content-Type")); kind == "multipart/form-data" {
			err = m.receiveForm(ctx, call, a, given, multipart.NewReader(bufio.NewReaderSize(body, formBuffer), parameters["boundary"]))
		} else if err = m.expect(ctx, call, a, given); err == nil {
			err = m.receive(ctx, a, body, m.maxSize, m.tooLarge())
		}
		return a, []any{a.placement, a.Inspection}, err
	})
	if err == nil {
		result, err = m.write(ctx, call, func(tx *txn.Tx) (filewire.Attachment, error) {
			content.Accept(tx.Batch, a.ContentID, call.Now, a.parts...)
			published, err := m.publish(ctx, call, tx, a.placement, a.stored)
			return published, cmp.Or(err, m.MayStore(a.Size))
		})
	}
	if call.Replayed || isFinal(err) {
		m.contents.Drop(ctx, a.parts...)
	}
	return result, err
}

// isFinal reports whether an error is a refusal that the same request would meet again.
func isFinal(err error) bool {
	refusal := fault.From(err)
	if refusal == nil {
		refusal = fault.OfConstraint(pg.Failure(err).ConstraintName)
	}
	return refusal != nil && refusal.Status < http.StatusTooManyRequests
}

// expect checks where a file is to go, which spares its sender from sending it in vain. A request that
// was done before must get its answer, whatever would refuse it now.
func (m *Module) expect(ctx context.Context, call *op.Call, a *arrival, given filewire.Placement) (err error) {
	if a.placement, err = m.resolve(call, given); err != nil {
		return err
	}
	if _, _, err = m.admit(ctx, call, nil, a.placement); err == nil {
		err = m.MayStore(0)
	}
	if isFinal(err) && call.MayBeReplay(ctx) {
		return nil
	}
	return err
}

func (m *Module) receive(ctx context.Context, a *arrival, body io.Reader, limit int64, tooLarge error) (err error) {
	inspector := content.NewInspector()
	a.ContentID = uuid.Must(uuid.NewV7())
	if a.parts, err = m.contents.Write(ctx, a.ContentID, io.TeeReader(&bounded{body, limit, tooLarge}, inspector)); err == nil {
		a.Inspection, err = m.contents.Finish(ctx, inspector, a.parts)
	}
	return err
}

// bounded fails once it has given more than is left. Any other error of its reader is the sender's fault.
type bounded struct {
	io.Reader
	left     int64
	tooLarge error
}

func (b *bounded) Read(into []byte) (int, error) {
	n, err := b.Reader.Read(into)
	if b.left -= int64(n); b.left < 0 {
		return n, b.tooLarge
	} else if err != nil && err != io.EOF { //nolint:errorlint // A reader returns it bare.
		err = badForm(err)
	}
	return n, err
}

func badForm(err error) error {
	if known := fault.From(err); known != nil {
		return known
	}
	return ErrBadPlacement.Msgf("The body is not a whole multipart form.")
}

// receiveForm stores the part File as it comes. A small one may come before the other fields.
func (m *Module) receiveForm(ctx context.Context, call *op.Call, a *arrival, given filewire.Placement, form *multipart.Reader) error {
	limit, tooLarge := m.maxSize, m.tooLarge()
	seen, _ := url.ParseQuery(call.Query) // It has been read into given.
	for fields := 0; ; fields++ {
		part, err := form.NextPart()
		switch {
		case err == io.EOF && a.ContentID != uuid.Nil: //nolint:errorlint // Wrapped, it stands for a form that broke off.
			return m.expect(ctx, call, a, given)
		case err == io.EOF || fields > maxFormFields || err == nil && part.FormName() == "File" && a.ContentID != uuid.Nil: //nolint:errorlint // As above.
			return ErrBadPlacement.Msgf("The form needs exactly one part File.").At("File")
		case err != nil:
			return badForm(err)
		case part.FormName() == "File":
			given.Name, given.MediaType = cmp.Or(given.Name, part.FileName()), cmp.Or(given.MediaType, part.Header.Get("Content-Type"))
			if given.OwnerContext != "" && (given.OwnerID != uuid.Nil || given.Field != "") {
				err = m.expect(ctx, call, a, given)
			} else if limit > MaxUnplaced {
				limit, tooLarge = MaxUnplaced, ErrTooLarge.Msgf("A file this large must be the last part of its form.")
			}
			if err == nil {
				err = m.receive(ctx, a, part, limit, tooLarge)
			}
		default:
			var text []byte
			if text, err = io.ReadAll(&bounded{part, maxFormValue, ErrBadPlacement.Msgf("The field %s is too long. The file's part is named File.", fault.Quote(part.FormName()))}); err == nil {
				seen.Add(part.FormName(), string(text)) // A second Roles must not silently undo the first.
				err = call.DecodeForm(url.Values{part.FormName(): seen[part.FormName()]}, &given)
			}
		}
		if err != nil {
			return err
		}
	}
}

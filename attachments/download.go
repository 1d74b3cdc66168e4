package attachments

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// ErrChanged reports a file that is no longer the one of which a caller has read pieces.
var ErrChanged = fault.Conflict("filesystem.file.changed", "The file was replaced, and no longer has this Sha256.")

var (
	// activeType matches what a browser might run.
	activeType = regexp.MustCompile(`html|script|/css|[/+]xml|/xsl|^multipart/`)
	// shownType matches what it may show.
	shownType = regexp.MustCompile(`^(image/(png|jpeg|gif|webp|avif)|application/pdf|text/plain|(audio|video)/.*)$`)
)

var downloadErrors = []*fault.Code{ErrNoFile, content.ErrDamaged, content.ErrStorage}

func (m *Module) downloadOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "attachments.download", Method: http.MethodGet, Path: filePath + "/download", Access: op.SignedIn, Serves: true,
			Summary: "Get a file's bytes, or a range of them", Errors: append([]*fault.Code{ErrChanged}, downloadErrors...),
		}, m.download),
		op.Read(op.Spec{
			Name: "attachments.verify", Method: http.MethodPost, Path: "admin/attachments/{id}/verify", Access: op.Administrators, Live: true,
			Summary: "Read a file through, and mark it as Damaged or as Available again", Errors: []*fault.Code{ErrNoFile, content.ErrStorage},
		}, m.verify),
	}
}

// available returns the file in the call's path, if the caller may download it.
func (m *Module) available(ctx context.Context, call *op.Call) (*file, error) {
	f, _, err := m.visible(ctx, call, namedID(call), false)
	if err == nil && f.Damaged {
		err = content.ErrDamaged
	}
	return f, err
}

// read gives the file's bytes to use, and marks it if they turn out damaged.
func (m *Module) read(ctx context.Context, call *op.Call, f *file, use func(io.ReadSeeker) error) error {
	parts, err := content.Parts(ctx, m.pool, f.ContentID)
	if err != nil {
		return err
	}
	r := m.contents.Open(ctx, parts, f.Inspection.Size)
	defer r.Close()
	if err = use(r); errors.Is(r.Err, content.ErrDamaged) {
		return errors.Join(r.Err, m.mark(context.WithoutCancel(ctx), call, f, true))
	}
	return cmp.Or(r.Err, err)
}

// mark stores whether a file is damaged, with an entry in the audit trail if that is news.
func (m *Module) mark(ctx context.Context, call *op.Call, f *file, damaged bool) error {
	f.Damaged = damaged
	return m.runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) error {
		tx.Batch.Queue(`UPDATE purlin.attachments SET damaged = $3 WHERE id = $1 AND content_id = $2 AND damaged <> $3`, f.ID, f.ContentID, damaged).
			Exec(func(changed pgconn.CommandTag) error {
				if changed.RowsAffected() == 0 {
					return nil
				}
				return call.Audit(tx, map[bool]string{true: "file.Damaged", false: "file.Mended"}[damaged], f.ID.String(), f.Inspection)
			})
		return tx.Flush(ctx)
	})
}

func (m *Module) download(ctx context.Context, call *op.Call, req filewire.DownloadRequest) (none wire.None, _ error) {
	f, err := m.available(ctx, call)
	if err != nil {
		return none, err
	} else if req.SHA256 != "" && !strings.EqualFold(req.SHA256, f.Inspection.SHA256) {
		return none, ErrChanged
	}
	call.Serve = func(w http.ResponseWriter, r *http.Request) error {
		kind, disposition := f.MediaType, "attachment"
		if req.Inline && shownType.MatchString(f.Inspection.DetectedType) {
			kind, disposition = f.Inspection.DetectedType, "inline"
		} else if activeType.MatchString(kind) {
			kind = anyBytes
		}
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": f.Name}))
		w.Header().Set("ETag", `"`+f.Inspection.SHA256+`"`)
		// Several ranges would be read by a goroutine that outlives the answer, so they get the whole file.
		if r.Header.Set("Range", cmp.Or(r.Header.Get("Range"), req.Range)); strings.Contains(r.Header.Get("Range"), ",") {
			r.Header.Del("Range")
		}
		return m.read(r.Context(), call, f, func(bytes io.ReadSeeker) error {
			http.ServeContent(w, r, "", time.Time{}, bytes)
			return nil
		})
	}
	return none, nil
}

func (m *Module) verify(ctx context.Context, call *op.Call, _ wire.None) (none filewire.Attachment, _ error) {
	if err := call.ConfirmNow(); err != nil {
		return none, err
	}
	f, err := findFile(ctx, m.pool, namedID(call), "")
	if err != nil {
		return none, err
	}
	err = m.read(ctx, call, f, func(bytes io.ReadSeeker) error {
		_, err := io.Copy(io.Discard, bytes)
		return err
	})
	if err == nil {
		err = m.mark(ctx, call, f, false)
	} else if errors.Is(err, content.ErrDamaged) {
		err = nil
	}
	return f.describe(nil), err
}

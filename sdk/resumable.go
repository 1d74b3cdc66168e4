package sdk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// The limits of a batch of uploads.
const (
	MaxUploadBatch       = 100
	MaxUploadConcurrency = 32
)

const (
	uploadsPath = "uploads"
	// parallelParts is how many parts are in memory and on their way at once.
	parallelParts = 4
	abortTimeout  = 5 * time.Second
)

// ErrSourceSize reports a [Source] whose Body is longer or shorter than its Size.
var ErrSourceSize = errors.New("sdk: the body of an upload does not have the size that was declared")

// Source is a file for a resumable upload.
type Source struct {
	// Key names the upload among the caller's own, for seven days.
	Key  string
	Size int64
	filewire.Placement
	// Body gives the file from its start, also when an upload is resumed. It need not seek.
	Body io.Reader
}

// Uploaded is what became of one file of a batch.
type Uploaded struct {
	Attachment filewire.Attachment
	Err        error
}

// Capabilities says which files the caller can upload now.
func (AttachmentAPI) Capabilities(ctx context.Context) (filewire.Capabilities, error) {
	return ask[filewire.Capabilities](ctx, http.MethodGet, uploadsPath+"/capabilities", nil)
}

// OpenUploads lists the caller's resumable uploads that have not ended.
func (AttachmentAPI) OpenUploads(ctx context.Context) ([]filewire.Upload, error) {
	return listWhole[filewire.Upload](ctx, uploadsPath)
}

// GetUpload says how one attempt at a resumable upload stands.
func (AttachmentAPI) GetUpload(ctx context.Context, id uuid.UUID) (filewire.Upload, error) {
	return ask[filewire.Upload](ctx, http.MethodGet, below(uploadsPath, id.String()), nil)
}

// AbortUpload gives up a resumable upload for good.
func (AttachmentAPI) AbortUpload(ctx context.Context, id uuid.UUID) error {
	return Call(ctx, http.MethodDelete, below(uploadsPath, id.String()), nil, nil)
}

// UploadResumable sends a file in parts, and returns once it is Available. After a failure, call it again with the
// same source and a fresh Body: it sends only what is missing, and reads nothing if the file was published already.
func (AttachmentAPI) UploadResumable(ctx context.Context, source Source) (filewire.Attachment, error) {
	return (&sending{Source: source, parallel: parallelParts}).run(ctx)
}

// UploadBatch is UploadResumable for up to 100 files, whose results keep their order. One's failure stops no other, and
// aborts its upload unless it is worth repeating. concurrency is from 1 to 32, or 0 for 4, and shrinks to the caller's free capacity.
func (a AttachmentAPI) UploadBatch(ctx context.Context, sources []Source, concurrency int) ([]Uploaded, error) {
	if len(sources) > MaxUploadBatch || concurrency < 0 || concurrency > MaxUploadConcurrency {
		return nil, fmt.Errorf("sdk: a batch has up to %d uploads, and runs up to %d at once", MaxUploadBatch, MaxUploadConcurrency)
	}
	room, err := a.Capabilities(ctx)
	if err != nil {
		return nil, err
	}
	turns := make(chan struct{}, max(1, min(cmp.Or(concurrency, parallelParts), room.MaxActiveUploads-room.ActiveUploads)))
	results := make([]Uploaded, len(sources))
	var all sync.WaitGroup
	for i, source := range sources {
		turns <- struct{}{}
		all.Go(func() {
			defer func() { <-turns }()
			u := &sending{Source: source, parallel: max(1, parallelParts/cap(turns))}
			if results[i].Attachment, results[i].Err = u.run(ctx); isTerminal(results[i].Err) {
				u.abort(ctx)
			}
		})
	}
	all.Wait()
	return results, nil
}

// isTerminal reports whether the same upload would fail in the same way again.
func isTerminal(err error) bool {
	refusal, refused := errors.AsType[*Error](err)
	return errors.Is(err, ErrSourceSize) ||
		refused && slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity}, refusal.Status)
}

// sending is one call's work on a resumable upload.
type sending struct {
	Source
	parallel int
	upload   filewire.Upload
	// read counts the bytes that Body has given.
	read int64
}

// run makes a second attempt if the first resumed parts of other bytes, or expired on the way, and the body can be read again.
func (u *sending) run(ctx context.Context) (filewire.Attachment, error) {
	ctx = with(ctx, func(s *scope) { s.key, s.step = "", "" }) // The upload's own key makes each of its calls safe to repeat.
	result, err := u.attempt(ctx)
	seeker, seeks := u.Body.(io.Seeker)
	if !seeks || u.read == 0 || !HasCode(err, "filesystem.upload.expired") && (u.SHA256 != "" || !HasCode(err, "filesystem.upload.checksumMismatch")) {
		return result, err
	} else if _, stuck := seeker.Seek(-u.read, io.SeekCurrent); stuck != nil {
		return result, err
	}
	return u.attempt(ctx)
}

func (u *sending) attempt(ctx context.Context) (none filewire.Attachment, err error) {
	if u.upload, err = ask[filewire.Upload](ctx, http.MethodPost, uploadsPath, filewire.StartRequest{Key: u.Key, Size: u.Size, Placement: u.Placement}); err != nil {
		return none, err
	}
	var complete filewire.CompleteRequest
	if u.upload.State.IsOpen() {
		complete.SHA256, err = u.sendParts(ctx)
	} else if u.upload.State != filewire.Published {
		problem := wire.Problem{Code: u.upload.FailureCode, Message: fmt.Sprintf("The upload under the key %q is %s for good.", u.Key, u.upload.State)}
		err = &Error{Status: http.StatusConflict, Problems: []wire.Problem{problem}}
	}
	if err != nil {
		return none, err
	}
	return ask[filewire.Attachment](ctx, http.MethodPost, below(uploadsPath, u.upload.ID.String(), "complete"), complete)
}

// sendParts returns the SHA-256 of the whole body, by which the host can tell that the parts it had are of the same file.
func (u *sending) sendParts(ctx context.Context) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	free, hash := make(chan []byte, u.parallel), sha256.New()
	for range u.parallel {
		free <- nil
	}
	var sent sync.WaitGroup
	var unread error
	for number := 0; int64(number)*u.upload.PartSize < u.Size; number++ {
		buffer, size := <-free, int(min(u.upload.PartSize, u.Size-int64(number)*u.upload.PartSize))
		if ctx.Err() != nil {
			break
		}
		buffer = slices.Grow(buffer[:0], size)[:size]
		if unread = u.fill(buffer); unread != nil {
			break
		}
		hash.Write(buffer)
		sent.Go(func() {
			if _, missing := slices.BinarySearch(u.upload.Missing, number); missing {
				if _, err := exchange(ctx, http.MethodPut, fmt.Sprint(uploadsPath, "/", u.upload.ID, "/parts/", number), buffer); err != nil {
					stop(err)
				}
			}
			free <- buffer
		})
	}
	sent.Wait()
	if err := cmp.Or(unread, context.Cause(ctx)); err != nil {
		return "", err
	} else if err := u.fill(make([]byte, 1)); !errors.Is(err, ErrSourceSize) {
		return "", cmp.Or(err, ErrSourceSize)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func (u *sending) fill(buffer []byte) error {
	n, err := fill(u.Body, buffer)
	if u.read += int64(n); err == io.EOF { //nolint:errorlint // A reader returns it bare.
		return ErrSourceSize
	}
	return err
}

// abort frees the upload's share of the caller's capacity. If that fails, it expires instead.
func (u *sending) abort(ctx context.Context) {
	if u.upload.State.IsOpen() {
		ctx, cancel := context.WithTimeout(WithKey(context.WithoutCancel(ctx), ""), abortTimeout)
		defer cancel()
		_ = Attachments.AbortUpload(ctx, u.upload.ID)
	}
}

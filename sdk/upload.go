package sdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/filewire"
)

// smallFile is the largest that is held in memory and sent at once.
const smallFile = 16 << 20

// Upload stores all that a reader gives, whatever its size, and is as safe to repeat as any write. [AttachTo] and
// [Entity.ForField] make a placement.
//
// A file over 16 MiB goes in parts if the reader can seek, as an [os.File] can. Otherwise a client streams it, and cannot
// send it again by itself, and a function copies it to a temporary file first.
func (a AttachmentAPI) Upload(ctx context.Context, place filewire.Placement, body io.Reader) (result filewire.Attachment, _ error) {
	if size, known := remaining(body); known && size > smallFile {
		return a.uploadInParts(ctx, place, body, size)
	}
	path, err := withQuery(attachmentsPath, place)
	if err != nil {
		return result, err
	}
	head, err := io.ReadAll(io.LimitReader(body, smallFile+1))
	if err != nil {
		return result, err
	}
	var data []byte
	switch s, whole := scopeOf(ctx), io.MultiReader(bytes.NewReader(head), body); {
	case len(head) <= smallFile:
		data, err = exchange(ctx, http.MethodPost, path, head)
	case s.invocation != nil:
		return a.uploadSpooled(ctx, place, whole)
	default:
		if err = s.checkClient(); err == nil {
			data, err = s.client.send(ctx, s.key, http.MethodPost, path, whole)
		}
	}
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	return result, err
}

// Upsert is Upload under an id of the caller's choice. It replaces the attachment that has it, and changes nothing if that is the same.
func (a AttachmentAPI) Upsert(ctx context.Context, id uuid.UUID, place filewire.Placement, body io.Reader) (filewire.Attachment, error) {
	place.ID, place.Upsert = id, true
	return a.Upload(ctx, place, body)
}

// remaining returns how many bytes are left of a reader that can seek.
func remaining(body io.Reader) (size int64, known bool) {
	seeker, ok := body.(io.Seeker)
	if !ok {
		return 0, false
	}
	at, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil { // A pipe is an os.File too.
		return 0, false
	}
	end, err := seeker.Seek(0, io.SeekEnd)
	_, back := seeker.Seek(at, io.SeekStart)
	return end - at, err == nil && back == nil
}

func (a AttachmentAPI) uploadSpooled(ctx context.Context, place filewire.Placement, body io.Reader) (none filewire.Attachment, _ error) {
	spool, err := os.CreateTemp("", "purlin-upload-")
	if err != nil {
		return none, err
	}
	defer func() { _ = spool.Close() }()
	unnamed := os.Remove(spool.Name()) // Without a name, it goes with the process.
	size, err := io.Copy(spool, body)
	if err = errors.Join(unnamed, err); err != nil {
		return none, err
	}
	return a.uploadInParts(ctx, place, io.NewSectionReader(spool, 0, size), size)
}

// uploadInParts finds the upload a key by which a later attempt of the same call resumes it.
func (a AttachmentAPI) uploadInParts(ctx context.Context, place filewire.Placement, body io.Reader, size int64) (filewire.Attachment, error) {
	s := scopeOf(ctx)
	name, _ := withQuery(fmt.Sprint("upload ", size), place) // What cannot be encoded fails the first request.
	if s.step != "" {
		name = "upload step " + s.step
	}
	u := &sending{Key: cmp.Or(s.key, NewID(ctx, name).String()), Size: size, Placement: place, Body: body, parallel: parallelParts}
	result, err := u.run(ctx)
	if resumable := s.key != "" || s.invocation != nil && s.invocation.Seed != ""; err != nil && !resumable {
		u.abort(ctx)
	}
	return result, err
}

// fill is io.ReadFull, but tells a reader that has ended from one that broke off: only the first gives io.EOF.
func fill(r io.Reader, buffer []byte) (filled int, err error) {
	for filled < len(buffer) && err == nil {
		var n int
		n, err = r.Read(buffer[filled:])
		filled += n
	}
	if filled == len(buffer) {
		return filled, nil
	}
	return filled, err
}

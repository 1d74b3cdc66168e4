package sdk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/filewire"
)

// downloadPiece is how much of a file a function is given at once.
const downloadPiece = 4 << 20

// File is a file that is being downloaded. It gives only bytes that the host has verified, and all of one version.
// It is an [io.ReadSeekCloser] and an [io.ReaderAt].
type File struct {
	filewire.Attachment
	ctx context.Context //nolint:containedctx // io.Reader takes none.
	// The bytes from at to end are still to be read. body, if set, gives some of them.
	at, end int64
	body    io.ReadCloser
}

// Download opens a file, which the caller must close. It holds 4 MiB at most, and goes on after a broken connection.
func (a AttachmentAPI) Download(ctx context.Context, id uuid.UUID) (*File, error) {
	described, err := a.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return &File{Attachment: described, ctx: ctx, end: described.Size}, nil
}

// Thumbnail returns a JPEG or a PNG of a picture, whose longer side has 64, 256 or 1024 pixels at most.
func (AttachmentAPI) Thumbnail(ctx context.Context, id uuid.UUID, size int) (picture []byte, _ error) {
	err := insist(ctx, func() error {
		body, err := fetch(ctx, fmt.Sprint(attachmentPath(id), "/thumbnail?Size=", size))
		if err == nil {
			picture, err = io.ReadAll(body)
			err = errors.Join(err, body.Close())
		}
		return err
	})
	return picture, err
}

func (f *File) Read(into []byte) (n int, _ error) {
	if f.at >= f.end {
		return 0, io.EOF
	} else if len(into) == 0 {
		return 0, nil
	}
	err := insist(f.ctx, func() (err error) {
		if f.body == nil {
			if f.body, err = f.open(); err != nil {
				return err
			}
		}
		if n, err = f.body.Read(into); err != nil {
			_ = f.Close()
		}
		if f.at += int64(n); n > 0 {
			return nil
		} else if err == io.EOF { //nolint:errorlint // A reader returns it bare.
			return io.ErrUnexpectedEOF
		}
		return err
	})
	return n, err
}

// open asks for the bytes from the present place on. If the host breaks off at damage, the next request is told so.
func (f *File) open() (io.ReadCloser, error) {
	end := f.end
	if scopeOf(f.ctx).invocation != nil {
		end = min(end, f.at+downloadPiece)
	}
	return fetch(f.ctx, fmt.Sprintf("%s/download?Sha256=%s&Range=bytes=%d-%d", attachmentPath(f.ID), f.SHA256, f.at, end-1))
}

// ReadAt makes a request of its own, and can be called by several goroutines at once.
func (f *File) ReadAt(into []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, fs.ErrInvalid
	}
	part := &File{Attachment: f.Attachment, ctx: f.ctx, at: offset, end: min(f.Size, offset+int64(len(into)))}
	defer func() { _ = part.Close() }()
	return fill(part, into)
}

// Seek implements [io.Seeker].
func (f *File) Seek(offset int64, whence int) (int64, error) {
	from, known := map[int]int64{io.SeekStart: 0, io.SeekCurrent: f.at, io.SeekEnd: f.Size}[whence]
	if !known || from+offset < 0 {
		return 0, fs.ErrInvalid
	} else if from+offset != f.at {
		_ = f.Close()
	}
	f.at = from + offset
	return f.at, nil
}

// Close ends the request that is under way.
func (f *File) Close() (err error) {
	if f.body != nil {
		err, f.body = f.body.Close(), nil
	}
	return err
}

// insist repeats a request as a client does. A function's cannot get lost on the way.
func insist(ctx context.Context, request func() error) error {
	if s := scopeOf(ctx); s.invocation != nil {
		return request()
	} else if err := s.checkClient(); err != nil {
		return err
	}
	return retry(ctx, request)
}

// fetch makes a GET, within insist, whose answer has no envelope.
func fetch(ctx context.Context, path string) (io.ReadCloser, error) {
	return fetchWith(ctx, http.MethodGet, path, nil)
}

func fetchWith(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	s := scopeOf(ctx)
	if s.invocation != nil {
		data, err := s.invocation.call(ctx, s, method, path, body)
		if err != nil {
			return nil, err
		}
		return piece{bytes.NewReader(data)}, nil
	}
	response, err := s.client.do(ctx, method, path, bytes.NewReader(body), http.Header{})
	if err != nil {
		return nil, err
	} else if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusPartialContent {
		return response.Body, nil
	}
	_, err = s.client.unwrap(response)
	return nil, cmp.Or(err, io.ErrUnexpectedEOF)
}

// piece tells its end with its last bytes, so that an end without any is always a fault.
type piece struct{ *bytes.Reader }

func (p piece) Read(into []byte) (int, error) {
	n, err := p.Reader.Read(into)
	if p.Len() == 0 {
		err = io.EOF
	}
	return n, err
}

func (piece) Close() error { return nil }

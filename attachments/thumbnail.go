package attachments

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/disintegration/imaging"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// The largest picture that has thumbnails. A small file can unpack into any size, and each pixel of a side costs far more than one of the area.
const (
	MaxPixels = 52_000_000
	MaxSide   = 65_535
)

// thumbnailSizes lists the sizes, the usual one first.
var thumbnailSizes = []int{256, 64, 1024}

// The errors of a thumbnail.
var (
	ErrNoThumbnail  = fault.Refused("filesystem.thumbnail.unavailable", "Only a PNG, JPEG, GIF or WebP picture that can be read, of 52 megapixels and 65,535 to a side at most, has thumbnails.")
	ErrBadThumbnail = fault.Malformed("filesystem.thumbnail.sizeInvalid", "Size is 64, 256 or 1024.")
)

func (m *Module) thumbnailOperation() *op.Operation {
	return op.Read(op.Spec{
		Name: "attachments.thumbnail", Method: http.MethodGet, Path: filePath + "/thumbnail", Access: op.SignedIn, Serves: true,
		Summary: "Get a small copy of a picture", Errors: append([]*fault.Code{ErrNoThumbnail, ErrBadThumbnail}, downloadErrors...),
	}, func(ctx context.Context, call *op.Call, req filewire.ThumbnailRequest) (none wire.None, _ error) {
		f, err := m.available(ctx, call)
		size := cmp.Or(req.Size, thumbnailSizes[0])
		switch {
		case err != nil:
			return none, err
		case !slices.Contains(thumbnailSizes, size):
			return none, ErrBadThumbnail.New().At("Size")
		case f.Inspection.Width <= 0 || max(f.Inspection.Width, f.Inspection.Height) > MaxSide || f.Inspection.Height > MaxPixels/f.Inspection.Width:
			return none, ErrNoThumbnail
		}
		call.Serve = func(w http.ResponseWriter, r *http.Request) error {
			picture, err := m.thumbnail(r.Context(), call, f, size)
			if err == nil {
				w.Header().Set("ETag", fmt.Sprintf(`"%s-%d"`, f.Inspection.SHA256, size))
				http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(picture))
			}
			return err
		}
		return none, nil
	})
}

// thumbnail draws one picture at a time, which bounds their memory, and each only once.
func (m *Module) thumbnail(ctx context.Context, call *op.Call, f *file, size int) (picture []byte, err error) {
	isStored := func() bool {
		if err = m.pool.QueryRow(ctx, `SELECT picture FROM purlin.thumbnails WHERE content_id = $1 AND size = $2`, f.ContentID, size).Scan(&picture); err == nil && len(picture) == 0 {
			err = ErrNoThumbnail
		}
		return !errors.Is(err, pgx.ErrNoRows)
	}
	if isStored() {
		return picture, err
	}
	select {
	case m.drawing <- struct{}{}:
		defer func() { <-m.drawing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if isStored() {
		return picture, err
	}
	if err = m.read(ctx, call, f, func(original io.ReadSeeker) error { picture = shrink(original, size); return nil }); err != nil {
		return nil, err
	}
	_, err = m.pool.Exec(ctx, `
		INSERT INTO purlin.thumbnails SELECT content_id, $3, $4 FROM purlin.attachments WHERE id = $1 AND content_id = $2 FOR SHARE ON CONFLICT DO NOTHING`,
		f.ID, f.ContentID, size, picture)
	if err == nil && len(picture) == 0 {
		err = ErrNoThumbnail
	}
	return picture, err
}

// shrink gives no bytes for what is no picture.
func shrink(original io.Reader, size int) []byte {
	picture, err := imaging.Decode(original, imaging.AutoOrientation(true))
	if err != nil {
		return []byte{}
	}
	var encoded bytes.Buffer
	small := imaging.Fit(picture, size, size, imaging.Box)
	if imaging.Encode(&encoded, small, map[bool]imaging.Format{true: imaging.JPEG, false: imaging.PNG}[small.Opaque()], imaging.JPEGQuality(85)) != nil {
		return []byte{}
	}
	return encoded.Bytes()
}

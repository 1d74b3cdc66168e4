package content

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"image"
	"io"
	"slices"
	"strings"

	// These are the pictures whose size is read, and that have thumbnails.
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"

	"github.com/gabriel-vasile/mimetype"
	_ "golang.org/x/image/webp" // So is this.

	"github.com/purlin/purlin/sdk/wire/filewire"
)

const (
	// headSize is how much of a file's start its type is told from.
	headSize = 3 << 10
	// maxPictureHeader is how far into a picture its size is looked for.
	maxPictureHeader = 8 << 20
)

var pictureTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/vnd.mozilla.apng"}

// Inspector learns of a content from the bytes that are written to it.
type Inspector struct {
	hash hash.Hash
	head []byte
	size int64
}

// NewInspector makes one that has seen nothing.
func NewInspector() *Inspector { return &Inspector{hash: sha256.New()} }

func (i *Inspector) Write(data []byte) (int, error) {
	i.head, i.size = append(i.head, data[:min(len(data), headSize-len(i.head))]...), i.size+int64(len(data))
	return i.hash.Write(data)
}

// Finish says what the content is, once the inspector has seen all of it and it is stored as these parts.
func (k *Keeper) Finish(ctx context.Context, i *Inspector, parts []Part) (filewire.Inspection, error) {
	found := filewire.Inspection{Size: i.size, SHA256: hex.EncodeToString(i.hash.Sum(nil))}
	if found.DetectedType, _, _ = strings.Cut(mimetype.Detect(i.head).String(), ";"); !slices.Contains(pictureTypes, found.DetectedType) {
		return found, nil
	}
	r := k.Open(ctx, parts, i.size)
	defer r.Close()
	if picture, _, err := image.DecodeConfig(io.LimitReader(r, maxPictureHeader)); err == nil {
		found.Width, found.Height = picture.Width, picture.Height
	}
	return found, r.Err
}

// Inspect reads a stored content through.
func (k *Keeper) Inspect(ctx context.Context, parts []Part, size int64) (filewire.Inspection, error) {
	r, i := k.Open(ctx, parts, size), NewInspector()
	defer r.Close()
	if _, err := io.Copy(i, r); err != nil {
		return filewire.Inspection{}, err
	}
	return k.Finish(ctx, i, parts)
}

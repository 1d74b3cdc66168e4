// Package storage keeps bytes under names: in a folder, in the database, or in an S3 bucket. It knows
// nothing of what they are.
package storage

import (
	"context"
	"io"
)

// BlockSize is that of the pieces in which bytes are written, and at which reading can begin.
const BlockSize = 1 << 20

// Blocks passes bytes to write, in pieces of BlockSize but for the last. write must not keep them.
type Blocks func(write func(block []byte) error) error

// Store is one place for bytes. A name is used once, and has only letters, digits and hyphens.
type Store interface {
	// Put returns once the bytes are durable. After a failure, some of them may be there.
	Put(ctx context.Context, name string, blocks Blocks) error
	// Open reads from a block on. If the name has no bytes, it or the reader gives fs.ErrNotExist.
	Open(ctx context.Context, name string, block int) (io.ReadCloser, error)
	// Delete succeeds also if there is nothing to.
	Delete(ctx context.Context, name string) error
}

func (b Blocks) writeTo(w io.Writer) error {
	return b(func(block []byte) error {
		_, err := w.Write(block)
		return err
	})
}

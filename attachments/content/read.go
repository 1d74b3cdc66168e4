package content

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/purlin/purlin/attachments/storage"
)

// Reader gives a content's bytes, and none that it has not verified. It holds one block.
type Reader struct {
	ctx    context.Context //nolint:containedctx // io.Reader takes none.
	keeper *Keeper
	parts  []Part
	size   int64
	at     int64
	// Err is the first error of reading, for callers whose library drops it.
	Err error

	buffer *[storage.BlockSize]byte
	// block holds the bytes from blockAt on. source, if set, goes on after them.
	block   []byte
	blockAt int64
	source  io.ReadCloser
}

// Open reads the content that the parts make, which should have this size.
func (k *Keeper) Open(ctx context.Context, parts []Part, size int64) *Reader {
	return &Reader{ctx: ctx, keeper: k, parts: parts, size: size, buffer: takeBuffer()}
}

// Close frees what the reader holds.
func (r *Reader) Close() {
	r.closeSource()
	blockBuffers.Put(r.buffer)
	r.buffer, r.block = nil, nil
}

func (r *Reader) closeSource() {
	if r.source != nil {
		_ = r.source.Close() // It was only read.
		r.source = nil
	}
}

// Seek implements io.Seeker.
func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	r.at = max(0, offset+[]int64{io.SeekStart: 0, io.SeekCurrent: r.at, io.SeekEnd: r.size}[whence])
	return r.at, nil
}

func (r *Reader) Read(into []byte) (int, error) {
	if r.at >= r.size {
		return 0, io.EOF
	}
	if r.Err == nil && (r.at < r.blockAt || r.at >= r.blockAt+int64(len(r.block))) {
		r.Err = r.load(r.at - r.at%storage.BlockSize)
	}
	if r.Err != nil {
		return 0, r.Err
	}
	n := copy(into, r.block[r.at-r.blockAt:])
	r.at += int64(n)
	return n, nil
}

func (r *Reader) load(start int64) error {
	place, offset := int(start/PartSize), start%PartSize
	if place >= len(r.parts) || r.parts[place].Size != min(PartSize, r.size-(start-offset)) {
		return ErrDamaged
	}
	part, number := r.parts[place], int(offset/storage.BlockSize)
	s, err := r.keeper.reach(r.ctx, part.Store)
	if err != nil {
		return err
	}
	if r.source == nil || offset == 0 || start != r.blockAt+storage.BlockSize {
		r.closeSource()
		r.source, err = s.Open(r.ctx, part.ID.String(), number)
	}
	if r.block, r.blockAt = r.buffer[:min(storage.BlockSize, part.Size-offset)], start; err == nil {
		err = readBlock(r.source, r.block, part, number)
	}
	if !errors.Is(err, ErrDamaged) && !errors.Is(err, fs.ErrNotExist) {
		return unavailable(err)
	}
	if _, err := r.keeper.confirm(r.ctx, s); err != nil { // A folder that is no longer mounted has damaged nothing.
		return err
	}
	return ErrDamaged
}

// readBlock fills block, and fails with ErrDamaged unless it is what the part's seal says.
func readBlock(source io.Reader, block []byte, part Part, number int) error {
	n, err := fill(source, block)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (n < len(block) || !seal(part.Seal).verifies(number, block)) {
		return ErrDamaged
	}
	return err
}

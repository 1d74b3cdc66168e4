package content

import (
	"bufio"
	"context"
	"io"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/attachments/storage"
	"github.com/purlin/purlin/internal/pg"
)

// PartSize is that of every part of a content but its last.
const PartSize = 16 << 20

const (
	// Unclaimed is how long parts are kept for a content that is not published.
	Unclaimed = 50 * time.Hour
	// claimMargin keeps a claim clear of a sweep on a host with another clock.
	claimMargin = time.Hour
	// releaseGrace lets downloads finish, and lets a backup of the storage be a day newer than that of the database.
	releaseGrace = 24 * time.Hour
)

// Part is one stored part.
type Part struct {
	ID     uuid.UUID
	Number int
	Store  string
	Size   int64
	Seal   []byte
}

// Write stores all of a body as the parts of a content, or else none.
func (k *Keeper) Write(ctx context.Context, content uuid.UUID, body io.Reader) (parts []Part, _ error) {
	for rest := bufio.NewReader(body); ; {
		_, err := rest.Peek(1)
		if err == io.EOF { //nolint:errorlint // A reader returns it bare.
			return parts, nil
		}
		var part Part
		if err == nil {
			part, err = k.WritePart(ctx, content, len(parts), io.LimitReader(rest, PartSize))
		}
		if err != nil {
			k.Drop(ctx, parts...)
			return nil, err
		}
		parts = append(parts, part)
	}
}

// WritePart stores a part, which counts only once it is accepted.
func (k *Keeper) WritePart(ctx context.Context, content uuid.UUID, number int, body io.Reader) (Part, error) {
	part := Part{ID: uuid.Must(uuid.NewV7()), Number: number, Store: k.Kind, Seal: newSeal()}
	s, err := k.reachToWrite(ctx)
	if err != nil {
		return part, err
	}
	_, err = k.db.Exec(ctx, `INSERT INTO purlin.file_parts (id, content_id, number, store, discard_at) VALUES ($1, $2, $3, $4, $5)`,
		part.ID, content, number, k.Kind, k.clock().Add(Unclaimed))
	if err != nil {
		return part, err
	}
	buffer := takeBuffer()
	defer blockBuffers.Put(buffer)
	err = s.Put(ctx, part.ID.String(), func(write func([]byte) error) error {
		for {
			n, err := fill(body, buffer[:])
			if n == 0 || err != nil {
				return err
			}
			part.Seal, part.Size = seal(part.Seal).tag(part.Seal, int(part.Size/storage.BlockSize), buffer[:n]), part.Size+int64(n)
			if err := write(buffer[:n]); err != nil {
				return err
			}
		}
	})
	if err != nil {
		k.Drop(ctx, part)
	}
	return part, unavailable(err)
}

// fill reads until the buffer is full or the body ends. Unlike io.ReadFull, it tells that from a body that was cut short.
func fill(body io.Reader, buffer []byte) (filled int, _ error) {
	for filled < len(buffer) {
		n, err := body.Read(buffer[filled:])
		if filled += n; err == io.EOF { //nolint:errorlint // A reader returns it bare.
			break
		} else if err != nil {
			return filled, err
		}
	}
	return filled, nil
}

// Drop has parts that were not accepted removed soon, and not only when their time is up.
func (k *Keeper) Drop(ctx context.Context, parts ...Part) {
	if len(parts) > 0 {
		_, _ = k.db.Exec(context.WithoutCancel(ctx), `UPDATE purlin.file_parts SET discard_at = $2 WHERE id = ANY($1) AND size IS NULL`, idsOf(parts), k.clock())
	}
}

func idsOf(parts []Part) *pg.Array {
	var ids pg.Array
	for _, part := range parts {
		ids.AddID(part.ID)
	}
	return &ids
}

// Accept makes parts count, each in the place of any that had its number.
func Accept(batch *pgx.Batch, content uuid.UUID, now time.Time, parts ...Part) {
	for _, part := range parts {
		batch.Queue(`UPDATE purlin.file_parts SET size = NULL, discard_at = $4 WHERE content_id = $1 AND number = $2 AND id <> $3 AND size IS NOT NULL`,
			content, part.Number, part.ID, now)
		batch.Queue(`UPDATE purlin.file_parts SET size = $2, seal = $3 WHERE id = $1`, part.ID, part.Size, part.Seal)
	}
}

// Claim keeps a content for good. It fails the transaction if a part may be gone already.
func Claim(batch *pgx.Batch, content uuid.UUID, size int64, now time.Time) {
	batch.Queue(`
		WITH claimed AS (UPDATE purlin.file_parts SET discard_at = NULL WHERE content_id = $1 AND size IS NOT NULL AND discard_at > $3 RETURNING size)
		SELECT 1 / (COALESCE(sum(size), 0) = $2::bigint)::integer FROM claimed`, content, size, now.Add(claimMargin))
}

// Discard gives up contents, unless they are claimed. A part that is still being written is left to its writer, as its bytes would outlast its row.
func Discard(batch *pgx.Batch, now time.Time, contents ...uuid.UUID) {
	batch.Queue(`UPDATE purlin.file_parts SET discard_at = $2 WHERE content_id = ANY($1) AND size IS NOT NULL AND discard_at IS NOT NULL`, pg.IDs(contents), now)
}

// Release gives up contents that were claimed, and with them any copy that a move is making.
func Release(batch *pgx.Batch, now time.Time, contents ...uuid.UUID) {
	batch.Queue(`UPDATE purlin.file_parts SET discard_at = $2 WHERE content_id = ANY($1)`, pg.IDs(contents), now.Add(releaseGrace))
}

// Parts returns those of a content that count, in order.
func Parts(ctx context.Context, db pg.Querier, content uuid.UUID) ([]Part, error) {
	rows, _ := db.Query(ctx, `SELECT id, number, store, size, seal FROM purlin.file_parts WHERE content_id = $1 AND size IS NOT NULL ORDER BY number`, content)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Part])
}

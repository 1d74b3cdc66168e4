package content

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/attachments/storage"
	"github.com/purlin/purlin/internal/pg"
)

// Copied counts the parts that a backup or a restore has met outside the database.
type Copied struct {
	Parts int
	Bytes int64
	// Damaged counts those of published files that were missing or failed their seal, and are left out.
	Damaged int
}

func (c *Copied) count(part Part, published bool, err error) error {
	switch {
	case err == nil:
		c.Parts, c.Bytes = c.Parts+1, c.Bytes+part.Size
	case !errors.Is(err, ErrDamaged):
		return err
	case published:
		c.Damaged++
	}
	return nil
}

// eachOutside calls visit for each part that has bytes outside the database.
func eachOutside(ctx context.Context, db pg.Querier, visit func(part Part, published bool) error) error {
	type row struct {
		Part
		Published bool
	}
	for after := uuid.Nil.String(); ; {
		rows, _ := db.Query(ctx, `
			SELECT id, number, store, size, seal, discard_at IS NULL AS published FROM purlin.file_parts
			WHERE id > $1::text::uuid AND store <> $2 AND size IS NOT NULL ORDER BY id LIMIT 1000`, after, Database)
		page, err := pgx.CollectRows(rows, pgx.RowToStructByNameLax[row])
		if err != nil || len(page) == 0 {
			return err
		}
		for _, r := range page {
			if err := visit(r.Part, r.Published); err != nil {
				return err
			}
			after = r.ID.String()
		}
	}
}

// verified gives the blocks of a part in a store, each once its seal has held.
func verified(ctx context.Context, from storage.Store, part Part) storage.Blocks {
	return func(write func([]byte) error) error {
		source, err := from.Open(ctx, part.ID.String(), 0)
		if errors.Is(err, fs.ErrNotExist) {
			return ErrDamaged
		} else if err != nil {
			return err
		}
		defer func() { _ = source.Close() }()
		buffer := takeBuffer()
		defer blockBuffers.Put(buffer)
		for number, left := 0, part.Size; left > 0 && err == nil; number, left = number+1, left-storage.BlockSize {
			block := buffer[:min(left, storage.BlockSize)]
			if err = readBlock(source, block, part, number); err == nil {
				err = write(block)
			}
		}
		return err
	}
}

func copyPart(ctx context.Context, from, to storage.Store, part Part) error {
	var unread error
	err := to.Put(ctx, part.ID.String(), func(write func([]byte) error) error {
		unread = verified(ctx, from, part)(write)
		return unread
	})
	if errors.Is(unread, ErrDamaged) {
		return errors.Join(to.Delete(ctx, part.ID.String()), unread)
	}
	return err
}

// Export copies the parts that a snapshot of the database names.
func (k *Keeper) Export(ctx context.Context, snapshot pg.Querier, to storage.Store) (copied Copied, _ error) {
	err := eachOutside(ctx, snapshot, func(part Part, published bool) error {
		s, err := k.reach(ctx, part.Store)
		if err != nil {
			return err
		}
		if err = copyPart(ctx, s, to, part); errors.Is(err, ErrDamaged) {
			if _, err := k.confirm(ctx, s); err != nil { // A folder that is no longer mounted has damaged nothing.
				return err
			}
		}
		return copied.count(part, published, err)
	})
	return copied, err
}

// Import copies the parts of a database that has just been restored into the keeper's store, whichever they were in before.
// With apart set, it refuses a store that the original installation uses, whose files this one would in time remove.
func (k *Keeper) Import(ctx context.Context, from storage.Store, apart bool) (copied Copied, _ error) {
	to := k.stores[k.Kind]
	err := eachOutside(ctx, k.db, func(part Part, published bool) error {
		name := part.ID.String()
		if present, err := to.Open(ctx, name, 0); err == nil {
			if _ = present.Close(); apart {
				return fmt.Errorf("the %s for files holds some of the backup's already, so it may be the original's; give the copy an empty one", k.Kind)
			} else if verified(ctx, to, part)(func([]byte) error { return nil }) == nil {
				return copied.count(part, published, nil)
			} else if err := to.Delete(ctx, name); err != nil {
				return err
			}
		}
		return copied.count(part, published, copyPart(ctx, from, to, part))
	})
	if err != nil {
		return copied, err
	}
	var batch pgx.Batch
	batch.Queue(`DELETE FROM purlin.file_parts WHERE store <> $1 AND size IS NULL`, Database)
	batch.Queue(`UPDATE purlin.file_parts SET store = $2 WHERE store <> $1 AND store <> $2`, Database, k.Kind)
	batch.Queue(`DELETE FROM purlin.file_stores WHERE kind <> $1`, Database)
	if err := k.db.SendBatch(ctx, &batch).Close(); err != nil || copied.Parts+copied.Damaged == 0 {
		return copied, err
	}
	_, err = k.confirm(ctx, to)
	return copied, err
}

// Check returns nil if this host reaches every store that holds files. It writes nothing.
func (k *Keeper) Check(ctx context.Context) (err error) {
	rows, _ := k.db.Query(ctx, `SELECT kind FROM purlin.file_stores s WHERE EXISTS (SELECT FROM purlin.file_parts WHERE store = s.kind AND discard_at IS NULL)`)
	used, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, kind := range used {
		_, unreachable := k.reach(ctx, kind)
		err = errors.Join(err, unreachable)
	}
	return err
}

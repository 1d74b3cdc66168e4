package content

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
)

const (
	sweepStep = 100
	// moveTime is how long one sweep goes on moving parts.
	moveTime = 30 * time.Second
)

// Sweep removes the parts whose time is up, and moves others to the store that new content goes to.
// It leaves those in a store that this host cannot reach to a host that can.
func (k *Keeper) Sweep(ctx context.Context) error {
	rows, _ := k.db.Query(ctx, `SELECT kind FROM purlin.file_stores`)
	used, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, kind := range used {
		s := k.stores[kind]
		if s == nil {
			continue
		} else if _, unreachable := k.confirm(ctx, s); unreachable != nil {
			if kind == k.Kind {
				err = errors.Join(err, unreachable)
			}
			continue
		}
		if s.grown.Swap(false) {
			err = errors.Join(err, k.renew(ctx, s))
		}
		if err = errors.Join(err, k.discard(ctx, s)); slices.Index(kinds, kind) < slices.Index(kinds, k.Kind) {
			err = errors.Join(err, k.move(ctx, kind))
		}
	}
	return err
}

func (k *Keeper) discard(ctx context.Context, s *store) error {
	for {
		rows, _ := k.db.Query(ctx, `SELECT id, number FROM purlin.file_parts WHERE discard_at <= $1 AND store = $2 ORDER BY discard_at LIMIT $3`, k.clock(), s.kind, sweepStep)
		parts, err := pgx.CollectRows(rows, pgx.RowToStructByNameLax[Part])
		if err != nil || len(parts) == 0 {
			return err
		}
		for _, part := range parts {
			name := part.ID.String()
			if part.Number == markerNumber {
				name = markerOf(part.ID)
			}
			if err := s.Delete(ctx, name); err != nil {
				return err
			}
		}
		if _, err := k.db.Exec(ctx, `DELETE FROM purlin.file_parts WHERE id = ANY($1)`, idsOf(parts)); err != nil {
			return err
		}
	}
}

// move passes over a damaged part, which stays where a backup can restore it.
func (k *Keeper) move(ctx context.Context, from string) error {
	after := uuid.Nil.String()
	for began := time.Now(); time.Since(began) < moveTime; {
		var content uuid.UUID
		old := Part{Store: from}
		err := k.db.QueryRow(ctx, `
			SELECT id, content_id, number, size, seal FROM purlin.file_parts WHERE store = $1 AND id > $2::text::uuid AND discard_at IS NULL ORDER BY id LIMIT 1`,
			from, after).Scan(&old.ID, &content, &old.Number, &old.Size, &old.Seal)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err == nil {
			err = k.movePart(ctx, content, old)
		}
		if after = old.ID.String(); err != nil && !errors.Is(err, ErrDamaged) {
			return err
		}
	}
	return nil
}

func (k *Keeper) movePart(ctx context.Context, content uuid.UUID, old Part) error {
	r := k.Open(ctx, []Part{old}, old.Size)
	defer r.Close()
	copied, err := k.WritePart(ctx, content, old.Number, r)
	if err != nil {
		return err
	}
	_, err = k.db.Exec(ctx, `
		WITH old AS (UPDATE purlin.file_parts SET size = NULL, discard_at = $2 WHERE id = $1 AND discard_at IS NULL RETURNING 1)
		UPDATE purlin.file_parts SET size = $4, seal = $5, discard_at = NULL FROM old WHERE id = $3`,
		old.ID, k.clock().Add(releaseGrace), copied.ID, copied.Size, copied.Seal)
	return err
}

// Bytes returns how many the stores hold outside the database.
func Bytes(ctx context.Context, db pg.Querier) (total int64, err error) {
	err = db.QueryRow(ctx, `SELECT COALESCE(sum(size), 0) FROM purlin.file_parts WHERE store <> $1 AND discard_at IS NULL`, Database).Scan(&total)
	return total, err
}

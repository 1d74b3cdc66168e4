package events

import (
	"context"
	"errors"
	"net/http"
	"regexp"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// MaxConsumers is how many consumers one user may have.
const MaxConsumers = 100

// The errors of consumers.
var (
	ErrNoConsumer  = fault.NotFound("events.consumer.notFound", "You have no such consumer.")
	ErrBadConsumer = fault.Refused("events.consumer.invalid", "A user has up to 100 consumers, each with a name of letters, digits and the signs _.-")
)

var consumerName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

func (m *Module) consumerOperations() []*op.Operation {
	const path = "events/consumers/{name}"
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "consumers.list", Method: http.MethodGet, Path: "events/consumers", Access: op.SignedIn, Summary: "List your consumers of the feed",
		}, func(ctx context.Context, call *op.Call, _ wire.None) (page wire.Page[eventwire.Consumer], err error) {
			rows, _ := m.pool.Query(ctx, `SELECT name, cursor::text, updated_at FROM purlin.consumers WHERE user_id = $1 ORDER BY name`, call.Caller.ID)
			page.Items, err = pgx.CollectRows(rows, scanConsumer)
			return page, err
		}),
		op.Prepared(op.Spec{
			Name: "consumers.acknowledge", Method: http.MethodPut, Path: path, Access: op.SignedIn,
			Summary: "Make a consumer at a cursor, or acknowledge the events up to one. It never goes back", Errors: []*fault.Code{ErrBadConsumer, op.ErrBadCursor},
		}, m.acknowledge),
		op.Transactional(op.Spec{
			Name: "consumers.delete", Method: http.MethodDelete, Path: path, Access: op.SignedIn, Summary: "Delete a consumer", Errors: []*fault.Code{ErrNoConsumer},
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
			deleted, err := tx.DB().Exec(ctx, `DELETE FROM purlin.consumers WHERE user_id = $1 AND name = $2`, call.Caller.ID, call.Param("name"))
			if err == nil && deleted.RowsAffected() == 0 {
				err = ErrNoConsumer
			}
			return none, err
		}),
	}
}

func scanConsumer(row pgx.CollectableRow) (eventwire.Consumer, error) {
	consumer, err := pgx.RowToStructByPos[eventwire.Consumer](row)
	consumer.UpdatedAt = consumer.UpdatedAt.UTC()
	return consumer, err
}

func (m *Module) acknowledge(ctx context.Context, call *op.Call, req eventwire.Consumer) (op.Write[eventwire.Consumer], error) {
	if !consumerName.MatchString(call.Param("name")) {
		return nil, ErrBadConsumer
	}
	at, err := place(ctx, m.pool, req.Cursor)
	return func(tx *txn.Tx) (eventwire.Consumer, error) {
		rows, _ := tx.DB().Query(ctx, `
			INSERT INTO purlin.consumers AS c SELECT $1, $2, $3, $4
			WHERE (SELECT count(*) FROM purlin.consumers WHERE user_id = $1 AND name <> $2) < $5
			ON CONFLICT (user_id, name) DO UPDATE SET cursor = greatest(c.cursor, $3), updated_at = $4
			RETURNING name, cursor::text, updated_at`, call.Caller.ID, call.Param("name"), at, call.Now, MaxConsumers)
		consumer, err := pgx.CollectExactlyOneRow(rows, scanConsumer)
		if errors.Is(err, pgx.ErrNoRows) {
			err = ErrBadConsumer
		}
		return consumer, err
	}, err
}

func consumerCursor(ctx context.Context, db pg.Querier, userID, name string) (at int64, err error) {
	if err = db.QueryRow(ctx, `SELECT cursor FROM purlin.consumers WHERE user_id = $1 AND name = $2`, userID, name).Scan(&at); errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoConsumer
	}
	return at, err
}

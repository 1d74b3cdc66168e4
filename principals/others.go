package principals

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
)

// Callers returns those of the users who can act, so that their access can be asked about. They are in the order of their ids.
func Callers(ctx context.Context, db pg.Querier, ids []string) ([]*op.Caller, error) {
	rows, _ := db.Query(ctx, `
		SELECT u.id, `+rolesOfUser+`, `+groupsOfUser+` FROM purlin.users u
		WHERE u.id = ANY($1) AND NOT blocked AND deleted_at IS NULL ORDER BY u.id`, ids)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*op.Caller, error) {
		caller := &op.Caller{}
		return caller, row.Scan(&caller.ID, &caller.Roles, &caller.Groups)
	})
}

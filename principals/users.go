package principals

import (
	"context"
	"errors"
	"net/http"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// ErrNoUser reports an id that no user has.
var ErrNoUser = fault.NotFound("users.notFound", "There is no such user.")

func (m *Module) userOperations() []*op.Operation {
	return []*op.Operation{
		op.Transactional(op.Spec{
			Name: "users.create", Method: http.MethodPost, Path: "admin/users", Access: op.Administrators,
			Summary: "Create a user", Errors: []*fault.Code{ErrInvalid, ErrDuplicate},
		}, m.createUser),
		op.Read(op.Spec{
			Name: "users.list", Method: http.MethodGet, Path: "admin/users", Access: op.Administrators,
			Summary: "List the users, by id", Errors: []*fault.Code{op.ErrBadLimit},
		}, m.listUsers),
		op.Read(op.Spec{
			Name: "users.get", Method: http.MethodGet, Path: "admin/users/{id}", Access: op.Administrators,
			Summary: "Get a user", Errors: []*fault.Code{ErrNoUser},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (principalwire.User, error) {
			return readUser(ctx, m.pool, call.Param("id"))
		}),
		op.Transactional(op.Spec{
			Name: "users.update", Method: http.MethodPatch, Path: "admin/users/{id}", Access: op.Administrators,
			Summary: "Change a user",
			Errors:  []*fault.Code{ErrNoUser, ErrInvalid, ErrDuplicate, ErrLastOwner, op.ErrRowVersionRequired, op.ErrStaleRowVersion},
		}, m.updateUser),
	}
}

const selectUsers = `
	SELECT id, version::text, user_name, email,
	       ARRAY(SELECT role_id FROM purlin.user_roles WHERE user_id = u.id ORDER BY role_id), blocked, created_at
	FROM purlin.users u `

func scanUser(row pgx.CollectableRow) (principalwire.User, error) {
	user, err := pgx.RowToStructByPos[principalwire.User](row)
	user.CreatedAt = user.CreatedAt.UTC()
	return user, err
}

func readUser(ctx context.Context, db pg.Querier, id string) (principalwire.User, error) {
	rows, _ := db.Query(ctx, selectUsers+`WHERE id = $1`, id)
	user, err := pgx.CollectExactlyOneRow(rows, scanUser)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoUser
	}
	return user, err
}

func (m *Module) listUsers(ctx context.Context, _ *op.Call, req wire.PageRequest) (page wire.Page[principalwire.User], err error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	rows, _ := m.pool.Query(ctx, selectUsers+`WHERE id > $1 ORDER BY id LIMIT $2`, req.Cursor, limit+1)
	users, err := pgx.CollectRows(rows, scanUser)
	return op.PageOf(users, limit, func(u principalwire.User) string { return u.ID }), err
}

// QueueExisting queues the query that reports each of the ids that a user has.
func QueueExisting(batch *pgx.Batch, ids []string, exists func(id string)) {
	batch.Queue(`SELECT id FROM `+UsersTable+` WHERE id = ANY($1)`, ids).Query(func(rows pgx.Rows) error {
		var id string
		_, err := pgx.ForEachRow(rows, []any{&id}, func() error { exists(id); return nil })
		return err
	})
}

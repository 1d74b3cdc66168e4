package principals

import (
	"context"
	"net/http"
	"unicode"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// ErrNoUser reports an id that no user has.
var ErrNoUser = fault.NotFound("users.notFound", "There is no such user.")

const userPath = "admin/users/{id}"

var userChangeErrors = []*fault.Code{ErrNoUser, ErrDeleted, ErrBeyondOwn, ErrLastOwner, op.ErrRowVersionRequired, op.ErrStaleRowVersion}

func (m *Module) userOperations() []*op.Operation {
	return []*op.Operation{
		op.Prepared(op.Spec{
			Name: "users.create", Method: http.MethodPost, Path: "admin/users", Access: userManagers,
			Summary: "Create a user", Errors: []*fault.Code{ErrInvalid, ErrDuplicate, ErrBeyondOwn, ErrBusy},
		}, m.createUser),
		op.Read(op.Spec{
			Name: "users.list", Method: http.MethodGet, Path: "admin/users", Access: userViewers,
			Summary: "List the users, by id", Errors: []*fault.Code{op.ErrBadLimit, ErrInvalid},
		}, m.listUsers),
		op.Read(op.Spec{
			Name: "users.get", Method: http.MethodGet, Path: userPath, Access: userViewers,
			Summary: "Get a user, also a deleted one", Errors: []*fault.Code{ErrNoUser},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (principalwire.User, error) {
			return ReadUser(ctx, m.pool, call.Param("id"))
		}),
		op.Prepared(op.Spec{
			Name: "users.update", Method: http.MethodPatch, Path: userPath, Access: userManagers,
			Summary: "Change a user", Errors: append([]*fault.Code{ErrInvalid, ErrDuplicate, ErrProviderOwned, ErrBusy}, userChangeErrors...),
		}, m.updateUser),
		op.Transactional(op.Spec{
			Name: "users.delete", Method: http.MethodDelete, Path: userPath, Access: userManagers,
			Summary: "Delete a user. The id stays taken, and history keeps it", Errors: userChangeErrors,
		}, deleteUser),
	}
}

// The roles and the groups of the user u, in order.
const (
	rolesOfUser  = `ARRAY(SELECT role_id FROM purlin.user_roles WHERE user_id = u.id ORDER BY role_id)`
	groupsOfUser = `ARRAY(SELECT group_id FROM purlin.user_groups WHERE user_id = u.id ORDER BY group_id)`
)

const selectUsers = `
	SELECT id, version::text, kind, user_name, display_name, email, ` + rolesOfUser + `, ` + groupsOfUser + `,
	       blocked, password_hash IS NOT NULL,
	       CASE WHEN subject IS NOT NULL THEN json_build_object('Issuer', issuer, 'Subject', subject) END,
	       extended_data, created_at, deleted_at
	FROM purlin.users u `

func scanUser(row pgx.CollectableRow) (principalwire.User, error) {
	user, err := pgx.RowToStructByPos[principalwire.User](row)
	if user.CreatedAt = user.CreatedAt.UTC(); user.DeletedAt != nil {
		user.DeletedAt = new(user.DeletedAt.UTC())
	}
	return user, err
}

// ReadUser returns a user, who may be a deleted one.
func ReadUser(ctx context.Context, db pg.Querier, id string) (principalwire.User, error) {
	rows, _ := db.Query(ctx, selectUsers+`WHERE id = $1`, id)
	return one(rows, scanUser, ErrNoUser)
}

func (m *Module) listUsers(ctx context.Context, _ *op.Call, req principalwire.UsersRequest) (page wire.Page[principalwire.User], err error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	} else if req.Deleted && req.Search != "" {
		return page, ErrInvalid.Msgf("Search finds users by how they sign in, so it cannot go with Deleted.").At("Search")
	}
	sql, args := selectUsers+`WHERE id > $1 AND (deleted_at IS NOT NULL) = $2`, pg.Args{req.Cursor, req.Deleted}
	if start := value.Fold(req.Search); start != "" {
		sql += ` AND id IN (SELECT user_id FROM purlin.logins WHERE login >= ` + args.Bind(start, "text") +
			` AND login < ` + args.Bind(start+string(unicode.MaxRune), "text") + `)`
	}
	if req.RoleID != "" {
		sql += ` AND id IN (SELECT user_id FROM purlin.user_roles WHERE role_id = ` + args.Bind(req.RoleID, "text") + `)`
	}
	if req.GroupID != "" {
		sql += ` AND id IN (SELECT user_id FROM purlin.user_groups WHERE group_id = ` + args.Bind(req.GroupID, "text") + `)`
	}
	sql += ` ORDER BY id LIMIT ` + args.Bind(limit+1, "integer")
	rows, _ := m.pool.Query(ctx, sql, args...)
	users, err := pgx.CollectRows(rows, scanUser)
	return op.PageOf(users, limit, func(u principalwire.User) string { return u.ID }), err
}

func (m *Module) createUser(ctx context.Context, call *op.Call, req principalwire.CreateUserRequest) (_ op.Write[principalwire.User], err error) {
	var hash string
	if req.Password != "" && req.ID != "" && !op.Administrators.Allows(call.Caller) { // Conditions, code or another system may trust the id already.
		return nil, ErrBeyondOwn.Msgf("Only an administrator may choose both the Id and the password of a user. Leave one out.").At("Id")
	} else if req.Password != "" {
		hash, err = m.hashPassword(ctx, call, "Password", req.Password)
	}
	return func(tx *txn.Tx) (principalwire.User, error) {
		e, err := beginUser(ctx, call, tx, req)
		if err != nil {
			return principalwire.User{}, err
		}
		e.setPassword(hash)
		return e.save(ctx, "user.Create")
	}, err
}

func (m *Module) updateUser(ctx context.Context, call *op.Call, req principalwire.UpdateUserRequest) (_ op.Write[principalwire.User], err error) {
	var hash string
	if req.Password != nil && !op.Administrators.Allows(call.Caller) { // It gives all that the user can reach.
		return nil, ErrBeyondOwn.Msgf("Only an administrator may set the password of an existing user.").At("Password")
	} else if req.Password != nil {
		hash, err = m.hashPassword(ctx, call, "Password", *req.Password)
	}
	return func(tx *txn.Tx) (principalwire.User, error) {
		e, err := editNamedUser(ctx, call, tx, req.RowVersion)
		if err != nil {
			return principalwire.User{}, err
		}
		e.apply(req)
		if was, is := e.old, e.User; was.Identity != nil && (hash != "" || was.UserName != is.UserName || !sameProfile(&was, &is)) {
			return was, ErrProviderOwned
		}
		e.setPassword(hash)
		return e.save(ctx, "user.Update")
	}, err
}

func deleteUser(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.DeleteRequest) (principalwire.User, error) {
	e, err := editNamedUser(ctx, call, tx, req.RowVersion)
	if err != nil {
		return principalwire.User{}, err
	}
	e.DeletedAt, e.RoleIDs, e.GroupIDs, e.Identity, e.HasPassword = &call.Now, asSet(), asSet(), nil, false
	return e.save(ctx, "user.Delete")
}

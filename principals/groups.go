package principals

import (
	"cmp"
	"context"
	"net/http"
	"reflect"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// ErrNoGroup reports an id that no group has.
var ErrNoGroup = fault.NotFound("groups.notFound", "There is no such group.")

func (m *Module) groupOperations() []*op.Operation {
	const path = "admin/groups/{id}"
	changeErrors := []*fault.Code{ErrNoGroup, ErrBeyondOwn, op.ErrRowVersionRequired, op.ErrStaleRowVersion}
	membership := func(name, method, summary string, member bool) *op.Operation {
		return op.Transactional(op.Spec{
			Name: name, Method: method, Path: path + "/members/{user}", Access: userManagers, Summary: summary,
			Errors: []*fault.Code{ErrNoGroup, ErrNoUser, ErrDeleted, ErrInvalid, ErrBeyondOwn},
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, _ wire.None) (user principalwire.User, _ error) {
			if _, err := readGroup(ctx, tx.DB(), call.Param("id"), ""); err != nil {
				return user, err
			}
			e, err := editUser(ctx, call, tx, call.Param("user"))
			if err != nil {
				return user, err
			}
			e.apply(principalwire.UpdateUserRequest{GroupIDs: new(with(e.GroupIDs, call.Param("id"), member))})
			return e.save(ctx, "user.Update")
		})
	}
	return []*op.Operation{
		op.Transactional(op.Spec{
			Name: "groups.create", Method: http.MethodPost, Path: "admin/groups", Access: userManagers,
			Summary: "Create a group", Errors: []*fault.Code{ErrInvalid, ErrDuplicate},
		}, createGroup),
		op.Read(op.Spec{
			Name: "groups.list", Method: http.MethodGet, Path: "admin/groups", Access: userViewers,
			Summary: "List the groups, by id", Errors: []*fault.Code{op.ErrBadLimit},
		}, m.listGroups),
		op.Read(op.Spec{
			Name: "groups.get", Method: http.MethodGet, Path: path, Access: userViewers, Summary: "Get a group", Errors: []*fault.Code{ErrNoGroup},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (principalwire.Group, error) {
			return readGroup(ctx, m.pool, call.Param("id"), "")
		}),
		op.Transactional(op.Spec{
			Name: "groups.update", Method: http.MethodPatch, Path: path, Access: userManagers,
			Summary: "Change a group", Errors: append([]*fault.Code{ErrInvalid}, changeErrors...),
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.UpdateRequest) (principalwire.Group, error) {
			group, err := lockGroup(ctx, call, tx, req.RowVersion)
			if err != nil {
				return group, err
			}
			return storeGroup(ctx, call, tx, "group.Update", group, req)
		}),
		op.Transactional(op.Spec{
			Name: "groups.delete", Method: http.MethodDelete, Path: path, Access: userManagers,
			Summary: "Delete a group that has no members. The id stays taken", Errors: append([]*fault.Code{ErrInUse}, changeErrors...),
		}, deleteGroup),
		membership("groups.addMember", http.MethodPut, "Add a user to a group", true),
		membership("groups.removeMember", http.MethodDelete, "Take a user out of a group", false),
	}
}

const selectGroups = `SELECT id, version::text, name, extended_data FROM purlin.groups WHERE deleted_at IS NULL AND `

func readGroup(ctx context.Context, db pg.Querier, id, lock string) (principalwire.Group, error) {
	rows, _ := db.Query(ctx, selectGroups+`id = $1 `+lock, id)
	return one(rows, pgx.RowToStructByPos[principalwire.Group], ErrNoGroup)
}

func (m *Module) listGroups(ctx context.Context, _ *op.Call, req wire.PageRequest) (page wire.Page[principalwire.Group], err error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	rows, _ := m.pool.Query(ctx, selectGroups+`id > $1 ORDER BY id LIMIT $2`, req.Cursor, limit+1)
	groups, err := pgx.CollectRows(rows, pgx.RowToStructByPos[principalwire.Group])
	return op.PageOf(groups, limit, func(g principalwire.Group) string { return g.ID }), err
}

// lockGroup returns the group in the call's path, which must have the version.
func lockGroup(ctx context.Context, call *op.Call, tx *txn.Tx, rowVersion string) (principalwire.Group, error) {
	group, err := readGroup(ctx, tx.DB(), call.Param("id"), "FOR NO KEY UPDATE")
	if problem := cmp.Or(mayChangeGroup(call, group.ID), op.CheckRowVersion(rowVersion, group.RowVersion)); err == nil && problem != nil {
		err = problem
	}
	return group, err
}

func createGroup(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.Group) (principalwire.Group, error) {
	id, problem := chooseID(req.ID)
	if problem != nil {
		return req, problem
	}
	made, err := tx.DB().Exec(ctx, `INSERT INTO purlin.groups (id) VALUES ($1) ON CONFLICT DO NOTHING`, id)
	if err != nil {
		return req, err
	} else if made.RowsAffected() == 0 {
		return req, ErrDuplicate.Msgf("Another group has, or once had, this id.").At("Id")
	}
	return storeGroup(ctx, call, tx, "group.Create", principalwire.Group{ID: id}, principalwire.UpdateRequest{Name: &req.Name, ExtendedData: req.ExtendedData})
}

// storeGroup writes nothing if nothing has changed.
func storeGroup(ctx context.Context, call *op.Call, tx *txn.Tx, kind string, group principalwire.Group, change principalwire.UpdateRequest) (principalwire.Group, error) {
	old := group
	group.Name = *cmp.Or(change.Name, &group.Name)
	if problem := cmp.Or(checkName("Name", group.Name), replaceExtended(&group.ExtendedData, change.ExtendedData)); problem != nil {
		return group, problem
	} else if reflect.DeepEqual(group, old) {
		return group, nil
	}
	err := tx.DB().QueryRow(ctx, `
		UPDATE purlin.groups SET version = version + 1, name = $2, extended_data = $3 WHERE id = $1 RETURNING version::text`,
		group.ID, group.Name, group.ExtendedData).Scan(&group.RowVersion)
	if err != nil {
		return group, err
	}
	return group, call.Audit(tx, kind, group.ID, group)
}

func deleteGroup(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.DeleteRequest) (none wire.None, _ error) {
	group, err := lockGroup(ctx, call, tx, req.RowVersion)
	if err != nil {
		return none, err
	}
	var members int
	if err := tx.DB().QueryRow(ctx, `SELECT count(*) FROM purlin.user_groups WHERE group_id = $1`, group.ID).Scan(&members); err != nil {
		return none, err
	} else if members > 0 {
		return none, ErrInUse.Msgf("The group still has members: %d. Take them out first.", members)
	}
	tx.Batch.Queue(`UPDATE purlin.groups SET deleted_at = $2 WHERE id = $1`, group.ID, call.Now)
	return none, call.Audit(tx, "group.Delete", group.ID, group)
}

package sdk_test

import (
	"context"
	"errors"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

func asOwner(t *testing.T) (*Workspace, context.Context) {
	t.Helper()
	ws := New(t)
	return ws, sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token})
}

// done panics on an error, since a call with two results cannot be given t as well.
func done[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func failsWith[T any](_ T, err error) string {
	if failure, ok := errors.AsType[*sdk.Error](err); ok {
		return failure.Problems[0].Code
	}
	return ""
}

func TestUsers(t *testing.T) {
	t.Parallel()
	_, ctx := asOwner(t)
	const id = "auth0|a+b@example.test"
	Equal(t, "users.notFound", failsWith(sdk.Users.Get(ctx, id)))
	user := done(sdk.Users.Create(ctx, principalwire.CreateUserRequest{
		ID: id, UserName: "Zoë & co", RoleIDs: []string{"admin"}, ExtendedData: principalwire.ExtendedData{"hr.id": "7"},
	}))
	Equal(t, user, done(sdk.Users.Get(ctx, id)))
	Equal(t, []principalwire.User{user}, done(sdk.Users.List(ctx, principalwire.UsersRequest{Search: "ZOË &", RoleID: "admin"})).Items)
	first := done(sdk.Users.List(ctx, principalwire.UsersRequest{Limit: 1}))
	Equal(t, "owner", done(sdk.Users.List(ctx, principalwire.UsersRequest{Cursor: *first.NextCursor})).Items[0].ID)
	for _, other := range []string{"owner/sessions", "owner?", "owner#", "../users/owner", "..", "%6Fwner"} {
		Equal(t, "users.notFound", failsWith(sdk.Users.Get(ctx, other)))
	}

	user = done(sdk.Users.Update(ctx, id, principalwire.UpdateUserRequest{RowVersion: user.RowVersion, Blocked: new(true)}))
	Equal(t, []any{true, []string{"admin", "everyone"}, 1}, []any{user.Blocked, user.RoleIDs, len(user.ExtendedData)})
	var none []string
	user = done(sdk.Users.Update(ctx, id, principalwire.UpdateUserRequest{
		RowVersion: user.RowVersion, Blocked: new(false), RoleIDs: &none, ExtendedData: principalwire.ExtendedData{},
	}))
	Equal(t, []any{false, []string{"everyone"}, 0}, []any{user.Blocked, user.RoleIDs, len(user.ExtendedData)})

	Equal(t, true, sdk.HasCode(sdk.Users.Delete(ctx, id, "1"), "security.concurrency.staleRowVersion"))
	Equal(t, nil, sdk.Users.Delete(ctx, id, user.RowVersion))
	Equal(t, id, done(sdk.Users.List(ctx, principalwire.UsersRequest{Deleted: true})).Items[0].ID)
	deletion := done(sdk.Audit(ctx, wire.AuditRequest{Context: id, From: user.CreatedAt})).Items[0]
	Equal(t, "user.Delete", deletion.Kind)

	_, err := sdk.Users.Get(sdk.AsSystem(ctx), "owner")
	Equal(t, "sdk: only a function can act as the system", err.Error())
}

func TestRoles(t *testing.T) {
	t.Parallel()
	_, ctx := asOwner(t)
	const id = "hr|staff"
	catalog := done(sdk.Roles.Catalog(ctx))
	a, b := catalog[0].Key, catalog[1].Key
	done(sdk.Roles.Create(ctx, principalwire.Role{ID: id, Name: "Staff", Permissions: []string{a}}))
	Equal(t, []string{a, b}, done(sdk.Roles.Grant(ctx, id, b)).Permissions)
	role := done(sdk.Roles.Revoke(ctx, id, a))
	role = done(sdk.Roles.Update(ctx, id, principalwire.UpdateRequest{RowVersion: role.RowVersion, Name: new("All staff")}))
	Equal(t, []any{"All staff", []string{b}, role}, []any{role.Name, role.Permissions, done(sdk.Roles.List(ctx))[3]})

	Equal(t, "roles.permissions.staleRowVersion", failsWith(sdk.Roles.ReplacePermissions(ctx, id, "1", nil)))
	role = done(sdk.Roles.ReplacePermissions(ctx, id, role.RowVersion, nil))
	Equal(t, []string{}, done(sdk.Roles.Get(ctx, id)).Permissions)
	Equal(t, nil, sdk.Roles.Delete(ctx, id, role.RowVersion))
	Equal(t, "roles.notFound", failsWith(sdk.Roles.Get(ctx, id)))
}

func TestGroups(t *testing.T) {
	t.Parallel()
	_, ctx := asOwner(t)
	const id = "a+team"
	group := done(sdk.Groups.Create(ctx, principalwire.Group{ID: id, Name: "Team"}))
	other := done(sdk.Groups.Create(ctx, principalwire.Group{ID: "b", Name: "Other"}))
	group = done(sdk.Groups.Update(ctx, id, principalwire.UpdateRequest{RowVersion: group.RowVersion, Name: new("A team")}))
	first := done(sdk.Groups.List(ctx, wire.PageRequest{Limit: 1}))
	rest := done(sdk.Groups.List(ctx, wire.PageRequest{Cursor: *first.NextCursor}))
	Equal(t, []any{"A team", []principalwire.Group{group, other}}, []any{group.Name, append(first.Items, rest.Items...)})

	member := done(sdk.Groups.AddMember(ctx, id, "owner"))
	Equal(t, []principalwire.User{member}, done(sdk.Groups.Members(ctx, id, wire.PageRequest{})).Items)
	Equal(t, "route.notFound", failsWith(sdk.Groups.Members(ctx, "", wire.PageRequest{})))
	Equal(t, []string{}, done(sdk.Groups.RemoveMember(ctx, id, "owner")).GroupIDs)
	Equal(t, nil, sdk.Groups.Delete(ctx, id, group.RowVersion))
	Equal(t, "groups.notFound", failsWith(sdk.Groups.Members(ctx, id, wire.PageRequest{})))
}

func TestAPIKeys(t *testing.T) {
	t.Parallel()
	ws, ctx := asOwner(t)
	const id = "hr|robot"
	done(sdk.Users.Create(ctx, principalwire.CreateUserRequest{ID: id, Kind: principalwire.Service, UserName: "robot", RoleIDs: []string{"admin"}}))
	issue := func() (principalwire.APIKey, error) {
		return sdk.APIKeys.Issue(sdk.WithKey(ctx, "k"), id, principalwire.APIKeyRequest{Name: "sync"})
	}
	key := done(issue())
	again, err := issue()
	Equal(t, []any{true, key.ID, ""}, []any{errors.Is(err, sdk.ErrKeyNotShown), again.ID, again.Key})
	Equal(t, []principalwire.Token{key.Token}, done(sdk.APIKeys.List(ctx, id)))

	robot := sdk.WithClient(ctx, &sdk.Client{URL: ws.URL, Token: key.Key})
	done(sdk.Roles.List(robot))
	Equal(t, nil, sdk.APIKeys.Revoke(ctx, id, key.ID))
	Equal(t, "auth.invalidToken", failsWith(sdk.Roles.List(robot)))
}

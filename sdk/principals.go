package sdk

import (
	"context"
	"errors"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// The handles of the host's principals. Their calls need the same rights as the REST routes, and
// a hook cannot make them.
var (
	Users   UserAPI
	Roles   RoleAPI
	Groups  GroupAPI
	APIKeys KeyAPI
)

const (
	usersPath  = "admin/users"
	rolesPath  = "admin/roles"
	groupsPath = "admin/groups"
)

func deletePrincipal(ctx context.Context, path, id, rowVersion string) error {
	return Call(ctx, http.MethodDelete, below(path, id), principalwire.DeleteRequest{RowVersion: rowVersion}, nil)
}

// UserAPI is the type of [Users].
type UserAPI struct{}

// Create makes a user. It fails with principals.duplicate if the id, the name or the address is taken.
func (UserAPI) Create(ctx context.Context, user principalwire.CreateUserRequest) (principalwire.User, error) {
	return ask[principalwire.User](ctx, http.MethodPost, usersPath, user)
}

// Get returns a user, also a deleted one. It fails with users.notFound if none has the id.
func (UserAPI) Get(ctx context.Context, id string) (principalwire.User, error) {
	return ask[principalwire.User](ctx, http.MethodGet, below(usersPath, id), nil)
}

// List returns a page of users, by id.
func (UserAPI) List(ctx context.Context, request principalwire.UsersRequest) (wire.Page[principalwire.User], error) {
	return list[principalwire.User](ctx, usersPath, request)
}

// Update changes the members that are not nil.
func (UserAPI) Update(ctx context.Context, id string, change principalwire.UpdateUserRequest) (principalwire.User, error) {
	for _, ids := range []**[]string{&change.RoleIDs, &change.GroupIDs} {
		if *ids != nil {
			*ids = new(neverNull(**ids))
		}
	}
	return ask[principalwire.User](ctx, http.MethodPatch, below(usersPath, id), change)
}

// Delete ends a user's access for good. The id stays taken.
func (UserAPI) Delete(ctx context.Context, id, rowVersion string) error {
	return deletePrincipal(ctx, usersPath, id, rowVersion)
}

// neverNull keeps an empty list from being sent as null, which would revoke nothing.
func neverNull(texts []string) []string { return append([]string{}, texts...) }

// RoleAPI is the type of [Roles].
type RoleAPI struct{}

// Create makes a role.
func (RoleAPI) Create(ctx context.Context, role principalwire.Role) (principalwire.Role, error) {
	return ask[principalwire.Role](ctx, http.MethodPost, rolesPath, role)
}

// Get returns a role. It fails with roles.notFound if none has the id.
func (RoleAPI) Get(ctx context.Context, id string) (principalwire.Role, error) {
	return ask[principalwire.Role](ctx, http.MethodGet, below(rolesPath, id), nil)
}

// List returns every role, by id.
func (RoleAPI) List(ctx context.Context) ([]principalwire.Role, error) {
	return listWhole[principalwire.Role](ctx, rolesPath)
}

// Update changes the members that are not nil.
func (RoleAPI) Update(ctx context.Context, id string, change principalwire.UpdateRequest) (principalwire.Role, error) {
	return ask[principalwire.Role](ctx, http.MethodPatch, below(rolesPath, id), change)
}

// Delete removes a role that nobody holds and nothing names.
func (RoleAPI) Delete(ctx context.Context, id, rowVersion string) error {
	return deletePrincipal(ctx, rolesPath, id, rowVersion)
}

// Catalog returns the permissions that a role can be granted, by key.
func (RoleAPI) Catalog(ctx context.Context) ([]principalwire.Permission, error) {
	return listWhole[principalwire.Permission](ctx, "admin/permissions")
}

// Grant gives a role one permission, and leaves its others alone.
func (RoleAPI) Grant(ctx context.Context, id, permission string) (principalwire.Role, error) {
	return ask[principalwire.Role](ctx, http.MethodPut, below(rolesPath, id, "permissions", permission), nil)
}

// Revoke takes one permission from a role, and leaves its others alone.
func (RoleAPI) Revoke(ctx context.Context, id, permission string) (principalwire.Role, error) {
	return ask[principalwire.Role](ctx, http.MethodDelete, below(rolesPath, id, "permissions", permission), nil)
}

// ReplacePermissions leaves a role with just these permissions. It fails with
// roles.permissions.staleRowVersion if the role has changed, unless it has just these already.
func (RoleAPI) ReplacePermissions(ctx context.Context, id, rowVersion string, permissions []string) (principalwire.Role, error) {
	request := principalwire.PermissionsRequest{RowVersion: rowVersion, Permissions: neverNull(permissions)}
	return ask[principalwire.Role](ctx, http.MethodPut, below(rolesPath, id, "permissions"), request)
}

// GroupAPI is the type of [Groups].
type GroupAPI struct{}

// Create makes a group, with no members.
func (GroupAPI) Create(ctx context.Context, group principalwire.Group) (principalwire.Group, error) {
	return ask[principalwire.Group](ctx, http.MethodPost, groupsPath, group)
}

// Get returns a group. It fails with groups.notFound if none has the id.
func (GroupAPI) Get(ctx context.Context, id string) (principalwire.Group, error) {
	return ask[principalwire.Group](ctx, http.MethodGet, below(groupsPath, id), nil)
}

// List returns a page of groups, by id.
func (GroupAPI) List(ctx context.Context, page wire.PageRequest) (wire.Page[principalwire.Group], error) {
	return list[principalwire.Group](ctx, groupsPath, page)
}

// Update changes the members that are not nil.
func (GroupAPI) Update(ctx context.Context, id string, change principalwire.UpdateRequest) (principalwire.Group, error) {
	return ask[principalwire.Group](ctx, http.MethodPatch, below(groupsPath, id), change)
}

// Delete removes a group that has no members. The id stays taken.
func (GroupAPI) Delete(ctx context.Context, id, rowVersion string) error {
	return deletePrincipal(ctx, groupsPath, id, rowVersion)
}

// Members returns a page of a group's users, by id. It fails with groups.notFound if there is no such group.
func (g GroupAPI) Members(ctx context.Context, id string, page wire.PageRequest) (none wire.Page[principalwire.User], _ error) {
	if _, err := g.Get(ctx, id); err != nil { // An empty id would list every user.
		return none, err
	}
	return Users.List(ctx, principalwire.UsersRequest{GroupID: id, PageRequest: page})
}

// AddMember puts a user in a group, unless they are in it, and returns the user.
func (GroupAPI) AddMember(ctx context.Context, id, userID string) (principalwire.User, error) {
	return ask[principalwire.User](ctx, http.MethodPut, below(groupsPath, id, "members", userID), nil)
}

// RemoveMember takes a user out of a group, if they are in it, and returns the user.
func (GroupAPI) RemoveMember(ctx context.Context, id, userID string) (principalwire.User, error) {
	return ask[principalwire.User](ctx, http.MethodDelete, below(groupsPath, id, "members", userID), nil)
}

// KeyAPI is the type of [APIKeys].
type KeyAPI struct{}

// ErrKeyNotShown reports a replay of [KeyAPI.Issue], as after an answer that was lost.
var ErrKeyNotShown = errors.New("sdk: the API key was issued before, and is shown only once; revoke it and issue another")

// Issue makes a key for a service user. With [ErrKeyNotShown], the result still has the key's ID.
func (KeyAPI) Issue(ctx context.Context, userID string, request principalwire.APIKeyRequest) (principalwire.APIKey, error) {
	key, err := ask[principalwire.APIKey](ctx, http.MethodPost, below(usersPath, userID, "api-keys"), request)
	if err == nil && key.Key == "" {
		err = ErrKeyNotShown
	}
	return key, err
}

// List describes a service user's keys, newest first.
func (KeyAPI) List(ctx context.Context, userID string) ([]principalwire.Token, error) {
	return listWhole[principalwire.Token](ctx, below(usersPath, userID, "api-keys"))
}

// Revoke ends a key.
func (KeyAPI) Revoke(ctx context.Context, userID string, keyID uuid.UUID) error {
	return Call(ctx, http.MethodDelete, below(usersPath, userID, "api-keys", keyID.String()), nil, nil)
}

// Audit returns a page of the audit trail, newest first.
func Audit(ctx context.Context, request wire.AuditRequest) (wire.Page[wire.LogEntry], error) {
	return list[wire.LogEntry](ctx, "admin/audit", request)
}

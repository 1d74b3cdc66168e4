package principals

import (
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// The permissions by which someone who is no administrator looks after principals.
const (
	ViewUsers   = "purlin.users.view"
	ManageUsers = "purlin.users.manage"
	ManageRoles = "purlin.roles.manage"
)

// SearchDirectory lets its holder find users, roles and groups by name, and learn nothing else of them.
const SearchDirectory = "purlin.directory.search"

// hostPrefix starts the permissions of the host's own operations.
const hostPrefix = "purlin."

var (
	userViewers  = op.Administrators.Or(ViewUsers, ManageUsers)
	userManagers = op.Administrators.Or(ManageUsers)
	roleViewers  = op.Configurators.Or(ViewUsers, ManageUsers, ManageRoles)
	roleManagers = op.Administrators.Or(ManageRoles)

	directorySearchers = op.Configurators.Or(SearchDirectory, ViewUsers, ManageUsers)
)

// ErrBeyondOwn reports a caller who would grant, take away or take over more than they hold.
var ErrBeyondOwn = fault.Forbidden("principals.beyondOwnAccess", "You can grant or take away only what you hold yourself.")

// holdsRole lets an administrator give any role but owner. A function is no owner either, even
// when an owner calls it, so that deploying code is no way to become one.
func holdsRole(call *op.Call, role string) bool {
	if role == principalwire.Owner {
		return call.Caller.Has(role) && call.Parent == nil
	}
	return op.Administrators.Allows(call.Caller) || call.Caller.Has(role)
}

// mayChange refuses a change to a user who holds, or would hold, a role that the caller does not,
// and one to a group that the caller is not in. Unblocking gives a user all their groups back.
func mayChange(call *op.Call, old, next *principalwire.User) *fault.Error {
	for _, role := range slices.Concat(old.RoleIDs, next.RoleIDs) {
		switch {
		case holdsRole(call, role):
		case call.Caller.Has(role):
			return ErrBeyondOwn.Msgf("A function cannot make or change an owner.")
		default:
			return ErrBeyondOwn.Msgf("Only someone who holds the role %s may give it, or change a user who has it.", role)
		}
	}
	for _, group := range next.GroupIDs {
		if old.Blocked && !next.Blocked && mayChangeGroup(call, group) != nil {
			return ErrBeyondOwn.Msgf("Only an administrator, or a member of the group %s, may unblock this user.", fault.Quote(group))
		}
	}
	for _, group := range differing(old.GroupIDs, next.GroupIDs) {
		if problem := mayChangeGroup(call, group); problem != nil {
			return problem
		}
	}
	return nil
}

func mayChangeGroup(call *op.Call, group string) *fault.Error {
	if op.Administrators.Allows(call.Caller) || call.Caller.IsIn(group) {
		return nil
	}
	return ErrBeyondOwn.Msgf("Only an administrator, or a member of the group %s, may change it.", fault.Quote(group))
}

// mayGrant refuses a change to permissions that the caller does not hold. Those who deploy the
// functions may say who calls them.
func mayGrant(call *op.Call, old, next []string) *fault.Error {
	for _, key := range differing(old, next) {
		if !Permits(call.Config, call.Caller, key) && (strings.HasPrefix(key, hostPrefix) || !op.Configurators.Allows(call.Caller)) {
			return ErrBeyondOwn.Msgf("Only someone who holds the permission %s may grant or revoke it.", fault.Quote(key)).At("Permissions")
		}
	}
	return nil
}

package principals

import (
	"context"
	"net/http"
	"regexp"
	"slices"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// MaxPermissions is how many permissions one role may hold.
const MaxPermissions = 2000

// The errors of permissions.
var (
	ErrUnknownPermission = fault.Refused("roles.permissions.unknown", "The catalog has no such permission.")
	ErrStalePermissions  = fault.Conflict("roles.permissions.staleRowVersion", "Someone else changed the role since you read it. Read it again.")
)

// PermissionPattern is the form of a permission key, such as "helpdesk.open".
var PermissionPattern = regexp.MustCompile(`^[a-z][a-zA-Z0-9_-]{0,63}(\.[a-z][a-zA-Z0-9_-]{0,63}){1,7}$`)

// Permits reports whether the caller holds a permission. Owners and administrators hold them all.
func Permits(snapshot *config.Snapshot, caller *op.Caller, permission string) bool {
	roles := RolesPart.In(snapshot)
	return op.Administrators.Allows(caller) || slices.ContainsFunc(caller.Roles, func(id string) bool {
		_, held := slices.BinarySearch(roles[id].Permissions, permission)
		return held
	})
}

// catalog holds every permission that an operation or a deployed function asks for, by key.
func (m *Module) catalog(snapshot *config.Snapshot) map[string]principalwire.Permission {
	catalog := map[string]principalwire.Permission{}
	for _, o := range m.dispatcher.Operations() {
		for _, key := range o.Access.Permissions {
			catalog[key] = principalwire.Permission{Key: key, Operations: append(catalog[key].Operations, o.Name)}
		}
	}
	for _, published := range m.Publishers {
		for key, functions := range published(snapshot) {
			catalog[key] = principalwire.Permission{Key: key, Operations: catalog[key].Operations, Functions: append(catalog[key].Functions, functions...)}
		}
	}
	return catalog
}

// checkKnown refuses a key that is not in the catalog. A role may keep one that has left it.
func (m *Module) checkKnown(snapshot *config.Snapshot, stored principalwire.Role, keys ...string) *fault.Error {
	catalog := m.catalog(snapshot)
	for _, key := range keys {
		if _, known := catalog[key]; !known && !slices.Contains(stored.Permissions, key) {
			return ErrUnknownPermission.Msgf("No operation or deployed function asks for %s. GET admin/permissions lists the keys.", fault.Quote(key)).At("Permissions")
		}
	}
	return nil
}

func (m *Module) permissionOperations() []*op.Operation {
	changeErrors := []*fault.Code{ErrNoRole, ErrInvalid, ErrUnknownPermission, ErrBeyondOwn}
	single := func(name, method, summary string, held bool) *op.Operation {
		return op.Transactional(op.Spec{
			Name: name, Method: method, Path: rolePath + "/permissions/{permission}", Access: roleManagers, Configures: true,
			Summary: summary, Errors: changeErrors,
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, _ wire.None) (principalwire.Role, error) {
			role, err := namedRole(call)
			if err != nil {
				return role, err
			}
			key := call.Param("permission")
			if problem := m.checkKnown(call.Config, role, key); problem != nil { // A mistyped revocation must not look done.
				return role, problem
			}
			role.Permissions = with(role.Permissions, key, held)
			return m.saveRole(ctx, call, tx, role)
		})
	}
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "permissions.list", Method: http.MethodGet, Path: "admin/permissions", Access: roleViewers,
			Summary: "List the permissions that operations and deployed functions ask for",
		}, func(_ context.Context, call *op.Call, _ wire.None) (wire.Page[principalwire.Permission], error) {
			return op.PageByKey(m.catalog(call.Config)), nil
		}),
		op.Transactional(op.Spec{
			Name: "permissions.replace", Method: http.MethodPut, Path: rolePath + "/permissions", Access: roleManagers, Configures: true,
			Summary: "Replace all of a role's permissions", Errors: append([]*fault.Code{op.ErrRowVersionRequired, ErrStalePermissions}, changeErrors...),
		}, m.replacePermissions),
		single("permissions.grant", http.MethodPut, "Grant a role one permission", true),
		single("permissions.revoke", http.MethodDelete, "Revoke one permission of a role", false),
	}
}

// replacePermissions takes an old version if the role has these permissions already, so that it is safe to repeat.
func (m *Module) replacePermissions(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.PermissionsRequest) (principalwire.Role, error) {
	role, err := namedRole(call)
	switch {
	case err != nil:
		return role, err
	case req.RowVersion == "":
		return role, op.ErrRowVersionRequired.New().At("RowVersion")
	case req.Permissions == nil:
		return role, ErrInvalid.Msgf("Permissions is required. To revoke them all, send an empty list.").At("Permissions")
	case req.RowVersion != role.RowVersion && !slices.Equal(asSet(req.Permissions...), role.Permissions):
		return role, ErrStalePermissions.New().At("RowVersion")
	}
	role.Permissions = req.Permissions
	return m.saveRole(ctx, call, tx, role)
}

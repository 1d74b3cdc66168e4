package principals

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// ErrNoRole reports an id that no role has.
var ErrNoRole = fault.NotFound("roles.notFound", "There is no such role.")

// PermissionPattern is the form of a permission key, such as "helpdesk.open".
var PermissionPattern = regexp.MustCompile(`^[a-z][a-zA-Z0-9_-]{0,63}(\.[a-z][a-zA-Z0-9_-]{0,63}){1,7}$`)

var builtInRoles = []string{principalwire.Owner, principalwire.Admin, principalwire.Configurator, principalwire.Everyone}

// Roles holds every role, by id.
type Roles map[string]principalwire.Role

// RolesPart is the roles' place in the configuration.
var RolesPart = config.NewPart[Roles]("roles")

// Has reports whether the role exists.
func (r Roles) Has(id string) bool {
	_, ok := r[id]
	return ok
}

// Permit reports whether the caller holds a permission. Owners and administrators hold them all.
func (r Roles) Permit(caller *op.Caller, permission string) bool {
	return op.Administrators.Allows(caller) ||
		slices.ContainsFunc(caller.Roles, func(id string) bool { return slices.Contains(r[id].Permissions, permission) })
}

func loadRoles(ctx context.Context, db pg.Querier, _ *config.Snapshot) (Roles, error) {
	rows, _ := db.Query(ctx, `SELECT id, version::text, name, permissions FROM purlin.roles`)
	list, err := pgx.CollectRows(rows, pgx.RowToStructByPos[principalwire.Role])
	roles := Roles{}
	for _, role := range list {
		roles[role.ID] = role
	}
	return roles, err
}

func roleOperations() []*op.Operation {
	return []*op.Operation{
		op.Transactional(op.Spec{
			Name: "roles.create", Method: http.MethodPost, Path: "admin/roles", Access: op.Administrators, Configures: true,
			Summary: "Create a role", Errors: []*fault.Code{ErrInvalid, ErrDuplicate},
		}, createRole),
		op.Read(op.Spec{
			Name: "roles.list", Method: http.MethodGet, Path: "admin/roles", Access: op.Configurators, Summary: "List the roles",
		}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[principalwire.Role], _ error) {
			roles := RolesPart.In(call.Config)
			for _, id := range slices.Sorted(maps.Keys(roles)) {
				page.Items = append(page.Items, roles[id])
			}
			return page, nil
		}),
		op.Read(op.Spec{
			Name: "roles.get", Method: http.MethodGet, Path: "admin/roles/{id}", Access: op.Configurators,
			Summary: "Get a role", Errors: []*fault.Code{ErrNoRole},
		}, func(_ context.Context, call *op.Call, _ wire.None) (principalwire.Role, error) {
			return namedRole(call)
		}),
		op.Transactional(op.Spec{
			Name: "roles.replace", Method: http.MethodPut, Path: "admin/roles/{id}", Access: op.Administrators, Configures: true,
			Summary: "Replace a role's name and permissions", Errors: []*fault.Code{ErrNoRole, ErrInvalid, op.ErrStaleRowVersion},
		}, replaceRole),
	}
}

func namedRole(call *op.Call) (principalwire.Role, error) {
	role, ok := RolesPart.In(call.Config)[call.Param("id")]
	if !ok {
		return role, ErrNoRole
	}
	return role, nil
}

func createRole(ctx context.Context, call *op.Call, tx *txn.Tx, role principalwire.Role) (principalwire.Role, error) {
	roles := RolesPart.In(call.Config)
	if role.ID = cmp.Or(role.ID, uuid.Must(uuid.NewV7()).String()); roles.Has(role.ID) {
		return role, ErrDuplicate.Msgf("Another role has this id.").At("Id")
	}
	if problem := roles.check(&role); problem != nil {
		return role, problem
	}
	return storeRole(ctx, call, tx, role)
}

func replaceRole(ctx context.Context, call *op.Call, tx *txn.Tx, role principalwire.Role) (principalwire.Role, error) {
	old, err := namedRole(call)
	if err != nil {
		return role, err
	}
	if role.ID = cmp.Or(role.ID, old.ID); role.ID != old.ID {
		return role, ErrInvalid.Msgf("A role's id cannot change.").At("Id")
	}
	if problem := RolesPart.In(call.Config).check(&role); problem != nil {
		return role, problem
	}
	return storeRole(ctx, call, tx, role)
}

// check makes sure that the role may be stored among these, and puts its permissions in order.
func (r Roles) check(role *principalwire.Role) *fault.Error {
	var problems fault.List
	if old, exists := r[role.ID]; exists && role.RowVersion != "" {
		problems.Add(op.CheckRowVersion(role.RowVersion, old.RowVersion))
	}
	problems.Add(checkID(role.ID))
	if slices.Contains(builtInRoles, role.ID) {
		if role.Name = cmp.Or(role.Name, r[role.ID].Name); role.Name != r[role.ID].Name {
			problems.Add(ErrInvalid.Msgf("The built-in role %s keeps its name, %q.", role.ID, r[role.ID].Name).At("Name"))
		}
	}
	problems.Add(checkName("Name", role.Name))
	for _, key := range role.Permissions {
		if !PermissionPattern.MatchString(key) {
			problems.Add(ErrInvalid.Msgf("%s is no permission key. A key is dotted, as in helpdesk.open.", fault.Quote(key)).At("Permissions"))
		}
	}
	role.Permissions = slices.Compact(slices.Sorted(slices.Values(role.Permissions)))
	return problems.Fault()
}

func storeRole(ctx context.Context, call *op.Call, tx *txn.Tx, role principalwire.Role) (principalwire.Role, error) {
	err := tx.DB().QueryRow(ctx, `
		INSERT INTO purlin.roles AS r (id, name, permissions) VALUES ($1, $2, COALESCE($3::text[], '{}'))
		ON CONFLICT (id) DO UPDATE SET version = r.version + 1, name = excluded.name, permissions = excluded.permissions
		RETURNING version::text`, role.ID, role.Name, role.Permissions).Scan(&role.RowVersion)
	if err != nil {
		return role, err
	}
	kind := "role.Create"
	if RolesPart.In(call.Config).Has(role.ID) {
		kind = "role.Update"
	}
	return role, call.Audit(tx, kind, role.ID, role)
}

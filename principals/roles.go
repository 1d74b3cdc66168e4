package principals

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// MaxRoles is how many roles a workspace may have. Every host keeps them in memory.
const MaxRoles = 5000

// The errors of roles.
var (
	ErrNoRole    = fault.NotFound("roles.notFound", "There is no such role.")
	ErrProtected = fault.Conflict("roles.protected", "A built-in role cannot be renamed or deleted.")
)

const rolePath = "admin/roles/{id}"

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

// checkAll refuses the first of the ids that no role has.
func (r Roles) checkAll(ids []string) *fault.Error {
	for _, id := range ids {
		if !r.Has(id) {
			return ErrInvalid.Msgf("There is no role %s.", fault.Quote(id)).At("RoleIds")
		}
	}
	return nil
}

func loadRoles(ctx context.Context, db pg.Querier, _ *config.Snapshot) (Roles, error) {
	rows, _ := db.Query(ctx, `SELECT id, version::text, name, permissions, extended_data FROM purlin.roles`)
	list, err := pgx.CollectRows(rows, pgx.RowToStructByPos[principalwire.Role])
	roles := Roles{}
	for _, role := range list {
		roles[role.ID] = role
	}
	return roles, err
}

func (m *Module) roleOperations() []*op.Operation {
	changeErrors := []*fault.Code{ErrNoRole, ErrProtected, op.ErrRowVersionRequired, op.ErrStaleRowVersion}
	return []*op.Operation{
		op.Transactional(op.Spec{
			Name: "roles.create", Method: http.MethodPost, Path: "admin/roles", Access: roleManagers, Configures: true,
			Summary: "Create a role", Errors: []*fault.Code{ErrInvalid, ErrDuplicate, ErrUnknownPermission, ErrBeyondOwn},
		}, m.createRole),
		op.Read(op.Spec{
			Name: "roles.list", Method: http.MethodGet, Path: "admin/roles", Access: roleViewers, Summary: "List the roles",
		}, func(_ context.Context, call *op.Call, _ wire.None) (wire.Page[principalwire.Role], error) {
			return op.PageByKey(RolesPart.In(call.Config)), nil
		}),
		op.Read(op.Spec{
			Name: "roles.get", Method: http.MethodGet, Path: rolePath, Access: roleViewers, Summary: "Get a role", Errors: []*fault.Code{ErrNoRole},
		}, func(_ context.Context, call *op.Call, _ wire.None) (principalwire.Role, error) {
			return namedRole(call)
		}),
		op.Transactional(op.Spec{
			Name: "roles.update", Method: http.MethodPatch, Path: rolePath, Access: roleManagers, Configures: true,
			Summary: "Change a role's name or ExtendedData", Errors: append([]*fault.Code{ErrInvalid}, changeErrors...),
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.UpdateRequest) (principalwire.Role, error) {
			role, err := namedRoleAt(call, req.RowVersion)
			if err != nil {
				return role, err
			}
			role.Name, role.ExtendedData = *cmp.Or(req.Name, &role.Name), req.ExtendedData
			return m.saveRole(ctx, call, tx, role)
		}),
		op.Transactional(op.Spec{
			Name: "roles.delete", Method: http.MethodDelete, Path: rolePath, Access: roleManagers, Configures: true,
			Summary: "Delete a role that nobody holds and nothing names", Errors: append([]*fault.Code{ErrInUse, ErrBeyondOwn}, changeErrors...),
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, req principalwire.DeleteRequest) (none wire.None, _ error) {
			role, err := namedRoleAt(call, req.RowVersion)
			if err != nil {
				return none, err
			}
			for _, user := range m.RoleUsers {
				if what := user(call.Config, role.ID); what != "" && !slices.Contains(builtInRoles, role.ID) {
					return none, ErrInUse.Msgf("The role %s is still named by %s.", role.ID, what)
				}
			}
			if err := mayDeleteRole(ctx, call, tx.DB(), role); err != nil {
				return none, err
			}
			return none, deleteRole(ctx, call, tx, role)
		}),
	}
}

func namedRole(call *op.Call) (principalwire.Role, error) {
	role, ok := RolesPart.In(call.Config)[call.Param("id")]
	if !ok {
		return role, ErrNoRole
	}
	return role, nil
}

func namedRoleAt(call *op.Call, rowVersion string) (principalwire.Role, error) {
	role, err := namedRole(call)
	if problem := op.CheckRowVersion(rowVersion, role.RowVersion); err == nil && problem != nil {
		err = problem
	}
	return role, err
}

func (m *Module) createRole(ctx context.Context, call *op.Call, tx *txn.Tx, role principalwire.Role) (principalwire.Role, error) {
	if RolesPart.In(call.Config).Has(role.ID) {
		return role, ErrDuplicate.Msgf("Another role has this id.").At("Id")
	}
	return m.saveRole(ctx, call, tx, role)
}

// saveRole writes nothing if nothing has changed.
func (m *Module) saveRole(ctx context.Context, call *op.Call, tx *txn.Tx, role principalwire.Role) (principalwire.Role, error) {
	roles := RolesPart.In(call.Config)
	if problem := roles.check(call, &role); problem != nil {
		return role, problem
	}
	old := roles[role.ID]
	if problem := m.checkKnown(call.Config, old, role.Permissions...); problem != nil {
		return role, problem
	} else if reflect.DeepEqual(role, old) {
		return role, nil
	}
	return storeRole(ctx, call, tx, role)
}

// check makes sure that the caller may store the role among these, and puts it in its normal form.
func (r Roles) check(call *op.Call, role *principalwire.Role) *fault.Error {
	var problem *fault.Error
	if role.ID, problem = chooseID(role.ID); problem != nil {
		return problem
	}
	old, exists := r[role.ID]
	if slices.Contains(builtInRoles, role.ID) {
		if role.Name = cmp.Or(role.Name, old.Name); role.Name != old.Name {
			return ErrProtected.Msgf("The built-in role %s keeps its name, %q.", role.ID, old.Name).At("Name")
		}
	} else if builtIn := strings.ToLower(role.ID); slices.Contains(builtInRoles, builtIn) {
		return ErrInvalid.Msgf("The id %s is too like that of the built-in role %s.", role.ID, builtIn).At("Id")
	}
	var problems fault.List
	if !exists && len(r) >= MaxRoles || len(role.Permissions) > MaxPermissions {
		return ErrInvalid.Msgf("A workspace has %d roles at most, and a role %d permissions.", MaxRoles, MaxPermissions)
	}
	given := role.ExtendedData
	role.RowVersion, role.Permissions, role.ExtendedData = old.RowVersion, asSet(role.Permissions...), old.ExtendedData
	problems.Add(checkName("Name", role.Name))
	problems.Add(replaceExtended(&role.ExtendedData, given))
	for _, key := range role.Permissions {
		if !PermissionPattern.MatchString(key) {
			problems.Add(ErrInvalid.Msgf("%s is no permission key. A key is dotted, as in helpdesk.open.", fault.Quote(key)).At("Permissions"))
		}
	}
	return cmp.Or(problems.Fault(), mayGrant(call, old.Permissions, role.Permissions))
}

func storeRole(ctx context.Context, call *op.Call, tx *txn.Tx, role principalwire.Role) (principalwire.Role, error) {
	err := tx.DB().QueryRow(ctx, `
		INSERT INTO purlin.roles AS r (id, name, permissions, extended_data) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET version = r.version + 1, name = $2, permissions = $3, extended_data = $4
		RETURNING version::text`, role.ID, role.Name, role.Permissions, role.ExtendedData).Scan(&role.RowVersion)
	if err != nil {
		return role, err
	}
	kind := "role.Create"
	if RolesPart.In(call.Config).Has(role.ID) {
		kind = "role.Update"
	}
	return role, call.Audit(tx, kind, role.ID, role)
}

// mayDeleteRole refuses early, so that a plan fails as its apply would.
func mayDeleteRole(ctx context.Context, call *op.Call, db pg.Querier, role principalwire.Role) error {
	if slices.Contains(builtInRoles, role.ID) {
		return ErrProtected
	} else if problem := mayGrant(call, role.Permissions, nil); problem != nil {
		return problem
	}
	for key, provider := range providersPart.In(call.Config) {
		if slices.Contains(provider.RoleIDs, role.ID) {
			return ErrInUse.Msgf("The role %s is still named by the identity provider %s.", role.ID, key)
		}
	}
	var holders int
	err := db.QueryRow(ctx, `SELECT count(*) FROM purlin.user_roles WHERE role_id = $1`, role.ID).Scan(&holders)
	if holders > 0 {
		return ErrInUse.Msgf("The role %s cannot be deleted while users hold it: %d. Take it from them first.", role.ID, holders)
	}
	return err
}

func deleteRole(ctx context.Context, call *op.Call, tx *txn.Tx, role principalwire.Role) error {
	_, err := tx.DB().Exec(ctx, `DELETE FROM purlin.roles WHERE id = $1`, role.ID)
	if pg.Failure(err).Code == pg.ForeignKeyViolation {
		return ErrInUse.Msgf("The role %s cannot be deleted while a user holds it, or a record has it as a value.", role.ID)
	} else if err != nil {
		return err
	}
	return call.Audit(tx, "role.Delete", role.ID, role)
}

package principals

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// fileRole is a role in roles.yaml. Its ExtendedData belongs to one installation, and stays out.
type fileRole struct {
	ID          string `json:"Id"`
	Name        string
	Permissions []string
}

func itemID(roleID string) string { return "role " + roleID }

// Owns implements section.Section: the roles are a list in roles.yaml.
func (m *Module) Owns(path string) bool { return path == "roles.yaml" || path == "roles.yml" }

// Plan implements section.Section. A role that came from the file before, and is not in it now, is
// deleted or, if it is built in, loses its permissions.
func (m *Module) Plan(ctx context.Context, request section.Request) (plan section.Plan, _ error) {
	call, before := request.Call, RolesPart.In(request.Draft)
	roles := maps.Clone(before)
	listed, err := readRoles(call, roles, request.Files)
	if err != nil {
		return plan, err
	}
	var stored, deleted []principalwire.Role
	for _, id := range slices.Sorted(maps.Keys(roles)) {
		role, dropped := roles[id], !listed[id] && request.Applied(itemID(id))
		switch {
		case dropped && !slices.Contains(builtInRoles, id):
			if err := mayDeleteRole(ctx, call, m.pool, role); err != nil {
				return plan, err
			}
			delete(roles, id)
			plan.Changes, deleted = append(plan.Changes, "delete role "+id), append(deleted, role)
			continue
		case dropped:
			if problem := mayGrant(call, role.Permissions, nil); problem != nil {
				return plan, problem
			}
			role.Permissions = asSet()
		}
		if listed[id] || dropped {
			plan.Managed = append(plan.Managed, itemID(id))
		}
		if roles[id] = role; !before.Has(id) {
			plan.Changes, stored = append(plan.Changes, "create role "+id), append(stored, role)
		} else if !reflect.DeepEqual(role, before[id]) {
			plan.Changes, stored = append(plan.Changes, "change role "+id), append(stored, role)
		}
	}
	if plan.Draft, plan.Review = RolesPart.With(request.Draft, roles), m.noteUnknownPermissions; len(plan.Changes) == 0 {
		return plan, nil
	}
	plan.Commit = func(ctx context.Context, tx *txn.Tx) error {
		for _, role := range stored {
			if _, err := storeRole(ctx, call, tx, role); err != nil {
				return err
			}
		}
		for _, role := range deleted {
			if err := deleteRole(ctx, call, tx, role); err != nil {
				return err
			}
		}
		return nil
	}
	return plan, nil
}

// readRoles puts the files' roles among the others, and returns their ids.
func readRoles(call *op.Call, roles Roles, files map[string]string) (map[string]bool, error) {
	var problems fault.List
	listed := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var list []fileRole
		document, problem := section.Decode(name, files[name], &list)
		if problem != nil {
			return nil, problem
		}
		for i, written := range list {
			role := principalwire.Role{ID: written.ID, Name: written.Name, Permissions: written.Permissions}
			if problem = roles.check(call, &role); written.ID == "" || listed[role.ID] {
				problem = ErrInvalid.Msgf("Each role needs an Id of its own. %s is missing or listed twice.", fault.Quote(written.ID))
			}
			if roles[role.ID], listed[role.ID] = role, true; problem != nil {
				problems.Add(document.Locate(problem.Under(fmt.Sprintf("[%d]", i))))
			}
		}
	}
	return listed, problems.Err()
}

// noteUnknownPermissions refuses nothing, since an export may hold a key that the code has dropped.
func (m *Module) noteUnknownPermissions(final *config.Snapshot) (notes []string) {
	catalog := m.catalog(final)
	for _, role := range op.PageByKey(RolesPart.In(final)).Items {
		for _, key := range role.Permissions {
			if _, known := catalog[key]; !known {
				notes = append(notes, fmt.Sprintf("The role %s holds %s, which no operation or function asks for.", role.ID, key))
			}
		}
	}
	return notes
}

// Items implements section.Section.
func (m *Module) Items(snapshot *config.Snapshot) map[string]section.Item {
	items := map[string]section.Item{}
	for id, role := range RolesPart.In(snapshot) {
		items[itemID(id)] = section.Item{Name: "role " + id, State: fileRole{id, role.Name, role.Permissions}}
	}
	return items
}

// Export implements section.Section. A built-in role is listed only if it has permissions.
func (m *Module) Export(_ context.Context, snapshot *config.Snapshot) (map[string]string, error) {
	var list []fileRole
	for _, role := range op.PageByKey(RolesPart.In(snapshot)).Items {
		if len(role.Permissions) > 0 || !slices.Contains(builtInRoles, role.ID) {
			list = append(list, fileRole{role.ID, role.Name, role.Permissions})
		}
	}
	content, err := section.Encode("roles", 0, list)
	return map[string]string{"roles.yaml": content}, err
}

// Schemas implements section.Section.
func (m *Module) Schemas() map[string]reflect.Type {
	return map[string]reflect.Type{"roles": reflect.TypeFor[[]fileRole]()}
}

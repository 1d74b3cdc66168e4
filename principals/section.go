package principals

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// Owns implements section.Section: the roles are a list in roles.yaml.
func (m *Module) Owns(path string) bool { return path == "roles.yaml" || path == "roles.yml" }

// Plan implements section.Section.
func (m *Module) Plan(_ context.Context, request section.Request) (section.Plan, error) {
	call, draft, files := request.Call, request.Draft, request.Files
	var plan section.Plan
	var changed []principalwire.Role
	var problems fault.List
	roles, listed := maps.Clone(RolesPart.In(draft)), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var list []principalwire.Role
		document, problem := section.Decode(name, files[name], &list)
		if problem != nil {
			return plan, problem
		}
		for i, role := range list {
			if problem = roles.check(&role); listed[role.ID] {
				problem = ErrInvalid.Msgf("The role %s is listed twice.", fault.Quote(role.ID))
			}
			if listed[role.ID] = true; problem != nil {
				problems.Add(document.Locate(problem.Under(fmt.Sprintf("[%d]", i))))
				continue
			}
			plan.Managed = append(plan.Managed, "role "+role.ID)
			switch old, exists := roles[role.ID]; {
			case !exists:
				plan.Changes = append(plan.Changes, "create role "+role.ID)
			case old.Name != role.Name || !slices.Equal(old.Permissions, role.Permissions):
				plan.Changes = append(plan.Changes, "change role "+role.ID)
			default:
				continue
			}
			roles[role.ID], changed = role, append(changed, role)
		}
	}
	if plan.Draft = RolesPart.With(draft, roles); len(changed) == 0 {
		return plan, problems.Err()
	}
	plan.Commit = func(ctx context.Context, tx *txn.Tx) error {
		for _, role := range changed {
			if _, err := storeRole(ctx, call, tx, role); err != nil {
				return err
			}
		}
		return nil
	}
	return plan, problems.Err()
}

// Items implements section.Section.
func (m *Module) Items(snapshot *config.Snapshot) map[string]section.Item {
	items := map[string]section.Item{}
	for id, role := range RolesPart.In(snapshot) {
		role.RowVersion = ""
		items["role "+id] = section.Item{Name: "role " + id, State: role}
	}
	return items
}

// Export implements section.Section. A built-in role is listed only if it has permissions.
func (m *Module) Export(_ context.Context, snapshot *config.Snapshot) (map[string]string, error) {
	var list []principalwire.Role
	roles := RolesPart.In(snapshot)
	for _, id := range slices.Sorted(maps.Keys(roles)) {
		if role := roles[id]; len(role.Permissions) > 0 || !slices.Contains(builtInRoles, id) {
			role.RowVersion = ""
			list = append(list, role)
		}
	}
	content, err := section.Encode("roles", 0, list)
	return map[string]string{"roles.yaml": content}, err
}

// Schemas implements section.Section.
func (m *Module) Schemas() map[string]reflect.Type {
	return map[string]reflect.Type{"roles": reflect.TypeFor[[]principalwire.Role]()}
}

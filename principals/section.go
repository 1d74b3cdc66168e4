package principals

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// Owns implements section.Section: the roles are a list in roles.yaml.
func (m *Module) Owns(path string) bool { return path == "roles.yaml" || path == "roles.yml" }

// Plan implements section.Section.
func (m *Module) Plan(_ context.Context, call *op.Call, draft *config.Snapshot, files map[string]string) (section.Plan, error) {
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
	plan.Draft = RolesPart.With(draft, roles)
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

package entity

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Owns implements section.Section: each definition is a YAML file under entities/.
func (m *Module) Owns(path string) bool {
	return strings.HasPrefix(path, "entities/") && section.IsYAML(path)
}

// Plan implements section.Section.
func (m *Module) Plan(_ context.Context, call *op.Call, draft *config.Snapshot, files map[string]string) (plan section.Plan, _ error) {
	var problems fault.List
	declarations, documents := make([]entitywire.Definition, len(files)), make([]*section.Document, len(files))
	for i, name := range slices.Sorted(maps.Keys(files)) {
		var problem *fault.Error
		documents[i], problem = section.Decode(name, files[name], &declarations[i])
		problems.Add(problem)
	}
	if problems.Err() != nil {
		return plan, problems.Err()
	}
	next, changes, refusals := model.Part.In(draft).Revise(declarations, principals.RolesPart.In(draft).Has)
	for i, change := range changes {
		switch {
		case refusals[i] != nil:
			problems.Add(documents[i].Locate(refusals[i]))
		case change.Old == nil:
			plan.Changes = append(plan.Changes, "create definition "+change.New.Key)
		case change.Old != change.New:
			plan.Changes = append(plan.Changes, "change definition "+change.New.Key)
		}
	}
	plan.Draft = model.Part.With(draft, next)
	plan.Commit = func(ctx context.Context, tx *txn.Tx) error { return storeChanges(ctx, call, tx, next, changes) }
	return plan, problems.Err()
}

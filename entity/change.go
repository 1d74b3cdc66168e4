package entity

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/schema"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/settings"
)

// plan works out a revision. locate adds to a mistake where the declaration at that place in Put came from.
func (m *Module) plan(ctx context.Context, request section.Request, revision model.Revision, locate func(int, *fault.Error) *fault.Error) (plan section.Plan, err error) {
	revision.Settings, revision.RoleExists = settings.Part.In(request.Draft), principals.RolesPart.In(request.Draft).Has
	next, changes, mistakes := model.Part.In(request.Draft).Revise(revision)
	if next == nil {
		var problems fault.List
		for _, i := range slices.Sorted(maps.Keys(mistakes)) {
			if i < len(revision.Put) {
				mistakes[i] = locate(i, mistakes[i])
			}
			problems.Add(mistakes[i])
		}
		return plan, problems.Err()
	}
	if plan.Draft = model.Part.With(request.Draft, next); len(changes) == 0 {
		return plan, nil
	}
	for _, change := range changes {
		describe(change, &plan.Preview)
	}
	tables := schema.NewPlan(m.runner, request.Call, plan.Draft, changes)
	plan.Prepare, plan.Close = tables.Prepare, tables.Close
	plan.Commit = func(ctx context.Context, tx *txn.Tx) error {
		if err := tables.Commit(ctx, tx); err != nil {
			return err
		}
		found, err := m.checkModules(ctx, tx.DB(), request.Call, next, changes, false)
		var problems fault.List
		for _, finding := range found.Findings {
			problems.Add(schema.Refusal(finding).At(finding.Field))
		}
		return cmp.Or(err, problems.Err())
	}
	if !request.Preview {
		return plan, nil
	} else if plan.Findings, err = tables.Preview(ctx); err != nil {
		return plan, err
	}
	found, err := m.checkModules(ctx, m.runner.Pool, request.Call, next, changes, true)
	plan.Findings, plan.Notes = append(plan.Findings, found.Findings...), found.Notes
	return plan, err
}

// planAlone plans a revision that comes with no other change, so nothing may be left without what it relies on.
func (m *Module) planAlone(ctx context.Context, call *op.Call, revision model.Revision, preview bool) (section.Plan, error) {
	plan, err := m.plan(ctx, section.Request{Call: call, Draft: call.Config, Preview: preview}, revision, func(_ int, e *fault.Error) *fault.Error { return e })
	for _, dependent := range m.Dependents {
		if err == nil {
			err = dependent.CheckCatalog(plan.Draft)
		}
	}
	return plan, err
}

// revise makes such a revision, and returns the definition that it put, if any.
func (m *Module) revise(ctx context.Context, call *op.Call, revision model.Revision, consent entitywire.Consent) (result entitywire.Definition, _ error) {
	plan, err := m.planAlone(ctx, call, revision, false)
	defer section.Close(plan)
	if err == nil {
		err = section.RequireConsent(plan.Removals, consent.AllowRemoval)
	}
	if err != nil {
		return result, err
	}
	if len(revision.Put) > 0 {
		result = model.Part.In(plan.Draft).ByID(revision.Put[0].ID).Declared
	}
	return section.Commit(ctx, call, []section.Plan{plan}, result)
}

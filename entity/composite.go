package entity

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of a composite.
const (
	MaxSteps         = 100
	MaxCompositeBody = 1 << 20
	maxStepID        = 128
)

// ErrBadComposite reports steps that do not make a composite.
var ErrBadComposite = fault.Malformed("composite.invalid", "The steps of the composite are not valid.")

// stepMembers are the fields of a problem that name a member of its step, and not a value.
var stepMembers = []string{"", "StepId", "Kind", "Entity", "Id", "RowVersion", "Values", "Reason", "DefinitionVersion"}

func (m *Module) compositeOperation() *op.Operation {
	return op.Batched(op.Spec{
		Name: "records.composite", Method: http.MethodPost, Path: "composite-mutations", Access: op.SignedIn, MaxBody: MaxCompositeBody,
		Summary: "Save several records, all or none",
		Errors: slices.Concat(ChangeErrors, ValueErrors, reasonErrors, []*fault.Code{
			ErrBadComposite, op.ErrCannotJoin, save.ErrArchived, save.ErrAlreadyArchived, save.ErrNotArchived, save.ErrDeleteActive, save.ErrReferenced,
		}),
	}, m.composite)
}

func (m *Module) composite(ctx context.Context, call *op.Call, req entitywire.CompositeRequest) (op.Encoded[entitywire.CompositeResult], error) {
	if len(req.Steps)+len(req.With) == 0 || len(req.Steps) > MaxSteps {
		return nil, ErrBadComposite.Msgf("A composite has 1 to %d steps.", MaxSteps).At("Steps")
	}
	mutations := make([]*save.Mutation, len(req.Steps))
	for i, step := range req.Steps {
		locate := func(e *fault.Error) *fault.Error {
			return LocateStep(e, fmt.Sprintf("Steps[%d]", i)).With("StepId", step.StepID)
		}
		if problem := checkStep(step, req.Steps[:i]); problem != nil {
			return nil, locate(problem)
		}
		view, problem := model.ViewFor(call, step.Entity)
		if problem != nil {
			return nil, locate(problem.At("Entity"))
		}
		mutations[i] = &save.Mutation{
			Kind: step.Kind, View: view, ID: step.ID, RowVersion: step.RowVersion, Values: step.Values, Reason: step.Reason,
			Expect: step.Expect, Locate: locate,
		}
	}
	request := save.Request{Mutations: mutations}
	if len(req.With) > 0 {
		request.With, request.Refusal = call.Join(req.With)
	}
	if len(mutations) == 0 {
		return call.Transact(ctx, func(tx *txn.Tx) ([]byte, error) {
			if request.Refusal != nil {
				return nil, request.Refusal
			}
			request.With(tx)
			return []byte(`{"Steps":[]}`), nil
		})
	}
	results, err := m.Pipeline.Save(ctx, call, request)
	if err != nil {
		return nil, err
	}
	data := []byte(`{"Steps":[`)
	for i, result := range results {
		data = m.appendResult(ctx, model.Separate(data), call, mutations[i].View, req.Show, result)
		data = model.Extend(data, "StepId", value.OfText(req.Steps[i].StepID).AppendJSON(nil, 0))
	}
	return append(data, "]}"...), nil
}

// LocateStep puts the problems of one save below the part of the request that asked for it.
func LocateStep(e *fault.Error, path string) *fault.Error {
	for i, problem := range e.Problems {
		if !slices.Contains(stepMembers, problem.Field) {
			e.Problems[i].Field = "Values." + problem.Field
		}
	}
	return e.Under(path)
}

func checkStep(step entitywire.Step, earlier []entitywire.Step) *fault.Error {
	switch {
	case step.StepID == "" || len(step.StepID) > maxStepID ||
		slices.ContainsFunc(earlier, func(e entitywire.Step) bool { return e.StepID == step.StepID }):
		return ErrBadComposite.Msgf("Each step needs a StepId of its own, of %d bytes at most.", maxStepID).At("StepId")
	case !slices.Contains(step.Kind.Enum(), step.Kind):
		return ErrBadComposite.Msgf("Kind must be one of %s.", fault.Choices(step.Kind.Enum())).At("Kind")
	case step.ID == uuid.Nil && step.Kind != entitywire.SaveCreate:
		return ErrBadComposite.Msgf("A step of kind %s needs an Id.", step.Kind).At("Id")
	case step.RowVersion != "" && step.Kind == entitywire.SaveCreate:
		return ErrBadComposite.Msgf("A step of kind Create takes no RowVersion.").At("RowVersion")
	case len(step.Values) > 0 && !step.Kind.SetsValues():
		return ErrBadComposite.Msgf("A step of kind %s takes no Values.", step.Kind).At("Values")
	case step.ID != uuid.Nil && slices.ContainsFunc(earlier, func(e entitywire.Step) bool { return e.ID == step.ID && e.Entity == step.Entity }):
		return ErrBadComposite.Msgf("An earlier step saves this record. Put both changes in one step.").At("Id")
	}
	return nil
}

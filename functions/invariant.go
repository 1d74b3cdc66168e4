package functions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// MaxSelection is how many records one request may name, for an action or a guard.
const MaxSelection = 1000

// ErrBadOperation reports a question about invariants that cannot be answered.
var ErrBadOperation = fault.Malformed("invariants.operation.invalid", "The request needs an operation on an existing record, and 1 to 1,000 ids.")

// placeholder finds where a denial's message shows a parameter.
var placeholder = regexp.MustCompile(`\{(\w+)\}`)

func functionOperation(key string) string { return functionwire.FunctionCategory + "." + key }

// operations lists everything that the build's invariants can guard on the records of a family.
func (a *active) operations(family *model.Family) []string {
	all := family.Operations()
	for _, f := range a.Functions {
		if family == model.Records && !slices.Contains([]functionwire.Kind{functionwire.BeforeSave, functionwire.Validation, functionwire.Invariant}, f.Kind) {
			all = append(all, functionOperation(f.Key))
		}
	}
	return all
}

// covers reports whether a key, or a category such as record.*, names an operation.
func covers(pattern, operation string) bool {
	category, _, _ := strings.Cut(operation, ".")
	return pattern == operation || pattern == category+".*"
}

func (a *active) addInvariant(f *function) error {
	if err := cmp.Or(a.bind(f), a.compileForm(f)); err != nil {
		return err
	}
	return cmp.Or(f.expandOperations(a.operations(model.FamilyOf(f.Entity))), f.checkDenials())
}

// expandOperations refuses a name that covers nothing, as a misspelt one would guard nothing.
func (f *function) expandOperations(known []string) error {
	family := model.FamilyOf(f.Entity)
	for _, pattern := range f.Guards {
		if (pattern != functionOperation("*") || family != model.Records) && !slices.ContainsFunc(known, func(operation string) bool { return covers(pattern, operation) }) {
			others := map[bool]string{true: ", function.*, or function. and the key of a function that is no hook"}[family == model.Records]
			return fmt.Errorf("it guards %s, which is none of %s, %s.*%s", fault.Quote(pattern), fault.Choices(family.Operations()), family.Category, others)
		}
	}
	f.operations = slices.DeleteFunc(known, func(operation string) bool {
		return !slices.ContainsFunc(f.Guards, func(pattern string) bool { return covers(pattern, operation) })
	})
	for _, exception := range f.Except {
		at := slices.Index(f.operations, exception)
		if at < 0 {
			return fmt.Errorf("it excepts %s, which is no operation that it would guard", fault.Quote(exception))
		}
		f.operations = slices.Delete(f.operations, at, at+1)
	}
	if len(f.Guards) == 0 {
		return errors.New("it must name its operations, with sdk.Guards")
	}
	return nil
}

func (f *function) checkDenials() error {
	if len(f.Denials) == 0 {
		return errors.New("it must declare what it answers, with sdk.Denies")
	}
	for i, denial := range f.Denials {
		if !model.CodePattern.MatchString(denial.Code) || slices.ContainsFunc(f.Denials[:i], func(d functionwire.Denial) bool { return d.Code == denial.Code }) {
			return errors.New("each denial needs a code of its own, of letters, digits and the signs _.- and starting with a letter")
		} else if err := f.checkMessage(denial.Message); err != nil {
			return fmt.Errorf("in the denial %s, %w", denial.Code, err)
		}
	}
	return nil
}

func (f *function) checkMessage(message string) error {
	if strings.TrimSpace(message) == "" || utf8.RuneCountInString(message) > MaxLineLength {
		return fmt.Errorf("a message has 1 to %d characters", MaxLineLength)
	}
	for _, found := range placeholder.FindAllStringSubmatch(message, -1) {
		if f.form.Properties[found[1]] == nil {
			return fmt.Errorf("%s names no parameter", found[0])
		}
	}
	return nil
}

func (m *Module) invariantOperations() []*op.Operation {
	return append(m.Invariants.Operations(),
		op.Read(op.Spec{
			Name: "project.invariants", Method: http.MethodGet, Path: "admin/project/invariants", Access: op.Configurators,
			Summary: "List the active build's invariants, with their parameters and settings",
		}, listInvariants),
		op.Read(op.Spec{
			Name: "invariants.guard", Method: http.MethodPost, Path: "entity/{key}/instances/guard", Access: op.SignedIn,
			Summary: "Say for which of some records an operation would be denied", Errors: []*fault.Code{model.ErrNoDefinition, ErrBadOperation},
		}, m.guard),
	)
}

func listInvariants(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[functionwire.InvariantEntry], _ error) {
	a := part.In(call.Config)
	for _, f := range a.ofKind(functionwire.Invariant) {
		setting := invariantsPart.In(call.Config)[f.ID]
		setting.Enabled = new(setting.IsEnabled())
		page.Items = append(page.Items, functionwire.InvariantEntry{
			ID: f.ID, Key: f.Key, Name: f.Name, Description: f.Description, Entity: a.keyFor(call, f.Entity),
			Operations: f.operations, Denials: f.Denials, Schema: a.schemaFor(call, f), Setting: setting,
		})
	}
	return page, nil
}

// accessFor says what a caller needs on a record to ask about an operation. An invariant sees hidden
// fields, so its verdict is only for those who could get it by trying.
func accessFor(call *op.Call, operation string) (entitywire.Action, error) {
	a := part.In(call.Config)
	switch _, name, _ := strings.Cut(operation, "."); {
	case operation == entitywire.RecordDetach:
		return entitywire.Attach, nil
	case operation != entitywire.RecordCreate && slices.Contains(entitywire.RecordOperations(), operation):
		return entitywire.Action(name), nil
	case a == nil || operation != functionOperation(name) || !slices.Contains(a.operations(model.Records), operation):
		return "", ErrBadOperation.Msgf("%s is no operation on an existing record. Name one such as record.Update, or function. and the key of a function.", fault.Quote(operation)).At("Operation")
	case call.Function != name && !op.Administrators.Allows(call.Caller) && !a.byKey[name].permits(call):
		return "", op.ErrForbidden.Msgf("You may not call %s.", name)
	}
	return entitywire.View, nil
}

func (m *Module) guard(ctx context.Context, call *op.Call, req functionwire.GuardRequest) (result functionwire.GuardResult, _ error) {
	view, err := viewable(call)
	if err != nil {
		return result, err
	} else if len(req.IDs) == 0 || len(req.IDs) > MaxSelection {
		return result, ErrBadOperation.New().At("Ids")
	}
	action, err := accessFor(call, req.Operation)
	if err != nil {
		return result, err
	}
	rows, refusals, err := m.records.Permitted(ctx, call, view, action, req.IDs...)
	if err != nil {
		return result, err
	}
	cases := map[uuid.UUID]*guard.Case{}
	for id, row := range rows {
		cases[id] = view.Case(call, row, req.Operation)
	}
	err = m.Judge(ctx, nil, view.GuardTarget(), slices.Collect(maps.Values(cases))...)
	for _, id := range req.IDs {
		refusal := refusals[id]
		if cases[id] != nil {
			refusal = cases[id].Denial()
		}
		if refusal == nil {
			continue
		} else if refusal.Status >= http.StatusInternalServerError { // It may pass, so a keyed function must not keep it as an answer.
			return result, cmp.Or[error](err, refusal)
		}
		result.Denied = append(result.Denied, functionwire.DeniedRecord{ID: id, Status: refusal.Status, Errors: refusal.Problems})
	}
	return result, err
}

// viewable finds the definition in the call's path, if the caller may view any of its records.
func viewable(call *op.Call) (*model.View, error) {
	view, problem := model.ViewFor(call, call.Param("key"))
	if problem != nil {
		return nil, problem
	} else if !view.Grants(call, entitywire.View) {
		return nil, view.Forbidden(entitywire.View)
	}
	return view, nil
}

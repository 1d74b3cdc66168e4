package tasks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// forms have no access statements. Their records are reached only through their tasks, whose ids they have.
var forms = model.DeclareFamily(model.Family{
	Noun: "form", Kind: "TaskPart", Category: "taskPart", Name: "record", Saves: []entitywire.SaveKind{entitywire.SaveCreate, entitywire.SaveUpdate},
})

var formDocuments = entity.Documents[taskwire.Form]{
	Family: forms, Plural: "task-forms", Key: func(f *taskwire.Form) *string { return &f.Key },
	Declare: declareForm, Describe: describeForm, Errors: []*fault.Code{ErrBadConfiguration, ErrInUse},
}

var formShelf = formDocuments.Shelf()

func (m *Module) formOperations() []*op.Operation {
	return formDocuments.Operations(m.records, func(req taskwire.ReplaceFormRequest) (taskwire.Form, entitywire.Consent) {
		return req.Form, req.Consent
	})
}

func declareForm(f taskwire.Form) (entitywire.Definition, *fault.Error) {
	var c checker
	c.formFields("", f.Fields)
	return entitywire.Definition{
		ID: f.ID, RowVersion: f.RowVersion, Key: forms.Key(f.Key), DisplayName: f.DisplayName,
		Fields: f.Fields, Uniques: f.Uniques, Statements: f.Statements, Changes: f.Changes, Rules: f.Rules, Module: &entitywire.Module{},
	}, c.problems.Fault()
}

func (c *checker) formFields(table string, fields []entitywire.Field) {
	for i, f := range fields {
		path := fmt.Sprintf("%sFields[%d].", table, i)
		c.require(!field.IsModuleKey(f.Key), path+"Key", "The key %s must be lower snake_case.", fault.Quote(f.Key))
		c.require(!slices.Contains([]entitywire.FieldType{entitywire.File, entitywire.Responsibility, entitywire.InverseReference}, f.Type),
			path+"Type", "A form has no field of the type %s. Files and people belong to the task itself.", f.Type)
		c.formFields(path, f.Fields)
	}
}

func describeForm(d entitywire.Definition) taskwire.Form {
	return taskwire.Form{
		ID: d.ID, RowVersion: d.RowVersion, Key: forms.NameOf(d.Key), DisplayName: d.DisplayName,
		Fields: d.Fields, Uniques: d.Uniques, Statements: d.Statements, Changes: d.Changes, Rules: d.Rules,
	}
}

// viewOf returns a definition as a call knows it. A build that is older than the definition gets today's keys.
func viewOf(call *op.Call, d *model.Definition) *model.View {
	return cmp.Or(d.Through(call.Names), d.Own()).For(call.Caller)
}

// formFor describes a form, which may be nil, to someone who is to fill it in. If a field is hidden
// from them, so is every expression, since one may name it.
func formFor(call *op.Call, d *model.Definition) *taskwire.Form {
	if d == nil {
		return nil
	}
	form, view := describeForm(d.Declared), d.Own().For(call.Caller)
	if view.SeesAll(d.AllFields()...) {
		return &form
	}
	fields := view.VisibleFields(func(f *field.Field) bool { return f.Computed != "" })
	return &taskwire.Form{ID: form.ID, RowVersion: form.RowVersion, Key: form.Key, DisplayName: form.DisplayName, Fields: fields}
}

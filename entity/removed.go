package entity

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/schema"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrNotRestorable reports something that was never removed, or is gone for good.
var ErrNotRestorable = fault.NotFound("definitions.removed.notFound", "Nothing with this id can be restored. A field needs its definition, and its table, to be there.")

func (m *Module) removedOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "removed.list", Method: http.MethodGet, Path: "admin/removed", Access: op.Configurators,
			Summary: "List the fields and definitions that can be restored",
		}, listRemoved),
		op.Orchestrating(op.Spec{
			Name: "removed.restore", Method: http.MethodPost, Path: "admin/removed/{id}/restore", Access: op.Configurators,
			Summary: "Bring back a field or a definition with its values", Errors: append([]*fault.Code{ErrNotRestorable}, RevisionErrors...),
		}, op.Unprepared(m.restore)),
	}
}

func listRemoved(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[entitywire.Removed], _ error) {
	catalog := model.Part.In(call.Config)
	for _, r := range catalog.Removed {
		var declared entitywire.Definition
		d := catalog.ByID(r.DefinitionID)
		if r.Declaration == nil || r.FieldID != "" && d == nil {
			continue
		}
		if err := json.Unmarshal(r.Declaration, &declared); err != nil {
			return page, err
		}
		if r.FieldID != "" && field.IsModuleKey(declared.Fields[0].Key) {
			continue
		}
		item := entitywire.Removed{ID: r.DefinitionID, Definition: declared.Key, RemovedAt: r.At.UTC(), KeptUntil: r.At.Add(schema.KeepRemoved).UTC()}
		if r.FieldID != "" {
			item.ID, item.Definition, item.Field = item.ID+"."+r.FieldID, d.Key, declared.Fields[0].Key
			if table := d.ColumnByID(r.TableID); table != nil {
				item.Field = table.Key + "." + item.Field
			}
		}
		page.Items = append(page.Items, item)
	}
	return page, nil
}

func (m *Module) restore(ctx context.Context, call *op.Call, req entitywire.RestoreRequest) (declared entitywire.Definition, _ error) {
	catalog := model.Part.In(call.Config)
	definitionID, fieldID, _ := strings.Cut(call.Param("id"), ".")
	removed, d := catalog.Restorable(definitionID, fieldID), catalog.ByID(definitionID)
	if removed == nil || fieldID != "" && (d == nil || removed.TableID != "" && d.ColumnByID(removed.TableID) == nil) {
		return declared, ErrNotRestorable
	}
	declared, err := catalog.Kept(removed, req.Key)
	if err != nil {
		return declared, err
	}
	if fieldID != "" {
		// Records saved since have no value for it, and its expressions may name what has changed.
		f := declared.Fields[0]
		f.Key, f.Required, f.Computed, f.RequiredWhen, f.EditableWhen, f.Eligible, f.Hierarchy = cmp.Or(req.Key, f.Key), false, "", "", "", "", nil
		declared = entitywire.Definition{}
		if err := json.Unmarshal(d.Document(), &declared); err != nil {
			return declared, err
		}
		fields := &declared.Fields
		if i := slices.IndexFunc(declared.Fields, func(table entitywire.Field) bool { return table.ID == removed.TableID }); i >= 0 {
			fields = &declared.Fields[i].Fields
		}
		*fields = append(*fields, f)
	}
	return m.revise(ctx, call, model.Revision{Put: []entitywire.Definition{declared}}, entitywire.Consent{})
}

package model

import (
	"slices"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// viewInputs lists the record's own fields that decide who may view it.
func (d *Definition) viewInputs() (inputs []*field.Field) {
	isRead := func(f *field.Field) bool {
		return slices.ContainsFunc(d.statements, func(s statement) bool {
			return slices.Contains(s.Allow, entitywire.View) && (s.inherit == f || s.where != nil && slices.Contains(s.where.Fields, any(f)))
		})
	}
	for _, f := range d.Columns {
		if f.Source == nil && (isRead(f) || slices.ContainsFunc(f.Parts, isRead) || f.Rows != nil && slices.ContainsFunc(f.Rows.Columns, isRead)) {
			inputs = append(inputs, f)
		}
	}
	return inputs
}

// Before writes what decided who may view a record, as {"FIELD ID": value}. It returns nil unless a
// change may alter that. after is nil for a delete.
func (d *Definition) Before(before, after Row) []byte {
	if before == nil || after != nil && !slices.ContainsFunc(d.decideView, func(f *field.Field) bool { return before[f.Slot] != after[f.Slot] }) {
		return nil
	}
	kept := []byte{'{'}
	for _, f := range d.decideView {
		kept = d.stored.AppendValue(AppendName(Separate(kept), f.ID), f, before[f.Slot])
	}
	return append(kept, '}')
}

// RowBefore reads what Before wrote. It returns nil if access has since come to depend on other fields.
func (d *Definition) RowBefore(id uuid.UUID, before []byte) Row {
	var kept map[string]jsontext.Value
	if json.Unmarshal(before, &kept) != nil {
		return nil
	}
	row := make(Row, len(d.Columns))
	row[SlotID] = value.OfID(id)
	for _, f := range d.decideView {
		if kept[f.ID] == nil {
			return nil
		}
		restore(row, f, kept[f.ID])
	}
	return row
}

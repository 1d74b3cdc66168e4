package query

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// maxPathLength is the most levels that Path follows.
const maxPathLength = 1000

// ErrBadPicker reports a request for candidates that does not fit its field.
var ErrBadPicker = fault.Malformed("query.picker.invalid", "The field is no Reference, or has no such level.")

// picked finds the reference that a picker is for.
func picked(call *op.Call, view *model.View, path string) (*field.Field, error) {
	if !view.Grants(call, entitywire.View) && !view.Grants(call, entitywire.Create) {
		return nil, view.Forbidden(entitywire.View)
	}
	return referenceAt(view, path)
}

func referenceAt(view *model.View, path string) (*field.Field, error) {
	f := view.Find(path)
	if f == nil || f.Type != entitywire.Reference || view.Linked(f) == nil {
		return nil, ErrBadPicker.Msgf("The definition %s has no Reference %s.", view.Key, fault.Quote(path))
	}
	if !view.SeesAll(f.Levels...) { // Its levels would tell what a hidden reference points to.
		flat := *f
		flat.Levels, f = nil, &flat
	}
	return f, nil
}

func isRecursive(f *field.Field) bool {
	return len(f.Levels) == 1 && f.Levels[0].TargetID == f.TargetID
}

// Candidates answers with a page of the records that a reference may be set to, or of those on one
// level of its hierarchy.
func (r *Reader) Candidates(ctx context.Context, call *op.Call, view *model.View, path string, req *entitywire.CandidatesRequest) ([]byte, error) {
	f, err := picked(call, view, path)
	if err != nil {
		return nil, err
	}
	var stored model.Row
	if f.EligibleIf != nil && f.Owner == nil && req.ID != uuid.Nil {
		if stored, err = r.Visible(ctx, call, view, req.ID); err != nil {
			return nil, err
		}
	}
	return r.CandidatesFor(ctx, call, view, path, stored, req)
}

// CandidatesFor is Candidates for a module that has decided itself that the caller may see the form.
// stored is the record that is being edited, or nil.
func (r *Reader) CandidatesFor(ctx context.Context, call *op.Call, view *model.View, path string, stored model.Row, req *entitywire.CandidatesRequest) ([]byte, error) {
	f, err := referenceAt(view, path)
	if err != nil {
		return nil, err
	}
	// above counts the levels from the one asked for down to the target.
	listed, above, recursive := view.Linked(f), 0, isRecursive(f)
	if req.Level != nil && !recursive {
		if above = len(f.Levels) - *req.Level; above < 0 || above > len(f.Levels) {
			return nil, ErrBadPicker.Msgf("The levels of %s run from 0 to %d.", path, len(f.Levels)).At("Level")
		}
		if above > 0 {
			listed = view.Linked(f.Levels[above-1])
		}
	}
	if recursive && req.Level != nil && *req.Level != 0 && req.Under == uuid.Nil {
		return nil, ErrBadPicker.Msgf("Below level 0, a recursive hierarchy needs Under.").At("Level")
	}
	if req.Archived != "" || req.Under != uuid.Nil && above == len(f.Levels) || listed == nil {
		return nil, ErrBadPicker.Msgf("Candidates take no Archived, and only a level that has one above it takes Under.")
	}
	browsing, asked := recursive && (req.Level != nil || req.Under != uuid.Nil), req.Match
	asked.Archived = entitywire.IncludeArchived
	m, err := newMatch(call, listed, &asked)
	if err != nil {
		return nil, err
	}
	if browsing || req.Under != uuid.Nil {
		m.where += " AND " + m.childOf(f.Levels[above], req.Under)
	}
	if view.Find(path) == view.Parent && req.ID != uuid.Nil { // These would make a cycle.
		m.where += " AND NOT " + m.reachedFrom(req.ID, entitywire.Subtree)
	}
	wanted := archivedSQL[entitywire.ExcludeArchived]
	if f.EligibleIf != nil && above == 0 {
		draft, err := draftOf(call, view, f, stored, req.Values)
		if err != nil {
			return nil, err
		}
		wanted += " AND " + f.EligibleIf.SQL(view.Env(call, nil, draft), "r", &m.args)
	}
	// A branch stays, even if archived or not eligible, as the way to what is below it.
	if browsing {
		wanted += " OR " + m.hasActiveDescendant(f.Levels[0])
	} else if above > 0 {
		wanted += " OR " + m.leadsToActiveTarget(view, f, above, "r")
	}
	m.where += " AND (" + wanted + ")"
	return r.page(ctx, m, &req.QueryRequest)
}

// hasActiveDescendant walks down from r through the archived records that the caller may view.
func (m *match) hasActiveDescendant(up *field.Field) string {
	child := "SELECT n.id, n.archived_at IS NULL FROM " + m.view.Table + " n"
	of := " WHERE " + m.view.AllowsSQL(m.call, entitywire.View, "n", &m.args) + " AND " + up.SQL("n")
	return "EXISTS (WITH RECURSIVE below (id, active) AS (" + child + of + " = r.id UNION " + child + ", below" + of +
		" = below.id AND NOT below.active) SELECT FROM below WHERE active)"
}

// leadsToActiveTarget walks down from owner, some levels above the target of a fixed hierarchy,
// through the records that the caller may view.
func (m *match) leadsToActiveTarget(view *model.View, f *field.Field, above int, owner string) string {
	if above == 0 {
		return owner + ".archived_at IS NULL"
	}
	below, alias := view.Target(slices.Concat([]*field.Field{f}, f.Levels)[above-1]), owner+"b"
	return "EXISTS (SELECT FROM " + below.Table + " " + alias + " WHERE " + f.Levels[above-1].SQL(alias) + " = " + owner + ".id AND " +
		below.AllowsSQL(m.call, entitywire.View, alias, &m.args) + " AND " + m.leadsToActiveTarget(view, f, above-1, alias) + ")"
}

// draftOf returns the record, or the table's row, as its form has it. What cannot be read counts as not given.
func draftOf(call *op.Call, view *model.View, f *field.Field, stored model.Row, values entitywire.Values) (model.Row, error) {
	shape := view.ShapeOf(f)
	row := model.Row(shape.Blank(value.Value{}))
	if f.Owner == nil && stored != nil {
		row = slices.Clone(stored)
	} else if f.Owner == nil {
		row[model.SlotCreatedBy] = value.OfText(call.Caller.ID)
	}
	given, unknown := view.ReadFor(f.Owner, values)
	if unknown != nil {
		return nil, unknown
	}
	ignore := func(model.Path, *fault.Error) {}
	if (model.Assignment{Report: ignore}).Assign(shape, row, given); f.Owner == nil {
		(&model.Edit{Definition: view.Definition, Call: call, New: row, Report: ignore}).Compute(true)
	}
	return row, nil
}

// Path answers with a page of the records from the top of a reference's hierarchy down to one of
// its targets. It starts below the first that the caller may not view.
func (r *Reader) Path(ctx context.Context, call *op.Call, view *model.View, path string, id uuid.UUID) ([]byte, error) {
	f, err := picked(call, view, path)
	if err != nil {
		return nil, err
	}
	at := view.Linked(f)
	row, err := r.Visible(ctx, call, at, id)
	if err != nil {
		return nil, err
	}
	// Only a Parent is kept free of cycles.
	records, passed := [][]byte{at.AppendRecord(nil, row)}, map[value.Value]bool{}
	for level := 0; level < len(f.Levels) || isRecursive(f) && level < maxPathLength; level++ {
		up := f.Levels[level%len(f.Levels)]
		passed[row[model.SlotID]] = isRecursive(f)
		if at = view.Linked(up); at == nil || row[up.Slot].IsNull() || passed[row[up.Slot]] {
			break
		}
		if row, err = r.Visible(ctx, call, at, row[up.Slot].UUID()); errors.Is(err, model.ErrNoRecord) {
			break
		} else if err != nil {
			return nil, err
		}
		records = append(records, at.AppendRecord(nil, row))
	}
	slices.Reverse(records)
	return slices.Concat([]byte(`{"Items":[`), bytes.Join(records, []byte(",")), []byte(`],"NextCursor":null}`)), nil
}

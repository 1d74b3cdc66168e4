package entity

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrNoResponsibility reports a key that no Responsibility has.
var ErrNoResponsibility = fault.NotFound("responsibilities.notFound", "The definition has no such Responsibility field.")

func (m *Module) responsibilityOperations() []*op.Operation {
	const path = recordPath + "/responsibilities"
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "responsibilities.list", Method: http.MethodGet, Path: path, Access: op.SignedIn,
			Summary: "Get a record's assignments, newest first, and their version",
			Errors:  []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, op.ErrBadLimit, op.ErrBadCursor},
		}, ofRecord(m.assignments)),
		op.Transactional(op.Spec{
			Name: "responsibilities.replace", Method: http.MethodPut, Path: path + "/{field}", Access: op.SignedIn,
			Summary: "Replace the present and future assignments of one responsibility",
			Errors: slices.Concat(ChangeErrors, reasonErrors, []*fault.Code{
				ErrNoResponsibility, assignment.ErrInvalid, field.ErrReference, field.ErrRequired, field.ErrReadOnly, save.ErrArchived,
			}),
		}, m.assign),
	}
}

func (m *Module) assignments(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID, req wire.AssignmentsRequest) (result wire.Assignments, _ error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return result, err
	}
	before, err := op.Before(req.Cursor)
	if err != nil {
		return result, err
	}
	// The version comes first, so that it is never newer than the assignments that it is sent back for.
	version, err := assignment.Version(ctx, m.runner.Pool, view.ID, id)
	if err != nil {
		return result, err
	}
	keys := map[assignment.Responsibility]string{}
	for _, f := range view.Responsibilities {
		if view.KeyOf(f) != "" {
			keys[view.Responsibility(f)] = view.KeyOf(f)
		}
	}
	stored, err := assignment.Timeline(ctx, m.runner.Pool, id, slices.Collect(maps.Keys(keys)), req.Closed, call.Now, before, limit+1)
	if err != nil {
		return result, err
	}
	row, err := m.reader.Visible(ctx, call, view, id)
	if err == nil && req.Closed {
		err = m.reader.Require(ctx, call, view, entitywire.ViewHistory, row)
	}
	page := op.PageOf(stored, limit, func(s assignment.Stored) string { return pg.Version(s.ID) })
	for _, s := range page.Items {
		result.Items = append(result.Items, wire.AssignmentEntry{
			Responsibility: keys[s.Responsibility], Assignment: s.Wire(), Closed: s.Closed, AssignedBy: s.AssignedBy, Reason: s.Reason,
		})
	}
	result.RowVersion, result.NextCursor = pg.Version(version), page.NextCursor
	return result, err
}

// assigning is a change to one responsibility of a record, which is locked.
type assigning struct {
	call     *op.Call
	tx       *txn.Tx
	view     *model.View
	row      model.Row
	linked   query.Linked
	subjects save.Subjects
	governed save.Aside
}

// assign may take the record out of the caller's own access: that is a handover. Its result has
// only the version, so a replay has nothing to hide.
func (m *Module) assign(ctx context.Context, call *op.Call, tx *txn.Tx, req wire.AssignRequest) (result wire.Assigned, _ error) {
	view, id, err := namedRecord(call)
	if err != nil {
		return result, err
	}
	wanted, malformed := assignment.Read(req.Subjects)
	a := &assigning{call: call, tx: tx, view: view}
	operation := view.Family.Operation(entitywire.SaveKind(entitywire.Assign))
	m.LockForGuard(call, tx, view.Definition, operation)
	a.governed = m.Pipeline.Aside(call, tx, view, id, &a.linked, func() { tx.Batch.Queue(`SELECT FROM `+view.Table+` WHERE id = $1 FOR NO KEY UPDATE`, id) })
	if err := a.admit(ctx, id, wanted); err != nil {
		return result, err
	}
	version, err := assignment.Version(ctx, tx.DB(), view.ID, id)
	if err != nil {
		return result, err
	}
	f, reason := view.Field(call.Param("field")), strings.TrimSpace(req.Reason)
	if f == nil || !f.IsResponsibility() {
		return result, ErrNoResponsibility
	} else if req.Subjects == nil {
		malformed = assignment.ErrInvalid.Msgf("Subjects is required. To close every assignment, send an empty list.")
	}
	if problem := cmp.Or(op.CheckRowVersion(req.RowVersion, pg.Version(version)), save.RequireReason(reason)); problem != nil {
		return result, problem
	} else if malformed != nil {
		return result, malformed.At("Subjects")
	}
	change := assignment.Change{
		Responsibility: view.Responsibility(f), Owner: id, Old: assignment.Of(a.row[f.Slot]), Version: version + 1, Now: call.Now, Actor: call.Caller.ID, Reason: reason,
	}
	if change.New, err = a.replace(ctx, f, wanted); err != nil || change.New.Equal(change.Old.Open(call.Now)) {
		return wire.Assigned{RowVersion: req.RowVersion}, err
	} else if err := m.Guard(ctx, call, tx, view.Definition, a.row, operation); err != nil {
		return result, err
	} else if err := a.settle(ctx, func() error { return a.check(f, change.New) }); err != nil {
		return result, err
	}
	entry, after := save.AssignmentEntry(call, view.Definition, f, change), slices.Clone(a.row)
	after[f.Slot] = change.New.Value()
	if err := a.governed.Judge(ctx, a.row, after); err != nil {
		return result, err
	}
	assignment.Queue(tx.Batch, view.Table, change)
	entry.Before = view.Before(a.row, after)
	tx.Log(entry)
	return wire.Assigned{RowVersion: pg.Version(change.Version)}, nil
}

// admit reads the record, and admits the caller.
func (a *assigning) admit(ctx context.Context, id uuid.UUID, wanted assignment.List) error {
	view, batch := a.view, a.tx.Batch
	batch.Queue(query.ByIDs(view.Definition, view.Whole.SQL), pg.IDs([]uuid.UUID{id})).Query(view.Whole.Each(func(row model.Row, _ [][]byte) { a.row = row }))
	a.subjects.Want(wanted.Subjects()...)
	a.subjects.Queue(batch)
	if err := a.tx.Flush(ctx); err != nil {
		return err
	}
	return a.settle(ctx, func() error {
		switch {
		case a.row == nil || !view.Allows(a.call, entitywire.View, a.row, a.linked.Follow):
			return model.ErrNoRecord
		case !view.Allows(a.call, entitywire.Assign, a.row, a.linked.Follow):
			return view.Forbidden(entitywire.Assign)
		case a.row.Archived():
			return save.ErrArchived
		case view.IsClosed(a.row):
			return ErrClosed
		}
		return nil
	})
}

// settle returns what a check gives once the records that it follows references to are fetched.
func (a *assigning) settle(ctx context.Context, check func() error) (refusal error) {
	send := func(queue func(*pgx.Batch)) error { queue(a.tx.Batch); return a.tx.Flush(ctx) }
	if err := query.Settle(&a.linked, []bool{true}, send, func(bool) func() { refusal = check(); return func() {} }); err != nil {
		return err
	}
	return refusal
}

// replace returns the next list, without the past assignments that are on record already.
func (a *assigning) replace(ctx context.Context, f *field.Field, wanted assignment.List) (assignment.List, error) {
	old := assignment.Of(a.row[f.Slot])
	next, problem := old.Replace(wanted, a.call.Now, f.Single)
	if problem != nil {
		return nil, problem.At("Subjects")
	}
	next, err := a.view.Responsibility(f).Unrecorded(ctx, a.tx.DB(), a.row.ID(), next, a.call.Now)
	for _, subject := range next.Subjects() {
		if err == nil && !a.subjects.Has(subject, slices.Contains(old.Subjects(), subject)) {
			err = f.Dangling().At("Subjects")
		}
	}
	return next, err
}

// check holds the next list against the field's own settings, and the rules that read the field.
func (a *assigning) check(f *field.Field, next assignment.List) error {
	var problems fault.List
	edit := &model.Edit{Definition: a.view.Definition, Call: a.call, Old: a.row, New: slices.Clone(a.row), Follow: a.linked.Follow}
	edit.New[f.Slot], edit.Report = next.Value(), func(_ model.Path, problem *fault.Error) { problems.Add(problem.At("Subjects")) }
	if edit.CheckEditable(); problems.Err() != nil {
		return problems.Err()
	}
	edit.New[f.Slot] = next.Open(a.call.Now).Value()
	edit.CheckValues()
	env := a.view.Env(a.call, edit.New, edit.Old)
	env.Follow = a.linked.Follow
	for _, rule := range a.view.Rules {
		if slices.Contains(rule.Check.Slots, f.Slot) && !rule.Check.Holds(env) {
			edit.Report(model.Path{}, fault.Custom(field.ErrType.Status, rule.Code, rule.Message))
		}
	}
	return problems.Err()
}

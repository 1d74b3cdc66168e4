package query

import (
	"context"
	"fmt"
	"slices"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// judge calls try for each row, again if it followed a reference to a record that had to be fetched
// first, and then the function that it last returned.
func (r *Reader) judge(ctx context.Context, call *op.Call, linked *Linked, rows []model.Row, try func(model.Row) (keep func())) error {
	return Settle(linked, rows, func(queue func(*pgx.Batch)) error { return r.runAs(ctx, call, pg.LimitTime, queue) }, try)
}

// permits reports whether the caller may take an action on a record.
func (r *Reader) permits(ctx context.Context, call *op.Call, d *model.Definition, action entitywire.Action, row model.Row) (permitted bool, err error) {
	if !d.Catalog.AccessFollows {
		return d.Permits(call, action, row, nil), nil
	}
	linked := &Linked{ForAccess: true}
	err = r.judge(ctx, call, linked, []model.Row{row}, func(row model.Row) func() {
		permitted = d.Permits(call, action, row, linked.Follow)
		return func() {}
	})
	return permitted, err
}

// Require refuses an action on a record that the caller may view.
func (r *Reader) Require(ctx context.Context, call *op.Call, view *model.View, action entitywire.Action, row model.Row) error {
	permitted, err := r.permits(ctx, call, view.Definition, action, row)
	if err == nil && !permitted {
		return view.Forbidden(action)
	}
	return err
}

// Next holds the members to add to the JSON of some records: their Target, and what the caller may do with them.
type Next struct {
	view *model.View
	// Targets holds the JSON of the anchors' records that the caller may view.
	Targets map[uuid.UUID][]byte
	actions map[uuid.UUID][2][]byte
}

// Next works that out for whole rows, as far as the request asks for it.
func (r *Reader) Next(ctx context.Context, call *op.Call, view *model.View, show entitywire.Show, rows ...model.Row) (next Next, err error) {
	if next, err = r.Actions(ctx, call, view, show, rows...); err == nil && view.Anchors != nil {
		next.Targets, err = r.targets(ctx, call, view, rows)
	}
	return next, err
}

// Actions is Next for a caller who fills in the Targets.
func (r *Reader) Actions(ctx context.Context, call *op.Call, view *model.View, show entitywire.Show, rows ...model.Row) (Next, error) {
	if !show.WithActions {
		return Next{view: view}, nil
	}
	next, allowed, linked := map[uuid.UUID][2][]byte{}, map[uuid.UUID][]entitywire.Action{}, &Linked{}
	err := r.judge(ctx, call, linked, rows, func(row model.Row) func() {
		actions, readOnly := view.Next(call, row, linked.Follow)
		return func() {
			keys, _ := json.Marshal(readOnly) // They are plain names.
			allowed[row.ID()], next[row.ID()] = actions, [2][]byte{1: keys}
		}
	})
	if err != nil {
		return Next{view: view}, err
	}
	denied, err := r.forecast(ctx, call, view.Definition, rows, func(i int) []entitywire.Action { return allowed[rows[i].ID()] })
	for _, row := range rows {
		actions, _ := json.Marshal(slices.DeleteFunc(allowed[row.ID()], func(action entitywire.Action) bool { return denied.of(view.Family, row, action) != nil }))
		next[row.ID()] = [2][]byte{actions, next[row.ID()][1]}
	}
	return Next{view: view, actions: next}, err
}

// Extend adds the members to the record that dst ends with.
func (n Next) Extend(dst []byte, row model.Row) []byte {
	if n.view != nil && n.view.Anchors != nil {
		dst = n.view.AppendTarget(dst, row, n.Targets[row.ID()])
	}
	if n.actions == nil {
		return dst
	}
	members := n.actions[row.ID()]
	return model.Extend(model.Extend(dst, "Actions", members[0]), "ReadOnly", members[1])
}

// Explain tells an administrator what another user may do with a record, and why.
func (r *Reader) Explain(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID, req entitywire.ExplainRequest) (result entitywire.Explanation, _ error) {
	actions := req.Action.Enum()
	if req.Action != "" && !slices.Contains(actions, req.Action) {
		return result, strictjson.ErrMalformed.Msgf("Action must be one of %s.", fault.Choices(actions)).At("Action")
	} else if req.Action != "" {
		actions = []entitywire.Action{req.Action}
	}
	row, err := r.Visible(ctx, call, view, id)
	if err != nil {
		return result, err
	}
	user, err := principals.ReadUser(ctx, r.pool, req.UserID)
	if err != nil {
		return result, err
	}
	theirs, linked := &op.Call{Caller: &op.Caller{ID: user.ID, Roles: user.RoleIDs, Groups: user.GroupIDs}, Config: call.Config, Now: call.Now}, &Linked{}
	err = r.judge(ctx, call, linked, []model.Row{row}, func(row model.Row) func() {
		result = entitywire.Explanation{RoleIDs: user.RoleIDs, GroupIDs: user.GroupIDs, Fields: view.ExplainFields(theirs, row, linked.Follow)}
		for _, action := range actions {
			verdict := view.Explain(theirs, action, row, linked.Follow)
			if user.Blocked || user.DeletedAt != nil {
				verdict.Allowed, verdict.Reason = false, "The user is blocked or deleted."
			}
			result.Actions = append(result.Actions, verdict)
		}
		return func() {}
	})
	if err != nil {
		return result, err
	}
	denied, err := r.forecast(ctx, theirs, view.Definition, []model.Row{row}, func(int) []entitywire.Action { return actions })
	for i, verdict := range result.Actions {
		if denial := denied.of(view.Family, row, verdict.Action); denial != nil && verdict.Allowed {
			first := denial.Problems[0]
			verdict.Allowed, verdict.Denials = false, denial.Problems
			verdict.Reason = fmt.Sprintf("The invariant %v denies it: %s", first.Metadata[guard.InvariantMember], first.Message)
			result.Actions[i] = verdict
		}
	}
	return result, err
}

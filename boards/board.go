package boards

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// The errors of finding the way over a board.
var (
	ErrNoStatus     = fault.Refused("boards.status.unknown", "The board has no such status, or an item cannot start in it.")
	ErrNoTransition = fault.Conflict("boards.move.noTransition", "No transition leads from the item's status to that one.")
)

// board is a checked board. It never changes, and its methods do no I/O.
type board struct {
	*model.Definition
	process     boardwire.Process
	name        string
	statuses    map[string]*boardwire.Status
	constraints []constraint
	admissions  []admission
	// governs is set if an invariant reads the target.
	governs bool
	// viewers holds the roles that may view any item, and followers those that may view each item of a record which they may view.
	viewers, followers resource.Audience

	status, subject, parent, cycle, run, entered, closed *field.Field
}

// condition is an expression, for the items of one anchor or, if that is nil, for all.
type condition struct {
	*expr.Expression
	anchor *field.Field
}

type constraint struct {
	boardwire.Constraint
	condition
}

type admission struct {
	condition
	status string
}

func newBoard(d *model.Definition) *board {
	described, own := describe(d.Declared), d.Own().Field
	b := &board{
		Definition: d, process: described.Process, name: described.Key, statuses: map[string]*boardwire.Status{},
		viewers: resource.Audience{principalwire.Admin}, followers: resource.Audience{principalwire.Admin},
		status: own(statusKey), subject: own(subjectKey), parent: own(parentKey), cycle: own(cycleKey), run: own(runKey), entered: own(enteredKey), closed: own(closedKey),
	}
	for i, s := range b.process.Statuses {
		b.statuses[s.Key] = &b.process.Statuses[i]
	}
	for i, declared := range d.Declared.Module.Conditions {
		c := condition{Expression: d.Conditions[i]}
		if target, absent := d.Catalog.Unlimited(declared.Target, nil); absent == nil {
			c.anchor = d.AnchorTo(target.Definition)
		}
		if at := i - len(b.process.Constraints); at >= 0 {
			b.admissions = append(b.admissions, admission{c, b.process.Admit[at].Status})
			continue
		}
		b.constraints = append(b.constraints, constraint{b.process.Constraints[i], c})
		b.governs = b.governs || declared.Lasting && slices.ContainsFunc(c.Links, func(l *expr.Link) bool { return l.Anchor })
	}
	for _, s := range d.Declared.Access {
		if !slices.Contains(s.Allow, entitywire.View) {
			continue
		} else if !slices.Contains(b.viewers, s.Role) {
			b.viewers = append(b.viewers, s.Role)
		}
		byRecord := s.Inherit == expr.AnchorName && cmp.Or(s.As, entitywire.View) == entitywire.View
		if s.Where == "" && (s.Inherit == "" || byRecord) && !slices.Contains(b.followers, s.Role) {
			b.followers = append(b.followers, s.Role)
		}
	}
	return b
}

func (c condition) covers(item model.Row) bool {
	return c.anchor == nil || !item[c.anchor.Slot].IsNull()
}

func (b *board) statusOf(item model.Row) string { return item[b.status.Slot].Text() }

func (b *board) isTerminal(status string) bool { return b.statuses[status].Kind == boardwire.Terminal }

// isOpen takes nil too.
func (b *board) isOpen(item model.Row) bool {
	return item != nil && !item.Archived() && !b.IsClosed(item)
}

func (b *board) unknown(status, member string) *fault.Error {
	if b.statuses[status] != nil {
		return nil
	}
	return ErrNoStatus.Msgf("The board %s has no status %s.", b.name, fault.Quote(status)).At(member)
}

// initial returns the status that a new item asks for, or else the first in which one can start.
func (b *board) initial(asked string) (string, *fault.Error) {
	for _, s := range b.process.Statuses {
		if s.Kind == boardwire.Initial && cmp.Or(asked, s.Key) == s.Key {
			return s.Key, nil
		}
	}
	return "", ErrNoStatus.Msgf("%s is no Initial status of the board %s.", fault.Quote(asked), b.name).At("Status")
}

// leaving lists the transitions that lead out of a status.
func (b *board) leaving(status string) (found []*boardwire.Transition) {
	for i, t := range b.process.Transitions {
		if t.From == status || t.From == boardwire.AnyOpen && t.To != status && !b.isTerminal(status) {
			found = append(found, &b.process.Transitions[i])
		}
	}
	return found
}

// way is where a move is to go. Any of its members may be empty.
type way struct {
	to, transition string
	// verb, if it is Close or Reopen, admits only the transitions that do so.
	verb entitywire.SaveKind
}

// verbOf says what a move between two statuses is.
func (b *board) verbOf(from, to string) entitywire.SaveKind {
	switch {
	case from == to:
		return boardwire.Reorder
	case b.isTerminal(from) == b.isTerminal(to):
		return boardwire.Move
	case b.isTerminal(to):
		return boardwire.Close
	}
	return boardwire.Reopen
}

// route returns the first transition that fits, and that the caller may take.
func (b *board) route(caller *op.Caller, from string, w way) (*boardwire.Transition, *fault.Error) {
	fitting := slices.DeleteFunc(b.leaving(from), func(t *boardwire.Transition) bool {
		return cmp.Or(w.to, t.To) != t.To || cmp.Or(w.transition, t.Key) != t.Key || w.verb != "" && b.verbOf(from, t.To) != w.verb
	})
	if len(fitting) == 0 {
		asked := map[entitywire.SaveKind]string{"": "leads", boardwire.Close: "closes an item", boardwire.Reopen: "reopens an item"}[w.verb] + " from " + from
		if w.to != "" {
			asked += " to " + w.to
		}
		if w.transition != "" {
			asked = fault.Quote(w.transition) + " " + asked
		}
		return nil, ErrNoTransition.Msgf("No transition %s.", asked).At("ToStatus")
	} else if slices.ContainsFunc(fitting, func(t *boardwire.Transition) bool { return t.To != fitting[0].To }) {
		return nil, ErrBadRequest.Msgf("Several statuses can follow %s, so ToStatus must name one.", from).At("ToStatus")
	}
	for _, t := range fitting {
		if len(t.Roles) == 0 || op.Administrators.Allows(caller) || slices.ContainsFunc(t.Roles, caller.Has) {
			return t, nil
		}
	}
	return nil, op.ErrForbidden.Msgf("None of your roles may take the transition %s.", fitting[0].Key).With("Transition", fitting[0].Key)
}

// passage is what happens to an item, as far as constraints ask.
type passage struct {
	// transition is nil unless it moves, and from is "" unless it leaves a status.
	transition *boardwire.Transition
	from       string
	enters     bool
	// lasting is false for an item that no invariant holds for: one that is removed, or that has a later pass.
	lasting bool
}

func (b *board) applies(c *constraint, p passage, item model.Row) bool {
	switch status := b.statusOf(item); c.On {
	case boardwire.OnTransition:
		return p.transition != nil && cmp.Or(c.Transition, p.transition.Key) == p.transition.Key
	case boardwire.OnExit:
		return p.from != "" && cmp.Or(c.Status, p.from) == p.from
	case boardwire.OnEntry:
		return p.enters && cmp.Or(c.Status, status) == status
	default:
		return p.lasting && (c.Status == status || c.Status == "" && !b.IsClosed(item))
	}
}

// failures lists the constraints that an item breaks, in the order of their declaration.
func (b *board) failures(call *op.Call, p passage, item model.Row, follow model.Follow) *fault.Error {
	var problems fault.List
	var env *expr.Env
	for i := range b.constraints {
		c := &b.constraints[i]
		if !c.covers(item) || !b.applies(c, p, item) {
			continue
		} else if env == nil {
			env = b.Env(call, item, nil)
			env.Follow = follow
		}
		if !c.Holds(env) {
			problems.Add(b.mark(call, fault.Custom(http.StatusUnprocessableEntity, c.Code, cmp.Or(c.Message, "The constraint "+c.Code+" does not hold."))).With("On", c.On))
		}
	}
	return problems.Fault()
}

// mark names the board in a refusal, unless the caller may know nothing of it.
func (b *board) mark(call *op.Call, problem *fault.Error) *fault.Error {
	if b.viewers.Includes(call.Caller) {
		return problem.With("Board", b.name)
	}
	return problem
}

// named is a board as one call knows it.
type named struct {
	*board
	view *model.View
}

func (m *Module) named(call *op.Call, name string) (named, error) {
	view, problem := family.ViewFor(call, name)
	if problem != nil {
		return named{}, problem
	}
	return named{m.boards.For(view.Definition), view}, nil
}

// inPath finds the board in the call's path, and the item's id if there is one.
func (m *Module) inPath(call *op.Call) (named, uuid.UUID, error) {
	b, err := m.named(call, call.Param("key"))
	id, malformed := uuid.Parse(cmp.Or(call.Param("id"), uuid.Nil.String()))
	if err == nil && malformed != nil {
		err = model.ErrNoRecord
	}
	return b, id, err
}

// viewable is inPath for a caller who must be able to view some item.
func (m *Module) viewable(call *op.Call) (named, error) {
	b, _, err := m.inPath(call)
	if err == nil && !b.view.Grants(call, entitywire.View) {
		err = b.view.Forbidden(entitywire.View)
	}
	return b, err
}

package model

import (
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// A topic lets the few who may view a record be found among many. A record has its definition's, its
// own, and one for each value by which a statement ties it to a user.

func (d *Definition) topic(slot int, text string) string {
	return d.ID + " " + strconv.Itoa(slot) + " " + text
}

// RecordTopic returns that of one record.
func (d *Definition) RecordTopic(id uuid.UUID) string { return d.topic(SlotID, string(id[:])) }

// eachWayToView visits the alternatives of the statements that allow View. One with no condition is nil.
func (d *Definition) eachWayToView(env *expr.Env, visit func(s *statement, way *expr.Expression)) {
	for i := range d.statements {
		switch s := &d.statements[i]; {
		case !slices.Contains(s.Allow, entitywire.View):
		case s.where == nil:
			visit(s, nil)
		default:
			for _, way := range s.where.Ways(env) {
				visit(s, way.Expression)
			}
		}
	}
}

// Topics returns the function that lists a record's topics. Its row has what access reads, or is nil if it is deleted.
func (d *Definition) Topics() func(id uuid.UUID, row Row) []string {
	var slots []int
	d.eachWayToView(&expr.Env{}, func(_ *statement, way *expr.Expression) {
		if way != nil {
			if slot, _, keyed := way.Key(&expr.Env{}); keyed && !slices.Contains(slots, slot) {
				slots = append(slots, slot)
			}
		}
	})
	return func(id uuid.UUID, row Row) []string {
		topics := append(make([]string, 0, 2+len(slots)), d.ID, d.RecordTopic(id))
		for _, slot := range slots {
			if row != nil && row[slot].Kind() == value.Text {
				topics = append(topics, d.topic(slot, row[slot].Text()))
			} else if row != nil {
				for _, subject := range assignment.Of(row[slot]).Subjects() {
					topics = append(topics, d.topic(slot, subject))
				}
			}
		}
		return topics
	}
}

// Interests lists topics, one of which every record has that the caller may view.
func (d *Definition) Interests(call *op.Call) (topics []string) {
	env, all := d.Env(call, nil, nil), op.Administrators.Allows(call.Caller)
	d.eachWayToView(env, func(s *statement, way *expr.Expression) {
		if !call.Caller.Has(s.Role) {
			return
		} else if way == nil {
			all = true
			return
		}
		slot, texts, keyed := way.Key(env)
		for _, text := range texts {
			topics = append(topics, d.topic(slot, text))
		}
		all = all || !keyed
	})
	if all {
		return []string{d.ID}
	}
	return topics
}

package model

import (
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// A topic lets the few who may view a record be found among many. A record has its definition's, its
// own, one for each value by which a statement ties it to a user, and those of the records that it inherits View from.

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

// topicSources are the fields from which a record's topics come.
type topicSources struct {
	// keyed holds the slots that tie it to users, and inherited the references that pass View down to it.
	keyed     []int
	inherited []*field.Field
}

func (d *Definition) findTopicSources() (sources topicSources) {
	d.eachWayToView(&expr.Env{}, func(s *statement, way *expr.Expression) {
		if slot, _, keyed := way.Key(&expr.Env{}); keyed && !slices.Contains(sources.keyed, slot) {
			sources.keyed = append(sources.keyed, slot)
		} else if !keyed && s.inherit != nil && !slices.Contains(sources.inherited, s.inherit) {
			sources.inherited = append(sources.inherited, s.inherit)
		}
	})
	return sources
}

// unknownTopic stands in for the topics of a parent that is not at hand.
func (d *Definition) unknownTopic() string { return d.ID + " ?" }

// Topics lists a record's. Its row has what access reads, or is nil if it is deleted.
func (d *Definition) Topics(id uuid.UUID, row Row, follow Follow) []string {
	topics := append(make([]string, 0, 4), d.ID, d.RecordTopic(id))
	if row == nil {
		return topics
	}
	return d.appendTopics(topics, row, follow, map[parentID]bool{})
}

type parentID struct {
	definition *Definition
	id         value.Value
}

func (d *Definition) appendTopics(topics []string, row Row, follow Follow, passed map[parentID]bool) []string {
	for _, slot := range d.topicSources.keyed {
		if row[slot].Kind() == value.Text {
			topics = append(topics, d.topic(slot, row[slot].Text()))
			continue
		}
		for _, subject := range assignment.Of(row[slot]).Subjects() {
			topics = append(topics, d.topic(slot, subject))
		}
	}
	for _, reference := range d.topicSources.inherited {
		next := parentID{d.Target(reference), row[reference.Slot]}
		if next.id.IsNull() || passed[next] {
			continue
		}
		passed[next] = true
		if parent := d.above(reference, row, follow); parent == nil {
			topics = append(topics, d.unknownTopic())
		} else {
			topics = next.definition.appendTopics(append(topics, next.definition.ID), parent, follow, passed)
		}
	}
	return topics
}

// Interests lists topics, one of which every record has that the caller may view.
func (d *Definition) Interests(call *op.Call) (topics []string) {
	env, all := d.Env(call, nil, nil), op.Administrators.Allows(call.Caller)
	d.eachWayToView(env, func(s *statement, way *expr.Expression) {
		switch slot, texts, keyed := way.Key(env); {
		case !call.Caller.Has(s.Role):
		case keyed:
			for _, text := range texts {
				topics = append(topics, d.topic(slot, text))
			}
		case s.inherit == nil:
			all = true
		case d.Target(s.inherit) == d: // Some ancestor is visible by another statement.
			topics = append(topics, d.unknownTopic())
		default:
			topics = append(append(topics, d.unknownTopic()), d.Target(s.inherit).Interests(call)...)
		}
	})
	if all {
		return []string{d.ID}
	}
	return topics
}

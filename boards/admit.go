package boards

import (
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// admit returns the items that a new record gets by itself: on each board, by the first admission that
// holds. A record that is imported with its history is left to the boards' own import.
func (r *round) admit(s *save.Save) (items []*save.Mutation) {
	if s.Past != nil {
		return nil
	}
	for _, standIn := range r.active(s.View.Definition, admits) {
		b := r.boards.For(standIn.Definition)
		item := b.Blank(value.Value{})
		item[standIn.Anchor.Slot] = s.New[model.SlotID]
		env := b.Env(s.Call, item, nil)
		env.Follow = r.following(s.View.Definition, s.New)
		first := slices.IndexFunc(b.admissions, func(a admission) bool { return a.covers(item) && a.Holds(env) })
		if first < 0 || slices.ContainsFunc(s.Others(), func(other *save.Save) bool { return other.View.ID == b.ID }) { // The request may add it itself.
			continue
		}
		status, _ := b.initial(b.admissions[first].status) // The board's check has made sure of it.
		items = append(items, &save.Mutation{
			Kind: entitywire.SaveCreate, View: b.Own().For(s.Call.Caller), Granted: true,
			Command: command{verb: boardwire.Add, anchor: standIn.Anchor, target: s.ID, admitted: true, to: status},
			Locate:  func(e *fault.Error) *fault.Error { return b.mark(s.Call, e.At("")) },
		})
	}
	return items
}

// Spawn implements save.Round.
func (r *round) Spawn(s *save.Save) []*save.Mutation {
	if r.admitted[s] != nil {
		r.linked.Put(s.View.Definition, s.New)
	}
	return r.admitted[s]
}

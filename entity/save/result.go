package save

import (
	"context"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Result is what one mutation left. The journal keeps a list of them, without their rows: a replay
// reads those back from the records and their history, under the access that the caller has by then.
type Result struct {
	Definition string    `json:"D"`
	ID         uuid.UUID `json:"I,omitzero"`
	Version    int64     `json:"V,omitzero"`
	Deleted    bool      `json:"X,omitzero"`
	// Outcome is set in the mode Each, and Problems in that one and in DryRun.
	Outcome  entitywire.Outcome `json:"O,omitzero"`
	Problems []wire.Problem     `json:"P,omitzero"`
	// Row is nil if the record is gone, or the caller may not see it.
	Row model.Row `json:"-"`
	// Anchor is the record that Row stands for, if the caller may see it. A replay does not have it.
	Anchor model.Row `json:"-"`
	// Required and ReadOnly are set in a dry run.
	Required, ReadOnly []*field.Field `json:"-"`
}

func (u *unit) results() []Result {
	saves := u.saves
	if u.Counted {
		return []Result{{Version: int64(len(saves))}}
	} else if u.Only != nil {
		saves = saves[u.OnlyAt : u.OnlyAt+1]
	}
	results := make([]Result, len(saves))
	for i, s := range saves {
		r := Result{Definition: s.View.ID, ID: s.ID, Version: s.version(), Deleted: s.Kind == entitywire.SaveDelete, Required: s.required, ReadOnly: s.readOnly}
		if problem := s.problems.Fault(); problem != nil {
			r.Problems = problem.Problems
		}
		if u.Mode == Each {
			if r.Outcome = s.outcome(); r.Outcome == entitywire.Refused {
				r.ID, r.Version = uuid.Nil, 0
			}
		} else if s.New != nil && (u.Mode != DryRun || !s.stopped) && s.mayAfter(entitywire.View) { // Access may have refused that state.
			r.Row, r.Anchor = s.New, s.visibleAnchor()
		}
		results[i] = r
	}
	return results
}

func (s *Save) outcome() entitywire.Outcome {
	switch {
	case s.problems.Fault() != nil:
		return entitywire.Refused
	case s.idle != "":
		return s.idle
	case s.Old == nil:
		return entitywire.Created
	default:
		return entitywire.Updated
	}
}

func (p *Pipeline) replay(ctx context.Context, u *unit) ([]Result, error) {
	var results []Result
	if err := json.Unmarshal(u.receipt, &results); err != nil {
		return nil, err
	}
	views := []*model.View{u.Only}
	if u.Only == nil {
		views = nil
		for _, m := range u.Mutations {
			views = append(views, m.View)
		}
	}
	if u.Plan == nil && len(results) != len(views) { // A named step of a command, whose content differs between attempts.
		return nil, journal.ErrKeyReuse
	}
	for i := range results {
		if u.Mode == Each || u.Counted {
			break
		}
		if results[i].Definition != views[i].ID {
			return nil, journal.ErrKeyReuse
		}
		var err error
		if results[i].Row, err = p.reader.AtVersion(ctx, u.call, views[i], results[i].ID, results[i].Version); err != nil {
			return nil, err
		}
	}
	u.call.Replayed = true
	return results, nil
}

package functions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func (a *active) addTrigger(f *function) error {
	if f.Event != "" {
		if !events.CanTrigger(f.Event) || len(f.On) > 0 || f.FunctionWrites {
			return errors.New("an event's type is dotted, as in order.shipped, and its trigger takes neither sdk.On nor sdk.AlsoFunctionWrites")
		}
		return f.addBackground()
	}
	if f.definition = a.names.Entities[f.Entity].ID; f.definition == "" {
		return fmt.Errorf("there is no definition %s", f.Entity)
	}
	family := model.FamilyOf(f.Entity)
	if len(f.On) == 0 && family == model.Records {
		f.On = []entitywire.SaveKind{entitywire.SaveCreate, entitywire.SaveUpdate}
	} else if len(f.On) == 0 {
		f.On = family.Saves
	}
	for _, kind := range f.On {
		if !slices.Contains(family.Saves, kind) {
			return fmt.Errorf("it cannot run on %s, but only on %s", fault.Quote(string(kind)), fault.Choices(family.Saves))
		}
	}
	return f.addBackground()
}

// Subscriptions lists those of the enabled triggers.
func Subscriptions(snapshot *config.Snapshot) (all []events.Subscription) {
	for _, f := range part.In(snapshot).ofKind(functionwire.Trigger) {
		if !f.isEnabled(snapshot) {
			continue
		}
		s := events.Subscription{Job: f.job(jobwire.Trigger), Context: f.definition}
		for _, kind := range f.On {
			s.Types = append(s.Types, model.FamilyOf(f.Entity).Operation(kind))
		}
		if f.Event != "" {
			s.Types = []string{f.Event}
		}
		s.Skips = func(entry *wire.LogEntry) bool {
			if f.Event != "" { // It wants that type alone, and not those below it.
				return !events.IsExactly(entry, f.Event)
			}
			return entry.Function != "" && !f.FunctionWrites
		}
		all = append(all, s)
	}
	return all
}

// triggerInput gives a trigger its event and, for a record's, the record before and after.
func (m *Module) triggerInput(ctx context.Context, e *execution) ([]byte, error) {
	if e.job.Cause.Depth > events.MaxDepth && e.f.Event != jobwire.FailedEvent { // That one is told where a chain ended.
		return nil, events.ErrTooDeep
	}
	entry, err := m.events.Delivered(ctx, e.job)
	if err != nil {
		return nil, err
	}
	if e.f.Event != "" {
		reader := &op.Call{Names: e.a.names, Caller: op.System, Config: e.call.Config, Now: e.call.Now}
		event, err := m.events.Event(ctx, reader, entry)
		if err != nil {
			return nil, err
		}
		return json.Marshal(event)
	}
	view, problem := model.Part.In(e.call.Config).Unlimited(e.f.Entity, e.a.names)
	if problem != nil {
		return nil, problem
	} else if view.ID != entry.Context {
		return nil, ErrNoFunction.Msgf("The trigger is now of another definition.")
	}
	about, err := json.Marshal(struct {
		At     time.Time
		Origin wire.Origin
	}{entry.At, entry.Origin})
	if err != nil {
		return nil, err
	}
	return m.records.AppendChange(ctx, about[:len(about)-1], view, &entry)
}

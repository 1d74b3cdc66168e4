package functions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// Reads implements save.Participant.
func (m *Module) Reads(snapshot *config.Snapshot, d *model.Definition, kind entitywire.SaveKind) save.Reads {
	if a := part.In(snapshot); a != nil {
		return a.reads[binding{d.ID, kind}]
	}
	return save.Reads{}
}

// BeforeSave implements save.Participant.
func (m *Module) BeforeSave(_ context.Context, tx *txn.Tx, saves []*save.Save) {
	m.runHooks(tx, saves, functionwire.BeforeSave)
}

// Validate implements save.Participant.
func (m *Module) Validate(_ context.Context, tx *txn.Tx, saves []*save.Save) {
	m.runHooks(tx, saves, functionwire.Validation)
}

// runHooks runs one hook after another, each for all of its saves at once.
func (m *Module) runHooks(tx *txn.Tx, saves []*save.Save, phase functionwire.Kind) {
	if len(saves) == 0 || part.In(saves[0].Call.Config) == nil {
		return
	}
	snapshot := saves[0].Call.Config
	a := part.In(snapshot)
	for _, f := range a.ofKind(phase) {
		if !f.isEnabled(snapshot) {
			continue
		}
		var started []hookCall
		var view *model.View
		var hook *op.Hook
		for _, s := range saves {
			if s.View.ID != f.definition || !s.Open() || !slices.Contains(f.On, s.Kind) || tx.Broken() != nil {
				continue
			}
			if view == nil {
				view, _ = model.Part.In(snapshot).Unlimited(f.Entity, a.names) // It exists, as the save is of it.
				hook = &op.Hook{Mutex: &sync.Mutex{}, Tx: tx, Reads: f.reads, ReadsByID: f.readsByID}
			}
			c := hookCall{save: s, invocation: m.hookInvocation(a, f, s.Call, hookInput(view, s), hook)}
			c.running, c.err = a.epoch.Start(c.invocation)
			started = append(started, c)
		}
		for _, c := range started {
			m.finishHook(a, f, view, c)
		}
	}
}

type hookCall struct {
	save       *save.Save
	invocation epoch.Invocation
	running    *epoch.Call
	err        error
}

func hookInput(view *model.View, s *save.Save) []byte {
	return view.AppendSave(append(make([]byte, 0, 1024), '{'), s.Kind, s.Reason, s.Old, s.New)
}

// hookInvocation prepares a function that only reads. It leaves no run, so its lines go to the host's log.
func (m *Module) hookInvocation(a *active, f *function, call *op.Call, input []byte, hook *op.Hook) epoch.Invocation {
	invocation := m.invocation(a, f, call, input, hook)
	invocation.Log = func(level, text string) {
		m.log.Info("workspace", "hook", f.Key, "severity", level, "output", fmt.Sprintf("%.*s", MaxLineLength, a.epoch.Mask.Apply(text)))
	}
	return invocation
}

func (c hookCall) wait(a *active) (answer link.Message, err error) {
	if err = c.err; err == nil {
		answer, err = c.running.Wait()
	}
	if errors.Is(err, epoch.ErrCrashed) { // Perhaps another call ended the process, and a hook is safe to repeat.
		return a.epoch.RunAlone(c.invocation)
	}
	return answer, err
}

func (m *Module) finishHook(a *active, f *function, view *model.View, c hookCall) {
	answer, err := c.wait(a)
	s := c.save
	failure, refused, _ := m.failureOf(a, f, s.Call, answer, err)
	if failure == nil {
		var changed entitywire.Values
		if len(answer.Body) == 0 {
			return
		} else if json.Unmarshal(answer.Body, &changed) == nil {
			s.Set(view, changed)
			return
		}
		failure = ErrFailed.Msgf("The hook %s gave values that cannot be read.", f.Key)
	}
	for i, problem := range failure.Problems { // From the build's keys to the caller's.
		failure.Problems[i].Field, _ = s.View.Translate(view, problem.Field)
	}
	if refused && f.Kind == functionwire.Validation {
		s.Refuse(failure)
	} else {
		s.Stop(failure)
	}
}

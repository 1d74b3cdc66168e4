package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/actor"
)

// script is a saga whose lines are "sleep DURATION", "wait", "run SCRIPT", or a step as "SCRIPT|SCRIPT TO UNDO IT".
type script struct {
	Lines []string
	Goes  int `json:",omitzero"`
}

func (s script) Apply(state *script) { state.Lines = s.Lines }

func (s script) Handle(_ context.Context, turn *actor.Turn[script]) (string, error) {
	turn.Raise(s)
	return turn.ID, nil
}

func (s script) Run(ctx context.Context, saga *actor.Saga[script]) (err error) {
	for i, line := range s.Lines {
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "sleep":
			d, _ := time.ParseDuration(rest)
			err = saga.Sleep(fmt.Sprint("timer ", i), d)
		case "wait":
			if s.Goes--; s.Goes < 0 {
				err = saga.Wait("a go")
			}
		case "run":
			err = perform(ctx, rest)
		default:
			_, err = saga.Do(step{i, line})
		}
		if err != nil {
			return err
		}
	}
	saga.Complete(len(s.Lines))
	return nil
}

type goOn struct {
	Script string `json:",omitzero"`
}

func (goOn) Apply(s *script) { s.Goes++ }

func (g goOn) Handle(ctx context.Context, turn *actor.Turn[script]) (bool, error) {
	turn.Raise(goOn{})
	return true, perform(ctx, g.Script)
}

type step struct {
	Place int
	Line  string
}

func (s step) Key() string { return fmt.Sprint(s.Place) }

func (s step) Do(ctx context.Context) (string, error) {
	do, undo, _ := strings.Cut(s.Line, "|")
	return undo, perform(ctx, do)
}

func (step) Undo(ctx context.Context, undo string) error { return perform(ctx, undo) }

var scripts = actor.DefineSaga[script]("script").Creator[script]("start").Command[goOn]("go").
	Event[script]("written").Event[goOn]("went").Step[step]("step")

func execute(ctx context.Context, s script) (any, error) {
	result, err := sdk.Execute[int](ctx, scripts, sdk.NewID(ctx, "saga").String(), s)
	if failed, ok := errors.AsType[*actor.FailedError](err); ok {
		return failed.Failure, nil
	}
	return result, err
}

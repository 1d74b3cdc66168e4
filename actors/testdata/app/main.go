package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/actor"
)

func main() {
	anyone := sdk.AnyAuthenticatedUser()
	sdk.Serve(
		sdk.Actor(counters, anyone, sdk.UnloadAfter(time.Millisecond), sdk.ShowEventsTo("counter.watch"),
			sdk.ForCommand("guarded", sdk.Permission("counter.guard")), sdk.ForCommand("internal")),
		sdk.Actor(resident, anyone),
		sdk.Saga(scripts, anyone, sdk.Retries(3, time.Millisecond)),
		sdk.Command("twice", twice, anyone),
		sdk.Command("perform", func(ctx context.Context, script string) (bool, error) { return true, perform(ctx, script) }, anyone),
		sdk.Command("execute", execute, anyone),
		sdk.OnActorEvent("echo", resident, func(ctx context.Context, e actor.Envelope[added]) error {
			return perform(ctx, fmt.Sprintf("note %s@%d+%d", e.ID, e.Version, e.Event.By))
		}),
		sdk.OnActorEvent("failed", scripts, func(ctx context.Context, e actor.Envelope[actor.Failed]) error {
			if e.ID != "watched" {
				return nil
			}
			return perform(ctx, "note failed:"+e.Event.Code)
		}),
	)
}

// perform does what a test has written, one part after another.
func perform(ctx context.Context, script string) (err error) {
	for part := range strings.SplitSeq(script, ";") {
		switch verb, rest, _ := strings.Cut(part, " "); verb {
		case "note":
			_, err = schema.NoteEntity.Create(ctx, schema.Note{Text: rest})
		case "named":
			_, err = schema.NoteEntity.Create(sdk.Step(ctx, rest), schema.Note{Text: rest})
		case "read":
			_, err = schema.NoteEntity.Query(ctx, sdk.Query{})
		case "add":
			_, err = sdk.Ask(ctx, counters, rest, add{By: 1})
		case "ask":
			_, err = sdk.Ask(ctx, counters, rest, add{})
		case "call":
			err = sdk.Call(ctx, "POST", "commands/perform", rest, nil)
		case "reject":
			err = sdk.Reject("", "test.no", "No.")
		case "leak":
			secret, _ := sdk.Secret(ctx, "token")
			err = errors.New(strings.Repeat("x", 490) + secret)
		case "error":
			err = errors.New("boom")
		case "panic":
			panic("boom")
		case "unless": // It passes once the file exists.
			_, err = os.Stat(rest)
		case "transient":
			_, err = os.Stat(rest)
			err = actor.Transient(err)
		case "notYet":
			err = actor.Transient(sdk.Reject("", "test.notYet", "Not yet."))
		case "key":
			err = actor.Transient(errors.New(actor.StepKey(ctx)))
		case "meet":
			err = os.WriteFile(rest, nil, 0o600)
			for gone := err; gone == nil && ctx.Err() == nil; time.Sleep(time.Millisecond) {
				_, gone = os.Stat(rest)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type counter struct{ Sum int64 }

type added struct{ By int64 }

func (e added) Apply(c *counter) { c.Sum += e.By }

type add struct {
	By     int64  `json:",omitzero"`
	Script string `json:",omitzero"`
}

type count struct{ Sum, Version int64 }

func (c add) Handle(ctx context.Context, turn *actor.Turn[counter]) (count, error) {
	if turn.State.Sum+c.By < 0 {
		return count{}, sdk.Reject("By", "counter.negative", "Too little.")
	} else if c.By == 0 {
		return count{turn.State.Sum, turn.Version}, perform(ctx, c.Script)
	}
	turn.Raise(added{c.By})
	return count{turn.State.Sum + c.By, turn.Version + 1}, perform(ctx, c.Script)
}

type (
	guarded  struct{ add }
	internal struct{ add }
)

var (
	counters = actor.Define[counter]("counter").Event[added]("added").Snapshots(5, 1).
			Command[add]("add").Command[guarded]("guarded").Command[internal]("internal")
	resident = actor.Define[counter]("resident").Event[added]("added").Command[add]("add")
)

// twice adds 1, runs the script, and adds 10.
func twice(ctx context.Context, args struct{ Script string }) (count, error) {
	_, err := sdk.Ask(ctx, counters, "a/b c", internal{add{By: 1}})
	if err = errors.Join(err, perform(ctx, args.Script)); err != nil {
		return count{}, err
	}
	return sdk.Ask(ctx, counters, "a/b c", add{By: 10})
}

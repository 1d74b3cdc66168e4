package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

// Script lists what a function does. A step that starts with "@2 " is only for the second attempt.
type Script struct{ Steps []string }

func run(ctx context.Context, s Script) error {
	_, attempt := sdk.Attempt(ctx)
	for _, step := range s.Steps {
		step = strings.TrimPrefix(step, fmt.Sprint("@", attempt, " "))
		verb, rest, _ := strings.Cut(step, " ")
		if err := do(ctx, verb, rest); err != nil {
			return err
		}
	}
	return nil
}

func note(ctx context.Context, text string) error {
	_, err := schema.NoteEntity.Create(ctx, schema.Note{Text: text})
	return err
}

func do(ctx context.Context, verb, rest string) (err error) {
	number, _ := strconv.ParseInt(rest, 10, 64)
	first, others, _ := strings.Cut(rest, " ")
	switch verb {
	case "note":
		return note(ctx, strings.NewReplacer("EDITION", edition, "NOW", sdk.Now(ctx).String()).Replace(rest))
	case "named": // Its content differs on every attempt.
		return note(sdk.Step(ctx, rest), rest+" "+uuid.NewString())
	case "item":
		_, err = schema.ItemEntity.Create(ctx, schema.Item{Title: rest})
	case "add":
		var item schema.Item
		if item, err = schema.ItemEntity.Get(ctx, uuid.MustParse(rest)); err == nil {
			_, err = schema.ItemEntity.Update(ctx, item.ID, item.RowVersion, func(i *schema.Item) { i.Count = new(*i.Count + 1) })
		}
	case "meet", "press": // "press" writes a note afterwards, even if it was told to stop.
		if verb == "press" {
			ctx = context.WithoutCancel(ctx)
		}
		if err = meet(ctx, first); err == nil && others != "" && mark(first+".asks", "") == nil && note(ctx, others) != nil {
			err = mark(first+".refused", "")
		}
	case "mark":
		return mark(first, others)
	case "sleep":
		time.Sleep(time.Duration(number) * time.Millisecond)
	case "fail":
		return errors.New(strings.ReplaceAll(rest, "NUL", "\x00\xff"))
	case "reject":
		return sdk.Reject("", "app.refused", strings.ReplaceAll(rest, "NUL", "\x00\xff"))
	case "panic":
		panic(rest)
	case "exit":
		var none map[int]int
		done := make(chan bool)
		go func() { none[0]++; close(done) }()
		<-done
	case "log":
		sdk.Log(ctx).Warn(strings.ReplaceAll(rest, "NUL", "\x00\xff"))
	case "chatter":
		for i := range number {
			sdk.Log(ctx).Info(fmt.Sprint(i))
		}
	case "progress":
		sdk.Progress(ctx, 1, 2, strings.ReplaceAll(rest, "NUL", "\x00\xff"))
	case "leak":
		secret, _ := sdk.Secret(ctx, "token")
		sdk.Log(ctx).Info("read "+secret, "token", secret)
		sdk.Progress(ctx, 1, 2, "with "+secret)
		return do(ctx, rest, "by "+secret)
	case "enqueue":
		_, err = sdk.Enqueue(ctx, first, Script{[]string{others}}, 0)
	case "await":
		_, err = sdk.Jobs.Wait(ctx, uuid.MustParse(rest))
	case "call":
		return sdk.Call(ctx, http.MethodPost, "commands/do", Script{strings.Split(rest, "|")}, nil)
	case "ship", "announce":
		work := sdk.NewWork(ctx)
		if verb == "ship" {
			schema.ItemEntity.StageCreate(work, schema.Item{Title: rest})
		}
		work.Enqueue("inner", Script{[]string{"note job of " + rest}}, 0)
		Shipped.Stage(work, nil, Script{[]string{"note event of " + rest}})
		return work.Commit()
	case "overfill":
		_, err = schema.ItemEntity.Create(ctx, schema.Item{Pay: new(int64(-1)), Lines: make([]schema.ItemLinesRow, number)})
	case "misrank":
		_, err = schema.NoteEntity.Create(ctx, schema.Note{Text: "a", Rank: new(int64(-1))})
	}
	return err
}

// meet makes a file, and waits until it is removed.
func meet(ctx context.Context, file string) error {
	for err := mark(file, ""); err == nil && ctx.Err() == nil; _, err = os.Stat(file) {
		time.Sleep(5 * time.Millisecond)
	}
	if ctx.Err() != nil {
		return errors.Join(ctx.Err(), mark(file+".stopped", ""))
	}
	return nil
}

func mark(name, text string) error {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

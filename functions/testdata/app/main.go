// The workspace that the tests of functions deploy.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"workspace/schema"
)

type none = struct{}

func main() {
	anyone, brief := sdk.AnyAuthenticatedUser(), sdk.Timeout(time.Second)
	sdk.Serve(
		sdk.BeforeSave("item.tidy", schema.ItemEntity, tidy),
		sdk.Validation("item.check", schema.ItemEntity, check, sdk.Timeout(2*time.Second)),
		sdk.Validation("item.keep", schema.ItemEntity, keep, sdk.On(sdk.Archive, sdk.Restore, sdk.Delete)),
		sdk.Validation("booking.free", schema.BookingEntity, free, sdk.Reads(schema.BookingEntity)),
		sdk.Validation("visit.open", schema.VisitEntity, open, sdk.ReadsByID(schema.RoomEntity)),

		sdk.Command("process", process, anyone),
		sdk.Command("guarded", process, sdk.Permission("test.guarded")),
		sdk.Command("echo", func(_ context.Context, args echoed) (echoed, error) { return args, nil }, anyone),
		sdk.Command("misbehave", func(ctx context.Context, how string) (none, error) { return none{}, misbehave(ctx, how) }, anyone, brief),
		sdk.Command("create", schema.ItemEntity.Create, anyone),
		sdk.Command("copy", copyItem, anyone),
		sdk.Command("double", double, anyone),
		sdk.Command("rooms", rooms, anyone),
		sdk.Command("furnish", furnish, anyone),
		sdk.Command("script", script, anyone),
		sdk.Command("recurse", func(ctx context.Context, _ none) (none, error) {
			return none{}, sdk.Call(ctx, http.MethodPost, "commands/recurse", nil, nil)
		}, anyone),
		sdk.Endpoint("mirror", http.HandlerFunc(mirror), anyone),
	)
}

type identity struct {
	Version, PID int
	User         string
	Environment  []string
}

func process(ctx context.Context, _ none) (identity, error) {
	return identity{version, os.Getpid(), sdk.Caller(ctx).ID, os.Environ()}, nil
}

type echoed struct {
	Name  string
	Count int8             `json:",omitzero"`
	Price *decimal.Decimal `json:",omitzero"`
	Day   *sdk.Date        `json:",omitzero"`
	Size  *schema.ItemSize `json:",omitzero"`
	Any   any              `json:",omitzero"`
	More  []echoed         `json:",omitzero"`
}

func misbehave(ctx context.Context, how string) error {
	switch how {
	case "panic":
		panic("a private detail")
	case "goexit":
		runtime.Goexit()
	case "exit":
		os.Exit(3) //purlin:allow source.process.exit The tests need a crash.
	case "loop":
		for {
			runtime.Gosched()
		}
	case "overrun":
		<-ctx.Done()
		return ctx.Err()
	case "fail":
		return errors.New("a private detail")
	case "reject":
		return errors.Join(sdk.Reject("name", "test.first", "First."), fmt.Errorf("wrapped: %w", sdk.Reject("", "test.second", "Second.")))
	}
	return nil
}

func tidy(_ context.Context, save *sdk.Save[schema.Item]) error {
	save.New.Name = strings.TrimSpace(save.New.Name)
	save.New.Slug = new(strings.ToLower(save.New.Name))
	return nil
}

func check(ctx context.Context, save *sdk.Save[schema.Item]) error {
	if save.New.Qty != nil && *save.New.Qty < 0 {
		return sdk.Reject("qty", "item.negative", "No negatives.")
	}
	return misbehave(ctx, save.New.Name)
}

func keep(_ context.Context, save *sdk.Save[schema.Item]) error {
	if save.Old.Name == "no "+string(save.Kind) && (save.New == nil) == (save.Kind == sdk.Delete) {
		return sdk.Reject("", "item.kept", "Kept despite "+save.Reason+".")
	}
	return nil
}

func free(ctx context.Context, save *sdk.Save[schema.Booking]) error {
	overlaps, err := schema.BookingEntity.Query(ctx, sdk.Query{
		Filter: "record.from < params.to && params.from < record.to && record.Id != params.id",
		Params: map[string]any{"from": save.New.From, "to": save.New.To, "id": save.New.ID},
	})
	if err == nil && len(overlaps.Items) > 0 {
		return sdk.Reject("", "booking.overlaps", "The time is taken.")
	}
	return err
}

func open(ctx context.Context, save *sdk.Save[schema.Visit]) error {
	room, err := schema.RoomEntity.Get(ctx, save.New.Room)
	if trick := save.New.Trick; err == nil && trick != nil {
		switch *trick {
		case "query":
			_, err = schema.RoomEntity.Query(ctx, sdk.Query{})
		case "get":
			_, err = schema.ItemEntity.Get(ctx, uuid.New())
		case "write":
			_, err = schema.RoomEntity.Create(ctx, schema.Room{})
		default:
			err = meet(ctx, *trick)
		}
	}
	if err == nil && room.Closed != nil && *room.Closed {
		return sdk.Reject("room", "visit.closed", "The room is closed.")
	}
	return err
}

// meet tells the test that the function has come this far, and waits for it to remove the file.
func meet(ctx context.Context, file string) error {
	err := os.WriteFile(file, nil, 0o600)
	for ; err == nil && ctx.Err() == nil; _, err = os.Stat(file) {
		time.Sleep(5 * time.Millisecond)
	}
	return ctx.Err()
}

func copyItem(ctx context.Context, id uuid.UUID) (schema.Item, error) {
	item, err := schema.ItemEntity.Get(ctx, id)
	if item.ID = uuid.Nil; err != nil {
		return item, err
	}
	return schema.ItemEntity.Create(ctx, item)
}

func rooms(ctx context.Context, asSystem bool) (schema.Room, error) {
	if asSystem {
		ctx = sdk.AsSystem(ctx)
	}
	return schema.RoomEntity.Create(ctx, schema.Room{})
}

func furnish(ctx context.Context, qty int64) (*schema.Item, error) {
	work := sdk.NewWork(ctx)
	room := schema.RoomEntity.StageCreate(work, schema.Room{})
	item := schema.ItemEntity.StageCreate(work, schema.Item{Name: "Desk", Qty: &qty, Room: &room.ID})
	return item, work.Commit()
}

type scripted struct {
	Counter uuid.UUID
	// Steps are run in order. One written "step@file" runs only if the file can be removed.
	Steps []string
}

func script(ctx context.Context, args scripted) (result []string, err error) {
	for _, step := range args.Steps {
		step, file, once := strings.Cut(step, "@")
		if once && os.Remove(file) != nil {
			continue
		}
		switch verb, object, _ := strings.Cut(step, " "); verb {
		case "create":
			_, err = schema.ItemEntity.Create(ctx, schema.Item{Name: object})
		case "garble":
			_, err = schema.ItemEntity.Create(ctx, schema.Item{Name: "caf\xe9"})
		case "stamp":
			_, err = schema.ItemEntity.Create(ctx, schema.Item{ID: sdk.NewID(ctx, "stamp"), Name: "stamp", At: new(sdk.Now(ctx))})
		case "random":
			_, err = schema.ItemEntity.Create(sdk.Step(ctx, "random"), schema.Item{Name: "random", Notes: new(uuid.NewString())})
		case "furnish":
			_, err = furnish(ctx, 1)
		case "add":
			var counter schema.Item
			if counter, err = schema.ItemEntity.Get(ctx, args.Counter); err == nil {
				_, err = schema.ItemEntity.Update(ctx, counter.ID, counter.RowVersion, func(i *schema.Item) { i.Qty = new(*counter.Qty + 1) })
			}
		case "meet":
			err = meet(ctx, object)
		default:
			err = misbehave(ctx, verb)
		}
		if err != nil {
			return nil, err
		}
	}
	return []string{uuid.NewString()}, nil
}

func mirror(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Set-Cookie", "a=b")
	w.Header().Set("X-Nonce", uuid.NewString())
	if r.URL.Path == "/teapot" {
		w.WriteHeader(http.StatusTeapot)
	}
	fmt.Fprintf(w, "%s %s %s [%s%s] %s", sdk.Caller(r.Context()).ID, r.Method, r.URL.RequestURI(), r.Header.Get("Authorization"), r.Header.Get("X-Note"), body)
}

func double(ctx context.Context, _ none) (result transferwire.ImportResult, _ error) {
	file, err := schema.ItemEntity.Export(ctx, transferwire.ExportRequest{Select: []string{"name"}})
	if err != nil {
		return result, err
	}
	defer file.Close()
	return schema.ItemEntity.Import(ctx, file, sdk.ImportOptions{})
}

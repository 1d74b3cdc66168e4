package main

import (
	"context"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/actor"
)

const revision = "REVISION"

func main() {
	anyone := sdk.AnyAuthenticatedUser()
	sdk.Serve(
		sdk.Validation("free", schema.BookingEntity, free, sdk.Reads(schema.BookingEntity), sdk.Described("Free", revision)),
		sdk.Command("pay", pay, anyone),
		sdk.Job("confirm", func(ctx context.Context, token string) error { return note(ctx, "job "+token) }),
		sdk.Trigger("echo", schema.TransferEntity, func(ctx context.Context, c *sdk.Change[schema.Transfer]) error {
			return note(ctx, "trigger "+c.New.Token)
		}, sdk.AlsoFunctionWrites()),
		sdk.Actor(ledgers, anyone),
		sdk.Saga(errands, anyone),
	)
}

func note(ctx context.Context, text string) error {
	_, err := schema.NoteEntity.Create(ctx, schema.Note{Text: text})
	return err
}

func free(ctx context.Context, save *sdk.Save[schema.Booking]) error {
	taken, err := schema.BookingEntity.Query(ctx, sdk.Query{Filter: "record.slot == params.slot", Params: map[string]any{"slot": save.New.Slot}})
	if err == nil && len(taken.Items) > 0 {
		return sdk.Reject("slot", "booking.taken", "It is taken.")
	}
	return err
}

type payment struct {
	Token    string
	From, To uuid.UUID
	Amount   int64
}

var paid = sdk.EventType[string]{Name: "paid", Version: 1}

func pay(ctx context.Context, p payment) (bool, error) {
	work := sdk.NewWork(ctx)
	for i, id := range []uuid.UUID{p.From, p.To} {
		account, err := schema.AccountEntity.Get(ctx, id)
		if err != nil {
			return false, err
		}
		schema.AccountEntity.StageUpdate(work, account, func(a *schema.Account) { a.Balance += int64(2*i-1) * p.Amount })
	}
	schema.TransferEntity.StageCreate(work, schema.Transfer{Token: p.Token, From: p.From, To: p.To, Amount: p.Amount})
	work.Enqueue("confirm", p.Token, 0)
	paid.Stage(work, nil, p.Token)
	return true, work.Commit()
}

type ledger struct{ Entries int64 }

type entry struct{ Token string }

func (entry) Apply(l *ledger) { l.Entries++ }

func (e entry) Handle(_ context.Context, turn *actor.Turn[ledger]) (int64, error) {
	turn.Raise(e)
	return turn.State.Entries + 1, nil
}

var ledgers = actor.Define[ledger]("ledger").Event[entry]("entered").Command[entry]("enter").Snapshots(20, 1)

// errand takes two steps, and then completes or is compensated.
type errand struct{ Fails bool }

func (e errand) Apply(state *errand) { *state = e }

func (e errand) Handle(_ context.Context, turn *actor.Turn[errand]) (bool, error) {
	turn.Raise(e)
	return true, nil
}

func (e errand) Run(_ context.Context, saga *actor.Saga[errand]) error {
	for _, name := range []string{"first ", "second "} {
		if _, err := saga.Do(write{name + saga.ID}); err != nil {
			return err
		}
	}
	if e.Fails {
		return sdk.Reject("", "errand.failed", "It was to.")
	}
	saga.Complete(true)
	return nil
}

type write struct{ Text string }

func (w write) Key() string                            { return w.Text }
func (w write) Do(ctx context.Context) (bool, error)   { return true, note(ctx, "did "+w.Text) }
func (w write) Undo(ctx context.Context, _ bool) error { return note(ctx, "undid "+w.Text) }

var errands = actor.DefineSaga[errand]("errand").Creator[errand]("start").Event[errand]("started").Step[write]("write")

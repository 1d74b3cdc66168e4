package actor_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/purlin/purlin/sdk/actor"
)

type Account struct{ Balance int }

type Deposited struct{ Amount int }

func (e Deposited) Apply(a *Account) { a.Balance += e.Amount }

type Deposit struct{ Amount int }

func (c Deposit) Handle(_ context.Context, turn *actor.Turn[Account]) (balance int, _ error) {
	if turn.State.Balance+c.Amount < 0 {
		return 0, errors.New("too little money")
	}
	turn.Raise(Deposited(c))
	return turn.State.Balance + c.Amount, nil
}

var Accounts = actor.Define[Account]("account").Event[Deposited]("deposited")

func Example() {
	ctx := context.Background()
	system, err := actor.NewSystem(actor.Options{}, Accounts)
	if err != nil {
		log.Fatal(err)
	}
	system.Subscribe(func(_ context.Context, e actor.Envelope[Deposited]) error {
		fmt.Println(e.ID, "is at version", e.Version)
		return nil
	})
	ann, _ := system.CreateWithID(ctx, Accounts, "ann", Deposit{40})
	fmt.Println(ann.Ask(ctx, Deposit{2}))
	fmt.Println(ann.Ask(ctx, Deposit{-100}))
	fmt.Println(system.Close(ctx))
	// Output:
	// ann is at version 1
	// ann is at version 2
	// 42 <nil>
	// 0 too little money
	// <nil>
}

// Book is a step that books an amount on an account.
type Book struct {
	Account string
	Amount  int
}

func (b Book) Key() string { return b.Account }

func (b Book) Do(ctx context.Context) (int, error) {
	account, err := actor.SystemOf(ctx).Get(ctx, Accounts, b.Account)
	if err != nil {
		return 0, err
	}
	return account.Ask(ctx, Deposit{b.Amount})
}

func (b Book) Undo(ctx context.Context, _ int) error {
	_, err := Book{b.Account, -b.Amount}.Do(ctx)
	return err
}

// Transfer is the saga's state, the command that starts it, and the event which says so.
type Transfer struct {
	From, To string
	Amount   int
}

func (t Transfer) Handle(_ context.Context, turn *actor.Turn[Transfer]) (any, error) {
	turn.Raise(t)
	return t, nil
}

func (t Transfer) Apply(state *Transfer) { *state = t }

func (t Transfer) Run(_ context.Context, saga *actor.Saga[Transfer]) error {
	left, err := saga.Do(Book{t.From, -t.Amount})
	if err != nil {
		return err
	}
	if _, err := saga.Do(Book{t.To, t.Amount}); err != nil {
		return err
	}
	saga.Complete(left)
	return nil
}

var Transfers = actor.DefineSaga[Transfer]("transfer").Event[Transfer]("ordered").Step[Book]("book")

func ExampleSystem_Execute() {
	ctx := context.Background()
	system, err := actor.NewSystem(actor.Options{}, Accounts, Transfers)
	if err != nil {
		log.Fatal(err)
	}
	_, _ = system.CreateWithID(ctx, Accounts, "ann", Deposit{40})
	_, _ = system.CreateWithID(ctx, Accounts, "bob", Deposit{0})

	_, _, err = system.Execute[int](ctx, Transfers, Transfer{"ann", "nobody", 30})
	if failed, ok := errors.AsType[*actor.FailedError](err); ok {
		fmt.Println(failed.Reason)
	}
	_, left, err := system.Execute[int](ctx, Transfers, Transfer{"ann", "bob", 30})
	fmt.Println(left, err, system.Close(ctx))
	// Output:
	// the step book/nobody has failed: actor: there is no such actor
	// 10 <nil> <nil>
}

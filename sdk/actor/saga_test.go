package actor_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/purlin/purlin/sdk/actor"
)

// world is what a test's steps act on. It takes each key once, as a payment service would.
type world struct {
	lines
	keys sync.Map
	// fail gives the error of an effect, which then does not happen.
	fail func(effect string) error
}

type worldKey struct{}

func (w *world) options(store Store) Options {
	return Options{Store: store, Context: context.WithValue(context.Background(), worldKey{}, w)}
}

func act(ctx context.Context, effect string) error {
	w := ctx.Value(worldKey{}).(*world)
	if w.fail != nil {
		if err := w.fail(effect); err != nil {
			return err
		}
	}
	if _, repeated := w.keys.LoadOrStore(StepKey(ctx), true); !repeated {
		w.add(effect)
	}
	return nil
}

type trip struct {
	Legs      []string
	Confirmed bool
}

type (
	planned   struct{ Legs []string }
	confirmed struct{}
	book      struct{ Leg string }
	announce  struct{}
)

func (e planned) Apply(s *trip) { s.Legs = e.Legs }
func (confirmed) Apply(s *trip) { s.Confirmed = true }

func (b book) Key() string { return b.Leg }

func (b book) Do(ctx context.Context) (string, error) {
	return strings.ToUpper(b.Leg), act(ctx, "book:"+b.Leg)
}
func (book) Undo(ctx context.Context, ticket string) error { return act(ctx, "cancel:"+ticket) }
func (announce) Do(ctx context.Context) (bool, error)      { return true, act(ctx, "announce") }

func (s trip) Run(_ context.Context, saga *Saga[trip]) error {
	var tickets []string
	for _, leg := range s.Legs {
		ticket, err := saga.Do(book{leg})
		if err != nil {
			return err
		}
		tickets = append(tickets, ticket)
	}
	if _, err := saga.Do(announce{}); err != nil {
		return err
	}
	if !s.Confirmed {
		if err := saga.Sleep("confirmation", time.Hour); err != nil {
			return err
		}
		return Refuse("trip.unconfirmed", "Nobody confirmed it.")
	}
	saga.Complete(tickets)
	return nil
}

var trips = DefineSaga[trip]("trip").Event[planned]("planned").Event[confirmed]("confirmed").Step[book]("book").StepWithoutUndo[announce]("announce")

func raise(events ...Event[trip]) Command[trip, int64] {
	return with(func(_ context.Context, turn *Turn[trip]) error { turn.Raise(events...); return nil })
}

func plan(legs ...string) Command[trip, int64] { return raise(planned{legs}) }

func failure(t *testing.T, err error) Failure {
	t.Helper()
	failed, ok := errors.AsType[*FailedError](err)
	if !ok || failed.ID == "" {
		t.Fatalf("got %v, want the failure of a saga", err)
	}
	return failed.Failure
}

func TestCompletionIsInTheAppendOfTheBusinessEvents(t *testing.T) {
	ctx, store, heard := t.Context(), &faulty{}, &lines{}
	system := start(t, Options{Store: store}, trips)
	store.appends(func(records []Record, store func() error) error { heard.add(fmt.Sprint(len(records))); return store() })
	system.Subscribe(func(_ context.Context, e Envelope[Completed]) error { heard.add(string(e.Event.Result)); return nil })
	id, result, err := system.Execute[int](ctx, trips, with(func(_ context.Context, turn *Turn[trip]) error {
		turn.Complete(7)
		turn.Complete(8)
		turn.Raise(confirmed{})
		return nil
	}))
	is(t, nil, err)
	equal(t, 7, result)

	is(t, ErrFinished, errOf(system.Get(ctx, trips, id)))
	is(t, ErrExists, errOf(system.CreateWithID(ctx, trips, id, plan())))
	equal(t, StatusCompleted, must(system.Resume(ctx, trips, id)).Status)
	equal(t, "3 7", heard.String())
	equal(t, "started confirmed completed", store.names("trip", id))
}

func TestAnErrorFailsASagaOnceAndDiscardsItsEvents(t *testing.T) {
	ctx, store := t.Context(), &faulty{}
	system := start(t, Options{Store: store}, trips)
	for want, then := range map[string]func() error{
		"boom":                         func() error { return errBoom },
		strings.Repeat("é", MaxReason): func() error { return errors.New(strings.Repeat("é", MaxReason+1)) },
	} {
		id, _, err := system.Execute[int](ctx, trips, with(func(_ context.Context, turn *Turn[trip]) error {
			turn.Raise(confirmed{})
			turn.Complete(1)
			return then()
		}))
		equal(t, Failure{Reason: want}, failure(t, err))
		equal(t, "started failed", store.names("trip", id))
		equal(t, Standing{Status: StatusFailed, Failure: Failure{Reason: want}}, must(system.Resume(ctx, trips, id)))
	}
	_, _, err := system.Execute[int](ctx, trips, with(func(context.Context, *Turn[trip]) error { panic("oh") }))
	says(t, ": oh", errors.New(failure(t, err).Reason))
}

func TestStepsTimersAndCommands(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, w := t.Context(), &world{}
		system := start(t, w.options(nil), trips)
		ref := must(system.Create(ctx, trips, plan("a", "b")))
		equal(t, Waiting{"confirmation", time.Now().Add(time.Hour)}, must(system.Resume(ctx, trips, ref.ID())).Waiting)
		time.Sleep(time.Hour - time.Second)
		for _, err := range []error{Refuse("trip.no", "No."), Transient(errBoom)} {
			is(t, err, errOf(ref.Ask(ctx, with(func(context.Context, *Turn[trip]) error { return err }))))
		}
		must(ref.Ask(ctx, raise(confirmed{})))
		equal(t, []string{"A", "B"}, must(ref.Wait[[]string](ctx)))
		equal(t, "book:a book:b announce", w.String())
		is(t, ErrFinished, errOf(ref.Ask(ctx, raise(confirmed{}))))
	})
}

func TestCompensationRunsInReverseUntilItSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, store, stubborn, began := t.Context(), &faulty{}, 3, time.Now()
		w := &world{fail: func(effect string) error {
			if effect == "book:full" {
				return Refuse("leg.full", "It is full.")
			} else if effect == "cancel:B" && stubborn > 0 {
				stubborn--
				return errBoom
			}
			return nil
		}}
		system := start(t, w.options(store), trips)
		id, _, err := system.Execute[[]string](ctx, trips, plan("a", "b", "full", "never"))
		equal(t, Failure{"leg.full", "the step book/full has failed: It is full. (leg.full)"}, failure(t, err))
		equal(t, "book:a book:b cancel:B cancel:A", w.String())
		equal(t, "started planned stepBegun stepDone stepBegun stepDone stepBegun stepFailed compensating undoBegun stepUndone undoBegun stepUndone failed", store.names("trip", id))

		_, _, err = system.Execute[[]string](ctx, trips, plan("c"))
		equal(t, "trip.unconfirmed", failure(t, err).Code)
		equal(t, time.Hour, time.Since(began).Truncate(time.Minute))
		says(t, "book:c announce cancel:C", errors.New(w.String()))

		_, _, err = system.Execute[[]string](ctx, trips, plan("d", "d"))
		says(t, "has come to the step book/d twice", err)
		says(t, "book:d cancel:D", errors.New(w.String()))
	})
}

func TestAStepThatIsUnderWayIsFinishedAndUndoneAfterACancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, down := t.Context(), time.Now().Add(time.Minute)
		w := &world{fail: func(string) error {
			if time.Now().Before(down) {
				return Transient(errBoom)
			}
			return nil
		}}
		system := start(t, w.options(nil), trips)
		ref := must(system.Create(ctx, trips, plan("a", "b")))
		is(t, errBoom, errOf(system.Resume(ctx, trips, ref.ID())))
		says(t, "step is under way", errOf(ref.Ask(ctx, with(func(_ context.Context, turn *Turn[trip]) error { turn.Complete(nil); return nil }))))
		must(ref.Ask(ctx, with(func(_ context.Context, turn *Turn[trip]) error { turn.Fail("trip.off", "It is off."); return nil })))
		is(t, ErrFinished, errOf(ref.Ask(ctx, raise(confirmed{}))))
		equal(t, Failure{"trip.off", "It is off."}, failure(t, errOf(ref.Wait[any](ctx))))
		equal(t, "book:a cancel:A", w.String())
	})
}

func TestACrashOrAStoreFailureAtAnyAppendChangesNoOutcome(t *testing.T) {
	for confirm, want := range map[bool]string{true: "book:a book:b announce", false: "book:a book:b announce cancel:B cancel:A"} {
		for at, reached := 2, true; reached; at++ {
			for _, how := range []struct{ lands, crashes bool }{{false, false}, {true, false}, {false, true}, {true, true}} {
				synctest.Test(t, func(t *testing.T) {
					ctx, store, w, appends := t.Context(), &faulty{}, &world{}, 0
					store.appends(func(_ []Record, store func() error) error {
						if appends++; appends < at || appends > at && !how.crashes {
							return store()
						} else if appends == at && how.lands {
							_ = store()
						}
						return errBoom
					})
					system, first := start(t, w.options(store), trips), plan("a", "b")
					if confirm {
						first = raise(planned{[]string{"a", "b"}}, confirmed{})
					}
					must(system.CreateWithID(ctx, trips, "a", first))
					time.Sleep(2 * time.Hour)
					is(t, nil, system.Close(ctx))
					reached = appends >= at

					store.appends(nil)
					system = start(t, w.options(store), trips)
					must(system.ResumeAll(ctx, trips, nil))
					time.Sleep(2 * time.Hour)
					equal(t, want, w.String())
					equal(t, map[bool]Status{true: StatusCompleted, false: StatusFailed}[confirm], must(system.Resume(ctx, trips, "a")).Status)
				})
			}
		}
	}
}

func TestAShutdownIsNoFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, store, w := t.Context(), &faulty{}, &world{}
		system := start(t, w.options(store), trips)
		ref := must(system.CreateWithID(ctx, trips, "a", plan()))
		waited := make(chan error)
		go func() { waited <- errOf(ref.Wait[any](ctx)) }()
		is(t, nil, ref.Send(ctx, with(func(ctx context.Context, _ *Turn[trip]) error { <-ctx.Done(); return errBoom })))
		short, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		is(t, context.DeadlineExceeded, system.Close(short))
		is(t, ErrStopped, <-waited)

		ref = must(start(t, w.options(store), trips).Get(ctx, trips, "a"))
		must(ref.Ask(ctx, raise(confirmed{})))
		must(ref.Wait[any](ctx))
	})
}

func TestResumeAllPassesOverABadStream(t *testing.T) {
	ctx, store, w := t.Context(), &faulty{}, &world{}
	for id, events := range map[string][]string{
		"bad": {`planned {"Gone":1}`}, "completes": {`confirmed {}`}, "ended": {`saga.completed {"Result":1}`}, "waits": nil,
		"fails": {`saga.waiting {"For":"confirmation","Until":"2001-01-01T00:00:00Z"}`}, "unchosen": {`planned {"Legs":["x"]}`}, "unreachable": nil,
	} {
		var records []Record
		for i, event := range append([]string{"saga.started {}"}, events...) {
			name, data, _ := strings.Cut(event, " ")
			records = append(records, Record{int64(i + 1), name, []byte(data)})
		}
		is(t, nil, store.Append(ctx, Stream{"trip", id}, 0, records))
	}
	store.onLoad.Store(new(func(s Stream) error { return map[string]error{"unreachable": errBoom}[s.ID] }))
	var got []string
	for _, r := range must(start(t, w.options(store), trips).ResumeAll(ctx, trips, func(_ string, s trip) bool { return s.Legs == nil })) {
		got = append(got, fmt.Sprintf("%s %s %v", r.ID, r.Status, r.Err != nil))
	}
	equal(t, []string{"bad  true", "completes Completed false", "fails Failed false", "unreachable  true", "waits Running false"}, got)
	equal(t, "started planned", store.names("trip", "unchosen"))
}

func TestASagaGoesOnWhenItsCreationIsRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, store, w := t.Context(), &faulty{}, &world{}
		records := []Record{must(RecordOf(Started{})), {Version: 2, Name: "confirmed", Data: []byte("{}")}}
		records[0].Version = 1
		is(t, nil, store.Append(ctx, Stream{"trip", "a"}, 0, records)) // As after a crash, or an append of unknown outcome.
		system := start(t, w.options(store), trips)
		is(t, ErrExists, errOf(system.CreateWithID(ctx, trips, "a", plan())))
		_, _ = system.Get(ctx, trips, "a")
		synctest.Wait()
		equal(t, "started confirmed stepBegun stepDone completed", store.names("trip", "a"))
	})
}

func TestNobodyListensToASagaThatHasEnded(t *testing.T) {
	ctx, w := t.Context(), &world{}
	saga := must(start(t, w.options(nil), trips).Create(ctx, trips, raise(confirmed{})))
	is(t, nil, errOf(saga.Wait[[]string](ctx)))
	is(t, ErrFinished, errOf(saga.Listen(ctx)))
}

type hidden struct{ legs []string }

func (e hidden) Apply(s *trip)                  { s.Legs = e.legs }
func (hidden) Do(context.Context) (bool, error) { return true, nil }

type secretive struct{}

func (secretive) Do(context.Context) ([]hidden, error) { return nil, nil }

func TestWhatJSONWouldLoseIsRefused(t *testing.T) {
	says(t, "field legs", DefineSaga[trip]("trip").Event[hidden]("hidden").Check())
	says(t, "field legs", DefineSaga[trip]("trip").StepWithoutUndo[hidden]("hidden").Check())
	says(t, "field legs", DefineSaga[trip]("trip").StepWithoutUndo[secretive]("secretive").Check())
}

package actor_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"math"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/sdk/actor"
)

func TestCreateStopAndRebuild(t *testing.T) {
	ctx, system := t.Context(), start(t, Options{}, tallies)
	ref := must(system.Create(ctx, tallies, add(42)))
	equal(t, uuid.Version(7), uuid.MustParse(ref.ID()).Version())
	is(t, nil, ref.Send(ctx, add(5)))
	equal(t, 47, must(ref.Ask(ctx, sum)))
	is(t, nil, ref.Stop(ctx))
	is(t, ErrStopped, ref.Send(ctx, add(1)))
	is(t, ErrExists, errOf(system.CreateWithID(ctx, tallies, ref.ID(), add(1))))
	equal(t, 47, must(must(system.Get(ctx, tallies, ref.ID())).Ask(ctx, sum)))

	is(t, ErrNotFound, errOf(system.Get(ctx, tallies, "absent")))
	says(t, "must raise an event", errOf(system.CreateWithID(ctx, tallies, "absent", sum)))
	says(t, "not given to NewSystem", errOf(system.Get(ctx, defineTallies(), "absent")))
	for _, id := range []string{"", "a\x00b", "\xff", strings.Repeat("x", MaxIDLength+1)} {
		is(t, ErrBadID, errOf(system.CreateWithID(ctx, tallies, id, add(1))))
	}
	is(t, nil, errOf(system.CreateWithID(ctx, tallies, strings.Repeat("x", MaxIDLength), add(1))))
}

func TestManyWhoGetAtOnceShareOneRebuild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, store := t.Context(), &faulty{}
		must(start(t, Options{Store: store}, tallies).CreateWithID(ctx, tallies, "a", add(1)))
		store.loads.Store(0)
		store.onLoad.Store(new(func(Stream) error { time.Sleep(time.Second); return nil }))
		system := start(t, Options{Store: store}, tallies)
		var all sync.WaitGroup
		for range 50 {
			all.Go(func() { must(must(system.Get(ctx, tallies, "a")).Ask(ctx, add(1))) })
		}
		all.Wait()
		equal(t, 1, store.loads.Load())
		equal(t, 51, must(must(system.Get(ctx, tallies, "a")).Ask(ctx, sum)))
	})
}

func TestAPlainActorTakesOneMessageAtATimeAndInOrder(t *testing.T) {
	type log struct{ last [8]int }
	logs := DefinePlain[log]("log")
	ctx, system := t.Context(), start(t, Options{MailboxSize: 4}, logs)
	ref := must(system.Create(ctx, logs, with(func(context.Context, *Turn[log]) error { return nil })))
	var all sync.WaitGroup
	for sender := range 8 {
		all.Go(func() {
			for n := range 500 {
				_ = ref.Send(ctx, with(func(_ context.Context, turn *Turn[log]) error {
					before := *turn.State
					if runtime.Gosched(); before.last[sender] == n {
						before.last[sender]++
					}
					*turn.State = before
					return nil
				}))
			}
		})
	}
	all.Wait()
	must(ref.Ask(ctx, with(func(_ context.Context, turn *Turn[log]) error {
		equal(t, [8]int{500, 500, 500, 500, 500, 500, 500, 500}, turn.State.last)
		return nil
	})))
	is(t, nil, ref.Stop(ctx))
	is(t, ErrNotFound, errOf(system.Get(ctx, logs, ref.ID())))
}

func TestNothingChangesBeforeTheAppend(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, store, heard := t.Context(), &faulty{}, &lines{}
		system := start(t, Options{Store: store}, tallies)
		ref := must(system.Create(ctx, tallies, add(1)))
		system.Subscribe(func(context.Context, Envelope[added]) error { heard.add("event"); return nil })
		store.appends(func(_ []Record, store func() error) error {
			time.Sleep(time.Second)
			heard.add("append")
			return store()
		})
		must(ref.Ask(ctx, with(func(_ context.Context, turn *Turn[tally]) error {
			turn.Raise(added{1})
			equal(t, 1, turn.State.Sum)
			turn.State.Sum = 1000
			return nil
		})))
		heard.add("reply")
		equal(t, "append event reply", heard.String())
		equal(t, 2, must(ref.Ask(ctx, sum)))
	})
}

type (
	undeclared struct{}
	unstorable struct{ F float64 }
	explosive  struct{}
)

func (undeclared) Apply(*tally) {}
func (unstorable) Apply(*tally) {}
func (explosive) Apply(*tally)  { panic("in Apply") }

func TestAFailedTurnDiscardsItsBatch(t *testing.T) {
	typ := defineTallies().Event[unstorable]("unstorable")
	ctx, store := t.Context(), &faulty{}
	ref := must(start(t, Options{Store: store}, typ).CreateWithID(ctx, typ, "a", add(1)))
	for want, then := range map[string]func(*Turn[tally]) error{
		"boom":                    func(*Turn[tally]) error { return errBoom },
		"panic in actor_test.go:": func(turn *Turn[tally]) error { return errors.New(turn.State.Notes[0]) },
		"runtime.Goexit":          func(*Turn[tally]) error { runtime.Goexit(); return nil },
		"does not declare":        func(turn *Turn[tally]) error { turn.Raise(undeclared{}); return nil },
		"cannot be stored":        func(turn *Turn[tally]) error { turn.Raise(unstorable{math.NaN()}); return nil },
		"only a saga":             func(turn *Turn[tally]) error { turn.Complete(1); return nil },
		"larger than 1 MiB": func(turn *Turn[tally]) error {
			turn.Raise(noted{[]string{strings.Repeat("x", MaxEventSize)}})
			return nil
		},
		"1000 events at mos": func(turn *Turn[tally]) error { raiseMany(turn, MaxEvents); return nil },
		"the store is down": func(*Turn[tally]) error {
			store.appends(func([]Record, func() error) error { store.appends(nil); return errors.New("the store is down") })
			return nil
		},
	} {
		says(t, want, errOf(ref.Ask(ctx, with(func(_ context.Context, turn *Turn[tally]) error { turn.Raise(added{10}); return then(turn) }))))
		equal(t, 1, must(ref.Ask(ctx, sum)))
	}
	equal(t, "added", store.names("tally", "a"))
	must(ref.Ask(ctx, with(func(_ context.Context, turn *Turn[tally]) error { raiseMany(turn, MaxEvents); return nil })))
	equal(t, 1+MaxEvents, must(ref.Ask(ctx, sum)))
}

func raiseMany(turn *Turn[tally], n int) {
	for range n {
		turn.Raise(added{1})
	}
}

func TestAPanicInApplyStaysInItsActor(t *testing.T) {
	typ := defineTallies().Event[explosive]("explosive")
	ctx, system := t.Context(), start(t, Options{}, typ)
	broken, sound := must(system.Create(ctx, typ, add(1))), must(system.Create(ctx, typ, add(1)))
	says(t, "in Apply", errOf(broken.Ask(ctx, with(func(_ context.Context, turn *Turn[tally]) error { turn.Raise(explosive{}); return nil }))))
	says(t, "cannot be read at version 2", errOf(broken.Ask(ctx, sum)))
	equal(t, 1, must(sound.Ask(ctx, sum)))
}

func TestAfterAnUnknownOutcomeOrAConflictTheActorReloads(t *testing.T) {
	ctx, store := t.Context(), &faulty{}
	ref := must(start(t, Options{Store: store}, tallies).CreateWithID(ctx, tallies, "a", add(1)))
	store.appends(func(_ []Record, store func() error) error { return errors.Join(store(), errBoom) })
	is(t, errBoom, errOf(ref.Ask(ctx, add(10))))
	store.appends(nil)
	equal(t, 11, must(ref.Ask(ctx, sum)))

	must(must(start(t, Options{Store: store}, tallies).Get(ctx, tallies, "a")).Ask(ctx, add(100)))
	is(t, ErrConflict, errOf(ref.Ask(ctx, add(1000))))
	must(ref.Ask(ctx, add(1000)))
	equal(t, 1111, must(ref.Ask(ctx, sum)))
}

func TestAFullMailboxHoldsSendersBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, release := t.Context(), make(chan struct{})
		ref := must(start(t, Options{MailboxSize: 2}, tallies).Create(ctx, tallies, add(0)))
		is(t, nil, ref.Send(ctx, until(release)))
		synctest.Wait()
		is(t, nil, errors.Join(ref.TrySend(add(1)), ref.TrySend(add(1))))
		is(t, ErrMailboxFull, ref.TrySend(add(100)))
		short, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		is(t, context.DeadlineExceeded, ref.Send(short, add(100)))

		sent := make(chan error, 1)
		go func() { sent <- ref.Send(ctx, add(1)) }()
		synctest.Wait()
		equal(t, 0, len(sent))
		close(release)
		is(t, nil, <-sent)
		equal(t, 3, must(ref.Ask(ctx, sum)))
	})
}

func TestStopDrainsWhatIsQueuedAndRefusesTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, release, system := t.Context(), make(chan struct{}), start(t, Options{MailboxSize: 2}, tallies)
		ref := must(system.Create(ctx, tallies, add(0)))
		outcomes := make([]error, 5)
		var all sync.WaitGroup
		for i, command := range []Command[tally, int64]{until(release), add(1), add(1), add(100)} {
			all.Go(func() { _, outcomes[i] = ref.Ask(ctx, command) })
			synctest.Wait()
		}
		all.Go(func() { outcomes[4] = ref.Stop(ctx) })
		synctest.Wait()
		is(t, ErrStopped, errOf(ref.Ask(ctx, add(100))))
		time.AfterFunc(time.Second, func() { close(release) })
		equal(t, 2, must(must(system.Get(ctx, tallies, ref.ID())).Ask(ctx, sum)))
		all.Wait()
		for i, want := range []error{nil, nil, nil, ErrStopped, nil} {
			is(t, want, outcomes[i])
		}
	})
}

func TestCloseLeavesNoAskHanging(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, system := t.Context(), start(t, Options{}, tallies)
		ref := must(system.Create(ctx, tallies, add(0)))
		outcomes := make(chan error)
		for range 3 {
			go func() { outcomes <- errOf(ref.Ask(ctx, until(nil))) }()
		}
		synctest.Wait()
		short, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		is(t, context.DeadlineExceeded, system.Close(short))
		for range 3 {
			is(t, ErrStopped, <-outcomes)
		}
		is(t, ErrStopped, errOf(system.Create(ctx, tallies, add(1))))
	})
}

func TestCancellingATurnLeavesTheActor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		ref := must(start(t, Options{}, tallies).Create(ctx, tallies, add(1)))
		synctest.Wait()
		equal(t, false, ref.CancelTurn())
		time.AfterFunc(time.Second, func() { ref.CancelTurn() })
		is(t, ErrTurnCancelled, errOf(ref.Ask(ctx, with(func(ctx context.Context, turn *Turn[tally]) error {
			turn.Raise(added{100})
			<-ctx.Done()
			return nil
		}))))

		// An asker who gives up cancels their turn, or has it skipped.
		short, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		is(t, context.DeadlineExceeded, errOf(ref.Ask(short, until(nil))))
		is(t, context.DeadlineExceeded, errOf(ref.Ask(short, add(100))))
		equal(t, 1, must(ref.Ask(ctx, sum)))
	})
}

func TestOutputsReachEveryListener(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		ref := must(start(t, Options{IdleTimeout: time.Second}, tallies).Create(ctx, tallies, add(1)))
		briefly, leave := context.WithTimeout(ctx, time.Hour)
		defer leave()
		patient, absent := must(ref.Listen(ctx)), must(ref.Listen(briefly))
		time.Sleep(time.Minute)
		is(t, nil, ref.Send(ctx, with(func(ctx context.Context, turn *Turn[tally]) (err error) {
			for i := 0; i < 200 && err == nil; i++ {
				err = turn.Output(ctx, "piece", i)
			}
			return errors.Join(err, ref.Stop(ctx))
		})))
		n := 0
		for output := range patient {
			equal(t, Output{"piece", n}, output)
			n++
		}
		equal(t, 200, n)
		equal(t, Output{"piece", 0}, <-absent)
	})
}

func TestSpawnAndTheValuesOfContexts(t *testing.T) {
	type key string
	system := start(t, Options{Context: context.WithValue(t.Context(), key("system"), 10)}, tallies)
	ctx := context.WithValue(t.Context(), key("asker"), 1)
	parent := must(system.Create(ctx, tallies, add(0)))
	child := must(parent.Ask(ctx, do[tally, Ref[tally]](func(ctx context.Context, turn *Turn[tally]) (Ref[tally], error) {
		return turn.Spawn(ctx, tallies, add(ctx.Value(key("system")).(int)+ctx.Value(key("asker")).(int)))
	})))
	is(t, nil, parent.Stop(ctx))
	equal(t, 11, must(child.Ask(ctx, sum)))
}

func TestACycleOfAsksIsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, system := t.Context(), start(t, Options{MailboxSize: 1}, tallies)
		a, b := must(system.Create(ctx, tallies, add(1))), must(system.Create(ctx, tallies, add(2)))
		ask := func(after time.Duration, other Ref[tally], command Command[tally, int64]) Command[tally, int64] {
			return with(func(ctx context.Context, _ *Turn[tally]) error {
				time.Sleep(after)
				return errOf(other.Ask(ctx, command))
			})
		}
		is(t, ErrDeadlock, errOf(a.Ask(ctx, ask(0, a, add(1)))))
		is(t, ErrDeadlock, errOf(a.Ask(ctx, ask(0, b, ask(0, a, add(1))))))

		first := make(chan error)
		go func() { first <- errOf(a.Ask(ctx, ask(time.Second, b, add(1)))) }()
		is(t, ErrDeadlock, errOf(b.Ask(ctx, ask(2*time.Second, a, add(1)))))
		is(t, nil, <-first)

		is(t, ErrMailboxFull, errOf(a.Ask(ctx, with(func(ctx context.Context, _ *Turn[tally]) error {
			return errors.Join(a.Send(ctx, add(10)), a.Send(ctx, add(100)))
		}))))
		equal(t, 11, must(a.Ask(ctx, sum)))
	})
}

func TestSubscribers(t *testing.T) {
	ctx, log, store := t.Context(), &lines{}, &faulty{}
	system := start(t, Options{Store: store, Logger: slog.New(slog.NewTextHandler(log, nil))}, tallies)
	var heard []Envelope[noted]
	var asked error
	system.Subscribe(func(_ context.Context, e Envelope[noted]) error {
		e.Event.Notes[0] = "spoilt"
		panic("in a subscriber")
	})
	system.Subscribe(func(ctx context.Context, e Envelope[noted]) error {
		source := must(SystemOf(ctx).Get(ctx, tallies, e.ID))
		asked = errOf(source.Ask(ctx, sum))
		return errors.Join(source.Send(ctx, add(1)), errBoom)
	})
	cancel := system.Subscribe(func(_ context.Context, e Envelope[noted]) error { heard = append(heard, e); return nil })
	note := with(func(_ context.Context, turn *Turn[tally]) error {
		turn.Raise(added{1}, noted{[]string{"x"}})
		return nil
	})

	ref := must(system.CreateWithID(ctx, tallies, "a", note))
	is(t, ErrDeadlock, asked)
	is(t, nil, ref.Stop(ctx))
	ref = must(system.Get(ctx, tallies, "a"))
	equal(t, tally{2, []string{"x"}}, must(ref.Ask(ctx, do[tally, tally](func(_ context.Context, turn *Turn[tally]) (tally, error) { return *turn.State, nil }))))
	cancel()
	must(ref.Ask(ctx, note))
	equal(t, []Envelope[noted]{{"tally", "a", 2, noted{[]string{"x"}}}}, heard)
	says(t, "in a subscriber", errors.New(log.String()))
	says(t, "boom", errors.New(log.String()))
}

func TestIdleActorsAreUnloadedWithoutLosingAMessage(t *testing.T) {
	ctx, store := t.Context(), &faulty{}
	ref := must(start(t, Options{Store: store, IdleTimeout: 20 * time.Microsecond}, tallies).Create(ctx, tallies, add(0)))
	asked := 0
	for ; store.loads.Load() < 20; asked += 4 {
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() { time.Sleep(time.Duration(asked%50) * 50 * time.Microsecond); must(ref.Ask(ctx, add(1))) })
		}
		all.Wait()
	}
	equal(t, asked, must(ref.Ask(ctx, sum)))
}

func TestSnapshots(t *testing.T) {
	ctx, store, stream := t.Context(), &faulty{}, Stream{"tally", "a"}
	typ := defineTallies().Snapshots(10, 1)
	ref := must(start(t, Options{Store: store}, typ).CreateWithID(ctx, typ, "a", add(1)))
	for range 24 {
		must(ref.Ask(ctx, add(1)))
	}
	rebuild := func(typ *Type[tally], store *faulty) (total int, read int64) {
		store.loaded.Store(0)
		total = must(must(start(t, Options{Store: store}, typ).Get(ctx, typ, "a")).Ask(ctx, sum))
		return total, store.loaded.Load()
	}
	check := func(typ *Type[tally], store *faulty, want [2]int64) {
		t.Helper()
		total, read := rebuild(typ, store)
		equal(t, want, [2]int64{int64(total), read})
	}
	check(typ, store, [2]int64{25, 6})
	check(defineTallies().Snapshots(10, 2), store, [2]int64{25, 25})

	sound := must(store.Snapshot(ctx, stream))
	for _, spoilt := range []string{"x", strings.Replace(string(sound), `"Sum":20`, `"Sum":21`, 1), string(sound[:len(sound)-1])} {
		is(t, nil, store.SaveSnapshot(ctx, stream, 20, []byte(spoilt)))
		check(typ, store, [2]int64{25, 25})
	}

	shorter := &faulty{} // As after a restore of only the events.
	must(start(t, Options{Store: shorter}, typ).CreateWithID(ctx, typ, "a", add(7)))
	is(t, nil, shorter.SaveSnapshot(ctx, stream, 20, sound))
	check(typ, shorter, [2]int64{7, 1})
}

type renamed struct{ Amount int }

func (e renamed) Apply(s *tally) { s.Sum += e.Amount }

func TestAStreamThatNoLongerFitsIsAnErrorAndNoWrongState(t *testing.T) {
	ctx, store := t.Context(), &MemoryStore{}
	must(start(t, Options{Store: store}, tallies).CreateWithID(ctx, tallies, "a", add(1)))
	for want, typ := range map[string]*Type[tally]{
		`unknown field "By"`:    Define[tally]("tally").Event[renamed]("added"),
		"added is not declared": Define[tally]("tally"),
	} {
		says(t, want, errOf(start(t, Options{Store: store}, typ).Get(ctx, typ, "a")))
	}
}

func TestMistakesInDeclarations(t *testing.T) {
	type secretive struct{ Inner []struct{ hidden int } } //nolint:unused // That is the mistake.
	for want, types := range map[string][]AnyType{
		"must start with a small letter": {Define[tally]("Tally")},
		"declared twice":                 {defineTallies().Event[added]("again")},
		"not a pointer":                  {Define[tally]("tally").Event[*added]("added")},
		"a plain actor has no events":    {DefinePlain[tally]("tally").Event[added]("added")},
		"leaves out the field hidden":    {Define[secretive]("a").Snapshots(1, 1)},
		"two types are named tally":      {tallies, defineTallies()},
	} {
		says(t, want, errOf(NewSystem(Options{}, types...)))
	}
}

type loose struct{ Values map[string]any }

func (e loose) Apply(s *loose) { *s = e }

func TestANumberNeverPassesThroughAFloat(t *testing.T) {
	m := NewMachine(Define[loose]("loose").Event[loose]("set"), "a")
	is(t, nil, m.Apply(Record{1, "set", []byte(`{"Values":{"a":[987654321098765432.1098]}}`)}))
	equal(t, loose{map[string]any{"a": []any{json.Number("987654321098765432.1098")}}}, m.State())
}

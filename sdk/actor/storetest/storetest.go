// Package storetest checks that an [actor.Store] keeps its contract.
package storetest

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/purlin/purlin/sdk/actor"
)

// Run checks a store. newStore gives an empty one for each check.
func Run(t *testing.T, newStore func(t *testing.T) actor.Store) {
	for name, check := range map[string]func(suite){
		"records come back as they were given":  suite.roundTrip,
		"an append at another version is whole": suite.conflicts,
		"one of many rivals wins each version":  suite.rivals,
		"a conflict fails no other append":      suite.neighbours,
		"a long stream is read whole":           suite.longStream,
		"the highest snapshot is kept":          suite.snapshots,
		"unfinished sagas are listed":           suite.unfinished,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(suite{t, newStore(t)})
		})
	}
}

type suite struct {
	*testing.T
	store actor.Store
}

var one = actor.Stream{Type: "counter", ID: "one"}

// numbered makes a record for each name, from the version after the given one.
func numbered(after int64, names ...string) (records []actor.Record) {
	for i, name := range names {
		records = append(records, actor.Record{Version: after + int64(i) + 1, Name: name, Data: []byte(`{}`)})
	}
	return records
}

func (s suite) add(stream actor.Stream, expected int64, names ...string) error {
	return s.store.Append(s.Context(), stream, expected, numbered(expected, names...))
}

func (s suite) load(stream actor.Stream, after int64) (records []actor.Record) {
	s.Helper()
	for record, err := range s.store.Load(s.Context(), stream, after) {
		s.is(nil, err)
		records = append(records, record)
	}
	return records
}

func (s suite) is(want, got error) {
	s.Helper()
	if !errors.Is(got, want) {
		s.Errorf("got the error %v, want %v", got, want)
	}
}

func (s suite) equal(want, got any) {
	s.Helper()
	if !reflect.DeepEqual(want, got) {
		s.Errorf("got %.500s, want %.500s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (s suite) roundTrip() {
	stream, records := actor.Stream{Type: "counter", ID: `Zoë's "1"; --`}, numbered(0, "a", "b", "c")
	records[0].Data = []byte(`{"b": 987654321098765432.1098, "a": "x\u0000y"}`)
	records[2].Data = []byte(`"` + strings.Repeat("x", actor.MaxEventSize-2) + `"`)
	s.is(nil, s.store.Append(s.Context(), stream, 0, records[:2]))
	s.is(nil, s.store.Append(s.Context(), stream, 2, records[2:]))
	s.equal(records, s.load(stream, 0))
	s.equal(records[2:], s.load(stream, 2))
	s.equal(0, len(s.load(stream, 3))+len(s.load(stream, 9)))
	s.equal(0, len(s.load(actor.Stream{Type: "other", ID: stream.ID}, 0))+len(s.load(actor.Stream{Type: "counter", ID: strings.ToLower(stream.ID)}, 0)))

	clear(s.load(stream, 1)[0].Data) // What a reader is given is its own.
	s.equal(`{}`, string(s.load(stream, 1)[0].Data))
}

func (s suite) conflicts() {
	s.is(actor.ErrConflict, s.add(one, 1, "gap"))
	s.is(nil, s.add(one, 0, "a", "b"))
	for _, expected := range []int64{0, 1, 3} {
		s.is(actor.ErrConflict, s.add(one, expected, "x"))
		s.is(actor.ErrConflict, s.add(one, expected, "x", "y", "z"))
	}
	s.equal(numbered(0, "a", "b"), s.load(one, 0))
}

func (s suite) rivals() {
	const rivals, rounds = 8, 10
	var all sync.WaitGroup
	var won [rivals][]actor.Record
	for i := range rivals {
		all.Go(func() {
			for name := fmt.Sprint("rival", i); len(won[i]) < 2*rounds && !s.Failed(); {
				version := int64(len(s.load(one, 0)))
				if err := s.add(one, version, name, name); err == nil {
					won[i] = append(won[i], numbered(version, name, name)...)
				} else {
					s.is(actor.ErrConflict, err)
				}
			}
		})
	}
	all.Wait()
	stored, acknowledged := s.load(one, 0), 0
	for _, records := range won {
		for _, record := range records {
			acknowledged++
			s.equal(record, stored[min(int(record.Version), len(stored))-1])
		}
	}
	s.equal(acknowledged, len(stored))
}

func (s suite) neighbours() {
	var all sync.WaitGroup
	var winners atomic.Int64
	for i := range 64 {
		all.Go(func() {
			own := actor.Stream{Type: "counter", ID: fmt.Sprint(i)}
			for version := range int64(10) {
				s.is(nil, s.add(own, version, "a"))
				if s.add(actor.Stream{Type: "contested", ID: fmt.Sprint(version)}, 0, "a") == nil {
					winners.Add(1)
				}
			}
			s.equal(10, len(s.load(own, 0)))
		})
	}
	all.Wait()
	s.equal(int64(10), winners.Load())
}

func (s suite) longStream() {
	names := strings.Fields(strings.Repeat("a ", 1000))
	for i := range int64(4) {
		s.is(nil, s.add(one, 1000*i, names...))
	}
	s.equal(numbered(0, strings.Fields(strings.Repeat("a ", 4000))...), s.load(one, 0))
	for _, err := range s.store.Load(s.Context(), one, 0) {
		s.is(nil, err)
		break // A reader may stop early.
	}
}

func (s suite) snapshots() {
	snapshot := func() string {
		stored, err := s.store.Snapshot(s.Context(), one)
		s.is(nil, err)
		return string(stored)
	}
	s.equal("", snapshot())
	s.is(nil, s.add(one, 0, "a", "b", "c"))
	for _, step := range []struct {
		version     int64
		given, kept string
	}{{2, "\x00\xff", "\x00\xff"}, {3, "third", "third"}, {1, "first", "third"}, {3, "mended", "mended"}} {
		s.is(nil, s.store.SaveSnapshot(s.Context(), one, step.version, []byte(step.given)))
		s.equal(step.kept, snapshot())
	}
}

func (s suite) unfinished() {
	name := func(event actor.SagaEvent) string {
		record, err := actor.RecordOf(event)
		s.is(nil, err)
		return record.Name
	}
	started, completed, failed := name(actor.Started{}), name(actor.Completed{}), name(actor.Failed{})
	order := func(id string) actor.Stream { return actor.Stream{Type: "order", ID: id} }
	for _, id := range []string{"b", "B", "a", "c", "d", "e"} {
		s.is(nil, s.add(order(id), 0, started))
	}
	s.is(nil, errors.Join(
		s.add(order("at once"), 0, started, "a", completed), s.add(order("no saga"), 0, "a"), s.add(actor.Stream{Type: "other", ID: "f"}, 0, started),
		s.add(order("c"), 1, completed), s.add(order("d"), 1, "a", failed), s.add(order("e"), 1, "a"),
	))
	s.is(actor.ErrConflict, s.add(order("a"), 5, completed))
	s.is(actor.ErrConflict, s.add(order("c"), 0, started))
	for after, want := range map[string][]string{"": {"B", "a", "b"}, "a": {"b", "e"}} {
		ids, err := s.store.Unfinished(s.Context(), "order", after, 3)
		s.is(nil, err)
		s.equal(want, ids)
	}
}

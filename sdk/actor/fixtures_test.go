package actor_test

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	. "github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/actor/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestMemoryStoreConforms(t *testing.T) {
	storetest.Run(t, func(*testing.T) Store { return &MemoryStore{} })
}

type tally struct {
	Sum   int
	Notes []string
}

type (
	added struct{ By int }
	noted struct{ Notes []string }
)

func (e added) Apply(s *tally) { s.Sum += e.By }
func (e noted) Apply(s *tally) { s.Notes = e.Notes }

func defineTallies() *Type[tally] {
	return Define[tally]("tally").Event[added]("added").Event[noted]("noted")
}

var tallies = defineTallies()

// do is a command that is a function.
type do[S, R any] func(context.Context, *Turn[S]) (R, error)

func (f do[S, R]) Handle(ctx context.Context, turn *Turn[S]) (R, error) { return f(ctx, turn) }

func with[S any](f func(context.Context, *Turn[S]) error) Command[S, int64] {
	return do[S, int64](func(ctx context.Context, turn *Turn[S]) (int64, error) { return turn.Version, f(ctx, turn) })
}

func add(by int) Command[tally, int64] {
	return with(func(_ context.Context, turn *Turn[tally]) error { turn.Raise(added{by}); return nil })
}

var sum Command[tally, int] = do[tally, int](func(_ context.Context, turn *Turn[tally]) (int, error) { return turn.State.Sum, nil })

// until holds the actor's turn until the channel is closed.
func until(release <-chan struct{}) Command[tally, int64] {
	return with(func(ctx context.Context, _ *Turn[tally]) error {
		select {
		case <-release:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	})
}

var errBoom = errors.New("boom")

// faulty is a store whose appends and loads a test can disturb.
type faulty struct {
	MemoryStore
	// onAppend is given the function that really appends.
	onAppend      atomic.Pointer[func(records []Record, store func() error) error]
	onLoad        atomic.Pointer[func(Stream) error]
	loads, loaded atomic.Int64
}

func (f *faulty) appends(disturb func(records []Record, store func() error) error) {
	if f.onAppend.Store(&disturb); disturb == nil {
		f.onAppend.Store(nil)
	}
}

func (f *faulty) Append(ctx context.Context, stream Stream, expected int64, records []Record) error {
	store := func() error { return f.MemoryStore.Append(ctx, stream, expected, records) }
	if disturb := f.onAppend.Load(); disturb != nil {
		return (*disturb)(records, store)
	}
	return store()
}

func (f *faulty) Load(ctx context.Context, stream Stream, after int64) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		f.loads.Add(1)
		if disturb := f.onLoad.Load(); disturb != nil {
			if err := (*disturb)(stream); err != nil {
				yield(Record{}, err)
				return
			}
		}
		for record, err := range f.MemoryStore.Load(ctx, stream, after) {
			if f.loaded.Add(1); !yield(record, err) {
				return
			}
		}
	}
}

// names returns those of a stream's events, less "saga.".
func (f *faulty) names(typeName, id string) string {
	var names []string
	for record, err := range f.MemoryStore.Load(context.Background(), Stream{typeName, id}, 0) {
		names = append(names, strings.TrimPrefix(must(record, err).Name, "saga."))
	}
	return strings.Join(names, " ")
}

// lines is a log that a test reads while it is written.
type lines struct {
	mu  sync.Mutex
	all []string
}

func (l *lines) Write(line []byte) (int, error) { l.add(string(line)); return len(line), nil }

func (l *lines) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, line)
}

func (l *lines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.all, " ")
}

func start(t *testing.T, options Options, types ...AnyType) *System {
	t.Helper()
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	system, err := NewSystem(options, types...)
	is(t, nil, err)
	t.Cleanup(func() { is(t, nil, system.Close(context.WithoutCancel(t.Context()))) })
	return system
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func is(t *testing.T, want, got error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

func says(t *testing.T, want string, got error) {
	t.Helper()
	if got == nil || !strings.Contains(got.Error(), want) {
		t.Fatalf("got the error %v, want one that says %q", got, want)
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

package actor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// How ResumeAll works through a store.
const (
	resumePage   = 1000
	resumeAtOnce = 32
)

var errNoSaga = errors.New("actor: the type is no saga")

// Execute creates a saga, and waits until it has ended. It returns the saga's id, and its result or a [*FailedError].
// If ctx ends first, the saga goes on.
func (s *System) Execute[Result, S, R any](ctx context.Context, of *Type[S], command Command[S, R]) (id string, result Result, _ error) {
	if !of.IsSaga() {
		return "", result, errNoSaga
	}
	r, err := s.Create(ctx, of, command)
	if err == nil {
		result, err = r.Wait[Result](ctx)
	}
	return r.ID(), result, err
}

// Wait returns a saga's result once it has completed, or a [*FailedError] once it has failed and is compensated.
func (r Ref[S]) Wait[Result any](ctx context.Context) (result Result, _ error) {
	for {
		var watched *cell[S]
		err := r.visitSaga(ctx, func(c *cell[S]) { watched = c })
		if err == nil {
			err = awaitGone(ctx, &watched.mailbox)
		}
		if err != nil {
			return result, err
		} else if last := watched.driver.last; last.Status.IsFinal() {
			return last.Outcome[Result](r.ID())
		}
	}
}

// visitSaga calls look within a turn of a saga that exists. It may have ended.
func (r Ref[S]) visitSaga(ctx context.Context, look func(*cell[S])) error {
	return r.visit(ctx, func(ctx context.Context, c *cell[S]) error {
		if !c.machine.typ.IsSaga() {
			return errNoSaga
		} else if err := c.present(ctx); err != nil && !errors.Is(err, ErrFinished) {
			return err
		}
		look(c)
		return nil
	})
}

// Resume moves a saga on as far as it goes for now, and returns where that is. A saga that has ended stays so.
// After a transient failure, which it returns, the saga keeps trying by itself.
func (s *System) Resume[S any](ctx context.Context, of *Type[S], id string) (Standing, error) {
	r, err := s.ref(ctx, of, id)
	if err != nil {
		return Standing{}, err
	}
	resumed := make(chan Resumed, 1)
	var watched *cell[S]
	err = r.visitSaga(ctx, func(c *cell[S]) {
		watched = c
		c.driver.atRest = append(c.driver.atRest, func(standing Standing, err error) { resumed <- Resumed{id, standing, err} })
		if c.wake(); !c.alive.Load() {
			c.driver.rest(c.machine.Standing(), nil)
		}
	})
	if err != nil {
		return Standing{}, err
	}
	end, err := beginWait(turnIn(ctx), &watched.mailbox, nil)
	if err != nil {
		return Standing{}, err
	}
	defer end()
	select {
	case outcome := <-resumed:
		return outcome.Standing, outcome.Err
	case <-ctx.Done():
		return Standing{}, context.Cause(ctx)
	}
}

// Resumed is what [System.Resume] returned for one saga.
type Resumed struct {
	ID string
	Standing
	Err error
}

// ResumeAll resumes the unfinished sagas of a type, several at once, and returns how each stands, by id. Call it when the program
// starts. One that cannot be read or resumed has an Err, and does not hold up the others. The error is that of listing them, or of ctx.
//
// match, unless it is nil, chooses among them by their state.
func (s *System) ResumeAll[S any](ctx context.Context, of *Type[S], match func(id string, state S) bool) (all []Resumed, err error) {
	if !of.IsSaga() {
		return nil, errNoSaga
	}
	var workers sync.WaitGroup
	var mu sync.Mutex
	room := make(chan struct{}, resumeAtOnce)
	for ids := []string{""}; len(ids) > 0 && err == nil; err = cmp.Or(err, context.Cause(ctx)) {
		if ids, err = s.Store.Unfinished(ctx, of.name, ids[len(ids)-1], resumePage); err != nil {
			err = fmt.Errorf("list the unfinished sagas of %s: %w", of.name, err)
		}
		for _, id := range ids {
			room <- struct{}{}
			workers.Go(func() {
				defer func() { <-room }()
				resumed := Resumed{ID: id}
				chosen, err := s.matches(ctx, of, id, match)
				if resumed.Err = err; chosen {
					resumed.Standing, resumed.Err = s.Resume(ctx, of, id)
				} else if err == nil {
					return
				}
				mu.Lock()
				defer mu.Unlock()
				all = append(all, resumed)
			})
		}
	}
	workers.Wait()
	slices.SortFunc(all, func(a, b Resumed) int { return cmp.Compare(a.ID, b.ID) })
	return all, cmp.Or(err, context.Cause(ctx))
}

// matches reads a saga apart from the system, so that one which is not chosen stays as it is.
func (s *System) matches[S any](ctx context.Context, of *Type[S], id string, match func(string, S) bool) (chosen bool, err error) {
	if match == nil {
		return true, nil
	}
	defer contain(&err)
	m := NewMachine(of, id)
	if err := m.Load(ctx, s.Store); err != nil {
		return false, err
	}
	return match(id, m.state), nil
}

package actor

import (
	"context"
	"slices"
)

// Envelope is an event that has been stored and applied, with where it comes from.
type Envelope[E any] struct {
	// Type and ID are the actor's.
	Type, ID string
	Version  int64
	Event    E
}

type subscriber struct {
	takes   func(event any) bool
	deliver func(ctx context.Context, stream Stream, version int64, event any) error
}

// Subscribe has a function called for each event of the type E that an actor of this system raises from now on, and never for
// a replay. E may be one of a saga's own, or an interface. It returns the function that ends the subscription.
//
// Subscribers run in order within the actor's turn, each with a copy of the event. One's error or panic is logged, and touches
// neither the others nor the actor. A subscriber can Send to that actor, but an Ask fails with [ErrDeadlock].
func (s *System) Subscribe[E any](handle func(context.Context, Envelope[E]) error) (cancel func()) {
	added := &subscriber{
		takes: func(event any) bool { _, is := event.(E); return is },
		deliver: func(ctx context.Context, stream Stream, version int64, event any) (err error) {
			defer contain(&err)
			typed, _ := event.(E)
			return handle(ctx, Envelope[E]{stream.Type, stream.ID, version, typed})
		},
	}
	s.changeSubscribers(func(all []*subscriber) []*subscriber { return append(all, added) })
	return func() {
		s.changeSubscribers(func(all []*subscriber) []*subscriber {
			return slices.DeleteFunc(all, func(other *subscriber) bool { return other == added })
		})
	}
}

func (s *System) changeSubscribers(change func([]*subscriber) []*subscriber) {
	s.subscribing.Lock()
	defer s.subscribing.Unlock()
	s.subscribers.Store(new(change(slices.Clone(s.currentSubscribers()))))
}

func (s *System) currentSubscribers() []*subscriber {
	if all := s.subscribers.Load(); all != nil {
		return *all
	}
	return nil
}

// publish goes on when the asker has left, since the events are stored.
func (c *cell[S]) publish(ctx context.Context, records []Record) {
	subscribers := c.system.currentSubscribers()
	if len(subscribers) == 0 {
		return
	}
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	defer context.AfterFunc(c.system.life, func() { cancel(ErrStopped) })()
	for _, record := range records {
		var event any
		for _, s := range subscribers {
			if event == nil {
				event, _ = c.machine.typ.ReadEvent(record) // It has just been applied.
			}
			if !s.takes(event) {
				continue
			} else if err := s.deliver(ctx, c.stream, record.Version, event); err != nil {
				c.system.report("a subscriber has failed", c.stream, err)
			}
			event = nil
		}
	}
}

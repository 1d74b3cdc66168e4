package webhooks

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
)

// The failures of an attempt that was not sent.
var (
	ErrWithdrawn = fault.Conflict("webhooks.withdrawn", "The webhook is disabled or deleted.")
	ErrStalled   = fault.Unavailable("webhooks.stalled", "The attempt was not sent, as the receiver has stopped answering and others are waiting for it.")
)

// final lists the failures that are not tried again. What an installation lacks may yet be added.
var final = []error{ErrWithdrawn, ErrGone, ErrTargetRefused}

// stalledShare is the part of a host's workers that may wait for a receiver which has stopped answering.
const stalledShare = 20

// receiver is what a host has seen of one webhook's other end.
type receiver struct {
	waiting atomic.Int64
	stalled atomic.Bool
}

func (m *Module) work(ctx context.Context, call *op.Call, job *jobs.Job) jobs.Outcome {
	a, began := m.newAttempt(call, job.Name), time.Now()
	err := a.deliver(ctx, job)
	a.finish(began, err)
	return jobs.Outcome{Run: a.run, NotBefore: a.notBefore, Final: slices.ContainsFunc(final, func(code error) bool { return errors.Is(err, code) })}
}

// deliver goes by the webhook, the secrets and the user's rights as they are at each attempt.
func (a *attempt) deliver(ctx context.Context, job *jobs.Job) error {
	w, exists := part.In(a.call.Config)[job.Name]
	if !exists || w.Disabled {
		return ErrWithdrawn
	}
	entry, err := a.events.Delivered(ctx, job)
	if err != nil {
		return err
	}
	payload, err := a.payload(ctx, w, entry)
	if err != nil {
		return err
	} else if payload == nil {
		a.note("Nothing is sent, as the user " + w.UserID + " may not see the event.")
		return nil
	}
	known, _ := a.receivers.LoadOrStore(w.Key, &receiver{})
	r, _ := known.(*receiver)
	defer r.waiting.Add(-1)
	if r.waiting.Add(1) > int64(max(1, a.queue.Workers/stalledShare)) && r.stalled.Load() && job.Attempt < job.MaxAttempts {
		return ErrStalled // Or its backlog would take every worker from the other webhooks.
	}
	// After a restore from a backup, a cursor can come to stand for another event.
	id := a.dispatcher.Hasher.Sum(entry.CorrelationID[:], "webhook", w.Key, entry.Cursor)
	err = a.send(ctx, w, id, payload, job.Timeout.Duration())
	r.stalled.Store(errors.Is(err, ErrTimedOut))
	return err
}

// reader returns a call as the webhook's user.
func (a *attempt) reader(ctx context.Context, w webhook) (_ *op.Call, err error) {
	reader := &op.Call{Credential: op.AsSystem, Config: a.call.Config, Now: a.call.Now}
	if w.UserID != principalwire.SystemID {
		reader.Credential = a.dispatcher.ServiceUser(w.UserID)
	}
	reader.Caller, err = reader.Credential(ctx)
	return reader, err
}

// payload returns what the webhook's user would get from the feed and by reading the record, or nil.
func (a *attempt) payload(ctx context.Context, w webhook, entry wire.LogEntry) (*webhookwire.Payload, error) {
	reader, err := a.reader(ctx, w)
	if err != nil {
		return nil, err
	}
	event, err := a.events.Event(ctx, reader, entry)
	if event == nil {
		return nil, err
	}
	payload := &webhookwire.Payload{Event: *event}
	if about := event.Resource; w.IncludeRecord && about != nil && about.Kind == eventwire.EntityInstance {
		get := op.Request{Method: http.MethodGet, Path: "entity/" + about.Context + "/instances/" + about.ID.String(), Credential: reader.Credential}
		if record, failure := a.dispatcher.Do(ctx, get); failure == nil {
			err = json.Unmarshal(record, &payload.Record)
		} else if failure.Status != http.StatusNotFound {
			err = failure
		}
	}
	return payload, err
}

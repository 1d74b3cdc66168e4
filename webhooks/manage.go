package webhooks

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
)

// MaxRedelivered is how many deliveries one request sends again.
const MaxRedelivered = 1000

const itemPath = "admin/webhooks/{key}"

func (m *Module) testOperation() *op.Operation {
	return op.Orchestrating(op.Spec{
		Name: "webhooks.test", Method: http.MethodPost, Path: itemPath + "/test", Access: op.Configurators,
		Summary: "Send a test event once, also to a disabled webhook, and give the run", Errors: []*fault.Code{section.ErrNoItem},
	}, func(call *op.Call, _ wire.None) (op.Work[*jobwire.Run], error) {
		w, err := m.Named(call)
		return func(ctx context.Context) (*jobwire.Run, error) { return m.test(ctx, call, w) }, err
	})
}

func (m *Module) test(ctx context.Context, call *op.Call, w webhook) (*jobwire.Run, error) {
	a, began := m.newAttempt(call, w.Key), time.Now()
	_, err := a.reader(ctx, w)
	if err == nil {
		event := eventwire.Event{Type: webhookwire.TestEvent, Version: 1, At: call.Now, Origin: a.run.Origin, Data: json.RawMessage("{}")}
		err = a.send(ctx, w, a.run.ID, &webhookwire.Payload{Event: event}, jobOf(w).Timeout.Duration())
	}
	a.finish(began, err)
	var rows runs.Rows
	var batch pgx.Batch
	rows.Add(a.run)
	rows.Queue(&batch)
	return a.run, m.dispatcher.Runner.Pool.SendBatch(ctx, &batch).Close()
}

func (m *Module) redeliverOperation() *op.Operation {
	return op.Transactional(op.Spec{
		Name: "webhooks.redeliver", Method: http.MethodPost, Path: itemPath + "/redeliver", Access: op.Configurators,
		Summary: "Send again each event whose last delivery has failed for good", Errors: []*fault.Code{section.ErrNoItem, ErrWithdrawn},
	}, func(ctx context.Context, call *op.Call, tx *txn.Tx, req webhookwire.RedeliverRequest) (result webhookwire.Redelivery, _ error) {
		w, err := m.Named(call)
		if err != nil {
			return result, err
		} else if w.Disabled {
			return result, ErrWithdrawn.Msgf("The webhook is disabled.")
		}
		failed, err := jobs.StillFailed(ctx, tx.DB(), jobwire.Webhook, w.Key, req.Since, MaxRedelivered+1)
		result.HasMore = len(failed) > MaxRedelivered
		for _, job := range failed[:min(len(failed), MaxRedelivered)] {
			again, refused := m.queue.Again(call, tx, job)
			result.JobIDs, err = append(result.JobIDs, again.JobID), cmp.Or(err, refused)
		}
		return result, cmp.Or(err, call.Audit(tx, "webhook.Redeliver", w.Key, struct{ Deliveries int }{len(result.JobIDs)}))
	})
}

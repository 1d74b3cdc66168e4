package sdk

import (
	"context"
	"net/http"
	"time"

	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
)

// Webhooks looks after outgoing webhooks. Their deliveries are among the [Jobs], and the attempts among the [Runs].
var Webhooks webhooks

type webhooks struct{}

const webhooksPath = "admin/webhooks"

// List returns them all.
func (webhooks) List(ctx context.Context) ([]webhookwire.Webhook, error) {
	return listWhole[webhookwire.Webhook](ctx, webhooksPath)
}

// Get returns one.
func (webhooks) Get(ctx context.Context, key string) (webhookwire.Webhook, error) {
	return ask[webhookwire.Webhook](ctx, http.MethodGet, below(webhooksPath, key), nil)
}

// Put adds a webhook, or replaces the one with its key.
func (webhooks) Put(ctx context.Context, webhook webhookwire.Webhook) (webhookwire.Webhook, error) {
	return ask[webhookwire.Webhook](ctx, http.MethodPut, below(webhooksPath, webhook.Key), webhook)
}

// Delete removes a webhook. What it has not delivered is not sent.
func (webhooks) Delete(ctx context.Context, key string) error {
	return Call(ctx, http.MethodDelete, below(webhooksPath, key), nil, nil)
}

// Test sends a test event at once. The run has a FailureCode unless the receiver took it.
func (webhooks) Test(ctx context.Context, key string) (jobwire.Run, error) {
	return ask[jobwire.Run](ctx, http.MethodPost, below(webhooksPath, key, "test"), nil)
}

// Redeliver sends again what has failed for good since a time, which may be zero.
func (webhooks) Redeliver(ctx context.Context, key string, since time.Time) (webhookwire.Redelivery, error) {
	return ask[webhookwire.Redelivery](ctx, http.MethodPost, below(webhooksPath, key, "redeliver"), webhookwire.RedeliverRequest{Since: since})
}

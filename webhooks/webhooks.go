// Package webhooks sends events to other systems, signed by the Standard Webhooks scheme. It owns no
// table: a webhook is an item of the configuration, a delivery is a job, and an attempt leaves a run.
package webhooks

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/sdk/wire/settingswire"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
	"github.com/purlin/purlin/secrets"
)

type webhook = webhookwire.Webhook

var part = config.NewPart[map[string]webhook]("webhooks")

// Module is the host's webhooks, and their section of the workspace files.
type Module struct {
	*section.List[webhook]
	dispatcher *op.Dispatcher
	events     *events.Module
	queue      *jobs.Queue
	transports transports
	// receivers holds a *receiver for each webhook's key.
	receivers sync.Map
}

// New makes the module. It must register after the definitions. allowed lists the networks that
// webhooks may reach beside the public internet.
func New(dispatcher *op.Dispatcher, feed *events.Module, queue *jobs.Queue, allowed []netip.Prefix) *Module {
	m := &Module{dispatcher: dispatcher, events: feed, queue: queue, transports: newTransports(allowed, queue.Workers)}
	// A configurator can deploy code that reads every record and secret, so a webhook gives them nothing new.
	m.List = &section.List[webhook]{
		Kind: "webhook", Plural: "webhooks", Managers: op.Configurators, Part: part, Key: func(w *webhook) *string { return &w.Key },
		Check: check, Errors: []*fault.Code{ErrInvalid}, ToIDs: toIDs, ToKeys: toKeys,
		Changed: func(_ *op.Call, tx *txn.Tx, draft *config.Snapshot) { feed.Subscribe(tx, draft) },
	}
	m.Register(dispatcher.Runner.Config)
	feed.Subscribers = append(feed.Subscribers, subscriptions)
	queue.Work(jobwire.Webhook, m.work)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return append(m.List.Operations(), m.testOperation(), m.redeliverOperation())
}

// Close ends the connections that are kept for further deliveries.
func (m *Module) Close() {
	for _, transport := range m.transports {
		transport.CloseIdleConnections()
	}
}

func subscriptions(snapshot *config.Snapshot) (all []events.Subscription) {
	for _, w := range part.In(snapshot) {
		if !w.Disabled {
			all = append(all, events.Subscription{Job: jobOf(w), Types: w.Types, Context: strings.TrimPrefix(toIDs(snapshot, w).Context, idMark)})
		}
	}
	return all
}

// Prerequisites lists what the webhooks of a configuration rely on, and each installation has of its own.
func (m *Module) Prerequisites(draft *config.Snapshot) (needs settingswire.Requires) {
	lists := map[string]*[]string{secretKind: &needs.Secrets, variableKind: &needs.Variables}
	for _, w := range part.In(draft) {
		if w.Disabled {
			continue
		}
		if needs.Secrets = append(needs.Secrets, secrets.Needed(draft, w.Secrets)); w.UserID != principalwire.SystemID {
			needs.Users = append(needs.Users, w.UserID)
		}
		for _, text := range append(slices.Collect(maps.Values(w.Headers)), w.URL) {
			for _, found := range placeholder.FindAllStringSubmatch(text, -1) {
				*lists[found[1]] = append(*lists[found[1]], found[2])
			}
		}
	}
	return needs
}

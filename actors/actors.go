// Package actors runs a workspace's event-sourced actors and sagas. It owns the heads of their streams, whose events
// are entries of the change log. An epoch decides each turn and keeps the state; only this package stores anything.
package actors

import (
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
)

// Module is the host's actors.
type Module struct {
	dispatcher *op.Dispatcher
	runner     *txn.Runner
	pool       *pgxpool.Pool
	code       *functions.Module

	lines   lines
	looks   *coalesce.Queue[*look]
	changes *coalesce.Queue[*change]
	// sampled holds each sample that this host knows to be stored.
	sampled sync.Map

	// drivers has room for as many sagas as this host drives at once, and leases holds the *lease of each.
	drivers chan struct{}
	leases  sync.Map
	// due is signalled when a saga may be waiting for a driver.
	due chan struct{}
}

// New makes the module, which drives up to so many sagas at once.
func New(dispatcher *op.Dispatcher, code *functions.Module, drivers int) *Module {
	m := &Module{
		dispatcher: dispatcher, runner: dispatcher.Runner, pool: dispatcher.Runner.Pool, code: code,
		drivers: make(chan struct{}, drivers), due: make(chan struct{}, 1),
	}
	m.looks, m.changes = coalesce.New(lookLimits, m.lookAll), coalesce.New(changeLimits, m.commit)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return slices.Concat([]*op.Operation{m.askOperation(), m.outcomeOperation()}, m.readOperations(), m.steerOperations())
}

// Package tasks gives work to people, directly or through queues. It owns the table of tasks. Their
// definitions, queues and workers are configuration, and their two Parts are records of forms.
package tasks

import (
	"context"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
)

const taskPath = "tasks/{id}"

// Module is the host's tasks.
type Module struct {
	lists
	dispatcher *op.Dispatcher
	pool       *pgxpool.Pool
	records    *entity.Module

	// lines holds a queue of groups for each definition that has forms, and under "" one for all else.
	lines sync.Map
	// share is how many connections the groups of one line take, and the commands that run alone.
	share int
	alone chan struct{}
	// changed is signalled by a commit after which a queue may have something to assign.
	changed chan struct{}
}

// New makes the module, and registers its part of the configuration, which needs the definitions.
func New(dispatcher *op.Dispatcher, records *entity.Module) *Module {
	m := &Module{dispatcher: dispatcher, pool: dispatcher.Runner.Pool, records: records, changed: make(chan struct{}, 1)}
	m.share = max(1, int(m.pool.Config().MaxConns)/4)
	m.alone = make(chan struct{}, m.share)
	m.registerLists()
	config.Register(dispatcher.Runner.Config, setupPart, func(_ context.Context, _ pg.Querier, next *config.Snapshot) (*setup, error) {
		return newSetup(next), nil
	})
	records.Shelve(formShelf)
	records.Pipeline.Join(contextKeeper{})
	records.Dependents = append(records.Dependents, m)
	records.Resources.Owners = append(records.Resources.Owners, taskOwner{m, taskPrefix}, instructionsOwner{m, instructionsPrefix})
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return slices.Concat(
		m.Profiles.Operations(), m.workers.Operations(), m.Definitions.Operations(), m.Queues.Operations(), m.formOperations(),
		m.createOperations(), m.lifecycleOperations(), m.assignOperations(), m.editOperations(), m.partOperations(),
		m.readOperations(), m.pickerOperations(), m.historyOperations(), m.queueOperations(), m.importOperations(),
	)
}

package sdk

import (
	"context"
	"net/http"

	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The configuration of tasks, which needs a configurator's rights.
var (
	Workers         = Configured[taskwire.Worker]{"admin/workers"}
	WorkerProfiles  = Configured[taskwire.Profile]{"admin/worker-profiles"}
	TaskDefinitions = Configured[taskwire.Definition]{"admin/task-definitions"}
	TaskQueues      = Configured[taskwire.Queue]{"admin/task-queues"}
)

// Configured is one kind of configuration, whose items have keys.
type Configured[T any] struct{ path string }

// List returns them all.
func (c Configured[T]) List(ctx context.Context) ([]T, error) { return listWhole[T](ctx, c.path) }

// Get returns one.
func (c Configured[T]) Get(ctx context.Context, key string) (T, error) {
	return ask[T](ctx, http.MethodGet, below(c.path, key), nil)
}

// Put adds an item under a key, or replaces the one that has it.
func (c Configured[T]) Put(ctx context.Context, key string, item T) (T, error) {
	return ask[T](ctx, http.MethodPut, below(c.path, key), item)
}

// Delete removes one.
func (c Configured[T]) Delete(ctx context.Context, key string) error {
	return Call(ctx, http.MethodDelete, below(c.path, key), nil, nil)
}

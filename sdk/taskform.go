package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// TaskForm is the handle of one form of tasks, whose data is of the struct type T. The package workspace/schema has one for each.
type TaskForm[T any] struct {
	// Parts stands for its records in the declaration of a hook, a trigger or an invariant. Each has the id of its task.
	Parts *Entity[T]
	key   string
}

// NewTaskForm makes a handle. T is as for [NewEntity].
func NewTaskForm[T any](key string) *TaskForm[T] {
	return &TaskForm[T]{NewEntity[T](taskwire.FormPrefix + key), key}
}

// Values returns data as the Input or the Working of a new task.
func (f *TaskForm[T]) Values(data T) (entitywire.Values, error) {
	item, err := f.Parts.created(&data)
	return item.Values, err
}

// Get returns a Part of a task, which must be of this form.
func (f *TaskForm[T]) Get(ctx context.Context, taskID uuid.UUID, part taskwire.Part) (data T, _ error) {
	raw, err := ask[json.RawMessage](ctx, http.MethodGet, taskPath(taskID, "parts", string(part)), nil)
	if err != nil {
		return data, err
	}
	var of struct{ Form string }
	if json.Unmarshal(raw, &of) != nil || of.Form != f.key {
		return data, fmt.Errorf("the task's %s has the form %s, and not %s", part, of.Form, f.key)
	}
	err = f.Parts.decode(raw, &data)
	return data, err
}

// Edit saves what change does to the data that Get returned.
func (f *TaskForm[T]) Edit(ctx context.Context, task taskwire.Task, part taskwire.Part, data T, change func(*T)) (taskwire.Task, error) {
	item, err := f.Parts.changed(&data, change)
	if err != nil {
		return task, err
	}
	request := taskwire.DataRequest{RowVersion: task.RowVersion, PartRowVersion: item.RowVersion, Values: item.Values}
	return ask[taskwire.Task](ctx, http.MethodPatch, taskPath(task.ID, "parts", string(part)), request)
}

package sdk

import (
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// Tasks gives work to people. A command answers with the task, which is zero if the caller cannot see it afterwards.
var Tasks tasks

type tasks struct{}

// TaskEvent returns the type of the event of one action, for [OnEvent].
func TaskEvent(action taskwire.Action) EventType[taskwire.Change] {
	return EventType[taskwire.Change]{Name: action.Event(), Version: 1}
}

func taskPath(id uuid.UUID, segments ...string) string {
	return below("tasks", append([]string{id.String()}, segments...)...)
}

// Create makes an idle task, for a worker or in a queue.
func (tasks) Create(ctx context.Context, content taskwire.Content) (taskwire.Task, error) {
	return ask[taskwire.Task](ctx, http.MethodPost, "tasks", content)
}

// Get returns one.
func (tasks) Get(ctx context.Context, id uuid.UUID) (taskwire.Task, error) {
	return ask[taskwire.Task](ctx, http.MethodGet, taskPath(id), nil)
}

// Query returns a page of those that the caller may view, or could take.
func (tasks) Query(ctx context.Context, request taskwire.QueryRequest) (wire.Page[taskwire.Task], error) {
	return ask[wire.Page[taskwire.Task]](ctx, http.MethodPost, "tasks/query", request)
}

// Do gives a command that needs at most a comment, such as Start, Resolve or ReturnToQueue.
func (t tasks) Do(ctx context.Context, action taskwire.Action, task taskwire.Task, comment string) (taskwire.Task, error) {
	return t.command(ctx, action, task.ID, taskwire.CommandRequest{RowVersion: task.RowVersion, Comment: comment})
}

func (tasks) command(ctx context.Context, action taskwire.Action, id uuid.UUID, request any) (taskwire.Task, error) {
	return ask[taskwire.Task](ctx, http.MethodPost, taskPath(id, action.Path()), request)
}

// Interrupt gives Pause, Block, Postpone or Cancel, with the key of one of the definition's reasons or "".
func (t tasks) Interrupt(ctx context.Context, action taskwire.Action, task taskwire.Task, reasonKey, comment string) (taskwire.Task, error) {
	return t.command(ctx, action, task.ID, taskwire.ReasonRequest{RowVersion: task.RowVersion, ReasonKey: reasonKey, Comment: comment})
}

// Complete finishes a task, with the key of one of the definition's outcomes or "".
func (t tasks) Complete(ctx context.Context, task taskwire.Task, outcome, comment string) (taskwire.Task, error) {
	return t.command(ctx, taskwire.Complete, task.ID, taskwire.CompleteRequest{RowVersion: task.RowVersion, Outcome: outcome, Comment: comment})
}

// Take makes the caller the executor of exactly this task.
func (t tasks) Take(ctx context.Context, task taskwire.Task) (taskwire.Task, error) {
	return t.command(ctx, taskwire.Take, task.ID, taskwire.TakeRequest{RowVersion: task.RowVersion})
}

// TakeAndStart also starts work on it.
func (t tasks) TakeAndStart(ctx context.Context, task taskwire.Task) (taskwire.Task, error) {
	return t.command(ctx, taskwire.TakeAndStart, task.ID, taskwire.TakeRequest{RowVersion: task.RowVersion})
}

// TakeNext takes whichever task is next in a queue.
func (tasks) TakeNext(ctx context.Context, queue string, request taskwire.TakeNextRequest) (taskwire.Task, error) {
	return ask[taskwire.Task](ctx, http.MethodPost, below("task-queues", queue, "take-next"), request)
}

// Assign gives AssignExecutor, AssignResponsible, AssignOwner or HandOff.
func (t tasks) Assign(ctx context.Context, action taskwire.Action, task taskwire.Task, request taskwire.AssignRequest) (taskwire.Task, error) {
	request.RowVersion = task.RowVersion
	return t.command(ctx, action, task.ID, request)
}

// Transfer takes a task to the end of another queue.
func (t tasks) Transfer(ctx context.Context, task taskwire.Task, queue, reason string) (taskwire.Task, error) {
	return t.command(ctx, taskwire.Transfer, task.ID, taskwire.TransferRequest{RowVersion: task.RowVersion, Queue: queue, Reason: reason})
}

// EditDetails sets the subject and the description.
func (t tasks) EditDetails(ctx context.Context, task taskwire.Task, subject, description string) (taskwire.Task, error) {
	return t.command(ctx, taskwire.EditDetails, task.ID, taskwire.DetailsRequest{RowVersion: task.RowVersion, Subject: &subject, Description: &description})
}

// ChangeDueDate sets the due date or, with the zero time, clears it.
func (t tasks) ChangeDueDate(ctx context.Context, task taskwire.Task, due time.Time) (taskwire.Task, error) {
	return t.command(ctx, taskwire.ChangeDueDate, task.ID, taskwire.DueDateRequest{RowVersion: task.RowVersion, DueAt: due})
}

// ChangePriority sets both priorities.
func (t tasks) ChangePriority(ctx context.Context, task taskwire.Task, priority, subPriority taskwire.Long) (taskwire.Task, error) {
	return t.command(ctx, taskwire.ChangePriority, task.ID, taskwire.PriorityRequest{RowVersion: task.RowVersion, Priority: &priority, SubPriority: &subPriority})
}

// ChangeRank places a task in a queue whose order is Manual.
func (t tasks) ChangeRank(ctx context.Context, task taskwire.Task, rank taskwire.Long) (taskwire.Task, error) {
	return t.command(ctx, taskwire.ChangeRank, task.ID, taskwire.RankRequest{RowVersion: task.RowVersion, QueueManualRank: &rank})
}

// ChangeContext sets the record that a task is about or, with nil, clears it.
func (t tasks) ChangeContext(ctx context.Context, task taskwire.Task, about *taskwire.ContextRef) (taskwire.Task, error) {
	return t.command(ctx, taskwire.ChangeContext, task.ID, taskwire.ContextRequest{RowVersion: task.RowVersion, Context: about})
}

// AsContext names a record as that which a task is about.
func (e *Entity[T]) AsContext(id uuid.UUID) *taskwire.ContextRef {
	return &taskwire.ContextRef{Entity: e.key, ID: id}
}

// Options says what the caller may do with a task now, and why not.
func (tasks) Options(ctx context.Context, id uuid.UUID) (taskwire.Options, error) {
	return ask[taskwire.Options](ctx, http.MethodGet, taskPath(id, "options"), nil)
}

// Instructions returns those that a task's definition has now.
func (tasks) Instructions(ctx context.Context, id uuid.UUID) (taskwire.Instructions, error) {
	return ask[taskwire.Instructions](ctx, http.MethodGet, taskPath(id, "instructions"), nil)
}

// History returns a page of a task's commands with their evidence, newest first.
func (tasks) History(ctx context.Context, id uuid.UUID, request wire.PageRequest) (wire.Page[taskwire.Entry], error) {
	return list[taskwire.Entry](ctx, taskPath(id, "history"), request)
}

// Timeline returns a task's history as periods.
func (tasks) Timeline(ctx context.Context, id uuid.UUID) (taskwire.Timeline, error) {
	return ask[taskwire.Timeline](ctx, http.MethodGet, taskPath(id, "timeline"), nil)
}

// Definitions lists those of which the caller can create tasks.
func (tasks) Definitions(ctx context.Context) ([]taskwire.Outline, error) {
	return listWhole[taskwire.Outline](ctx, "task-definitions")
}

// CreateForm returns what it takes to ask someone for a new task with these people.
func (tasks) CreateForm(ctx context.Context, definition string, people taskwire.FormRequest) (taskwire.CreateForm, error) {
	return query[taskwire.CreateForm](ctx, below("task-definitions", definition, "form"), people)
}

// CreateCandidates searches the records that a new task could be about.
func (tasks) CreateCandidates(ctx context.Context, definition string, request taskwire.CandidatesRequest) (wire.Page[entitywire.Record], error) {
	return list[entitywire.Record](ctx, below("task-definitions", definition, "context-candidates"), request)
}

// Candidates searches the records that a task could be about instead.
func (tasks) Candidates(ctx context.Context, id uuid.UUID, request taskwire.CandidatesRequest) (wire.Page[entitywire.Record], error) {
	return list[entitywire.Record](ctx, taskPath(id, "context-candidates"), request)
}

// Queues lists those that the caller has a part in.
func (tasks) Queues(ctx context.Context) ([]taskwire.QueueOutline, error) {
	return listWhole[taskwire.QueueOutline](ctx, "task-queues")
}

// Workload returns the load of each worker in a queue's pool.
func (tasks) Workload(ctx context.Context, queue string) ([]taskwire.Workload, error) {
	return listWhole[taskwire.Workload](ctx, below("task-queues", queue, "workload"))
}

// Import brings up to 500 finished tasks. It and Imported need an administrator's rights.
func (tasks) Import(ctx context.Context, request taskwire.ImportRequest) ([]Outcome, error) {
	result, err := ask[entitywire.BulkResult](ctx, http.MethodPost, "tasks/import", request)
	return result.Items, err
}

// Imported returns the task that was imported under a source key.
func (tasks) Imported(ctx context.Context, definition, sourceKey string) (taskwire.Task, error) {
	return query[taskwire.Task](ctx, "tasks/import", taskwire.SourceRequest{Definition: definition, SourceKey: sourceKey})
}

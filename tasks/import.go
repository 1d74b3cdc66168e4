package tasks

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The limits of an import.
const (
	MaxImported        = 500
	MaxSourceKeyLength = 256
)

// The errors of an import.
var (
	ErrBadImport     = fault.Malformed("tasks.import.invalid", "An import has 1 to 500 finished tasks, each with a SourceKey of up to 256 characters, and times in their order.")
	ErrSourceChanged = fault.Conflict("tasks.import.sourceChanged", "Another task was imported under this key, and a finished task does not change.").For("source_has_one_task")
)

const bySourceSQL = `source_key <> '' AND source_key = ANY($1)`

func (m *Module) importOperations() []*op.Operation {
	bring := writing("import", http.MethodPost, "tasks/import", "Import up to 500 finished tasks, each on its own", append([]*fault.Code{ErrBadImport, ErrSourceChanged}, createErrors...)...)
	find := reading("imported", "tasks/import", "Get the task that was imported under a source key", ErrNoTask)
	bring.Access, bring.MaxBody, find.Access = op.Administrators, entity.MaxBulkBody, op.Administrators
	return []*op.Operation{
		op.Orchestrating(bring, op.Unprepared(m.importTasks)),
		op.Read(find, func(ctx context.Context, call *op.Call, req taskwire.SourceRequest) (taskwire.Task, error) {
			who := actorOf(call)
			found, err := readTasks(ctx, m.pool, bySourceSQL+` AND definition = $2`, []string{req.SourceKey}, req.Definition)
			if err != nil || found == nil || !who.sees(found[0]) {
				return taskwire.Task{}, cmp.Or[error](err, ErrNoTask)
			}
			shown, err := m.show(ctx, who, found...)
			return shown[0], err
		}),
	}
}

func (m *Module) importTasks(ctx context.Context, call *op.Call, req taskwire.ImportRequest) (result entitywire.BulkResult, _ error) {
	if len(req.Items) == 0 || len(req.Items) > MaxImported {
		return result, ErrBadImport.New().At("Items")
	}
	users, err := m.usersOf(ctx, req.Items)
	if err != nil {
		return result, err
	}
	who, commands := actorOf(call), make([]*command, len(req.Items))
	for i, item := range req.Items {
		c, id, digest := creating(who, item.Content), uuid.Must(uuid.NewV7()), digestOf(item)
		if c.quiet, c.refusal = !req.Announce, checkImported(&item, users, call.Now); c.refusal == nil {
			c.source = &taskwire.SourceRequest{Definition: item.Definition, SourceKey: item.SourceKey}
		}
		c.apply, commands[i] = func(d *decision) *fault.Error { return d.relive(id, item, digest) }, c
	}
	if err := m.runAll(ctx, commands); err != nil {
		return result, err
	}
	for _, c := range commands {
		outcome := entitywire.ItemResult{Outcome: entitywire.Refused}
		if c.err != nil {
			outcome.Errors = fault.From(c.err).Problems
		} else if outcome = (entitywire.ItemResult{Outcome: entitywire.Unchanged, ID: c.result.Task.ID, RowVersion: pg.Version(c.result.Task.Version)}); c.result.Wrote {
			outcome.Outcome = entitywire.Created
		}
		result.Items = append(result.Items, outcome)
	}
	return result, nil
}

// usersOf returns those whom some items name, and who are users or have been.
func (m *Module) usersOf(ctx context.Context, items []taskwire.ImportedTask) (map[string]bool, error) {
	var ids []string
	for _, item := range items {
		ids = append(ids, item.CreatedBy, item.FinishedBy)
	}
	var batch pgx.Batch
	users := map[string]bool{"": true, op.System.ID: true}
	principals.QueueUsers(&batch, slices.DeleteFunc(ids, func(id string) bool { return !value.IsStorable(id) }), func(id string, _ bool) { users[id] = true })
	return users, m.pool.SendBatch(ctx, &batch).Close()
}

func digestOf(item taskwire.ImportedTask) string {
	item.DueAt, item.CreatedAt, item.StartedAt, item.FinishedAt = item.DueAt.UTC(), item.CreatedAt.UTC(), item.StartedAt.UTC(), item.FinishedAt.UTC()
	encoded, _ := json.Marshal(item) // It was read from JSON.
	return fmt.Sprintf("%.16x", sha256.Sum256(strictjson.Canonical(encoded)))
}

// checkImported tests what needs no configuration, and fills in the defaults.
func checkImported(item *taskwire.ImportedTask, users map[string]bool, now time.Time) *fault.Error {
	var problems fault.List
	require := func(holds bool, member, message string) {
		if !holds {
			problems.Add(ErrBadImport.Msgf("%s", message).At(member))
		}
	}
	for _, at := range []*time.Time{&item.CreatedAt, &item.StartedAt, &item.FinishedAt} {
		*at = at.UTC().Truncate(time.Microsecond)
	}
	item.State, item.CreatedBy = cmp.Or(item.State, taskwire.Completed), cmp.Or(item.CreatedBy, op.System.ID)
	started := cmp.Or(item.StartedAt, item.CreatedAt)
	require(item.SourceKey != "" && value.IsLine(item.SourceKey, MaxSourceKeyLength), "SourceKey", "A SourceKey is one line of 1 to 256 characters.")
	require(item.State == taskwire.Completed || item.State == taskwire.Cancelled, "State", "State is Completed or Cancelled.")
	require(item.CreatedAt.Year() >= 1000 && !started.Before(item.CreatedAt) && !item.FinishedAt.Before(started) && !item.FinishedAt.After(now),
		"FinishedAt", "CreatedAt, any StartedAt and FinishedAt must be given in that order, and lie in the past.")
	require(users[item.CreatedBy], "CreatedBy", "There is no such user.")
	require(users[item.FinishedBy], "FinishedBy", "There is no such user.")
	require(value.IsLine(item.Why.Key+item.Why.DisplayName, 2*model.MaxLabelLength), "Why", "Why has a short Key and DisplayName, each on one line.")
	problems.Add(checkText("Comment", item.Comment, MaxComment))
	return problems.Fault()
}

// lockSources lets the batches of imports take turns, so that each finds what another has just brought.
func (b *batch) lockSources() {
	var keys []string
	for _, c := range b.commands {
		if c.source != nil {
			keys = append(keys, c.source.SourceKey)
		}
	}
	if b.imported = map[taskwire.SourceRequest]*task{}; keys != nil {
		b.tx.Batch.Queue(`SELECT pg_advisory_xact_lock($1, 0)`, pg.LockTaskImport)
		b.tx.Batch.Queue(selectTasks+bySourceSQL, keys).Query(eachTask(func(t *task) {
			b.imported[taskwire.SourceRequest{Definition: t.Definition, SourceKey: t.SourceKey}] = t
		}))
	}
}

// relive makes a finished task with its history. That happened under other rules, so no pool, limit or grant is asked.
func (d *decision) relive(id uuid.UUID, item taskwire.ImportedTask, digest string) *fault.Error {
	if d.old != nil {
		return unless(d.old.SourceDigest == digest, ErrSourceChanged)
	}
	d.at = item.CreatedAt
	if problem := d.begin(id, item.Content); problem != nil {
		return problem
	}
	t := d.new
	t.Owner, t.CreatedBy, t.SourceKey, t.SourceDigest, t.FinishedAt = item.OwnerWorkerID, item.CreatedBy, item.SourceKey, digest, item.FinishedAt
	if problem := all(d.place(item.Queue), d.fill(item.Content), d.setExecutor(item)); problem != nil {
		return problem
	}
	performing := op.System.ID
	if w := d.workers[t.Performer]; w != nil {
		performing = w.UserID
	}
	d.evidence.Changes = differences(nil, t)
	d.note(taskwire.Create, item.CreatedBy)
	if !item.StartedAt.IsZero() {
		d.advance(taskwire.InProgress, item.StartedAt)
		d.note(taskwire.Start, performing)
	}
	d.advance(item.State, item.FinishedAt)
	t.WhyKey, t.WhyName, t.Comment, d.evidence.Comment = item.Why.Key, cmp.Or(item.Why.DisplayName, item.Why.Key), item.Comment, item.Comment
	d.note(map[taskwire.State]taskwire.Action{taskwire.Completed: taskwire.Complete, taskwire.Cancelled: taskwire.Cancel}[item.State], cmp.Or(item.FinishedBy, performing))
	d.old = nil
	return nil
}

func (d *decision) setExecutor(item taskwire.ImportedTask) (problem *fault.Error) {
	const member = "ExecutorWorkerId"
	if d.definition.Mode == taskwire.Direct {
		return d.definition.unused(member, item.ExecutorWorkerID != "")
	} else if d.new.Performer = item.ExecutorWorkerID; d.new.Performer != "" || !item.StartedAt.IsZero() {
		_, problem = d.workerNamed(member, d.new.Performer, nil)
	}
	return problem
}

// advance takes an imported task to its next state.
func (d *decision) advance(state taskwire.State, at time.Time) {
	d.old, d.at, d.evidence = new(*d.new), at, taskwire.Evidence{}
	d.new.enter(state, at)
}

// note adds the entry for what someone did to an imported task.
func (d *decision) note(action taskwire.Action, actorID string) {
	d.action = action
	entry := d.entry()
	entry.OnBehalfOfID, entry.ActorID, entry.Source = "", actorID, wire.SourceImport
	d.past = append(d.past, entry)
}

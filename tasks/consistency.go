package tasks

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/settingswire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// What a change of the configuration can leave wanting.
var (
	ErrInUse     = fault.Conflict("tasks.configuration.inUse", "Tasks, or another part of their configuration, rely on what would change.")
	WarnNoWorker = fault.Warning("tasks.configuration.unknownWorker", "A pool names a worker, or a queue a dispatcher, that this installation does not have.")
)

// checkReferences finds the items that a change to something else would break.
func checkReferences(draft *config.Snapshot) error {
	var problems fault.List
	noteBroken(&problems, draft, "worker", workersPart, (*checker).worker)
	noteBroken(&problems, draft, "task definition", definitionsPart, (*checker).definition)
	noteBroken(&problems, draft, "task queue", queuesPart, (*checker).queue)
	return problems.Err()
}

func noteBroken[T any](problems *fault.List, draft *config.Snapshot, kind string, part *config.Part[map[string]T], check func(*checker, *T)) {
	for key, item := range part.In(draft) {
		c := &checker{draft: draft}
		if check(c, &item); c.problems.Fault() != nil {
			problems.Add(ErrInUse.Msgf("This would break the %s %s: %s", kind, key, c.problems.Fault().Problems[0].Message))
			return
		}
	}
}

// CheckCatalog implements entity.Dependent.
func (*Module) CheckCatalog(draft *config.Snapshot) error {
	for _, d := range sortedValues(setupPart.In(draft).definitions) {
		for _, used := range slices.Concat(d.forms[:], d.contexts) {
			if used != nil && model.Part.In(draft).ByID(used.ID) == nil {
				return ErrInUse.Msgf("The task definition %s uses the %s.", d.Key, used.Title())
			}
		}
	}
	return nil
}

// unknownWorkers describes those that the pools of a draft name, and that were not unknown before it.
func unknownWorkers(current, draft *config.Snapshot) []string {
	unknown := func(snapshot *config.Snapshot) (notes []string) {
		note := func(kind, key string, pool taskwire.Pool) {
			for _, id := range pool.Workers {
				if _, exists := workersPart.In(snapshot)[id]; !exists {
					notes = append(notes, fmt.Sprintf("The %s %s names the worker %s, whom this installation lacks.", kind, key, fault.Quote(id)))
				}
			}
		}
		for _, d := range sortedValues(definitionsPart.In(snapshot)) {
			note("task definition", d.Key, d.Pool)
		}
		for _, q := range sortedValues(queuesPart.In(snapshot)) {
			note("task queue", q.Key, q.Pool)
		}
		return notes
	}
	known := unknown(current)
	slices.Sort(known)
	return slices.DeleteFunc(unknown(draft), func(note string) bool { _, found := slices.BinarySearch(known, note); return found })
}

// warnOfDispatchers names those whom a draft newly takes for users, and who are none.
func (m *Module) warnOfDispatchers(ctx context.Context, call *op.Call, db pg.Querier, draft *config.Snapshot) error {
	known := m.Prerequisites(call.Config).Users
	added := slices.DeleteFunc(m.Prerequisites(draft).Users, func(id string) bool { return slices.Contains(known, id) })
	if len(added) == 0 {
		return nil
	}
	var batch pgx.Batch
	users := map[string]bool{}
	principals.QueueUsers(&batch, added, func(id string, deleted bool) { users[id] = !deleted })
	if err := db.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(added))) {
		if !users[id] {
			call.Warn(WarnNoWorker.Msgf("The dispatcher %s is neither a worker nor a user here.", fault.Quote(id)))
		}
	}
	return nil
}

// checkStored holds a draft against the tasks and users that there are.
func checkStored(ctx context.Context, db pg.Querier, old *setup, draft *config.Snapshot) error {
	var batch pgx.Batch
	var problems fault.List
	refuseIf := func(problem *fault.Error, sql string, arg any) {
		batch.Queue(sql, arg).Query(pg.IfAny(func() { problems.Add(problem) }))
	}
	const tasksWhere = `SELECT FROM purlin.tasks t WHERE `
	for _, d := range sortedValues(old.definitions) {
		if definitionsPart.In(draft)[d.Key].Mode != d.Mode {
			refuseIf(ErrInUse.Msgf("The task definition %s has tasks, so it stays, and keeps its Mode. Make it Inactive instead.", d.Key),
				tasksWhere+`audience && $1 LIMIT 1`, []string{definitionMark + d.Key})
		}
	}
	for _, q := range sortedValues(old.queues) {
		if next, stays := queuesPart.In(draft)[q.Key]; !stays {
			refuseIf(ErrInUse.Msgf("The queue %s has tasks, so it stays. Make it Inactive instead.", q.Key), tasksWhere+`audience && $1 LIMIT 1`, []string{queueMark + q.Key})
		} else if next.State == taskwire.Inactive && q.State != taskwire.Inactive {
			refuseIf(ErrInUse.Msgf("The queue %s has unfinished tasks. Make it Draining until they are done.", q.Key).At("State"), tasksWhere+inQueueSQL+` AND queue = $1 LIMIT 1`, q.Key)
		}
	}
	for id := range old.workers {
		if _, stays := workersPart.In(draft)[id]; !stays {
			refuseIf(ErrInUse.Msgf("Tasks name the worker %s, and whoever got that id next would see them. Make the worker Inactive instead.", id),
				tasksWhere+`audience && $1 LIMIT 1`, []string{workerMark + id})
		}
	}
	for id, w := range workersPart.In(draft) {
		if other := old.byUser[w.UserID]; other == nil {
			refuseIf(ErrBadConfiguration.Msgf("There is no user %s, or they are blocked.", fault.Quote(w.UserID)).At("UserId"), `SELECT WHERE NOT `+principals.CanActSQL("$1"), w.UserID)
		} else if other.ID != id {
			problems.Add(ErrBadConfiguration.Msgf("The user %s is the worker %s already.", w.UserID, other.ID).At("UserId"))
		}
	}
	if err := db.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	return problems.Err()
}

// adapt joins the transaction that makes a draft the configuration.
func (m *Module) adapt(ctx context.Context, call *op.Call, tx *txn.Tx, draft *config.Snapshot) error {
	old := setupPart.In(call.Config)
	for key, q := range old.queues {
		if next, stays := queuesPart.In(draft)[key]; stays && next.Order != q.Order {
			tx.Batch.Queue(`UPDATE purlin.tasks t SET queue_order = $2 WHERE `+inQueueSQL+` AND queue = $1`, key, next.Order)
		}
	}
	for key := range old.definitions {
		if _, stays := definitionsPart.In(draft)[key]; !stays {
			owner := instructionsOf(key)
			m.records.Resources.Deleted(tx.Batch, instructionsPrefix.of(key), pg.IDs([]uuid.UUID{owner.ID}), call.Now)
		}
	}
	return checkStored(ctx, tx.DB(), old, draft)
}

// Plan implements section.Section. The module has no files of its own: it checks what its lists have planned, as a whole.
func (m *Module) Plan(ctx context.Context, request section.Request) (plan section.Plan, _ error) {
	current, draft := request.Call.Config, request.Draft
	if plan.Draft, plan.Notes = draft, unknownWorkers(current, draft); newSetup(draft).digest() == setupPart.In(current).digest() {
		return plan, checkReferences(draft)
	} else if err := checkReferences(draft); err != nil {
		return plan, err
	}
	plan.Commit = func(ctx context.Context, tx *txn.Tx) error { return m.adapt(ctx, request.Call, tx, draft) }
	return plan, checkStored(ctx, m.pool, setupPart.In(current), draft)
}

// Prerequisites lists the dispatchers who are no workers, and so must be users.
func (*Module) Prerequisites(draft *config.Snapshot) (requires settingswire.Requires) {
	for _, q := range queuesPart.In(draft) {
		for _, id := range q.Dispatchers {
			if _, isWorker := workersPart.In(draft)[id]; !isWorker {
				requires.Users = append(requires.Users, id)
			}
		}
	}
	return requires
}

// Owns implements section.Section.
func (*Module) Owns(string) bool { return false }

// Items implements section.Section.
func (*Module) Items(*config.Snapshot) map[string]section.Item { return nil }

// Export implements section.Section.
func (*Module) Export(context.Context, *config.Snapshot) (map[string]string, error) {
	return map[string]string{}, nil
}

// Schemas implements section.Section.
func (*Module) Schemas() map[string]reflect.Type { return nil }

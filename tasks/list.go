package tasks

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// ErrBadQuery reports a query of tasks that cannot run.
var ErrBadQuery = fault.Malformed("tasks.query.invalid", "The query of tasks is not valid.")

func microseconds(column string) string {
	return "COALESCE((extract(epoch FROM " + column + ") * 1000000)::bigint, 9223372036854775807)"
}

// sorts gives the whole numbers that each order compares. The last is a task's alone.
var sorts = map[string][]string{
	"Number":     {"number"},
	"Queue":      {"first_key", "second_key", "rank"},
	"QueueEntry": {microseconds("entered_at"), "number"},
	"Priority":   {"priority", "sub_priority", "number"},
	"DueAt":      {microseconds("due_at"), "number"},
}

// place is a cursor: where a task stood in an order.
type place struct {
	Sort string
	Keys []int64
}

func (m *Module) query(ctx context.Context, call *op.Call, req taskwire.QueryRequest) (page wire.Page[taskwire.Task], _ error) {
	who := actorOf(call)
	limit, badLimit := op.Limit(req.Limit)
	where, err := m.match(ctx, who, req)
	if err = cmp.Or(badLimit, err); err != nil {
		return page, err
	}
	var batch pgx.Batch
	if req.Scope == taskwire.Available { // Its plan follows from its shape.
		req.Sort = cmp.Or(req.Sort, "Queue")
		batch.Queue(pg.LimitTime, pg.Milliseconds(query.MaxQueryTime))
	} else {
		req.Sort = cmp.Or(req.Sort, "-Number")
		batch.Queue(pg.PlanFreely, pg.Milliseconds(query.MaxQueryTime))
	}
	if req.Count {
		batch.Queue(`SELECT count(*) FROM purlin.tasks t WHERE TRUE`+where.SQL, slices.Clone(where.Args)...).QueryRow(func(row pgx.Row) error { return row.Scan(&page.TotalCount) })
	}
	sql, err := sorted(where, req, limit+1)
	if err != nil {
		return page, err
	}
	var tasks []*task
	var last place
	batch.Queue(sql, where.Args...).Query(func(rows pgx.Rows) error {
		var row []byte
		var keys []int64
		_, err := pgx.ForEachRow(rows, []any{&row, &keys}, func() error {
			if len(tasks) == limit {
				cursor, _ := json.Marshal(last) // It has only a name and numbers.
				page.NextCursor = new(base64.RawURLEncoding.EncodeToString(cursor))
				return nil
			}
			tasks, last = append(tasks, &task{}), place{req.Sort, slices.Clone(keys)}
			return json.Unmarshal(row, tasks[len(tasks)-1])
		})
		return err
	})
	if err := m.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return page, err
	} else if slices.ContainsFunc(tasks, func(t *task) bool { return who.definitions[t.Definition] == nil }) {
		return page, config.ErrStale
	}
	page.Items, err = m.show(ctx, who, tasks...)
	return page, err
}

// sorted writes the query of a page, which selects each task with its keys.
func sorted(where *pg.Where, req taskwire.QueryRequest, limit int) (string, error) {
	name, descending := strings.CutPrefix(req.Sort, "-")
	keys := sorts[name]
	if keys == nil || name == "Queue" && req.Queue == "" {
		return "", ErrBadQuery.Msgf("Sort is one of %s, perhaps after a minus sign. Queue needs a Queue.", fault.Choices(slices.Sorted(maps.Keys(sorts)))).At("Sort")
	}
	after, direction := ">", ""
	if descending {
		after, direction = "<", " DESC"
	}
	if req.Cursor != "" {
		var from place
		decoded, _ := base64.RawURLEncoding.DecodeString(req.Cursor) // What is cut short is no JSON.
		if json.Unmarshal(decoded, &from) != nil || from.Sort != req.Sort || len(from.Keys) != len(keys) {
			return "", op.ErrBadCursor
		}
		bound := make([]string, len(keys))
		for i, key := range from.Keys {
			bound[i] = where.Bind(key, "bigint")
		}
		where.SQL += " AND (" + strings.Join(keys, ", ") + ") " + after + " (" + strings.Join(bound, ", ") + ")"
	}
	order := " ORDER BY " + strings.Join(keys, direction+", ") + direction
	return fmt.Sprintf(`SELECT row_to_json(t), ARRAY[%s] FROM (SELECT * FROM purlin.tasks t WHERE TRUE%s%s LIMIT %d) t%[3]s`, strings.Join(keys, ", "), where.SQL, order, limit), nil
}

// match writes the conditions of a query, on the alias t.
func (m *Module) match(ctx context.Context, who *actor, req taskwire.QueryRequest) (*pg.Where, error) {
	where := &pg.Where{}
	if problem := cmp.Or(who.scope(where, req), who.search(where, req.Search)); problem != nil {
		return nil, problem
	} else if !isSubset(req.States, taskwire.Idle.Enum()) {
		return nil, ErrBadQuery.Msgf("States lists some of %s.", fault.Choices(taskwire.Idle.Enum())).At("States")
	}
	if req.Unfinished || len(req.States) > 0 && isSubset(req.States, unfinished) {
		where.SQL += " AND finished_at IS NULL"
	}
	where.If(len(req.States) > 0, "state = ANY(%s)", req.States, "text[]")
	where.If(len(req.Definitions) > 0, "definition = ANY(%s)", req.Definitions, "text[]")
	where.If(req.Mine, "performer <> '' AND performer = ANY(%s)", who.self, "text[]")
	where.If(req.PerformerWorkerID != "", "performer <> '' AND performer = %s", req.PerformerWorkerID, "text")
	where.If(!req.DueFrom.IsZero(), "due_at >= %s", req.DueFrom, "timestamptz")
	where.If(!req.DueTo.IsZero(), "due_at < %s", req.DueTo, "timestamptz")
	if req.Context == nil {
		return where, nil
	}
	view, problem := model.ViewFor(who.Call, req.Context.Entity)
	if problem != nil {
		return nil, problem.At("Context")
	}
	where.If(true, "context_id = %s", req.Context.ID, "uuid")
	where.If(true, "context = %s", view.ID, "text")
	_, err := m.records.Visible(ctx, who.Call, view, req.Context.ID) // Or the page would tell what a masked context is.
	return where, err
}

// scope fixes the tasks that a list is drawn from, before any filter.
func (a *actor) scope(where *pg.Where, req taskwire.QueryRequest) *fault.Error {
	where.If(req.Queue != "", "queue <> '' AND queue = %s", req.Queue, "text")
	if cmp.Or(req.Scope, taskwire.Visible) == taskwire.Visible {
		a.keepVisible(where)
		return nil
	} else if req.Scope != taskwire.Available || req.Queue == "" {
		return ErrBadQuery.Msgf("Scope is Visible, or Available with a Queue.").At("Scope")
	}
	switch q, problem := a.queueNamed(req.Queue); {
	case problem != nil:
		return problem.At("Queue")
	case !slices.Contains(a.pools, q.Key):
		where.SQL += " AND FALSE"
	case q.Acquisition == taskwire.Any:
		where.SQL += " AND " + waitingSQL
	default:
		where.SQL += " AND id = (" + q.headSQL(where.Bind(q.Key, "text")) + ")"
	}
	return nil
}

// keepVisible adds the audience to the condition, for the sake of its index.
func (a *actor) keepVisible(where *pg.Where) {
	where.If(!op.Administrators.Allows(a.Caller), "audience && %s", a.interests(), "text[]")
	where.SQL += " AND " + a.seesSQL("t", &where.Args)
}

package tasks

import (
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// workerLocks is how many locks the workers share, since PostgreSQL has room for only so many.
const workerLocks = 64

// facts is what decisions need to know beyond their own tasks. They are first made for nothing, with
// every answer in their favour. Then all that they asked for is fetched at once, and they are made again.
type facts struct {
	fetched bool
	loads   map[string]*load
	// heads holds the one task that can be taken from a queue, and turns the worker to whom it last assigned one.
	heads map[*queue]uuid.UUID
	turns map[string]string
}

// load is a worker's unfinished tasks.
type load struct {
	assigned, executing, postponed int
	postponedIn                    map[string]int
	// absent is set if their user is blocked or deleted.
	absent bool
}

func newFacts() *facts {
	return &facts{loads: map[string]*load{}, heads: map[*queue]uuid.UUID{}, turns: map[string]string{}}
}

func (f *facts) loadOf(worker string) *load {
	if f.loads[worker] == nil && f.fetched {
		panic("tasks: a decision asked for a load that it did not ask for at first")
	} else if f.loads[worker] == nil {
		f.loads[worker] = &load{postponedIn: map[string]int{}}
	}
	return f.loads[worker]
}

// roomOf returns how many more tasks a worker's profile allows. It asks for their load only if there is a limit.
func (f *facts) roomOf(w *worker) int {
	if w.profile.MaxAssigned == nil {
		return math.MaxInt
	}
	return max(0, *w.profile.MaxAssigned-f.loadOf(w.ID).assigned)
}

func (f *facts) isHead(q *queue, t *task) bool {
	if !f.fetched {
		f.heads[q] = t.ID
	}
	return f.heads[q] == t.ID
}

func (f *facts) turnOf(q *queue) string {
	if !f.fetched {
		f.turns[q.Key] = ""
	}
	return f.turns[q.Key]
}

// count adds so many tasks like t, which may be nil, to the load of its performer.
func (f *facts) count(t *task, n int) {
	if t == nil || t.isFinished() || f.loads[t.Performer] == nil {
		return
	}
	l := f.loads[t.Performer]
	if l.assigned += n; t.State == taskwire.InProgress {
		l.executing += n
	} else if t.State == taskwire.Postponed {
		l.postponed += n
		l.postponedIn[t.Queue] += n
	}
}

// lock queues the locks under which nobody else raises the loads that were asked for.
func (f *facts) lock(batch *pgx.Batch) {
	var locks []int32
	for worker := range f.loads {
		locks = append(locks, int32(crc32.ChecksumIEEE([]byte(worker))%workerLocks))
	}
	if slices.Sort(locks); locks != nil {
		batch.Queue(`SELECT count(pg_advisory_xact_lock($1, n)) FROM unnest($2::integer[]) n`, pg.LockWorker, slices.Compact(locks))
	}
}

// fetch queues the reads of what was asked for.
func (f *facts) fetch(batch *pgx.Batch, s *setup) {
	f.fetched = true
	if len(f.loads) > 0 {
		f.fetchLoads(batch, s)
	}
	for q := range f.heads {
		f.heads[q] = uuid.Nil
		batch.Queue(q.headSQL("$1"), q.Key).Query(pg.EachID(func(id uuid.UUID) { f.heads[q] = id }))
	}
	for key := range f.turns {
		batch.Queue(`SELECT COALESCE(max(worker), '') FROM purlin.task_turns WHERE queue = $1`, key).QueryRow(func(row pgx.Row) error {
			var turn string
			err := row.Scan(&turn)
			f.turns[key] = turn
			return err
		})
	}
}

func (f *facts) fetchLoads(batch *pgx.Batch, s *setup) {
	workers := slices.Collect(maps.Keys(f.loads))
	batch.Queue(`SELECT performer, state, queue, count(*) FROM purlin.tasks WHERE `+performedSQL+` AND performer = ANY($1) GROUP BY 1, 2, 3`, workers).
		Query(func(rows pgx.Rows) error {
			var t task
			var n int
			_, err := pgx.ForEachRow(rows, []any{&t.Performer, &t.State, &t.Queue, &n}, func() error { f.count(&t, n); return nil })
			return err
		})
	if len(f.turns) == 0 { // Only the host's own choice of a worker asks who is absent.
		return
	}
	users := make([]string, len(workers))
	for i, id := range workers {
		users[i] = s.workers[id].UserID
	}
	batch.Queue(`SELECT asked FROM unnest($1::text[]) asked WHERE NOT `+principals.CanActSQL("asked"), users).Query(func(rows pgx.Rows) error {
		var user string
		_, err := pgx.ForEachRow(rows, []any{&user}, func() error { f.loads[s.byUser[user].ID].absent = true; return nil })
		return err
	})
}

const queueOrderSQL = ` ORDER BY first_key, second_key, rank`

// acquisitionSQL writes the order in which the queue's tasks are taken.
func (q *queue) acquisitionSQL() string {
	if q.Acquisition == taskwire.Last {
		return ` ORDER BY first_key DESC, second_key DESC, rank DESC`
	}
	return queueOrderSQL
}

// headSQL selects the id of the task that is taken next, given the queue's key.
func (q *queue) headSQL(key string) string {
	return `SELECT id FROM purlin.tasks WHERE ` + waitingSQL + ` AND queue = ` + key + q.acquisitionSQL() + ` LIMIT 1`
}

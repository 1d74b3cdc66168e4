package tasks

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// ErrNoTask reports a task that is absent or not visible. The two must look the same.
var ErrNoTask = fault.NotFound("tasks.notFound", "There is no such task, or you may not see it.")

// task is a row of the table, which says what each column means. Rows travel as this JSON.
type task struct {
	ID             uuid.UUID      `json:"id"`
	Version        int64          `json:"version"`
	Number         int64          `json:"number"`
	Priority       int64          `json:"priority"`
	SubPriority    int64          `json:"sub_priority"`
	Rank           int64          `json:"rank"`
	ManualRank     int64          `json:"manual_rank"`
	CreatedAt      time.Time      `json:"created_at"`
	UpdatedAt      time.Time      `json:"updated_at"`
	StateSince     time.Time      `json:"state_since"`
	EnteredAt      time.Time      `json:"entered_at,omitzero"`
	DueAt          time.Time      `json:"due_at,omitzero"`
	PostponedUntil time.Time      `json:"postponed_until,omitzero"`
	FinishedAt     time.Time      `json:"finished_at,omitzero"`
	ContextID      uuid.UUID      `json:"context_id,omitzero"`
	Postponements  int            `json:"postponements"`
	DueTold        bool           `json:"due_told"`
	Definition     string         `json:"definition"`
	State          taskwire.State `json:"state"`
	Queue          string         `json:"queue"`
	QueueOrder     taskwire.Order `json:"queue_order"`
	CreatedBy      string         `json:"created_by"`
	Owner          string         `json:"owner"`
	Responsible    string         `json:"responsible"`
	Performer      string         `json:"performer"`
	BlockedBy      string         `json:"blocked_by"`
	DeclinedBy     string         `json:"declined_by"`
	Context        string         `json:"context"`
	InputForm      string         `json:"input_form"`
	WorkingForm    string         `json:"working_form"`
	Subject        string         `json:"subject"`
	Description    string         `json:"description"`
	WhyKey         string         `json:"why_key"`
	WhyName        string         `json:"why_name"`
	Comment        string         `json:"comment"`
	SourceKey      string         `json:"source_key"`
	SourceDigest   string         `json:"source_digest"`
}

// selectTasks starts a query of whole tasks. Each condition after it is that of a partial index, word for word.
const (
	selectTasks  = `SELECT row_to_json(t) FROM purlin.tasks t WHERE `
	waitingSQL   = `state = 'Idle' AND performer = ''`
	inQueueSQL   = `finished_at IS NULL AND queue <> ''`
	performedSQL = `finished_at IS NULL AND performer <> ''`
)

// insertTasks and updateTasks take a JSON list of rows.
var insertTasks, updateTasks = func() (string, string) {
	columns := []string{"audience"}
	for f := range reflect.TypeFor[task]().Fields() {
		columns = append(columns, strings.TrimSuffix(f.Tag.Get("json"), ",omitzero"))
	}
	const rows = `json_populate_recordset(NULL::purlin.tasks, $1) n`
	names, values := strings.Join(columns, ", "), "n."+strings.Join(columns, ", n.")
	return fmt.Sprintf(`INSERT INTO purlin.tasks (%s) SELECT %s FROM %s`, names, values, rows),
		fmt.Sprintf(`UPDATE purlin.tasks t SET (%s) = (%s) FROM %s WHERE t.id = n.id AND t.id = ANY($2)`, names, values, rows)
}()

func encodeRows(tasks []*task) []byte {
	type row struct {
		task
		Audience []string `json:"audience"`
	}
	rows := make([]row, len(tasks))
	for i, t := range tasks {
		rows[i] = row{*t, t.audience()}
	}
	encoded, _ := json.Marshal(rows) // Its texts and times were checked.
	return encoded
}

// eachTask reads the rows of selectTasks.
func eachTask(found func(*task)) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		for rows.Next() {
			t := &task{}
			if err := json.Unmarshal(rows.RawValues()[0], t); err != nil {
				return err
			}
			found(t)
		}
		return rows.Err()
	}
}

// readTasks returns those that meet a condition.
func readTasks(ctx context.Context, db pg.Querier, condition string, args ...any) (found []*task, _ error) {
	rows, _ := db.Query(ctx, selectTasks+condition, args...)
	defer rows.Close()
	err := eachTask(func(t *task) { found = append(found, t) })(rows)
	return found, err
}

// visible returns a task that the actor sees.
func (a *actor) visible(ctx context.Context, db pg.Querier, id uuid.UUID) (*task, error) {
	found, err := readTasks(ctx, db, `id = $1`, id)
	if err != nil {
		return nil, err
	} else if found == nil || !a.sees(found[0]) {
		return nil, ErrNoTask
	} else if t := found[0]; !t.isFinished() && (t.Performer != "" && a.workers[t.Performer] == nil || t.Queue != "" && a.queues[t.Queue] == nil) {
		return nil, config.ErrStale // It was given to someone who is newer than the call.
	}
	return found[0], nil
}

// idInPath gives an id that no task has for one that is malformed.
func idInPath(call *op.Call) uuid.UUID {
	id, _ := uuid.Parse(call.Param("id"))
	return id
}

// waits reports whether it can be taken from its queue.
func (t *task) waits() bool { return t.State == taskwire.Idle && t.Performer == "" }

func (t *task) isFinished() bool { return !t.FinishedAt.IsZero() }

func (t *task) context() resource.Ref { return resource.Ref{Context: t.Context, ID: t.ContextID} }

// form points to the id of a part's form, which is "" until the part is saved.
func (t *task) form(part int) *string { return [...]*string{&t.InputForm, &t.WorkingForm}[part] }

func (t *task) why() *taskwire.Label {
	return orNil(taskwire.Label{Key: t.WhyKey, DisplayName: t.WhyName})
}

// enter ends whatever belonged to the state before.
func (t *task) enter(state taskwire.State, at time.Time) {
	if t.State == state {
		return
	}
	t.State, t.StateSince, t.PostponedUntil = state, at, time.Time{}
	t.BlockedBy, t.WhyKey, t.WhyName, t.Comment = "", "", "", ""
	if state == taskwire.Completed || state == taskwire.Cancelled {
		t.FinishedAt = at
	}
}

// giveTo changes the performer, who may be nobody. The task arrives idle, but a block stays.
func (t *task) giveTo(worker string, at time.Time) {
	if t.DeclinedBy, t.Performer = t.Performer, worker; t.Queue == "" {
		t.Responsible = worker
	}
	if t.State != taskwire.Blocked {
		t.enter(taskwire.Idle, at)
	}
}

// join puts it at the end of a queue, by a number that was drawn for that.
func (t *task) join(q *queue, number int64, at time.Time) {
	t.Queue, t.QueueOrder, t.Rank, t.ManualRank, t.EnteredAt = q.Key, q.Order, number, number, at
}

func orNil[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}

func timeOrNil(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.UTC())
}

// show leaves the record that it is about to the caller.
func (d *definition) show(t *task) taskwire.Task {
	shown := taskwire.Task{
		ID: t.ID, RowVersion: pg.Version(t.Version), Number: fmt.Sprint(d.NumberPrefix, t.Number), Definition: t.Definition, Mode: d.Mode,
		State: t.State, StateSince: t.StateSince.UTC(), Subject: t.Subject, Description: t.Description, DueAt: timeOrNil(t.DueAt),
		Priority: taskwire.Long(t.Priority), SubPriority: taskwire.Long(t.SubPriority), OwnerWorkerID: orNil(t.Owner), ResponsibleWorkerID: orNil(t.Responsible),
		Reason: t.why(), Comment: t.Comment, PostponedUntil: timeOrNil(t.PostponedUntil), Postponements: t.Postponements,
		CreatedAt: t.CreatedAt.UTC(), CreatedBy: t.CreatedBy, UpdatedAt: t.UpdatedAt.UTC(), FinishedAt: timeOrNil(t.FinishedAt),
	}
	if t.Queue != "" {
		shown.Queue, shown.ExecutorWorkerID, shown.QueueEnteredAt, shown.QueueManualRank = &t.Queue, orNil(t.Performer), timeOrNil(t.EnteredAt), new(taskwire.Long(t.ManualRank))
	}
	if t.State == taskwire.Completed {
		shown.Reason, shown.Outcome = nil, t.why()
	}
	return shown
}

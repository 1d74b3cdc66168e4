package tasks_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
	"github.com/purlin/purlin/tasks"
)

func old(key string, more ...Values) Values {
	return with(Values{
		"SourceKey": key, "Definition": "repair", "Queue": "shop", "ExecutorWorkerId": "w-tim", "CreatedBy": "dee", "Why": Values{"Key": "fixed"},
		"CreatedAt": "2020-01-01T08:00:00Z", "StartedAt": "2020-01-01T09:00:00Z", "FinishedAt": "2020-01-01T11:00:00Z",
	}, more...)
}

func (s *shop) imports(items ...Values) string {
	var outcomes []string
	for _, item := range Data[entitywire.BulkResult](s.Post("tasks/import", Values{"Items": items})).Items {
		outcome := string(item.Outcome)
		for _, problem := range item.Errors {
			outcome = cmp.Or(problem.Field, problem.Code)
		}
		outcomes = append(outcomes, outcome)
	}
	return strings.Join(outcomes, " ")
}

func TestImportingFinishedTasks(t *testing.T) {
	s := newShop(t)
	direct := func(size int) Values {
		return survey(Values{"Queue": "", "ExecutorWorkerId": "", "ResponsibleWorkerId": "w-bob", "Input": Values{"size": size}, "Working": Values{"hours": 2}})
	}
	s.configure("workers/w-tim", Values{"Inactive": true})
	Equal(t, "Created Created Unchanged Created Input.size Created FinishedAt CreatedBy State SourceKey ExecutorWorkerId", s.imports(
		old("a"), old("A", about(s.Archive(s.Create("site", nil)))), old("a"), old("b", direct(1)), old("c", direct(0)),
		old("d", Values{"State": "Cancelled", "ExecutorWorkerId": "", "StartedAt": nil}), old("e", Values{"FinishedAt": "2020-01-01T08:30:00Z"}),
		old("f", Values{"CreatedBy": "nobody"}), old("g", Values{"State": "Idle"}), old(""), old("h", Values{"ExecutorWorkerId": ""}),
	))
	entries := s.DB.Int(`SELECT count(*) FROM purlin.changes`)
	Equal(t, "Unchanged Unchanged tasks.import.sourceChanged", s.imports(old("a"), old("b", direct(1)), old("A")))
	Equal(t, []int{entries, 0}, []int{s.DB.Int(`SELECT count(*) FROM purlin.changes`), s.DB.Int(`SELECT count(*) FROM purlin.changes WHERE kind LIKE 'task.%' AND NOT quiet`)})

	done := Data[task](s.Get("tasks/import?Definition=repair&SourceKey=a"))
	var steps []string
	for _, e := range s.tim.history(done) {
		steps = append(steps, fmt.Sprint(e.Action, " ", e.ActorID, " ", e.Source, " ", e.At.Hour()))
	}
	Equal(t, []string{"Create dee Import 8", "Start tim Import 9", "Complete tim Import 11"}, steps)
	Equal(t, []any{"fixed", 7200.0}, []any{done.Outcome.Key, Data[taskwire.Timeline](s.dee.Get(pathOf(done) + "/timeline")).Executions[0].Seconds})
	Equal(t, "2", s.bob.part(Data[task](s.Get("tasks/import?Definition=survey&SourceKey=b")), "Working").Text("hours"))
	s.Get("tasks/import?Definition=survey&SourceKey=c").Fails(404, "tasks.notFound")

	many := make([]Values, tasks.MaxImported+1)
	for i := range many {
		many[i] = old(fmt.Sprint(i))
	}
	s.Post("tasks/import", Values{"Items": many}).Fails(400, "tasks.import.invalid@Items")
	Equal(t, tasks.MaxImported, strings.Count(s.imports(many[1:]...), "Created"))
}

func TestOneImportSentSeveralTimesAtOnce(t *testing.T) {
	s := newShop(t)
	items := make([]Values, 100)
	for i := range items {
		items[i] = old(fmt.Sprint(i % 90))
	}
	var outcomes string
	for _, a := range Together(4, func(int) *Answer { return s.Post("tasks/import", Values{"Items": items}) }) {
		outcomes += a.OK().Body
	}
	Equal(t, []int{90, 310}, []int{strings.Count(outcomes, `"Created"`), strings.Count(outcomes, `"Unchanged"`)})
}

package tasks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
	"github.com/purlin/purlin/tasks"
)

func TestTheLifeOfDirectWork(t *testing.T) {
	s := newShop(t)
	call := s.ann.direct("bob")
	Equal(t, "[C-1 Call back Direct Idle w-ann w-bob <nil> <nil>]",
		fmt.Sprint([]any{call.Number, call.Subject, call.Mode, call.State, *call.OwnerWorkerID, *call.ResponsibleWorkerID, call.ExecutorWorkerID, call.Queue}))
	s.ann.try(call, taskwire.Start).Fails(403, forbidden)
	s.tim.try(call, taskwire.Start).Fails(404, "tasks.notFound")
	s.bob.try(task{ID: call.ID}, taskwire.Start).Fails(400, "request.rowVersion.required@RowVersion")
	s.bob.try(call, taskwire.Stop).Fails(409, wrongState)

	var states []string
	for _, action := range []taskwire.Action{"Start", "Pause", "Resume", "Stop", "Start", "Pause", "ReturnToIdle", "Block", "Resolve", "Postpone", "ReturnFromPostponementAndStart", "Complete"} {
		before := call
		call = s.bob.do(call, action)
		states = append(states, string(call.State))
		Equal(t, 409, s.bob.try(before, action).Status)
	}
	Equal(t, "InProgress Paused InProgress Idle InProgress Paused Idle Blocked Idle Postponed InProgress Completed", strings.Join(states, " "))
	s.ann.try(call, taskwire.Cancel).Fails(409, wrongState)

	timeline := Data[taskwire.Timeline](s.ann.Get(pathOf(call) + "/timeline"))
	Equal(t, []int{4, 4, 1, 0}, []int{len(timeline.Executions), len(timeline.Interruptions), len(timeline.Assignments), len(timeline.Residences)})
	Equal(t, []any{call.CreatedAt, *call.FinishedAt, "bob"}, []any{timeline.Assignments[0].Since, *timeline.Assignments[0].Until, timeline.Executions[0].ActorID})
	first := Data[wire.Page[taskwire.Entry]](s.ann.Get(pathOf(call) + "/history?Limit=12"))
	rest := Data[wire.Page[taskwire.Entry]](s.ann.Get(pathOf(call) + "/history?Cursor=" + *first.NextCursor))
	Equal(t, []any{taskwire.Complete, taskwire.Create, 1, true}, []any{first.Items[0].Action, rest.Items[0].Action, len(rest.Items), rest.NextCursor == nil})
}

func TestWhatACreateNeeds(t *testing.T) {
	s := newShop(t)
	secret := s.Create("site", Values{"secret": true})
	for want, more := range map[string]Values{
		"tasks.runtime.member.required@ResponsibleWorkerId": {"ResponsibleWorkerId": ""},
		"tasks.runtime.worker.invalid@ResponsibleWorkerId":  {"ResponsibleWorkerId": "nobody"},
		"tasks.runtime.worker.invalid@OwnerWorkerId":        {"OwnerWorkerId": "nobody"},
		"tasks.runtime.queue.required@Queue":                {"Definition": "repair"},
		"tasks.runtime.queue.notAdmitted@Queue":             {"Definition": "repair", "Queue": "none"},
		"tasks.runtime.member.unused@Queue":                 {"Queue": "shop"},
		"tasks.runtime.member.unused@Input":                 {"Input": Values{"size": 1}},
		"tasks.runtime.member.required@Subject":             {"Definition": "survey", "Subject": " "},
		"tasks.runtime.member.unused@DueAt":                 {"Definition": "survey", "Subject": "a", "DueAt": "2030-01-01T00:00:00Z"},
		"tasks.runtime.text.invalid@Subject":                {"Subject": "two\nlines"},
		"tasks.runtime.text.invalid@Subject ":               {"Subject": strings.Repeat("é", tasks.MaxSubject+1)},
		"tasks.runtime.text.invalid@Description":            {"Description": strings.Repeat("é", tasks.MaxDescription+1)},
		"tasks.runtime.time.invalid@DueAt":                  {"DueAt": "0999-01-01T00:00:00Z"},
		"tasks.runtime.context.invalid@Context":             about(secret),
		"tasks.runtime.context.invalid@Context ":            about(s.Archive(s.Create("site", nil))),
		"tasks.runtime.context.invalid@Context  ":           about(Record{Entity: "none", ID: secret.ID}),
	} {
		s.ann.tryDirect("bob", more).Fails(422, strings.TrimSpace(want))
	}
	s.ann.direct("bob", Values{"Subject": strings.Repeat("é", tasks.MaxSubject), "Description": strings.Repeat("é", tasks.MaxDescription)})
	s.ann.tryDirect("bob", Values{"Definition": "none"}).Fails(404, "tasks.definition.notFound@Definition")
	s.dee.tryDirect("bob").Fails(403, forbidden)
	s.dee.tryQueued("a", Values{"Queue": "yard"}).Fails(403, forbidden)
	Equal(t, (*string)(nil), s.dee.queued("a").OwnerWorkerID)

	s.configure("task-definitions/call", Values{"Workers": []string{"w-tim"}})
	s.ann.tryDirect("bob").Fails(422, "tasks.runtime.worker.invalid@ResponsibleWorkerId")
	s.ann.direct("tim")
	s.ann.direct("tim")
	s.ann.tryDirect("tim").Fails(409, "tasks.runtime.capacity.assigned")
	s.configure("task-definitions/call", Values{"Inactive": true})
	s.ann.tryDirect("tim").Fails(409, "tasks.runtime.definition.inactive@Definition")

	s.configure("task-definitions/repair", Values{"Responsible": "Required"})
	s.ann.tryQueued("a").Fails(422, "tasks.runtime.member.required@ResponsibleWorkerId")
	managed := s.ann.queued("a", Values{"ResponsibleWorkerId": "w-tim"}) // To manage is not to perform, so it takes no room.
	s.tim.try(managed, taskwire.Start).Fails(403, forbidden)
	s.configure("task-definitions/repair", Values{"Responsible": "None"})
	s.ann.tryQueued("a", Values{"ResponsibleWorkerId": "w-bob"}).Fails(422, "tasks.runtime.member.unused@ResponsibleWorkerId")
}

func TestReasonsAndOutcomesKeepTheirNames(t *testing.T) {
	s := newShop(t)
	survey := s.ann.do(s.ann.direct("ann", Values{"Definition": "survey", "Subject": "Roof"}), taskwire.Start)
	option := s.ann.option(survey, taskwire.Pause)
	Equal(t, []any{true, 2}, []any{option.ReasonRequired, len(option.Choices)})
	s.ann.try(survey, taskwire.Pause).Fails(422, "tasks.runtime.choice.invalid@ReasonKey").Says("lunch")
	s.ann.try(survey, taskwire.Cancel, Values{"ReasonKey": "lunch"}).Fails(422, "tasks.runtime.choice.invalid@ReasonKey")
	s.ann.try(survey, taskwire.Block, Values{"ReasonKey": "lunch"}).Fails(422, "tasks.runtime.choice.invalid@ReasonKey")
	s.ann.try(survey, taskwire.Pause, Values{"ReasonKey": "other"}).Fails(422, "tasks.runtime.reasonRequired@Comment")
	s.ann.try(survey, taskwire.Postpone).Fails(409, "tasks.runtime.postponement.notAllowed")
	survey = s.ann.do(s.ann.do(survey, taskwire.Pause, Values{"ReasonKey": "lunch"}, commented), taskwire.Resume)

	s.ann.try(survey, taskwire.Complete, Values{"Outcome": "done"}).Fails(409, "tasks.runtime.working.required")
	survey = Data[task](s.ann.edit(survey, "Working", "0", Values{"hours": 2}))
	s.ann.try(survey, taskwire.Complete).Fails(422, "tasks.runtime.choice.invalid@Outcome")
	survey = s.ann.do(survey, taskwire.Complete, Values{"Outcome": "done"})

	s.configure("task-definitions/survey", Values{"Reasons": nil, "Outcomes": []Values{{"Key": "done", "DisplayName": "Renamed"}}})
	pause := Data[taskwire.Timeline](s.ann.Get(pathOf(survey) + "/timeline")).Interruptions[0]
	Equal(t, []string{"At lunch", "A test", "All done", "All done"}, []string{pause.Reason.DisplayName, pause.Comment, s.ann.last(survey).Outcome.DisplayName, s.ann.get(survey).Outcome.DisplayName})
}

func TestPostponing(t *testing.T) {
	s := newShop(t)
	first, second := s.tim.do(s.dee.queued("a"), taskwire.Take), s.tim.do(s.dee.queued("b"), taskwire.TakeAndStart)
	s.admin.try(s.dee.queued("c"), taskwire.Postpone).Fails(409, "tasks.runtime.executor.required")
	put := s.tim.do(first, taskwire.Postpone)
	Equal(t, []any{put.UpdatedAt.Add(time.Hour), "tim", *first.QueueManualRank}, []any{*put.PostponedUntil, executorOf(put), *put.QueueManualRank})
	Equal(t, &taskwire.Postponement{Seconds: 3600, Attempts: 1}, Data[taskwire.Options](s.tim.Get(pathOf(put)+"/options")).Postponement)
	s.tim.try(second, taskwire.Postpone).Fails(409, "tasks.runtime.capacity.postponed")
	s.tim.try(put, taskwire.ReturnFromPostponementAndStart).Fails(409, "tasks.runtime.capacity.executing")

	Equal(t, []bool{false, true}, []bool{s.tim.option(put, taskwire.ReturnFromPostponement).ReasonRequired, s.dee.option(put, taskwire.ReturnFromPostponement).ReasonRequired})
	s.dee.try(put, taskwire.ReturnFromPostponement).Fails(422, "tasks.runtime.reasonRequired@Comment")
	s.dee.try(put, taskwire.ReturnFromPostponementAndStart, commented).Fails(403, forbidden)
	put = s.tim.do(s.tim.do(s.dee.do(put, taskwire.ReturnFromPostponement, commented), taskwire.Postpone), taskwire.ReturnFromPostponement)
	s.tim.try(put, taskwire.Postpone).Fails(409, "tasks.runtime.postponement.notAllowed")

	s.configure("task-queues/shop", Values{"MaxPostponed": 1})
	s.bob.do(s.bob.do(s.dee.queued("d"), taskwire.Take), taskwire.Postpone)
	s.bob.do(s.bob.direct("bob"), taskwire.Postpone)
	s.bob.try(s.bob.do(s.dee.queued("e"), taskwire.Take), taskwire.Postpone).Fails(409, "tasks.runtime.capacity.postponed")
}

func TestTimesComeAfterARestart(t *testing.T) {
	s := newShop(t)
	put := s.bob.do(s.bob.direct("bob"), taskwire.Postpone)
	due, later := s.bob.direct("bob", Values{"DueAt": time.Now().Add(time.Minute)}), s.bob.direct("bob", Values{"DueAt": time.Now().Add(2 * time.Hour)})
	s.bob.do(s.bob.direct("bob", Values{"DueAt": time.Now().Add(time.Minute)}), taskwire.Complete)
	Equal(t, nil, s.Host.Stop())
	s.ahead.Store(int64(59 * time.Minute))
	s.Another(s.options)
	bob := desk{s.bob.At(s.Another(s.options).URL)}
	fallen := func(n int) (ids []any) {
		pgtest.Eventually(t, "tasks to fall due", func() bool { return len(bob.Feed("", "Types=task.FallDue").Items) >= n })
		for _, event := range bob.Feed("", "Types=task.FallDue").Items {
			ids = append(ids, event.Resource.ID)
		}
		return ids
	}
	Equal(t, []any{due.ID}, fallen(1))
	Equal(t, []any{taskwire.Postponed, "1"}, []any{bob.get(put).State, bob.get(due).RowVersion})

	s.ahead.Store(int64(61 * time.Minute))
	pgtest.Eventually(t, "the task to return", func() bool { return bob.get(put).State == taskwire.Idle })
	entry := bob.last(put)
	Equal(t, []any{taskwire.AutoReturn, "system", "3"}, []any{entry.Action, entry.ActorID, entry.RowVersion})
	bob.do(later, taskwire.ChangeDueDate, Values{"DueAt": time.Now()})
	Equal(t, []any{due.ID, later.ID}, fallen(2))
	bob.do(due, taskwire.ChangeDueDate, Values{"DueAt": time.Now()})
	Equal(t, []any{due.ID, later.ID, due.ID}, fallen(3))
}

func TestAReplayIsFilteredByTodaysAccess(t *testing.T) {
	s := newShop(t)
	call := s.ann.direct("bob")
	keyed := desk{s.bob.Key("k")}
	started := keyed.try(call, taskwire.Start).OK()
	s.bob.do(Data[task](started), taskwire.Stop)
	again := keyed.try(call, taskwire.Start)
	Equal(t, []any{true, started.Body}, []any{again.Replayed(), again.Body})
	keyed.try(call, taskwire.Start, commented).Fails(409, "security.idempotency.keyReuse")

	handing, call := desk{s.bob.Key("h")}, s.bob.get(call)
	s.bob.try(call, taskwire.HandOff, to("tim")).Fails(422, "tasks.runtime.reasonRequired@Reason")
	for _, a := range []*Answer{handing.try(call, taskwire.HandOff, to("tim", because)), handing.try(call, taskwire.HandOff, to("tim", because)), keyed.try(task{ID: call.ID, RowVersion: "1"}, taskwire.Start)} {
		Equal(t, (*task)(nil), Data[*task](a))
	}
	Equal(t, []any{"w-tim", 4}, []any{*s.tim.get(call).ResponsibleWorkerID, len(s.tim.history(call))})

	answers := Together(8, func(int) *Answer { return desk{s.ann.Key("once")}.tryQueued("once") })
	Equal(t, []any{map[int]int{200: 8}, "once"}, []any{Statuses(answers), s.ann.available()})
}

func TestTheCreateGrantGoesByTheNewTasksPeople(t *testing.T) {
	s := newShop(t)
	s.configure("task-definitions/call", Values{"Grants": []Values{{"Allow": []string{"Create"}, "To": []string{"Responsible"}}}})
	s.ann.direct("ann")
	s.ann.tryDirect("bob").Fails(403, forbidden)
	s.configure("task-definitions/call", Values{"Grants": []Values{{"Allow": []string{"Create"}, "To": []string{"Owner"}}}})
	s.ann.direct("bob")
	s.ann.tryDirect("bob", Values{"OwnerWorkerId": "w-tim"}).Fails(403, forbidden)
	s.dee.tryQueued("a", Values{"Queue": ""}).Fails(422, "tasks.runtime.queue.required@Queue")
}

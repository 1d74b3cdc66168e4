package tasks_test

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
	"github.com/purlin/purlin/tasks"
)

const notCandidate = "tasks.runtime.queue.notCandidate"

func TestTakingExactlyTheNamedTask(t *testing.T) {
	s := newShop(t)
	a, b, c := s.dee.queued("a"), s.dee.queued("b"), s.dee.queued("c")
	Equal(t, []any{taskwire.Idle, "", a.CreatedAt}, []any{a.State, executorOf(a), *a.QueueEnteredAt})
	s.dee.try(a, taskwire.Take).Fails(403, forbidden)
	s.admin.try(a, taskwire.TakeAndStart).Fails(403, forbidden)
	s.bob.try(a, taskwire.Take, Values{"Queue": "yard"}).Fails(409, notCandidate)

	taken := s.tim.do(b, taskwire.TakeAndStart)
	Equal(t, []any{taskwire.InProgress, "tim", "a c"}, []any{taken.State, executorOf(taken), s.bob.available()})
	Equal(t, 409, s.bob.try(b, taskwire.Take).Status)
	s.bob.try(taken, taskwire.Take).Fails(409, notCandidate)
	s.tim.try(a, taskwire.TakeAndStart).Fails(409, "tasks.runtime.capacity.executing")
	Equal(t, taskwire.Idle, s.tim.do(a, taskwire.Take).State)
	s.tim.try(c, taskwire.Take).Fails(409, "tasks.runtime.capacity.assigned")
	s.tim.next("shop", false).Fails(409, "tasks.runtime.capacity.assigned")

	s.configure("task-definitions/repair", Values{"Grants": []Values{{"Allow": []string{"Start"}, "Roles": []string{"lead"}}}})
	s.bob.try(c, taskwire.TakeAndStart).Fails(403, forbidden)
	Equal(t, "c", Data[task](s.bob.next("shop", false)).Subject)
	s.bob.next("shop", false).Fails(409, "tasks.runtime.queue.empty")
	s.dee.next("shop", false).Fails(403, forbidden)
	s.dee.next("yard", false).Fails(404, "tasks.queue.notFound")
}

func TestOrdersAndCandidates(t *testing.T) {
	s := newShop(t)
	a := s.dee.queued("a", Values{"Priority": math.MinInt64})
	b := s.dee.queued("b", Values{"Priority": "9223372036854775807", "DueAt": "2040-01-02T00:00:00Z"})
	s.dee.queued("c", Values{"Priority": 5, "DueAt": "2040-01-01T00:00:00Z"})
	d := s.dee.queued("d", Values{"Priority": 5, "SubPriority": 1})
	Equal(t, "9223372036854775807", Data[Values](s.dee.Get(pathOf(b)))["Priority"])
	s.dee.tryQueued("e", Values{"Priority": "9223372036854775808"}).Fails(400, "request.malformed@Priority")
	s.dee.do(d, taskwire.ChangeRank, Values{"QueueManualRank": -1})
	for order, want := range map[string]string{"Entry": "a b c d", "Priority": "b d c a", "DueAt": "c b a d", "Manual": "d a b c"} {
		s.configure("task-queues/shop", Values{"Order": order})
		Equal(t, []string{want, want}, []string{s.bob.available(), s.dee.subjects(Values{"Queue": "shop", "Sort": "Queue"})})
	}
	for sort, want := range map[string]string{"": "d c b a", "QueueEntry": "a b c d", "Priority": "a c d b", "-Priority": "b d c a", "-DueAt": "d a b c"} {
		Equal(t, want, s.bob.subjects(Values{"Sort": sort}))
	}
	Equal(t, []string{"c", "b", "b", ""}, []string{
		s.bob.subjects(Values{"DueFrom": "2040-01-01T00:00:00Z", "DueTo": "2040-01-02T00:00:00Z"}), s.bob.subjects(Values{"Search": "B"}), s.bob.subjects(Values{"Search": b.Number}), s.dee.available(),
	})
	for member, request := range map[string]Values{"Sort": {"Sort": "Queue"}, "Scope": {"Scope": "Available"}, "States": {"States": []string{"Done"}}} {
		s.bob.Post("tasks/query", request).Fails(400, "tasks.query.invalid@"+member)
	}

	s.configure("task-queues/shop", Values{"Order": "Entry", "Acquisition": "First"})
	count := Data[wire.Page[task]](s.bob.Post("tasks/query", Values{"Scope": "Available", "Queue": "shop", "Count": true})).TotalCount
	Equal(t, []any{"a", "", int64(1), notCandidate}, []any{s.bob.available(), s.bob.available(Values{"Search": "b"}), *count, s.bob.option(b, taskwire.Take).Code})
	s.bob.try(b, taskwire.Take).Fails(409, notCandidate)
	s.bob.do(a, taskwire.Take)
	s.configure("task-queues/shop", Values{"Acquisition": "Last"})
	Equal(t, []string{"d", "d", "c", "a d"}, []string{s.bob.available(), Data[task](s.bob.next("shop", true)).Subject, s.bob.available(), s.bob.subjects(Values{"Mine": true, "Sort": "Number"})})
}

func TestDispatching(t *testing.T) {
	s := newShop(t)
	const needsReason, noOverride = "tasks.runtime.executor.reasonRequired@Reason", "tasks.runtime.capacity.overrideNotAllowed@CapacityOverride"
	lead, nobody, override := desk{s.User("lee", "lead")}, Values{"ClearAssignment": true}, Values{"CapacityOverride": true}
	a := s.ann.queued("a")
	s.ann.try(a, taskwire.AssignExecutor, to("bob")).Fails(403, forbidden)
	s.dee.try(a, taskwire.AssignExecutor).Fails(400, "tasks.runtime.assignment.invalid@WorkerId")
	s.hire("out", "")
	s.dee.try(a, taskwire.AssignExecutor, to("out")).Fails(422, "tasks.runtime.worker.invalid@WorkerId")
	a = s.dee.do(a, taskwire.AssignExecutor, to("bob"))
	Equal(t, a, s.dee.do(a, taskwire.AssignExecutor, to("bob")))
	s.dee.try(a, taskwire.AssignExecutor, to("ann")).Fails(422, needsReason)
	s.dee.try(a, taskwire.AssignExecutor, nobody).Fails(422, needsReason)

	for _, step := range [][2]string{{"Start", "Idle"}, {"Postpone", "Idle"}, {"Block", "Blocked"}} {
		a = lead.do(s.bob.do(a, taskwire.Action(step[0])), taskwire.AssignExecutor, nobody, because)
		Equal(t, []any{step[1], "", true}, []any{string(a.State), executorOf(a), a.PostponedUntil == nil})
		a = s.dee.do(a, taskwire.AssignExecutor, to("bob"))
	}
	a = s.dee.do(s.bob.do(a, taskwire.Resolve), taskwire.Block)
	s.bob.try(a, taskwire.Resolve).Fails(403, forbidden) // He did not report this one.
	a = s.ann.do(s.ann.do(a, taskwire.AssignResponsible, to("tim")), taskwire.AssignOwner, to("out"))
	Equal(t, "bob", executorOf(s.tim.do(a, taskwire.Resolve)))

	s.ann.direct("tim")
	s.ann.direct("tim")
	b := s.ann.queued("b")
	s.dee.try(b, taskwire.AssignExecutor, to("tim", because)).Fails(409, "tasks.runtime.capacity.assigned")
	s.dee.try(b, taskwire.AssignExecutor, to("tim", override)).Fails(422, needsReason)
	lead.try(b, taskwire.AssignExecutor, to("tim", override, because)).Fails(403, noOverride)
	s.configure("task-queues/shop", Values{"Dispatchers": []string{"dee", "w-tim"}})
	s.tim.try(b, taskwire.AssignExecutor, to("tim", override, because)).Fails(403, noOverride)
	Equal(t, &taskwire.Override{Assigned: 2, Limit: 2}, s.dee.last(s.dee.do(b, taskwire.AssignExecutor, to("tim", override, because))).Override)
	s.configure("worker-profiles/tight", Values{"AllowOverride": false})
	s.dee.try(s.ann.queued("c"), taskwire.AssignExecutor, to("tim", override, because)).Fails(403, noOverride)

	var loads []string
	for _, w := range Data[wire.Page[taskwire.Workload]](lead.Get("task-queues/shop/workload")).Items {
		loads = append(loads, fmt.Sprint(w.WorkerID, " ", w.Assigned, w.Overloaded))
	}
	Equal(t, []string{"w-ann 0 false", "w-bob 1 false", "w-tim 3 true"}, loads)
	s.bob.Get("task-queues/shop/workload").Fails(404, "tasks.queue.notFound")
	Equal(t, []taskwire.QueueOutline{{Key: "shop", State: "Active", Order: "Entry", Acquisition: "Any", Unfinished: 3, CanDispatch: true, CanViewWorkload: true}},
		Data[wire.Page[taskwire.QueueOutline]](s.dee.Get("task-queues")).Items)
}

func TestReturningAndTransferring(t *testing.T) {
	s := newShop(t)
	a := s.bob.do(s.dee.queued("a"), taskwire.TakeAndStart)
	s.dee.queued("b")
	s.dee.try(a, taskwire.ReturnToQueue, commented).Fails(403, forbidden)
	s.bob.try(a, taskwire.ReturnToQueue).Fails(422, "tasks.runtime.reasonRequired@Comment")
	a = s.bob.do(a, taskwire.ReturnToQueue, commented)
	Equal(t, "a b", s.ann.available())

	s.configure("task-definitions/repair", Values{"Grants": []Values{{"Allow": []string{"View"}, "To": []string{"Dispatcher"}}}})
	a = s.bob.do(s.bob.do(a, taskwire.Take), taskwire.Block)
	Equal(t, "b", s.tim.subjects(nil))
	Equal(t, (*task)(nil), Data[*task](s.bob.try(a, taskwire.ReturnToQueue, commented)))
	a = s.dee.do(s.dee.get(a), taskwire.Resolve)

	s.dee.try(a, taskwire.Transfer, Values{"Queue": "yard"}).Fails(422, "tasks.runtime.reasonRequired@Reason")
	s.admin.queued("c", Values{"Queue": "yard"})
	s.dee.try(s.tim.do(a, taskwire.Take), taskwire.Transfer, Values{"Queue": "yard"}, because).OK()
	Equal(t, "c a", s.bob.available(Values{"Queue": "yard"}))
	stays := Data[taskwire.Timeline](s.ann.Get(pathOf(a) + "/timeline")).Residences
	Equal(t, []any{"shop", "yard", *stays[0].Until, true}, []any{stays[0].Queue, stays[1].Queue, *s.ann.get(a).QueueEnteredAt, stays[1].Until == nil})
	s.bob.try(s.bob.do(s.bob.get(a), taskwire.Take), taskwire.ReturnToQueue, commented).Fails(409, "tasks.runtime.queue.returnNotAllowed")
}

func TestAQueueDrainsBeforeItIsInactive(t *testing.T) {
	s := newShop(t)
	s.dee.queued("a")
	s.tryConfigure("task-queues/shop", Values{"State": "Inactive"}).Fails(409, "tasks.configuration.inUse@State")
	s.configure("task-queues/shop", Values{"State": "Draining"})
	s.dee.tryQueued("b").Fails(409, "tasks.runtime.queue.notAccepting@Queue")
	s.ann.try(s.admin.queued("c", Values{"Queue": "yard"}), taskwire.Transfer, Values{"Queue": "shop"}, because).Fails(409, "tasks.runtime.queue.notAccepting@Queue")
	s.bob.do(Data[task](s.bob.next("shop", true)), taskwire.Complete)
	s.configure("task-queues/shop", Values{"State": "Inactive"})
	s.Do(http.MethodDelete, "admin/task-queues/shop", nil).Fails(409, "tasks.configuration.inUse")
}

func TestAutomaticAssignment(t *testing.T) {
	s := newShop(t)
	executors := func(tasks ...task) string {
		var names []string
		for _, one := range tasks {
			pgtest.Eventually(t, "an executor", func() bool { return executorOf(s.dee.get(one)) != "" })
			names = append(names, executorOf(s.dee.get(one)))
		}
		return strings.Join(names, " ")
	}
	some := func(n int) (tasks []task) {
		for range n {
			tasks = append(tasks, s.dee.queued("a"))
		}
		return tasks
	}
	backlog := some(4)
	s.configure("task-queues/shop", Values{"Assignment": "RoundRobin"})
	Equal(t, "ann bob tim ann bob tim ann bob ann", executors(append(backlog, some(5)...)...))
	s.configure("task-queues/shop", Values{"Assignment": "LeastLoaded"})
	s.ann.direct("ann")
	Equal(t, "bob bob ann", executors(some(3)...))

	s.bob.do(s.bob.get(backlog[1]), taskwire.ReturnToQueue, commented) // He has least, but has just declined it.
	Equal(t, "ann", executors(backlog[1]))
	s.configure("workers/w-ann", Values{"Inactive": true})
	s.Do(http.MethodPatch, "admin/users/bob", Values{"RowVersion": Data[Values](s.Get("admin/users/bob"))["RowVersion"], "Blocked": true}).OK()
	waiting := s.dee.queued("waiting")
	s.tim.do(s.tim.get(backlog[2]), taskwire.Complete)
	Equal(t, []any{"tim", taskwire.AutoAssign}, []any{executors(waiting), s.dee.last(waiting).Action})
}

func TestSearchingTasks(t *testing.T) {
	s := newShop(t)
	s.Post("admin/task-definitions", Values{"Key": "chore", "NumberPrefix": "C"}).OK()
	call, chore := s.ann.direct("bob", Values{"Subject": "Élan", "Description": "ΟΔΟΣ größer"}), s.ann.direct("bob", Values{"Definition": "chore", "Subject": "Sweep"})
	Equal(t, []string{"C-1", "C2"}, []string{call.Number, chore.Number})
	for search, want := range map[string]string{
		"élan": "Élan", "ÉLAN οδος GRÖßER": "Élan", "élan sweep": "", "%": "", "(.*\\": "", "***[": "", "c-1": "Élan", "1": "Élan", "C2 SWEEP": "Sweep", "C-2": "", "C1": "",
	} {
		Equal(t, search+": "+want, search+": "+s.bob.subjects(Values{"Search": search}))
	}
	for _, longest := range []string{strings.Repeat("é", tasks.MaxSearchLength), strings.Repeat("q ", tasks.MaxSearchWords)} {
		Equal(t, "", s.bob.subjects(Values{"Search": longest}))
		s.bob.Post("tasks/query", Values{"Search": longest + "q"}).Fails(400, "tasks.query.invalid@Search")
	}
}

func TestAChangeOfRankNeedsOne(t *testing.T) {
	s := newShop(t)
	a := s.dee.queued("a")
	s.dee.try(a, taskwire.ChangeRank).Fails(422, "tasks.runtime.member.required@QueueManualRank")
	Equal(t, taskwire.Long(0), *s.dee.do(a, taskwire.ChangeRank, Values{"QueueManualRank": 0}).QueueManualRank)
}

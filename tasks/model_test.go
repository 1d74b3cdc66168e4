package tasks_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// modelled is a task of the queue shop under the default grants, as the manual describes it. The dispatcher created it.
type modelled struct {
	task
	state, executor, reporter string
	postponements             int
}

type model []*modelled

// count returns how many unfinished tasks a worker has, in a state or with "" in any.
func (m model) count(worker, state string) (n int) {
	for _, t := range m {
		if t.executor == worker && t.state != "Completed" && t.state != "Cancelled" && (state == "" || t.state == state) {
			n++
		}
	}
	return n
}

func (m model) waiting() (subjects []string) {
	for _, t := range m {
		if t.state == "Idle" && t.executor == "" {
			subjects = append(subjects, t.Subject)
		}
	}
	return subjects
}

// after returns the task as a command leaves it, whether the command is open to the user at all, and whether it is accepted.
func (m model) after(t modelled, user, command, other string) (_ modelled, offered, accepted bool) {
	in := func(states string) bool { return slices.Contains(strings.Fields(states), t.state) }
	own, dispatcher, open := user == t.executor, user == "dee", !in("Completed Cancelled")
	hasRoom := func(worker string) bool { return worker != "tim" || m.count("tim", "") < 2 }
	canStart := user != "tim" || m.count("tim", "InProgress") < 1
	isFirst := len(m.waiting()) > 0 && m.waiting()[0] == t.Subject
	give := func(worker string) {
		if t.executor != worker && t.state != "Blocked" {
			t.state = "Idle"
		}
		t.executor = worker
	}
	accepted = true
	switch command {
	case "Start":
		offered, t.state = own && in("Idle") && canStart, "InProgress"
	case "Stop":
		offered, t.state = own && in("InProgress"), "Idle"
	case "Pause":
		offered, t.state = own && in("InProgress"), "Paused"
	case "Resume":
		offered, t.state = own && in("Paused") && canStart, "InProgress"
	case "ReturnToIdle":
		offered, t.state = own && in("Paused"), "Idle"
	case "Block":
		offered, t.state, t.reporter = (own || dispatcher) && in("Idle InProgress Paused"), "Blocked", user
	case "Resolve":
		offered, t.state = (dispatcher || user == t.reporter) && in("Blocked"), "Idle"
	case "Postpone":
		offered = own && in("Idle InProgress Paused") && t.postponements < 2 && (user != "tim" || m.count("tim", "Postponed") < 1)
		t.state, t.postponements = "Postponed", t.postponements+1
	case "ReturnFromPostponement":
		offered, t.state = (own || dispatcher) && in("Postponed"), "Idle"
	case "ReturnFromPostponementAndStart":
		offered, t.state = own && in("Postponed") && canStart, "InProgress"
	case "Complete":
		offered, t.state = own && in("Idle InProgress Paused"), "Completed"
	case "Cancel":
		offered, t.state = dispatcher && open, "Cancelled"
	case "Take":
		offered, t.executor = !dispatcher && isFirst && hasRoom(user), user
	case "TakeAndStart":
		offered, t.executor, t.state = !dispatcher && isFirst && hasRoom(user) && canStart, user, "InProgress"
	case "ReturnToQueue":
		offered = own && open
		give("")
	case "AssignExecutor", "HandOff":
		offered, accepted = open && (dispatcher && command == "AssignExecutor" || own && command == "HandOff"), other == t.executor || hasRoom(other)
		give(other)
	}
	return t, offered, offered && accepted
}

func TestRandomCommandsAgreeWithAModel(t *testing.T) {
	s := newShop(t)
	s.configure("task-queues/shop", Values{"Acquisition": "First"})
	desks, users := map[string]desk{"ann": s.ann, "bob": s.bob, "tim": s.tim, "dee": s.dee}, []string{"ann", "bob", "tim", "tim", "dee"}
	commands := strings.Fields(`Start Stop Pause Resume ReturnToIdle Block Resolve Postpone ReturnFromPostponement ReturnFromPostponementAndStart
		Complete Cancel Take TakeAndStart ReturnToQueue AssignExecutor HandOff`)
	random, succeeded := rand.New(rand.NewPCG(8, 1)), map[string]int{}
	var m model
	for step := range 600 {
		if step%7 == 0 {
			m = append(m, &modelled{task: s.dee.queued(fmt.Sprint("t", step)), state: "Idle"})
		}
		var one *modelled
		var user, other string
		command := commands[random.IntN(len(commands))]
		for range 1 + 200*min(1, step%4) { // Three in four go to a task and a user that the model takes, if there are such.
			one, user, other = m[random.IntN(len(m))], users[random.IntN(len(users))], users[random.IntN(4)]
			if _, offered, _ := m.after(*one, user, command, other); offered {
				break
			}
		}
		request := Values{}
		if command == "AssignExecutor" || command == "HandOff" {
			request = to(other, because)
		} else if !strings.HasPrefix(command, "Take") {
			request = commented
		}
		want, offered, accepted := m.after(*one, user, command, other)
		option := desks[user].option(one.task, taskwire.Action(command))
		a := desks[user].try(one.task, taskwire.Action(command), request)
		if option.Enabled != offered || (a.Status == 200) != accepted || !offered && a.Errors[0].Code != option.Code {
			t.Fatalf("Step %d, %s by %s to %s on %+v: the model says %v and %v, the option %+v, and the host %s", step, command, user, other, *one, offered, accepted, option, a.Body)
		} else if accepted {
			*one, succeeded[command] = want, succeeded[command]+1
			one.task = Data[task](a)
			Equal(t, []string{want.state, want.executor}, []string{string(one.State), executorOf(one.task)})
		}
		if step%20 == 0 {
			Equal(t, strings.Join(m.waiting()[:min(1, len(m.waiting()))], ""), s.bob.available())
		}
	}
	Equal(t, len(commands), len(succeeded))
	for _, one := range m {
		Equal(t, one.task, s.dee.get(one.task))
	}
}

// Lists decide in SQL who sees what, and gets and events in Go.
func TestEveryPathShowsTheSameTasks(t *testing.T) {
	s := newShop(t)
	random, workers := rand.New(rand.NewPCG(8, 2)), []string{"ann", "bob"}
	desks := []desk{s.ann, s.bob, s.tim, s.dee, {s.User("sam")}, {s.User("lee", "lead")}}
	var all []task
	for n := range 16 {
		people := Values{"OwnerWorkerId": "w-" + workers[random.IntN(2)], "Subject": fmt.Sprint(n)}
		if by := []desk{s.admin, s.ann, s.tim}[n%3]; n%4 == 0 {
			all = append(all, by.direct(workers[random.IntN(2)], people))
		} else if made := by.queued("", people, Values{"Queue": []string{"shop", "yard"}[random.IntN(2)], "ResponsibleWorkerId": []string{"", "w-tim"}[random.IntN(2)]}); n%2 == 0 {
			all = append(all, s.bob.do(made, taskwire.Take))
		} else {
			all = append(all, made)
		}
	}
	for _, party := range []string{"Creator", "Owner", "Responsible", "Performer", "Dispatcher", "Pool", "Worker"} {
		s.configure("task-definitions/repair", Values{"Grants": []Values{{"Allow": []string{"View"}, "To": []string{party}}}})
		for _, d := range desks {
			var got, told []string
			created := d.Feed("", "Types=task.Create").Items
			for _, one := range all {
				if d.Get(pathOf(one)).Status == 200 {
					got = append(got, one.Subject)
				}
				if slices.ContainsFunc(created, func(e eventwire.Event) bool { return e.Resource.ID == one.ID }) {
					told = append(told, one.Subject)
				}
			}
			Equal(t, []any{got, strings.Join(got, " ")}, []any{told, d.subjects(Values{"Sort": "Number", "Limit": 100})})
		}
		Equal(t, []int{0, 12}, []int{len(desks[4].list(nil)), len(desks[5].list(nil))})
	}
}

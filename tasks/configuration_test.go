package tasks_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/taskwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

// replacing returns the office with other content in one file.
func replacing(name, content string) map[string]string {
	files := maps.Clone(office)
	files[name] = content
	return files
}

const inUse = "tasks.configuration.inUse"

func TestMistakesAreNamed(t *testing.T) {
	s := newShop(t)
	for _, c := range []struct {
		kind, member string
		item         Values
	}{
		{"worker-profiles", "MaxAssigned", Values{"MaxAssigned": -1}},
		{"task-queues", "Definitions", Values{"Definitions": []string{"call"}}},
		{"task-queues", "Acquisition", Values{"Acquisition": "Random"}},
		{"task-queues", "Profiles", Values{"Profiles": []string{"none"}}},
		{"task-definitions", "Input", Values{"Input": "none"}},
		{"task-definitions", "Working", Values{"Input": "order", "Working": "order"}},
		{"task-definitions", "Contexts", Values{"Contexts": []string{"form:order"}}},
		{"task-definitions", "Administrators", Values{"Administrators": []string{"none"}}},
		{"task-definitions", "Grants[0].Allow", Values{"Grants": []Values{{"Allow": []string{"Take"}}}}},
		{"task-definitions", "Grants[0].To", Values{"Grants": []Values{{"Allow": []string{"View"}, "To": []string{"lead"}}}}},
		{"task-definitions", "Reasons[0].For", Values{"Reasons": []Values{{"Key": "a", "For": []string{"Start"}}}}},
		{"task-definitions", "Postponement", Values{"Postponement": Values{"Seconds": 1, "Attempts": 0}}},
		{"task-forms", "Fields[0].Type", Values{"Fields": []Values{{"Key": "scan", "Type": "File"}}}},
	} {
		s.Post("admin/"+c.kind, with(Values{"Key": "wrong"}, c.item)).Fails(422, "tasks.configuration.invalid@"+c.member)
	}
	for _, user := range []string{"nobody", "ann", "system"} {
		s.Post("admin/workers", Values{"Id": "other", "UserId": user}).Fails(422, "tasks.configuration.invalid@UserId")
	}
	s.Post("admin/workers", Values{"Id": "w-ann", "UserId": "dee"}).Fails(409, "configuration.duplicate")
	Equal(t, "tasks.configuration.unknownWorker", s.Post("admin/task-queues", Values{"Key": "other", "Workers": []string{"w-none"}}).OK().Warnings[0].Code)
	s.Apply(replacing("task-queues.yaml", "- Key: shop\n  Order: Random")).Fails(422, "tasks.configuration.invalid@[0].Order").Says("task-queues.yaml:2:")
	s.Post("entity/form:order/instances", Values{"Values": Values{}}).Fails(404, "definitions.notFound")
}

func TestNothingInUseGoes(t *testing.T) {
	s := newShop(t)
	call := s.ann.direct("bob")
	for _, item := range []string{"worker-profiles/tight", "workers/w-bob", "task-definitions/call", "task-definitions/repair", "task-forms/order?AllowRemoval=true"} {
		Equal(t, inUse, s.Do(http.MethodDelete, "admin/"+item, nil).Problems()[0])
	}
	s.tryConfigure("task-definitions/call", Values{"Mode": "Queue"}).Fails(409, inUse)
	s.Apply(replacing("task-definitions.yaml", "[{Key: repair, Mode: Queue}]")).Fails(409, inUse).Says("call has tasks")
	s.bob.do(call, taskwire.Complete)
	for _, named := range []string{"w-bob", "w-ann"} { // Its performer, and its owner.
		s.Do(http.MethodDelete, "admin/workers/"+named, nil).Fails(409, inUse)
	}
	s.Do(http.MethodDelete, "admin/workers/w-tim", nil).OK()
	Equal(t, taskwire.Completed, s.ann.get(call).State)

	files := replacing("task-definitions.yaml", "[{Key: call}]") // A definition and its queues can go together.
	delete(files, "task-queues.yaml")
	s.Apply(files).OK()
}

func TestTasksFollowRenamesAndTravelAsFiles(t *testing.T) {
	s := newShop(t)
	roof := s.ann.direct("bob", survey(Values{"Input": Values{"size": 7}}))
	call := s.ann.direct("bob", about(s.Create("site", nil)))
	s.configure("entity-definitions/site", Values{"Key": "place"})
	s.configure("task-forms/order", Values{"Key": "request"})
	Equal(t, []string{"request", "place"}, []string{Data[taskwire.Definition](s.Get("admin/task-definitions/survey")).Input, s.bob.get(call).Context.Entity})

	// A task keeps the form that a Part was saved with, and gets one that it lacks.
	s.Post("admin/task-forms", Values{"Key": "memo", "Fields": []Values{{"Key": "text", "Type": "String"}}}).OK()
	s.configure("task-definitions/survey", Values{"Input": "memo"})
	s.configure("task-definitions/call", Values{"Input": "memo"})
	s.ann.edit(call, "Input", "0", Values{"text": "Hello"}).OK()
	Equal(t, []string{"7", "Hello"}, []string{s.bob.part(roof, "Input").Text("size"), s.bob.part(call, "Input").Text("text")})

	files := Data[workspacewire.Files](s.Get("admin/workspace/export")).Files
	other := New(t)
	plan := Data[workspacewire.Plan](other.Apply(files))
	Equal(t, true, strings.Contains(strings.Join(plan.Notes, " "), "w-bob"))
	for _, kind := range []string{"worker-profiles", "task-definitions", "task-queues"} {
		Equal(t, s.Get("admin/"+kind).Body, other.Get("admin/"+kind).Body)
	}
	Equal(t, []string{}, Data[workspacewire.Plan](other.Apply(files)).Changes)
}

func TestATaskWhoseInputFormBecomesTheWorkingOneCanBeCompleted(t *testing.T) {
	s := newShop(t)
	s.configure("task-definitions/call", Values{"Input": "report"})
	call := s.ann.direct("bob", Values{"Input": Values{"hours": 1}})
	s.configure("task-definitions/call", Values{"Input": "", "Working": "report"})
	s.bob.edit(call, "Working", "0", Values{"hours": 2}).Fails(422, "tasks.runtime.member.unused@Working")
	s.bob.do(call, taskwire.Complete)
}

func TestAMistypedDispatcherGivesAWarning(t *testing.T) {
	s := newShop(t)
	warnings := s.tryConfigure("task-queues/shop", Values{"Dispatchers": []string{"bob", "w-ann", "de"}}).OK().Warnings
	Equal(t, 1, len(warnings))
	Equal(t, true, strings.Contains(warnings[0].Message, `"de"`))
	Equal(t, 0, len(s.tryConfigure("task-queues/shop", Values{"DisplayName": "Shop"}).OK().Warnings))
}

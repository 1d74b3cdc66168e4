package host_test

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

const (
	choreForm = `{Key: brief, Fields: [{Key: note, Type: String}, {Key: veilplain, Type: String, ViewRoles: [finance], Default: mkdefault},
  {Key: about, Type: Reference, Target: deal}, {Key: veilneeded, Type: String, ViewRoles: [finance], RequiredWhen: "record.note == 'needy'"}]}`
	chores = `
- {Key: chore, Mode: Queue, Contexts: [deal], Input: brief, Administrators: [staff], Postponement: {Seconds: 3600, Attempts: 9}}
- {Key: private, Mode: Queue, Administrators: [finance], Instructions: mknote}`
	partPicker  = "/parts/Input/fields/about/candidates"
	choreQueues = `
- {Key: desk, Definitions: [chore, private], Workers: [chief], Return: AllowedWithReason}
- {Key: cellar, Definitions: [chore]}`
)

func addTask(ws *Workspace, body Values) string {
	body["Queue"] = "desk"
	return "tasks/" + Data[taskwire.Task](ws.Post("tasks", body)).ID.String()
}

func taskSamples(_ *testing.T, ws *Workspace) (all []request) {
	ws.Post("admin/workers", Values{"Id": "chief", "UserId": "owner"}).OK()
	task, other := addTask(ws, Values{"Definition": "chore"}), addTask(ws, Values{"Definition": "chore"})
	addTask(ws, Values{"Definition": "chore"})
	for _, kind := range []struct {
		plural string
		item   Values
	}{{"worker-profiles", Values{"Key": "spare"}}, {"workers", Values{"Id": "spare", "UserId": "ann"}}, {"task-definitions", Values{"Key": "spare"}}, {"task-queues", Values{"Key": "spare"}}} {
		one := "admin/" + kind.plural + "/spare"
		all = append(all, request{kind.plural + ".create", "", kind.item}, request{name: kind.plural + ".list"},
			request{kind.plural + ".get", one, nil}, request{kind.plural + ".put", one, kind.item}, request{kind.plural + ".delete", one, Values{}})
	}
	command := func(of, name string, more Values) request {
		return request{"tasks." + name, of + "/" + taskwire.Action(name).Path(), versioned(ws, of, more)}
	}
	for _, name := range []string{
		"take", "start", "pause", "resume", "stop", "block", "resolve", "postpone", "returnFromPostponement", "postpone", "returnFromPostponementAndStart",
		"pause", "returnToIdle", "editDetails", "changeDueDate", "changePriority", "changeContext",
	} {
		all = append(all, command(task, name, Values{}))
	}
	const spareForm, search = "admin/task-forms/spare", "/context-candidates?Entity=deal"
	form, chief := Values{"Key": "spare", "Fields": []Values{{"Key": "name", "Type": "String"}}}, func() Values { return Values{"WorkerId": "chief"} }
	return append(all, []request{
		command(task, "changeRank", Values{"QueueManualRank": 1}),
		command(task, "assignOwner", chief()),
		command(task, "assignResponsible", chief()),
		command(task, "assignExecutor", chief()),
		command(task, "handOff", chief()),
		{"tasks.editPart", task + "/parts/Input", versioned(ws, task, Values{"PartRowVersion": "1", "Values": Values{"note": "One"}})},
		command(task, "complete", Values{}),
		command(other, "takeAndStart", Values{}),
		command(other, "returnToQueue", Values{"Comment": "A test"}),
		command(other, "transfer", Values{"Queue": "cellar", "Reason": "A test"}),
		command(other, "cancel", Values{}),
		{"tasks.takeNext", "task-queues/desk/take-next", Values{}},
		{"tasks.create", "", Values{"Definition": "chore", "Queue": "desk"}},
		{"tasks.import", "", Values{"Items": []Values{{"SourceKey": "a", "Definition": "chore", "Queue": "desk", "CreatedAt": "2020-01-01T00:00:00Z", "FinishedAt": "2020-01-01T00:00:00Z"}}}},
		{"tasks.imported", "tasks/import?Definition=chore&SourceKey=a", nil},

		{"tasks.query", "", Values{}},
		{"tasks.get", task, nil},
		{"tasks.options", task + "/options", nil},
		{"tasks.history", task + "/history", nil},
		{"tasks.timeline", task + "/timeline", nil},
		{"tasks.instructions", task + "/instructions", nil},
		{"tasks.part", task + "/parts/Input", nil},
		{"tasks.form", task + "/parts/Input/form", nil},
		{"tasks.candidates", task + search, nil},
		{"tasks.partCandidates", task + partPicker, Values{}},
		{"tasks.createPartCandidates", "task-definitions/chore" + partPicker, Values{}},
		{"tasks.assignees", task + "/assignees?Action=AssignOwner", nil},
		{"tasks.workerNames", "", Values{"Ids": []string{"chief"}}},
		{name: "tasks.outlines"},
		{"tasks.createForm", "task-definitions/chore/form", nil},
		{"tasks.createCandidates", "task-definitions/chore" + search, nil},
		{name: "tasks.queues"},
		{"tasks.workload", "task-queues/desk/workload", nil},

		{"task-forms.create", "", form},
		{name: "task-forms.list"},
		{"task-forms.get", spareForm, nil},
		{"task-forms.preview", spareForm + "/preview", form},
		{"task-forms.replace", spareForm, form},
		{"task-forms.remove", spareForm + "?AllowRemoval=true", Values{}},
	}...)
}

// taskProbes has a task about a record with hidden fields, one about a hidden record, and one that is hidden itself.
func taskProbes(ws *Workspace, deal, hidden Record) (all []request) {
	ofDeal, ofHidden := addTask(ws, Values{"Definition": "chore", "Context": targetOf(deal)}), addTask(ws, Values{"Definition": "chore", "Context": targetOf(hidden)})
	private := addTask(ws, Values{"Definition": "private", "Subject": "mkrecord"})
	ws.Post(private+"/block", versioned(ws, private, Values{"Comment": "mkrecord"})).OK()
	ws.Do("PATCH", ofDeal+"/parts/Input", versioned(ws, ofDeal, Values{"PartRowVersion": "1", "Values": Values{"veilplain": "mkplain"}})).OK()
	for _, task := range []string{ofDeal, ofHidden, private} {
		all = append(all,
			request{"tasks.get", task, nil},
			request{"tasks.history", task + "/history", nil},
			request{"tasks.timeline", task + "/timeline", nil},
			request{"tasks.instructions", task + "/instructions", nil},
			request{"tasks.part", task + "/parts/Input", nil},
			request{"tasks.form", task + "/parts/Input/form", nil},
			request{"tasks.candidates", task + "/context-candidates?Entity=deal&Limit=1000", nil},
			request{"tasks.partCandidates", task + partPicker, Values{"Limit": 1000}},
			request{"tasks.changePriority", task + "/change-priority", versioned(ws, task, Values{"Priority": 1})})
	}
	return append(all,
		request{"tasks.query", "tasks/query", Values{}},
		request{"tasks.query", "tasks/query", Values{"Context": targetOf(hidden)}},
		request{"tasks.createForm", "task-definitions/chore/form", nil},
		request{"tasks.createForm", "task-definitions/private/form", nil},
		request{"tasks.createCandidates", "task-definitions/chore/context-candidates?Entity=deal&Limit=1000", nil},
		request{"tasks.createPartCandidates", "task-definitions/chore" + partPicker, Values{"Limit": 1000}},
		request{"tasks.create", "tasks", Values{"Definition": "chore", "Queue": "desk", "Context": targetOf(hidden)}},
		request{"tasks.create", "tasks", Values{"Definition": "chore", "Queue": "desk", "Context": targetOf(deal), "Input": Values{"note": "needy"}}})
}

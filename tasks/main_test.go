package tasks_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var office = map[string]string{
	"roles.yaml": "[{Id: lead, Name: Lead}]",
	"entities/site.yaml": `{Key: site, DisplayField: name, Search: [name], Fields: [{Key: name, Type: String}, {Key: secret, Type: Boolean, Default: false}, {Key: shut, Type: Boolean, Default: false}],
  Rules: [{Code: site.busy, Check: "!record.shut || record.Tasks.Unfinished == 0", Message: It has tasks.}],
  Access: [{Role: everyone, Allow: [View, Create, Update, Archive, Delete], Where: "!record.secret"}]}`,
	"task-forms/order.yaml": `{Key: order, Fields: [{Key: size, Type: Integer, Minimum: 1, Default: 5}, {Key: code, Type: String, Unique: true}, {Key: cost, Type: Integer, ViewRoles: [lead]},
  {Key: site, Type: Reference, Target: site}, {Key: note, Type: String}, {Key: noted, Type: Boolean}], Changes: [{Field: noted, Value: record.note != null}]}`,
	"task-forms/report.yaml": `{Key: report, Fields: [{Key: hours, DisplayName: Hours spent, Type: Integer, Required: true}]}`,
	"worker-profiles.yaml":   `[{Key: crew}, {Key: tight, MaxAssigned: 2, MaxExecuting: 1, MaxPostponed: 1, AllowOverride: true}]`,
	"task-definitions.yaml": `
- {Key: call, DisplayName: Call back, NumberPrefix: C-, Contexts: [site], Postponement: {Seconds: 3600, Attempts: 2}}
- {Key: repair, Mode: Queue, Contexts: [site], Administrators: [lead], Postponement: {Seconds: 3600, Attempts: 2}}
- Key: survey
  Subject: Required
  DueAt: None
  Input: order
  Working: report
  WorkingStates: [InProgress]
  Instructions: Take a *photo*.
  Reasons: [{Key: lunch, DisplayName: At lunch, For: [Pause]}, {Key: other, For: [Pause, Cancel], NeedsComment: true}]
  Outcomes: [{Key: done, DisplayName: All done}]`,
	"task-queues.yaml": `
- {Key: shop, Definitions: [repair], Profiles: [crew, tight], Dispatchers: [dee], Return: AllowedWithReason}
- {Key: yard, Definitions: [repair], Workers: [w-bob], Dispatchers: [w-ann]}`,
}

// shop has the workers ann and bob with no limits, tim with tight ones, and the dispatcher dee.
type shop struct {
	*Workspace
	admin, ann, bob, tim, dee desk
	ahead                     atomic.Int64
}

func (s *shop) options(o *host.Options) {
	o.Clock = func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }
}

func newShop(t *testing.T) *shop {
	t.Helper()
	t.Parallel()
	s := &shop{}
	s.Workspace = New(t, s.options)
	s.admin, s.dee = desk{s.Client}, desk{s.User("dee")}
	s.Apply(office).OK()
	s.ann, s.bob, s.tim = s.hire("ann", "crew"), s.hire("bob", "crew"), s.hire("tim", "tight")
	return s
}

func (s *shop) hire(name, profile string) desk {
	d := desk{s.User(name)}
	s.Post("admin/workers", Values{"Id": "w-" + name, "UserId": name, "Profile": profile}).OK()
	return d
}

// tryConfigure changes some members of an item, such as "task-queues/shop".
func (s *shop) tryConfigure(item string, members Values) *Answer {
	return s.Do(http.MethodPut, "admin/"+item, with(Data[Values](s.Get("admin/"+item)), members))
}

func (s *shop) configure(item string, members Values) { s.tryConfigure(item, members).OK() }

type (
	desk struct{ *Client }
	task = taskwire.Task
)

func with(base Values, more ...Values) Values {
	for _, m := range more {
		maps.Copy(base, m)
	}
	return base
}

func pathOf(t task) string { return "tasks/" + t.ID.String() }

func about(r Record) Values { return Values{"Context": Values{"Entity": r.Entity, "Id": r.ID}} }

func (d desk) tryDirect(worker string, more ...Values) *Answer {
	return d.Post("tasks", with(Values{"Definition": "call", "ResponsibleWorkerId": "w-" + worker}, more...))
}

func (d desk) direct(worker string, more ...Values) task {
	return Data[task](d.tryDirect(worker, more...))
}

func (d desk) tryQueued(subject string, more ...Values) *Answer {
	return d.Post("tasks", with(Values{"Definition": "repair", "Queue": "shop", "Subject": subject}, more...))
}

func (d desk) queued(subject string, more ...Values) task {
	return Data[task](d.tryQueued(subject, more...))
}

func (d desk) try(t task, action taskwire.Action, more ...Values) *Answer {
	return d.Post(pathOf(t)+"/"+action.Path(), with(Values{"RowVersion": t.RowVersion}, more...))
}

func (d desk) do(t task, action taskwire.Action, more ...Values) task {
	return Data[task](d.try(t, action, more...))
}

func (d desk) get(t task) task { return Data[task](d.Get(pathOf(t))) }

func (d desk) next(queue string, start bool) *Answer {
	return d.Post("task-queues/"+queue+"/take-next", Values{"Start": start})
}

// list walks every page.
func (d desk) list(request Values) (all []task) {
	for request = with(Values{"Limit": 3}, request); ; {
		page := Data[wire.Page[task]](d.Post("tasks/query", request))
		if all = append(all, page.Items...); page.NextCursor == nil {
			return all
		}
		request["Cursor"] = *page.NextCursor
	}
}

func (d desk) subjects(request Values) string {
	var all []string
	for _, t := range d.list(request) {
		all = append(all, t.Subject)
	}
	return strings.Join(all, " ")
}

func (d desk) available(more ...Values) string {
	return d.subjects(with(Values{"Scope": "Available", "Queue": "shop"}, more...))
}

// history is oldest first.
func (d desk) history(t task) []taskwire.Entry {
	entries := Data[wire.Page[taskwire.Entry]](d.Get(pathOf(t) + "/history?Limit=1000")).Items
	slices.Reverse(entries)
	return entries
}

func (d desk) last(t task) taskwire.Entry {
	return Data[wire.Page[taskwire.Entry]](d.Get(pathOf(t) + "/history?Limit=1")).Items[0]
}

func (d desk) option(t task, action taskwire.Action) taskwire.Option {
	commands := Data[taskwire.Options](d.Get(pathOf(t) + "/options")).Commands
	return commands[slices.IndexFunc(commands, func(o taskwire.Option) bool { return o.Action == action })]
}

func to(worker string, more ...Values) Values {
	return with(Values{"WorkerId": "w-" + worker}, more...)
}

func executorOf(t task) string {
	if t.ExecutorWorkerID == nil {
		return ""
	}
	return strings.TrimPrefix(*t.ExecutorWorkerID, "w-")
}

var (
	because   = Values{"Reason": "A test"}
	commented = Values{"Comment": "A test"}
)

const (
	forbidden  = "security.forbidden"
	wrongState = "tasks.runtime.state.invalid"
)

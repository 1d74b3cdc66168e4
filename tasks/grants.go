package tasks

import (
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

var (
	performer = []taskwire.Party{taskwire.Performer}
	managers  = []taskwire.Party{taskwire.Creator, taskwire.Owner, taskwire.Dispatcher}
	onSite    = []taskwire.Party{taskwire.Performer, taskwire.Responsible, taskwire.Dispatcher}
	involved  = []taskwire.Party{taskwire.Creator, taskwire.Owner, taskwire.Responsible, taskwire.Performer, taskwire.Dispatcher}
)

// defaultGrants has every action that can be granted. Taking is for a queue's pool, and assigning an executor for its dispatchers.
var defaultGrants = map[taskwire.Action][]taskwire.Party{
	taskwire.Create:  {taskwire.AnyWorker, taskwire.Dispatcher},
	taskwire.View:    append(slices.Clone(involved), taskwire.PoolWorker),
	taskwire.Comment: involved,
	taskwire.Attach:  involved,

	taskwire.Start:                  performer,
	taskwire.Stop:                   performer,
	taskwire.Pause:                  performer,
	taskwire.Resume:                 performer,
	taskwire.ReturnToIdle:           performer,
	taskwire.Postpone:               performer,
	taskwire.Complete:               performer,
	taskwire.HandOff:                performer,
	taskwire.ReturnFromPostponement: onSite,
	taskwire.Block:                  onSite,
	taskwire.Resolve:                {taskwire.Reporter, taskwire.Responsible, taskwire.Dispatcher},
	taskwire.Cancel:                 managers,

	taskwire.AssignResponsible: managers,
	taskwire.AssignOwner:       managers,
	taskwire.Transfer:          {taskwire.Dispatcher},
	taskwire.ChangeRank:        {taskwire.Dispatcher},
	taskwire.EditDetails:       managers,
	taskwire.ChangeDueDate:     managers,
	taskwire.ChangePriority:    managers,
	taskwire.ChangeContext:     managers,
	taskwire.EditInputData:     managers,
	taskwire.EditWorkingData:   performer,
}

func grantsOf(declared []taskwire.Grant) map[taskwire.Action]taskwire.Grant {
	grants := map[taskwire.Action]taskwire.Grant{}
	for _, g := range declared {
		for _, action := range g.Allow {
			grants[action] = taskwire.Grant{To: slices.Concat(grants[action].To, g.To), Roles: slices.Concat(grants[action].Roles, g.Roles)}
		}
	}
	for action, parties := range defaultGrants {
		if _, replaced := grants[action]; !replaced {
			grants[action] = taskwire.Grant{To: parties}
		}
	}
	return grants
}

// actor is a caller, with what the configuration makes of them.
type actor struct {
	*op.Call
	*setup
	// worker is nil if they are none.
	worker *worker
	// user and self hold their own two ids, and the others the keys of queues.
	user, self, pools, dispatches []string
}

func actorOf(call *op.Call) *actor {
	a := &actor{Call: call, setup: setupPart.In(call.Config), user: []string{call.Caller.ID}}
	if a.worker = a.byUser[call.Caller.ID]; a.worker != nil {
		a.self, a.pools = []string{a.worker.ID}, a.worker.pools
	}
	for key, q := range a.queues {
		if q.dispatchers[call.Caller.ID] || slices.ContainsFunc(q.DispatcherRoles, call.Caller.Has) {
			a.dispatches = append(a.dispatches, key)
		}
	}
	return a
}

// A mark says what kind of name a member of a task's audience is.
const definitionMark, queueMark, userMark, workerMark = "d ", "q ", "u ", "w "

// tie makes someone a party to a task: its column has one of the values that they hold.
type tie struct {
	column, mark string
	of           func(*task) string
	held         func(*actor) []string
}

func ownWorker(a *actor) []string { return a.self }
func ownUser(a *actor) []string   { return a.user }
func queueOf(t *task) string      { return t.Queue }

var ties = map[taskwire.Party]tie{
	taskwire.Creator:     {"created_by", userMark, func(t *task) string { return t.CreatedBy }, ownUser},
	taskwire.Reporter:    {"blocked_by", userMark, func(t *task) string { return t.BlockedBy }, ownUser},
	taskwire.Owner:       {"owner", workerMark, func(t *task) string { return t.Owner }, ownWorker},
	taskwire.Responsible: {"responsible", workerMark, func(t *task) string { return t.Responsible }, ownWorker},
	taskwire.Performer:   {"performer", workerMark, func(t *task) string { return t.Performer }, ownWorker},
	taskwire.Dispatcher:  {"queue", queueMark, queueOf, func(a *actor) []string { return a.dispatches }},
	taskwire.PoolWorker:  {"queue", queueMark, queueOf, func(a *actor) []string { return a.pools }},
}

// viewers lists the parties that can have View.
var viewers = defaultGrants[taskwire.View]

func (a *actor) is(party taskwire.Party, t *task) bool {
	tie, tied := ties[party]
	return tied && slices.Contains(tie.held(a), tie.of(t))
}

func (a *actor) administers(d *definition) bool {
	return op.Administrators.Allows(a.Caller) || slices.ContainsFunc(d.Administrators, a.Caller.Has)
}

// mayAlways reports whether they have an action on every task of a definition.
func (a *actor) mayAlways(action taskwire.Action, d *definition) bool {
	a.ReliesOn(string(taskPrefix))
	grant := d.grants[action]
	return a.administers(d) || slices.ContainsFunc(grant.Roles, a.Caller.Has) || a.worker != nil && !a.worker.Inactive && slices.Contains(grant.To, taskwire.AnyWorker)
}

func (a *actor) may(action taskwire.Action, t *task) bool {
	d := a.definitions[t.Definition]
	return a.mayAlways(action, d) || slices.ContainsFunc(d.grants[action].To, func(party taskwire.Party) bool { return a.is(party, t) })
}

// sees takes nil too. Whatever the grants say, workers see what they perform, and what waits for them.
func (a *actor) sees(t *task) bool {
	return t != nil && a.definitions[t.Definition] != nil && (a.may(taskwire.View, t) || a.is(taskwire.Performer, t) || t.waits() && a.is(taskwire.PoolWorker, t))
}

// seesSQL is sees for the table with an alias.
func (a *actor) seesSQL(alias string, args *pg.Args) string {
	if op.Administrators.Allows(a.Caller) {
		return "TRUE"
	}
	among := func(column string, values []string) string {
		return alias + "." + column + " = ANY(" + args.Bind(values, "text[]") + ")"
	}
	ways := []string{among("definition", a.seenWhole()), among("performer", a.self), among("queue", a.pools) + " AND " + alias + ".state = 'Idle' AND " + alias + ".performer = ''"}
	for _, party := range viewers {
		var granting []string
		for key, d := range a.definitions {
			if slices.Contains(d.grants[taskwire.View].To, party) {
				granting = append(granting, key)
			}
		}
		if tie := ties[party]; len(tie.held(a)) > 0 {
			ways = append(ways, among(tie.column, tie.held(a))+" AND "+among("definition", granting))
		}
	}
	return "(" + strings.Join(ways, " OR ") + ") IS TRUE"
}

// seenWhole lists the definitions of which they see every task.
func (a *actor) seenWhole() (keys []string) {
	for key, d := range a.definitions {
		if a.mayAlways(taskwire.View, d) {
			keys = append(keys, key)
		}
	}
	return keys
}

// audience lists everything by which someone may come to see the task.
func (t *task) audience() []string {
	names := append(make([]string, 0, len(viewers)), definitionMark+t.Definition)
	for _, party := range viewers {
		if tie := ties[party]; tie.of(t) != "" && !slices.Contains(names, tie.mark+tie.of(t)) {
			names = append(names, tie.mark+tie.of(t))
		}
	}
	return names
}

// interests lists names, one of which is in the audience of every task that they see.
func (a *actor) interests() (names []string) {
	for _, key := range a.seenWhole() {
		names = append(names, definitionMark+key)
	}
	for _, party := range viewers {
		for _, name := range ties[party].held(a) {
			names = append(names, ties[party].mark+name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

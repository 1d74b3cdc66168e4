package accesstest

import (
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const ownCases = `
Key: case
Fields:
  - {Key: code, Type: String, Unique: true}
  - {Key: lead, Type: Responsibility, Single: true, AssignCreator: true}
  - {Key: crew, Type: Responsibility}
Access:
  - {Role: everyone, Allow: [View, Create, Update, Assign], Where: responsible(record.lead)}
  - {Role: everyone, Allow: [View], Where: responsible(record.crew)}`

func TestEveryWayToCreateStages(t *testing.T) {
	t.Parallel()
	o := newOffice(t, ownCases)
	good, bad := Values{"crew": list(group("desk"))}, Values{"crew": list(user("nobody"))}
	made, outcomes := bulk(o.ann, "case", "bulk-create", nil, Values{"Values": good}, Values{"Values": bad}, Values{"Values": Values{"crew": "bob"}})
	Equal(t, []string{"Created", "field.reference.notFound@crew", "field.type@crew"}, outcomes)
	composed := Record{Entity: "case", ID: uuid.New()}
	o.ann.Composite(createStep("case", composed.ID, good), CreateStep("case", bad)).Fails(422, "field.reference.notFound@Steps[1].Values.crew")
	o.ann.Composite(createStep("case", composed.ID, good), CreateStep("case", nil)).OK()
	trial := Data[entitywire.DryRun](o.ann.Post("entity/case/instances/validate", Values{"Values": good}))
	keyed := o.ann.Key("k").Create("case", good)
	Equal(t, keyed, o.ann.Key("k").Create("case", good))
	Equal(t, keyed.Values, trial.Record.Values)
	for _, r := range []Record{made[0], composed, keyed} {
		Equal(t, "crew desk 0h-, lead ann 0h-", timeline(o.Client, r))
	}
	Equal(t, []int{3, 7}, []int{o.bob.Count("case"), len(o.audit())})

	o.ann.TryCreate("case", Values{"lead": list(user("ann"), user("bob"))}).Fails(422, invalid+"@lead")
	o.ann.TryUpdate(keyed, Values{"crew": list(user("bob"))}).Fails(422, "field.readOnly@crew")
	o.ann.TryUpdate(keyed, Values{"lead": nil}).Fails(422, "field.readOnly@lead")
	o.ann.Update(keyed, Values{"crew": keyed.Values["crew"], "code": "K7"})
}

func TestAnUpsertThatIsRunAgainChangesNothing(t *testing.T) {
	t.Parallel()
	o := newOffice(t, ownCases)
	upsert := func(crew ...Values) []string {
		_, outcomes := bulk(o.ann, "case", "bulk-upsert", Values{"MatchOn": "code"}, Values{"Values": Values{"code": "K7", "lead": nil, "crew": crew}})
		return outcomes
	}
	crew := list(user("bob"), group("desk", 1), user("ann", -2, -1), Values{"UserId": "owner", "EffectiveTo": hour(2)})
	for now, want := range []string{"Created", "Unchanged", "Unchanged", "Unchanged"} {
		o.clock.Store(int32(now))
		Equal(t, []string{want}, upsert(crew...))
		Equal(t, nil, o.Host.Sweep(t.Context()))
	}
	Equal(t, []string{"field.readOnly@crew"}, upsert(user("bob")))
	Equal(t, 2, len(o.audit()))
}

func TestAnImportBringsItsTimeline(t *testing.T) {
	t.Parallel()
	o := newOffice(t, ownCases)
	version := func(at int, values Values) Values { return Values{"At": hour(at), "ActorId": "ann", "Values": values} }
	made, outcomes := bulk(o.Client, "case", "import-history", nil,
		Values{"Versions": list(
			version(-9, Values{"lead": list(user("ann")), "crew": list(user("ann"))}),
			version(-5, Values{"lead": list(user("bob")), "crew": list(user("ann"), group("desk"))}),
			version(-2, Values{"crew": list(group("desk"))}),
		)},
		Values{"Versions": list(version(-9, Values{"lead": list(user("nobody"))}), version(-5, Values{"lead": nil}))},
		Values{"Versions": list(version(-9, nil))},
	)
	Equal(t, []string{"Created", "field.reference.notFound@lead", "Created"}, outcomes)
	Equal(t, "crew desk -5h-, crew ann -9h--2h closed, lead bob -5h-, lead ann -9h--5h closed", timeline(o.Client, made[0]))
	Equal(t, []any{"", false, true}, []any{timeline(o.Client, made[2]), sees(t, o.ann, made[0]), sees(t, o.bob, made[0])})
}

func TestNobodyStagesTheirWayToARight(t *testing.T) {
	t.Parallel()
	o := newOffice(t, `
Key: case
Fields:
  - {Key: peer, Type: Reference, Target: case}
  - {Key: lead, Type: Responsibility}
Access:
  - {Role: everyone, Allow: [Create]}
  - {Role: everyone, Allow: [View, Assign], Where: responsible(record.lead) || responsible(record.peer.lead)}
  - {Role: chief, Allow: [View, Assign], Where: record.peer == null}`)
	a, b := uuid.New(), uuid.New()
	led := func(by string, peer any) Values { return Values{"lead": list(user(by)), "peer": peer} }
	o.ann.TryCreate("case", led("ann", nil)).Fails(403, forbidden)
	o.ann.Post("entity/case/instances", Values{"Id": a, "Values": led("ann", a)}).Fails(403, forbidden)
	for _, steps := range [][]Values{
		{createStep("case", a, led("ann", a)), CreateStep("case", nil)},
		{createStep("case", a, led("ann", b)), createStep("case", b, led("ann", a))},
	} {
		Equal(t, 403, o.ann.Composite(steps...).Status)
	}
	_, outcomes := bulk(o.ann, "case", "bulk-create", nil, Values{"Id": a, "Values": led("ann", b)}, Values{"Id": b, "Values": led("ann", a)})
	Equal(t, []any{false, false, 0}, []any{outcomes[0] == "Created", outcomes[1] == "Created", o.Count("case")})

	// What an earlier step staged by right counts, as it would in a request of its own.
	o.User("cy", "chief").Composite(createStep("case", a, led("cy", nil)), createStep("case", b, led("bob", a))).OK()
	Equal(t, 1, o.bob.Count("case"))
}

func TestFunctionsStageAndAssign(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.Apply(Files(t, "testdata/crews", nil)).OK()
	made := func(a *Answer) Record {
		return Record{Entity: "case", ID: uuid.MustParse(Data[string](a))}
	}
	r := made(o.ann.Post("commands/open", Values{"Crew": list(user("bob", 0, 5))}))
	Equal(t, "crew bob 0h-5h, lead ann 0h-", timeline(o.Client, r))
	o.clock.Store(1)
	Equal(t, "[View Update Assign] true", Data[string](o.ann.Post("commands/handOver", Values{"ID": r.ID, "To": "bob"})))
	Equal(t, "lead bob 1h-, crew bob 0h-5h, lead ann 0h-1h closed", timeline(o.Client, r))

	// A hook needs no Assign, and like any save cannot change the assignments later.
	r = o.ann.Create("case", Values{"team": "desk"})
	Equal(t, "crew desk 1h-, lead ann 1h-", timeline(o.Client, r))
	o.ann.TryUpdate(o.ann.Create("case", nil), Values{"team": "desk"}).Fails(422, "field.readOnly@crew")
	Equal(t, 422, o.ann.TryCreate("case", Values{"code": "nobody"}).Says("a user or a group that does not exist").Status)

	// The steps of a composite with a hook that reads run in order.
	id := uuid.New()
	parent, child := createStep("case", id, nil), CreateStep("note", Values{"case": id})
	o.ann.Composite(child, parent).Fails(422, "field.reference.notFound@Steps[0].Values.case").Says("Put that step first")
	o.ann.Composite(parent, child).OK()
	o.bob.TryCreate("note", Values{"case": r.ID}).Fails(403, forbidden)
	_, outcomes := bulk(o.ann, "note", "bulk-create", nil, Values{"Values": Values{"case": id}}, Values{"Values": Values{"case": r.ID}}, Values{})
	Equal(t, []string{"note.second@case", "Created", forbidden}, outcomes)
}

func TestTheHelpdeskShowsATicketToItsAssignee(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "../../examples/helpdesk", nil)).OK()
	ann, expert, agent := ws.User("ann"), ws.User("eve"), ws.User("alex", "agent")
	ticket := ann.Create("ticket", Values{"title": "Printer"})
	ann.TryUpdate(ticket, Values{"amount": 0}).Fails(403, forbidden+"@amount")
	tryAssign(ann, ticket, "assignee", "0", user("eve")).Fails(403, forbidden)
	Equal(t, false, sees(t, expert, ticket))
	assign(agent, ticket, "assignee", "0", user("eve"))
	expert.Update(ticket, Values{"status": "waiting"})
}

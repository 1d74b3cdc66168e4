package accesstest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	stale = "security.concurrency.staleRowVersion@RowVersion"
	cases = `
Key: case
Fields:
  - {Key: code, Type: String, Unique: true}
  - {Key: lead, Type: Responsibility, Single: true}
  - {Key: crew, Type: Responsibility}
Access:
  - {Role: everyone, Allow: [View, Update, Assign], Where: responsible(record.lead)}
  - {Role: everyone, Allow: [View], Where: responsible(record.crew)}`
)

// office has the users Ann and Bob, and Bob is in the group desk.
type office struct {
	*Workspace
	clock    *clock
	ann, bob *Client
}

func newOffice(t *testing.T, definitions ...string) office {
	t.Helper()
	o := office{clock: &clock{}}
	o.Workspace = New(t, o.clock.option)
	o.Post("admin/roles", Values{"Id": "chief", "Name": "Chief"}).OK()
	o.ann, o.bob = o.User("ann"), o.User("bob")
	addGroup(o.Workspace, "desk", "bob")
	if definitions != nil {
		o.Define(definitions...)
	}
	return o
}

// sees reports whether a get finds the record, and requires a query to agree.
func sees(t *testing.T, c *Client, r Record) bool {
	t.Helper()
	found := c.Get(r.Path()).Success
	Equal(t, found, strings.Contains(c.TryQuery(r.Entity, nil).OK().Body, r.ID.String()))
	return found
}

func (o office) audit() []wire.LogEntry {
	return Data[wire.Page[wire.LogEntry]](o.Get("admin/audit?Kind=responsibility")).Items
}

func TestResponsibilitiesShareAVersionOfTheirOwn(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	r := o.Create("case", Values{})
	Equal(t, `{"RowVersion":"0","Items":[],"NextCursor":null}`, string(o.Get(r.Path()+"/responsibilities").Data))
	Equal(t, "0", assign(o.Client, r, "lead", "0"))
	tryAssign(o.Client, r, "lead", r.RowVersion, user("ann")).Fails(409, stale)
	Equal(t, "1", assign(o.Client, r, "lead", "0", user("ann")))
	tryAssign(o.Client, r, "crew", "0", user("bob")).Fails(409, stale)
	Equal(t, 400, tryAssign(o.Client, r, "crew", "", user("bob")).Status)
	Equal(t, "2", assign(o.ann, r, "crew", "1", group("desk")))

	r = o.Update(r, Values{"code": "K7"})
	Equal(t, []string{"2", "2"}, []string{r.RowVersion, assignments(o.bob, r, "").RowVersion})
	Equal(t, `[{"GroupId":"desk","EffectiveFrom":"2027-03-01T00:00:00Z"}]`, r.Text("crew"))
	Equal(t, "3", assign(o.ann, r, "crew", "2"))
	Equal(t, []string{"2", "3"}, []string{o.Read(r).RowVersion, assignments(o.ann, r, "").RowVersion})
	Equal(t, 2, len(o.History(r)))
	Equal(t, "1", assignments(o.Client, o.Create("case", Values{"lead": list(user("ann")), "crew": list(user("bob"))}), "").RowVersion)
}

func TestBadAssignmentsChangeNothing(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	r := o.Create("case", Values{"lead": list(user("ann")), "crew": list(user("bob"))})
	var most []Values
	for i := range 100 {
		most = append(most, user("ann", i+1, i+2))
	}
	for message, subjects := range map[string][]Values{
		"either a UserId or a GroupId": {{}},
		"needs either":                 {{"UserId": "ann", "GroupId": "desk"}},
		"Each assignment needs":        {user("a\x00")},
		"must be after":                {user("ann", 2, 2)},
		"by default is now":            {{"UserId": "ann", "EffectiveTo": hour(-1)}},
		`of "ann" overlap`:             {user("ann"), user("ann", 5)},
		"100 assignments at most":      append([]Values{user("bob")}, most...),
		"years 1 to 9999":              {{"UserId": "ann", "EffectiveTo": "9999-12-31T23:59:59-05:00"}},
	} {
		tryAssign(o.ann, r, "crew", "1", subjects...).Fails(422, invalid+"@Subjects").Says(message)
	}
	tryAssign(o.ann, r, "lead", "1", user("ann"), user("bob", 3)).Fails(422, invalid+"@Subjects").Says("one holder at a time")
	for _, nobody := range []Values{user("desk"), group("ann")} {
		tryAssign(o.ann, r, "crew", "1", nobody).Fails(422, "field.reference.notFound@Subjects")
	}
	tryAssign(o.ann, r, "code", "1").Fails(404, "responsibilities.notFound")
	tryAssign(o.bob, r, "crew", "1").Fails(403, forbidden)
	put := func(body Values) *Answer { return o.ann.Do(http.MethodPut, r.Path()+"/responsibilities/crew", body) }
	put(Values{"RowVersion": "1", "Reason": "x"}).Fails(422, invalid+"@Subjects")
	put(Values{"RowVersion": "1", "Subjects": list(), "Reason": " \n"}).Fails(422, "instances.reason.required@Reason")
	put(Values{"RowVersion": "1", "Subjects": list(), "Reason": strings.Repeat("é", 1001)}).Fails(422, "instances.reason.tooLong@Reason")
	Equal(t, "crew bob 0h-, lead ann 0h-", timeline(o.Client, r))

	put(Values{"RowVersion": "1", "Subjects": most, "Reason": " " + strings.Repeat("é", 1000) + " "}).OK()
	Equal(t, strings.Repeat("é", 1000), assignments(o.ann, r, "").Items[0].Reason)
}

func TestAReplaceKeepsClosesAndReopens(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	r := o.Create("case", Values{"crew": list(user("ann"), user("bob"), group("desk"), user("owner", 9))})
	o.clock.Store(2)
	Equal(t, "2", assign(o.Client, r, "crew", "1", user("ann"), user("bob", 1)))
	Equal(t, "crew bob 1h-, crew bob 0h-2h closed, crew ann 0h-, crew desk 0h-2h closed", timeline(o.Client, r))
	Equal(t, 2, len(assignments(o.ann, r, "").Items))
	o.ann.Get(r.Path()+"/responsibilities?Closed=true").Fails(403, forbidden)

	o.clock.Store(4)
	Equal(t, "3", assign(o.Client, r, "crew", "2", user("ann", 0, 3), user("bob", 1, 6)))
	Equal(t, "crew bob 1h-6h, crew bob 0h-2h closed, crew ann 0h-3h closed, crew desk 0h-2h closed", timeline(o.Client, r))
	Equal(t, []bool{false, true}, []bool{sees(t, o.ann, r), sees(t, o.bob, r)})

	var paged []string
	for query := "?Closed=true&Limit=3"; query != ""; {
		page := assignments(o.Client, r, query)
		for _, entry := range page.Items {
			paged = append(paged, period(entry.Assignment))
		}
		if query = ""; page.NextCursor != nil {
			query = "?Closed=true&Limit=3&Cursor=" + *page.NextCursor
		}
	}
	Equal(t, []string{"bob 1h-6h", "bob 0h-2h", "ann 0h-3h", "desk 0h-2h"}, paged)
	Equal(t, 400, o.Get(r.Path()+"/responsibilities?Cursor=x").Status)

	latest := o.audit()[0]
	Equal(t, []any{3, "responsibility.Replace", r.ID.String(), "owner", "a test", int64(3)}, []any{len(o.audit()), latest.Kind, latest.Context, latest.ActorID, latest.Reason, latest.Version})
	Equal(t, true, strings.Contains(string(latest.Detail), `"2027-03-01T03:00:00Z"`))
}

func TestAssignmentsBeginAndEndByTheClock(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	shifts := list(user("ann", -5, -4), user("ann", 0, 2), group("desk", 2, 4))
	r := o.Create("case", Values{"lead": shifts})
	Equal(t, r, o.Read(r))
	for now, want := range []string{"true false 2", "true false 2", "false true 1", "false true 1", "false false 0"} {
		o.clock.Store(int32(now))
		for range 2 { // Nothing depends on whether the sweep has run.
			Equal(t, want, fmt.Sprint(sees(t, o.ann, r), sees(t, o.bob, r), len(assignments(o.Client, r, "").Items)))
			Equal(t, "1", assign(o.Client, r, "lead", "1", shifts...))
			r = o.Update(r, Values{"lead": shifts})
			Equal(t, nil, o.Host.Sweep(t.Context()))
		}
	}
	Equal(t, "lead ann 0h-2h closed, lead desk 2h-4h closed, lead ann -5h--4h closed", timeline(o.Client, r))
	Equal(t, []any{"[]", 1}, []any{o.Read(r).Text("lead"), len(o.audit())})
}

func TestSettingsOfAResponsibility(t *testing.T) {
	t.Parallel()
	o := newOffice(t, `
Key: case
Fields:
  - {Key: done, Type: Boolean}
  - {Key: urgent, Type: Boolean}
  - {Key: lead, Type: Responsibility, Required: true, AssignCreator: true, EditableWhen: "!record.done"}
  - {Key: judge, Type: Responsibility, EditRoles: [chief]}
  - {Key: mole, Type: Responsibility, ViewRoles: [chief]}
Rules: [{Code: case.unjudged, Check: "!record.urgent || assigned(record.judge)"}]
Access: [{Role: everyone, Allow: [View, Create, Update, Assign, ViewHistory]}]`)
	chief := o.User("cy", "chief")
	r := o.ann.Create("case", Values{})
	Equal(t, "lead ann 0h-", timeline(o.ann, r))
	for _, nobody := range [][]Values{nil, {user("bob", -2, -1)}} {
		tryAssign(o.ann, r, "lead", "1", nobody...).Fails(422, "field.required@Subjects")
	}
	o.ann.TryCreate("case", Values{"lead": list(user("bob", -2, -1))}).Fails(422, "field.required@lead")
	for _, judge := range []Values{user("ann"), user("ann", -2, -1)} {
		tryAssign(o.ann, r, "judge", "1", judge).Fails(403, forbidden+"@Subjects")
		o.ann.TryCreate("case", Values{"judge": list(judge)}).Fails(403, forbidden+"@judge")
	}
	tryAssign(o.ann, r, "mole", "1", user("ann")).Fails(404, "responsibilities.notFound")
	assign(chief, r, "mole", assign(chief, r, "judge", "1", user("bob")), user("cy"))
	Equal(t, "judge bob 0h-, lead ann 0h-", timeline(o.ann, r))

	Equal(t, "4", assign(o.ann, r, "lead", "3", user("ann"), user("bob", 1)))
	o.Update(r, Values{"done": true, "urgent": true})
	o.clock.Store(2)
	Equal(t, "4", assign(o.ann, r, "lead", "4", user("ann"), user("bob")))
	tryAssign(o.ann, r, "lead", "4", user("bob")).Fails(422, "field.readOnly@Subjects")
	tryAssign(chief, r, "judge", "4").Fails(422, "case.unjudged@Subjects")
	Equal(t, []string{"lead", "judge"}, Data[Record](o.ann.Get(r.Path()+"?WithActions=true")).ReadOnly)
}

func TestAHandoverIsReplayedThoughItEndsOnesAccess(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	r := o.Create("case", Values{"lead": list(user("ann"))})
	o.clock.Store(1)
	Equal(t, "2", assign(o.ann.Key("over"), r, "lead", "1", user("bob")))
	Equal(t, "3", assign(o.bob, r, "crew", "2", user("owner")))
	again := tryAssign(o.ann.Key("over"), r, "lead", "1", user("bob"))
	Equal(t, []any{true, `{"RowVersion":"2"}`}, []any{again.Replayed(), string(again.Data)})
	tryAssign(o.ann.Key("over"), r, "lead", "1", user("ann")).Fails(409, "security.idempotency.keyReuse")
	tryAssign(o.ann, r, "lead", "3", user("ann")).Fails(404, notFound)
	o.ann.Get(r.Path()+"/responsibilities").Fails(404, notFound)
	Equal(t, "crew owner 1h-, lead bob 1h-, lead ann 0h-1h closed", timeline(o.Client, r))
}

func TestDeletedSubjectsMayStayButGiveNothing(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	r := o.Create("case", Values{"crew": list(user("ann"), group("desk"))})
	Equal(t, true, sees(t, o.bob, r))
	o.Do(http.MethodDelete, "admin/groups/desk/members/bob", nil).OK()
	for _, path := range []string{"admin/users/ann", "admin/groups/desk"} {
		o.Do(http.MethodDelete, path, Values{"RowVersion": Data[Values](o.Get(path))["RowVersion"]}).OK()
	}
	Equal(t, false, sees(t, o.bob, r))
	Equal(t, false, Data[entitywire.Explanation](o.Get(r.Path() + "/access?UserId=ann&Action=View")).Actions[0].Allowed)
	Equal(t, "2", assign(o.Client, r, "crew", "1", user("ann"), group("desk"), user("owner")))
	for _, gone := range []Values{user("ann"), group("desk")} {
		tryAssign(o.Client, r, "lead", "2", gone).Fails(422, "field.reference.notFound@Subjects")
		o.TryCreate("case", Values{"lead": list(gone)}).Fails(422, "field.reference.notFound@lead")
	}
	Equal(t, 409, o.Post("admin/groups", Values{"Id": "desk", "Name": "Another"}).Status)
}

func TestAssignmentsStayWithAnArchivedRecordAndGoWithADeletedOne(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	r, other := o.Archive(o.Create("case", Values{"lead": list(user("ann"))})), o.Create("case", Values{"lead": list(user("bob"))})
	o.ann.Get(r.Path()).OK()
	tryAssign(o.ann, r, "lead", "1").Fails(409, "instances.archived")
	o.TryDelete(r).OK()
	o.Get(r.Path()+"/responsibilities").Fails(404, notFound)
	tryAssign(o.Client, r, "lead", "0").Fails(404, notFound)
	Equal(t, []any{1, true, 2}, []any{o.DB.Int(`SELECT count(*) FROM purlin.assignments`), sees(t, o.bob, other), len(o.audit())})
}

func TestOneOfRacingReplacesWins(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	hosts, r := []*Workspace{o.Workspace, o.Another()}, o.Create("case", Values{})
	for round := range 3 {
		answers := Together(10, func(i int) *Answer {
			return tryAssign(hosts[i%2].Client, r, duties[i/5], fmt.Sprint(round), user("ann", 10*round+i))
		})
		Equal(t, map[int]int{200: 1, 409: 9}, Statuses(answers))
	}
	answers := Together(10, func(i int) *Answer { return tryAssign(hosts[i%2].Key("once"), r, "lead", "3", user("bob")) })
	Equal(t, []any{map[int]int{200: 10}, 4}, []any{Statuses(answers), len(o.audit())})
}

func TestAChangeBindsAtOnceWhateverTheHostsClocks(t *testing.T) {
	t.Parallel()
	slow, ahead := newOffice(t, cases), &clock{}
	ahead.Store(1)
	fast := slow.Another(ahead.option)
	r, version := slow.Create("case", Values{}), "0"
	for _, hosts := range [][2]*Workspace{{fast, slow.Workspace}, {slow.Workspace, fast}, {fast, fast}} {
		version = assign(hosts[0].Client, r, "lead", version, user("ann"))
		Equal(t, version, assign(hosts[1].Client, r, "lead", version, user("ann")))
		Equal(t, []bool{true, true}, []bool{sees(t, slow.ann, r), sees(t, slow.ann.At(fast.URL), r)})
		version = assign(hosts[1].Client, r, "lead", version)
		Equal(t, []bool{false, false}, []bool{sees(t, slow.ann, r), sees(t, slow.ann.At(fast.URL), r)})
	}
	Equal(t, "lead ann 1h-1h closed, lead ann 0h-1h closed, lead ann 1h-1h closed", timeline(slow.Client, r))
}

func TestExplainRefusesBadRequests(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases)
	path := o.Create("case", Values{"lead": list(user("ann"))}).Path() + "/access"
	o.ann.Get(path+"?UserId=ann").Fails(403, forbidden)
	for _, query := range []string{"", "?UserId=nobody", "?UserId=a%00", "?UserId=%ff", "?UserId=ann&Action=Fly"} {
		Equal(t, 4, o.Get(path+query).Status/100)
	}
}

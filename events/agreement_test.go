package events_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

const firm = `{Key: firm, Fields: [{Key: keeper, Type: User}], Access: [{Role: everyone, Allow: [View], Where: record.keeper == user.Id}]}`

const caseFields = `
Key: case
Fields:
  - {Key: holder, Type: User}
  - {Key: team, Type: String}
  - {Key: size, Type: Integer, ViewRoles: [finance]}
  - {Key: double, Type: Integer, Computed: record.size * 2}
  - {Key: fee, Type: Money}
  - {Key: firm, Type: Reference, Target: firm}
  - {Key: lines, Type: Table, Fields: [{Key: who, Type: User}]}
  - {Key: lead, Type: Responsibility}
  - {Key: auditor, Type: Responsibility, ViewRoles: [finance]}
Statements: [{Key: mine, Check: record.holder == user.Id}]
Access:
`

var conditions = []string{
	"record.holder == user.Id", "user.Id == record.holder", "record.holder != user.Id", "record.team in user.Groups", "record.team not in user.Groups",
	"responsible(record.lead)", "responsible(record.auditor)", "!responsible(record.lead)", "assigned(record.lead)", "record.size > 1", "record.double == 2",
	"record.fee.Amount > 1", "record.firm.keeper == user.Id", "any(record.lines, .who == user.Id)", "statement.mine", "record.CreatedBy == user.Id",
	"record.UpdatedBy == user.Id", "record.Number % 2 == 0", "record.ArchivedAt == null", "'finance' in user.Roles",
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) condition(depth int) string {
	if depth == 0 || d.IntN(3) == 0 {
		return pick(d, conditions...)
	}
	return "(" + d.condition(depth-1) + pick(d, " && ", " || ") + d.condition(depth-1) + ")"
}

func (d dice) definition() string {
	text := caseFields
	for range 1 + d.IntN(2) {
		text += fmt.Sprintf("  - {Role: %s, Allow: [View%s], Where: %q%s}\n",
			pick(d, "everyone", "everyone", "finance"), pick(d, "", ", ViewHistory"), d.condition(2), pick(d, "", "", ", Inherit: firm"))
	}
	return text
}

// mirror keeps the ids of the records that a user may view, by events alone.
type mirror map[uuid.UUID]bool

func visibleTo(c *Client) mirror {
	visible := mirror{}
	if answer := c.TryQuery("case", Values{"Archived": "Include", "Limit": 1000}); answer.Status != http.StatusForbidden {
		for _, r := range Data[wire.Page[Record]](answer).Items {
			visible[r.ID] = true
		}
	}
	return visible
}

func (m mirror) apply(all []eventwire.Event) mirror {
	for _, e := range all {
		if e.Type == eventwire.Leave || e.Type == "record.Delete" {
			delete(m, e.Resource.ID)
		} else if e.Resource.Context == "case" {
			m[e.Resource.ID] = true
		}
	}
	return m
}

// The queries, whose access is decided in SQL, are the checker.
func TestStreamsPagesAndQueriesAgreeUnderRandomAccess(t *testing.T) {
	t.Parallel()
	ws, ann, fin := office(t)
	readers := []*Client{ann, fin, ws.User("bob").At(ws.Another().URL)}
	ws.Define(firm)
	var firms []any
	for _, id := range []string{"ann", "fin", "bob"} {
		firms = append(firms, ws.Create("firm", Values{"keeper": id}).ID)
	}
	for group, member := range map[string]string{"red": "ann", "blue": "bob"} {
		ws.Post("admin/groups", Values{"Id": group, "Name": group}).OK()
		ws.Do(http.MethodPut, "admin/groups/"+group+"/members/"+member, nil).OK()
	}
	d := dice{rand.New(rand.NewPCG(1, 2))}
	someone := func() any { return pick[any](d, "ann", "fin", "bob", nil) }
	values := func() Values {
		all := Values{
			"holder": someone(), "team": pick(d, "red", "blue", ""), "size": d.IntN(3), "fee": Values{"Amount": d.IntN(4), "CurrencyCode": "EUR"},
			"firm": pick(d, firms...), "lines": []Values{{"Values": Values{"who": someone()}}},
		}
		for _, key := range slices.Sorted(maps.Keys(all)) {
			if d.IntN(3) == 0 {
				delete(all, key)
			}
		}
		return all
	}
	var cases []Record
	change := func() {
		if len(cases) < 4 {
			cases = append(cases, ws.Create("case", values()))
			return
		}
		switch i, roll := d.IntN(len(cases)), d.IntN(8); {
		case cases[i].ArchivedAt != nil:
			ws.TryDelete(cases[i]).OK()
			cases = slices.Delete(cases, i, i+1)
		case roll == 0:
			cases[i] = ws.Archive(cases[i])
		case roll < 4:
			assign(ws, cases[i], pick(d, "lead", "auditor"), pick(d, []Values{{"UserId": "ann"}}, []Values{{"UserId": "fin"}}, []Values{{"GroupId": "blue"}}, nil)...)
		default:
			cases[i] = ws.Update(cases[i], values())
		}
	}

	streams, seen := make([]*Stream, len(readers)), map[string]int{}
	for i, c := range readers {
		streams[i] = c.Listen("")
	}
	for range 14 {
		definition := d.definition()
		ws.Define(definition)
		start, first, mirrors := ws.Feed("now", "").NextCursor, make([]mirror, len(readers)), make([]mirror, len(readers))
		for i, c := range readers {
			first[i], mirrors[i] = visibleTo(c), visibleTo(c)
		}
		for after, step := start, 0; step < 8; step++ {
			change()
			rung := ring(ws)
			for i, c := range readers {
				live := streams[i].Until(rung)
				Equal(t, c.Feed(after, "").Items, live)
				Equal(t, visibleTo(c), mirrors[i].apply(live))
				for _, e := range live {
					seen[e.Type]++
					Equal(t, false, c != fin && (strings.Contains(string(e.Data), `"size"`) || strings.Contains(string(e.Data), `"double"`)))
				}
			}
			after = streams[0].LastID
		}
		for i, c := range readers { // A mirror that reads only afterwards comes to the same.
			Equal(t, mirrors[i], first[i].apply(c.Feed(start, "Limit=3").Items))
		}
		if t.Failed() {
			t.Fatal(definition)
		}
	}
	Equal(t, true, seen[eventwire.Leave] > 5 && seen["record.Update"] > 5)
}

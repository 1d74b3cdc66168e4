package events_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/purlin/purlin/events"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// Everyone sees a bell, so its event tells a test that a stream has given all that came before.
const bell = `{Key: bell, Fields: [{Key: text, Type: Text}], Access: [{Role: everyone, Allow: [View]}]}`

const deal = `
Key: deal
Fields:
  - {Key: title, Type: String}
  - {Key: holder, Type: User}
  - {Key: pay, Type: Integer, ViewRoles: [finance]}
  - {Key: lead, Type: Responsibility}
  - {Key: auditor, Type: Responsibility, ViewRoles: [finance]}
  - {Key: lines, Type: Table, Fields: [{Key: qty, Type: Integer}, {Key: cost, Type: Integer, ViewRoles: [finance]}]}
Access:
  - {Role: everyone, Allow: [View, ViewHistory], Where: record.holder == user.Id}
  - {Role: everyone, Allow: [View], Where: responsible(record.lead) || responsible(record.auditor)}
  - {Role: finance, Allow: [View, ViewHistory]}`

func office(t *testing.T) (ws *Workspace, ann, fin *Client) {
	t.Helper()
	ws = New(t)
	ws.Post("admin/roles", Values{"Id": "finance", "Name": "Finance"}).OK()
	ws.Define(bell, deal)
	return ws, ws.User("ann"), ws.User("fin", "finance")
}

func ring(ws *Workspace) Record { return ws.Create("bell", Values{}) }

// told writes each event that is not a bell's as its type and its data.
func told(all []eventwire.Event) (lines []string) {
	for _, e := range all {
		if e.Resource == nil || e.Resource.Context != "bell" {
			lines = append(lines, e.Type+" "+string(e.Data))
		}
	}
	return lines
}

// watch returns a function that gives a user's events since its last call, once the stream and the pages agree on them.
func watch(t *testing.T, ws *Workspace, c *Client) func() []string {
	t.Helper()
	stream := c.Listen("")
	return func() []string {
		t.Helper()
		after := stream.LastID
		live := stream.Until(ring(ws))
		Equal(t, c.Feed(after, "Limit=2").Items, live)
		return told(live)
	}
}

func assign(ws *Workspace, r Record, key string, subjects ...Values) {
	version := Data[wire.Assignments](ws.Get(r.Path() + "/responsibilities")).RowVersion
	ws.Do(http.MethodPut, r.Path()+"/responsibilities/"+key, Values{"RowVersion": version, "Subjects": append([]Values{}, subjects...), "Reason": "a test"}).OK()
}

func TestEventsShowOnlyVisibleFieldsAndRecords(t *testing.T) {
	t.Parallel()
	ws, ann, fin := office(t)
	ofAnn, ofFin, row := watch(t, ws, ann.At(ws.Another().URL)), watch(t, ws, fin), uuid.New()
	ws.Create("deal", Values{"title": "hidden"})
	Equal(t, nil, ofAnn())
	Equal(t, []string{`record.Create {"RowVersion":"1","Changes":{"title":{"Old":null,"New":"hidden"}}}`}, ofFin())

	hers := ws.Create("deal", Values{"holder": "ann", "pay": 7, "lines": []Values{{"Id": row, "Values": Values{"qty": 1, "cost": 8}}}})
	Equal(t, []string{`record.Create {"RowVersion":"1","Changes":{"holder":{"Old":null,"New":"ann"},` +
		`"lines":{"Old":[],"New":[{"Id":"` + row.String() + `","Values":{"qty":1}}]}}}`}, ofAnn())
	ofFin()

	ws.Update(hers, Values{"pay": 9, "lines": []Values{{"Id": row, "Values": Values{"qty": 1, "cost": 10}}}})
	Equal(t, []string{`record.Update {"RowVersion":"2","Changes":{}}`}, ofAnn())
	Equal(t, true, strings.Contains(ofFin()[0], `"pay":{"Old":7,"New":9}`))

	assign(ws, hers, "auditor", Values{"UserId": "fin"})
	Equal(t, nil, ofAnn())

	ws.Create("deal", Values{"title": "no history", "lead": []Values{{"UserId": "ann"}}})
	Equal(t, []string{`record.Create {"RowVersion":"1"}`, `responsibility.Replace {"RowVersion":"1","Responsibility":"lead"}`}, ofAnn())
}

func TestReaderLearnsThatARecordHasLeftTheirView(t *testing.T) {
	t.Parallel()
	ws, ann, fin := office(t)
	ofAnn, ofBob := watch(t, ws, ann), watch(t, ws, ws.User("bob"))
	const left, entered = "record.Leave null", "record.Enter null"
	r := ws.Create("deal", Values{"holder": "ann"})
	ofAnn()
	r = ws.Update(r, Values{"holder": "fin", "title": "no longer hers"})
	Equal(t, []string{left}, ofAnn())
	r = ws.Update(r, Values{"holder": nil})
	Equal(t, nil, ofAnn())
	gone := ann.Feed("0", "Context=deal").Items
	Equal(t, []string{left}, told(gone))
	Equal(t, []any{wire.Origin{ActorID: "system", Source: wire.SourceSystem}, r.ID}, []any{gone[0].Origin, gone[0].Resource.ID})

	assign(ws, r, "auditor", Values{"UserId": "ann"})
	Equal(t, []string{entered}, ofAnn())
	assign(ws, r, "auditor")
	Equal(t, []string{left}, ofAnn())
	for types, want := range map[string]int{"record": 2, "record.Leave": 2, "record.Update": 0, "responsibility": 0} {
		Equal(t, want, len(ann.Feed("0", "Context=deal&Types="+types).Items))
	}

	assign(ws, r, "lead", Values{"UserId": "ann"})
	r = ws.Archive(r)
	Equal(t, 2, len(ofAnn()))
	ofFin, ofOwner := watch(t, ws, fin), watch(t, ws, ws.Client)
	ws.TryDelete(r).OK()
	Equal(t, []string{left}, ofAnn())
	Equal(t, []string{`record.Delete {"RowVersion":"5"}`}, ofFin())
	Equal(t, true, strings.Contains(ofOwner()[0], `"title":{"Old":"no longer hers","New":null}`))
	Equal(t, nil, ofBob())

	ws.Define(`{Key: memo, Access: [{Role: everyone, Allow: [View], Where: "user.Id == 'ann'"}]}`)
	ws.TryDelete(ws.Archive(ws.Create("memo", Values{}))).OK()
	Equal(t, []string{left}, told(ann.Feed("0", "Context=memo").Items))

	// What a deleted record would be under other rules is not known, and so not guessed.
	ws.Define(strings.Replace(deal, "record.holder == user.Id", `"record.title != 'no longer hers'"`, 1))
	Equal(t, nil, told(ann.Feed("0", "Context=deal").Items))
}

func TestFilters(t *testing.T) {
	t.Parallel()
	ws, ann, _ := office(t)
	first, second := ws.Create("deal", Values{"holder": "ann"}), ws.Create("deal", Values{"holder": "ann"})
	ws.Update(first, Values{"title": "a"})
	ring(ws)
	for query, want := range map[string]int{
		"": 4, "Context=deal": 3, "Context=deal&Id=" + first.ID.String(): 2, "Context=bell&Id=" + first.ID.String(): 0, "Types=record": 4, "Types=rec": 0,
		"Types=record.Update": 1, "Types=record.Update,+record.Create&Context=deal": 3,
	} {
		Equal(t, fmt.Sprint(query, want), fmt.Sprint(query, len(ann.Feed("0", query).Items)))
	}
	one := ann.Listen("Context=deal&Types=record.Update&Id=" + second.ID.String())
	ws.Update(ws.Read(first), Values{"title": "b"})
	renamed := ws.Definition("deal")
	renamed.Key = "sale"
	ws.Do(http.MethodPut, "admin/entity-definitions/deal", renamed).OK()
	second.Entity = "sale"
	ws.Update(second, Values{"title": "c"})
	got := one.Until(second)
	Equal(t, []any{1, "sale"}, []any{len(got), got[0].Resource.Context})

	for _, accept := range []string{"application/json", "text/event-stream"} {
		ann.Header.Set("Accept", accept)
		ann.Get("events?Context=deal").Fails(400, "events.filter.invalid@Context")
		ann.Get("events?Id="+first.ID.String()).Fails(400, "events.filter.invalid@Context")
		ann.Get("events?Consumer=none").Fails(404, "events.consumer.notFound")
		for _, cursor := range []string{"x", "-1", "1.5", "999999"} {
			Equal(t, 400, ann.Get("events?After="+cursor).Status)
		}
	}
}

func TestBusinessEvents(t *testing.T) {
	t.Parallel()
	ws, ann, fin := office(t)
	const permission = "purlin.users.view"
	ws.Post("admin/roles", Values{"Id": "told", "Name": "Told", "Permissions": []string{permission}}).OK()
	bob, hers := ws.User("bob", "told"), ws.Create("deal", Values{"holder": "ann"})
	readers := []func() []string{watch(t, ws, ws.Client), watch(t, ws, ann), watch(t, ws, fin), watch(t, ws, bob), watch(t, ws, ws.User("con", "configurator"))}
	about := Values{"Context": "deal", "Id": hers.ID}
	for _, c := range []struct {
		event Values
		want  string
	}{
		{Values{}, "10000"}, {Values{"About": about}, "10000"}, {Values{"About": about, "ToViewers": true}, "11100"},
		{Values{"Permission": permission}, "10010"}, {Values{"About": about, "ToViewers": true, "Permission": permission}, "11110"},
	} {
		c.event["Type"] = "deal.won"
		ws.Post("events", c.event).OK()
		got := ""
		for _, read := range readers {
			got += fmt.Sprint(len(read()))
		}
		Equal(t, c.want, got)
	}
	Equal(t, nil, bob.Feed("0", "Types=deal").Items[1].Resource)
	Equal(t, 0, len(bob.Feed("0", "Context=deal&Id="+hers.ID.String()).Items))
	Equal(t, 1, len(ws.History(hers)))

	const exact = `{"Type": "deal.paid", "Version": 3, "Data": {"Sum": 987654321098765432.1098,` + "\n" + `"Note": "a\n\nid: 1"}}`
	ws.Key("once").Post("events", exact).OK()
	ws.Key("once").Post("events", exact).OK()
	Equal(t, []string{`deal.paid {"Sum":987654321098765432.1098,"Note":"a\n\nid: 1"}`}, readers[0]())
	Equal(t, 3, ws.Feed("0", "Types=deal.paid").Items[0].Version)

	// Whatever is accepted must not stop a reader.
	for _, data := range []string{`"\u0000"`, `"\ud800"`, `{"a":1,"a":2}`, `1e999999999`, "\"\xff\"", strings.Repeat("[", 9999) + strings.Repeat("]", 9999)} {
		answer := ws.Post("events", `{"Type": "odd", "Data": `+data+`}`)
		Equal(t, map[int]int{200: 1, 400: 0}[answer.Status], len(readers[0]()))
		Equal(t, true, answer.Status < 500)
	}
	for field, event := range map[string]Values{
		"Type": {"Type": "record.Update"}, "Version": {"Type": "a", "Version": -1}, "About": {"Type": "a", "ToViewers": true}, "Permission": {"Type": "a", "Permission": "x"},
	} {
		ws.Post("events", event).Fails(422, "events.invalid@"+field)
	}
	ws.Post("events", Values{"Type": "a", "Data": strings.Repeat("x", events.MaxEventSize)}).Fails(413, "request.tooLarge")
	ann.Post("events", Values{"Type": "a"}).Fails(403, "security.forbidden")
}

func TestEventCommitsWithItsUnitOfWork(t *testing.T) {
	t.Parallel()
	ws, ann, _ := office(t)
	read := watch(t, ws, ws.Client)
	work := func(c *Client, title any, eventType string) *Answer {
		return c.Post("composite-mutations", Values{
			"Steps": []Values{{"StepId": "s", "Kind": "Create", "Entity": "deal", "Values": Values{"title": title}}},
			"With":  []Values{{"Path": "events", "Body": Values{"Type": eventType}}},
		})
	}
	Equal(t, []int{422, 422, 403}, []int{work(ws.Client, 5, "deal.made").Status, work(ws.Client, "a", "Bad").Status, work(ann, "a", "deal.made").Status})
	Equal(t, nil, read())
	work(ws.Key("k"), "a", "deal.made").OK()
	work(ws.Key("k"), "a", "deal.made").OK()
	Equal(t, []string{`record.Create {"RowVersion":"1","Changes":{"title":{"Old":null,"New":"a"}}}`, "deal.made null"}, read())
}

func TestConsumers(t *testing.T) {
	t.Parallel()
	ws, ann, fin := office(t)
	acknowledge := func(c *Client, name, cursor string) *Answer {
		return c.Do(http.MethodPut, "events/consumers/"+name, Values{"Cursor": cursor})
	}
	pending := func(c *Client) []eventwire.Event { return Data[eventwire.Feed](c.Get("events?Consumer=mirror")).Items }
	ring(ws)
	acknowledge(ann, "mirror", "now").OK()
	ring(ws)
	last := ring(ws)
	both := pending(ann)
	Equal(t, 2, len(both))
	acknowledge(ann, "mirror", both[0].Cursor).OK()
	Equal(t, both[0].Cursor, Data[eventwire.Consumer](acknowledge(ann, "mirror", "0")).Cursor)
	elsewhere := ann.At(ws.Another().URL)
	Equal(t, both[1:], pending(elsewhere))
	Equal(t, both[1:], elsewhere.Listen("Consumer=mirror").Until(last))

	fin.Get("events?Consumer=mirror").Fails(404, "events.consumer.notFound")
	fin.Do(http.MethodDelete, "events/consumers/mirror", nil).Fails(404, "events.consumer.notFound")
	Equal(t, []int{400, 400, 422}, []int{acknowledge(ann, "mirror", "999999").Status, acknowledge(ann, "mirror", "").Status, acknowledge(ann, "a%20b", "0").Status})
	for i := 1; i < events.MaxConsumers; i++ {
		acknowledge(ann, fmt.Sprint(i), "0").OK()
	}
	acknowledge(ann, "more", "0").Fails(422, "events.consumer.invalid")
	acknowledge(ann, "mirror", "now").OK()
	ann.Do(http.MethodDelete, "events/consumers/mirror", nil).OK()
	Equal(t, events.MaxConsumers-1, len(Data[wire.Page[eventwire.Consumer]](ann.Get("events/consumers")).Items))
}

func TestOpenAPIDescribesTheStream(t *testing.T) {
	t.Parallel()
	document := New(t).Get("openapi.json").Body
	for _, text := range []string{`"text/event-stream":{"schema"`, `"name":"Last-Event-ID"`} {
		Equal(t, true, strings.Contains(document, text))
	}
}

package events_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

func changeUser(ws *Workspace, id string, change Values) {
	change["RowVersion"] = Data[principalwire.User](ws.Get("admin/users/" + id)).RowVersion
	ws.Do(http.MethodPatch, "admin/users/"+id, change).OK()
}

func TestChangeOfAccessBindsTheNextEventOnAnotherHost(t *testing.T) {
	t.Parallel()
	ws, _, fin := office(t)
	there := fin.At(ws.Another().URL)
	stream := there.Listen("")
	next := func(values Values) string {
		ws.Create("deal", values)
		got := told(stream.Until(ring(ws)))
		Equal(t, fin.Feed("now", "").Access, stream.Access[len(stream.Access)-1])
		return strings.Join(got, "")
	}
	const shown = `record.Create {"RowVersion":"1","Changes":{"pay":{"Old":null,"New":1}}}`
	for range 3 {
		Equal(t, shown, next(Values{"pay": 1}))
		changeUser(ws, "fin", Values{"RoleIds": []string{}})
		Equal(t, "", next(Values{"pay": 1}))
		changeUser(ws, "fin", Values{"RoleIds": []string{"finance"}})
	}
	ws.Define(strings.ReplaceAll(deal, "ViewRoles: [finance]", "ViewRoles: [configurator]"))
	Equal(t, `record.Create {"RowVersion":"1","Changes":{}}`, next(Values{"pay": 1}))
	ws.Define(strings.Replace(deal, "Role: finance", "Role: configurator", 1))
	Equal(t, "", next(Values{"pay": 1}))

	notices := len(stream.Access)
	Equal(t, true, notices >= 8)
	ws.Post("admin/roles", Values{"Id": "unrelated", "Name": "Unrelated"}).OK()
	changeUser(ws, "fin", Values{"Email": "fin@example.test"})
	next(Values{})
	Equal(t, notices, len(stream.Access))
}

func TestStreamEndsWithItsToken(t *testing.T) {
	t.Parallel()
	var ahead atomic.Int64
	ws := New(t, func(o *host.Options) {
		o.Clock = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	}).Define(bell)
	other := ws.Another()
	for i, end := range []func(c *Client, id string){
		func(c *Client, _ string) { c.Post("auth/logout", nil).OK() }, // Nothing else happens, so the host must notice by itself.
		func(c *Client, _ string) { c.Post("auth/logout", nil).OK(); ring(ws) },
		func(_ *Client, id string) { changeUser(ws, id, Values{"Blocked": true}); ring(ws) },
		func(*Client, string) {
			ahead.Store(int64(365 * 24 * time.Hour))
			ws.SignIn("owner", Password).Create("bell", Values{})
		},
	} {
		id := fmt.Sprint("user", i)
		c := ws.User(id)
		stream := c.At(other.URL).Listen("")
		stream.Until(ring(ws))
		end(c, id)
		Equal(t, nil, stream.Next())
		Equal(t, "auth.invalidToken", stream.Failure)
	}
}

// Every user's own records stay theirs, so that each stream must give exactly what the pages do afterwards.
func TestNoEventIsMissedOrDoubled(t *testing.T) {
	t.Parallel()
	ws, ann, fin := office(t)
	hosts, start := []*Workspace{ws, ws.Another()}, ws.Feed("now", "").NextCursor
	readers := []*Client{ann, ann, fin, fin, ws.Client}
	got := make([][]eventwire.Event, len(readers))
	var reading, writing sync.WaitGroup
	for i, c := range readers {
		reading.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(i)))
			for last := start; ; {
				resuming := c.At(hosts[random.IntN(2)].URL)
				resuming.Header.Set("Last-Event-ID", last)
				stream := resuming.Listen("After=" + start)
				for range []int{1 + random.IntN(40), 1 << 30}[i%2] { // Every other reader keeps its connection.
					event := stream.Next()
					if event == nil {
						t.Error("a stream ended", stream.Failure)
						return
					} else if got[i] = append(got[i], *event); event.Resource.Context == "bell" {
						return
					}
				}
				last = stream.LastID
				stream.Close()
			}
		})
	}
	for i := range 6 {
		writing.Go(func() {
			at := hosts[i%2]
			for n := range 40 {
				at.Update(at.Create("deal", Values{"holder": []string{"ann", "fin"}[n%2]}), Values{"pay": n})
				if i == 0 && n%4 == 0 {
					at.Post("admin/roles", Values{"Name": fmt.Sprint("Role ", n)}).OK()
				} else if i == 1 && n%4 == 0 {
					changeUser(at, "ann", Values{"Email": fmt.Sprint(n, "@example.test")})
				}
			}
		})
	}
	writing.Wait()
	ring(ws)
	reading.Wait()
	for i, c := range readers {
		Equal(t, []int{241, 241, 481, 481, 481}[i], len(got[i]))
		Equal(t, c.Feed(start, "Limit=77").Items, got[i])
	}
}

func TestSlowReaderHoldsNobodyUpAndLosesNothing(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(bell)
	slow, quick := ws.Listen(""), ws.User("ann").Listen("")
	var want, got []string
	var last Record
	for range 60 { // Far more than the sockets and the host hold for one reader.
		last = ws.Create("bell", Values{"text": strings.Repeat("x", 300_000)})
		want = append(want, quick.Until(last)[0].Cursor)
	}
	for _, event := range slow.Until(last) {
		got = append(got, event.Cursor)
	}
	Equal(t, want, got)
	Equal(t, 1, len(slow.Until(ring(ws))))
}

func TestStreamsOfOneUserAreLimited(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(bell)
	ann := ws.User("ann")
	streams := make([]*Stream, events.MaxStreamsPerUser)
	for i := range streams {
		streams[i] = ann.Listen("")
	}
	ann.Header.Set("Accept", "text/event-stream")
	ann.Get("events").Fails(429, "events.tooManyStreams")
	ws.Listen("")
	ws.Post("admin/roles", Values{"Name": "Every stream starts afresh"}).OK()
	rung := ring(ws)
	for _, stream := range streams {
		Equal(t, 1, len(stream.Until(rung)))
		stream.Close()
	}
	pgtest.Eventually(t, "room for another stream", func() bool { return streamStatus(t, ann) == http.StatusOK })
}

func streamStatus(t *testing.T, c *Client) int {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, c.URL+"/api/workspace/events", nil)
	request.Header = http.Header{"Accept": {"text/event-stream"}, "Authorization": {"Bearer " + c.Token}, "Connection": {"close"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	return response.StatusCode
}

func TestStoppingHostEndsItsStreams(t *testing.T) {
	t.Parallel()
	ws := New(t)
	stream := ws.Listen("")
	Equal(t, nil, ws.Host.Stop())
	Equal(t, nil, stream.Next())
	Equal(t, false, slices.Contains(strings.Fields(ws.Log()), "level=WARN"))
}

func TestInheritedAccessReachesStreamsThroughATreeAndAReference(t *testing.T) {
	t.Parallel()
	ws, ann, fin := office(t)
	ws.Define(`{Key: folder, Parent: parent, Fields: [{Key: parent, Type: Reference, Target: folder}, {Key: keeper, Type: User}], Access: [
		{Role: everyone, Allow: [View], Where: record.keeper == user.Id}, {Role: everyone, Allow: [View], Inherit: parent}, {Role: finance, Allow: [View]}]}`,
		`{Key: page, Fields: [{Key: folder, Type: Reference, Target: folder}], Access: [{Role: everyone, Allow: [View], Inherit: folder}]}`)
	ofAnn, ofBob, ofFin := watch(t, ws, ann), watch(t, ws, ws.User("bob")), watch(t, ws, fin)
	types := func() (all []string) {
		for _, read := range []func() []string{ofAnn, ofBob, ofFin} {
			first, _, _ := strings.Cut(strings.Join(read(), ""), " ")
			all = append(all, strings.TrimPrefix(first, "record."))
		}
		return all
	}
	his, deep := ws.Create("folder", Values{"keeper": "bob"}), ws.Create("folder", Values{"keeper": "ann"})
	for range 5 {
		types()
		deep = ws.Create("folder", Values{"parent": deep.ID})
	}
	Equal(t, []string{"Create", "", "Create"}, types())
	page := ws.Create("page", Values{"folder": deep.ID})
	Equal(t, []string{"Create", "", "Create"}, types())
	page = ws.Update(page, Values{"folder": his.ID})
	Equal(t, []string{"Leave", "Update", "Update"}, types())
	ws.Update(deep, Values{"parent": his.ID})
	Equal(t, []string{"Leave", "Update", "Update"}, types())
	page = ws.Archive(page)
	types()
	ws.TryDelete(page).OK()
	Equal(t, []string{"", "Leave", "Leave"}, types())
}

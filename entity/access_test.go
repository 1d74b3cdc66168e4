package entity_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
)

func TestEverythingIsDeniedUntilGranted(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: vault, Fields: [{Key: name, Type: String}]}`)
	record := ws.User("boss", "admin").Create("vault", Values{"name": "gold"})
	for _, user := range []*Client{ws.User("ann"), ws.User("carl", "configurator")} {
		user.TryCreate("vault", Values{"unknown": 1}).Fails(403, "security.forbidden")
		user.TryQuery("vault", Values{"Filter": "record.unknown"}).Fails(403, "security.forbidden")
		for _, answer := range []*Answer{
			user.Get(record.Path()), user.Get(record.Path() + "/changes"), user.TryUpdate(record, Values{"unknown": 1}),
			user.TryArchive(record), user.TryRestore(record), user.TryDelete(record),
		} {
			answer.Fails(404, "instances.notFound")
		}
	}
}

func TestHiddenRecordLooksAbsent(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	ann := ws.User("ann")
	hidden, absent := ws.Create("ticket", Values{"title": "hidden", "assignee": "bob"}), Record{Entity: "ticket"}
	ws.Create("ticket", Values{"title": "nobody's"})
	own := ws.Create("ticket", Values{"title": "own", "assignee": "ann"})
	absent.ID, absent.RowVersion = uuid.New(), "1"

	Equal(t, ann.Get(absent.Path()).Body, ann.Get(hidden.Path()).Fails(404, "instances.notFound").Body)
	Equal(t, ann.TryUpdate(absent, nil).Body, ann.TryUpdate(hidden, nil).Body)
	Equal(t, []string{"own"}, ann.Column("ticket", "title", Values{"Filter": "record.title != 'x' || true"}))
	Equal(t, 1, ann.Count("ticket"))
	ann.TryArchive(own).Fails(403, "security.forbidden")
	ann.Get(own.Path()+"/changes").Fails(403, "security.forbidden")
}

func TestSaveMayNotLeaveTheCallersAccess(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	ann := ws.User("ann")
	ann.TryCreate("ticket", Values{"title": "a", "assignee": "bob"}).Fails(403, "security.forbidden")
	own := ann.Create("ticket", Values{"title": "a", "assignee": "ann"})
	ann.TryUpdate(own, Values{"assignee": "bob"}).Fails(403, "security.forbidden")
	ann.Composite(UpdateStep(own, Values{"assignee": nil})).Fails(403, "security.forbidden@Steps[0]")

	hidden := ws.Create("customer", Values{"name": "Hidden"})
	refused := ann.TryUpdate(own, Values{"customer": hidden.ID}).Fails(422, "field.reference.notFound@customer")
	Equal(t, ann.TryUpdate(own, Values{"customer": uuid.New()}).Body, refused.Body)
	ann.Update(own, Values{"customer": ann.Create("customer", Values{"name": "Own"}).ID})
}

func TestCreateWithoutViewShowsOnlyTheID(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`
Key: tip
Fields: [{Key: text, Type: String}, {Key: desk, Type: String, Default: marker}]
Access: [{Role: everyone, Allow: [Create]}]`)
	answer := ws.User("ann").TryCreate("tip", Values{"text": "x"}).OK()
	Equal(t, false, strings.Contains(answer.Body, "marker"))
	Equal(t, "security.resultWithheld", answer.Warnings[0].Code)
	Equal(t, 1, ws.Count("tip"))
}

func TestChangedAccessBindsTheNextRequestOnEveryHost(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Post("admin/roles", Values{"Id": "clerk", "Name": "Clerk"}).OK()
	const open, shut = `{Key: memo, Access: [{Role: clerk, Allow: [View, Create]}]}`, `{Key: memo}`
	record := ws.Define(open).Create("memo", Values{})
	ann := ws.User("ann", "clerk").At(ws.Another().URL)
	requests := []func() *Answer{
		func() *Answer { return ann.Get(record.Path()) },
		func() *Answer { return ann.TryQuery("memo", nil) },
		func() *Answer { return ann.TryCreate("memo", Values{}) },
	}
	for _, request := range requests {
		request().OK()
		ws.Define(shut)
		Equal(t, false, request().Success)
		ws.Define(open)
		request().OK()

		for _, roles := range [][]string{{}, {"clerk"}} {
			version := Data[Values](ws.Get("admin/users/ann"))["RowVersion"]
			ws.Do(http.MethodPatch, "admin/users/ann", Values{"RowVersion": version, "RoleIds": roles}).OK()
			Equal(t, len(roles) == 1, request().Success)
		}
	}
}

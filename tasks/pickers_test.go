package tasks_test

import (
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func TestAPartsReferenceOffersWhatIsEligibleAndVisible(t *testing.T) {
	s := newShop(t)
	s.Post("admin/task-forms", Values{"Key": "trip", "Fields": []Values{
		{"Key": "town", "Type": "String"}, {"Key": "site", "Type": "Reference", "Target": "site", "Eligible": "target.name != record.town"},
	}}).OK()
	s.configure("task-definitions/call", Values{"Input": "trip"})
	for _, site := range []Values{{"name": "Mill"}, {"name": "Dock"}, {"name": "Vault", "secret": true}} {
		s.Create("site", site)
	}
	const picker = "/parts/Input/fields/site/candidates"
	offered := func(owner string, values Values) (names []string) {
		for _, site := range Data[wire.Page[entitywire.Record]](s.bob.Post(owner+picker, Values{"Values": values})).Items {
			names = append(names, site.DisplayName)
		}
		return names
	}
	trip := pathOf(s.ann.direct("bob", Values{"Input": Values{"town": "Mill"}}))
	Equal(t, []string{"Dock"}, offered(trip, Values{}))
	Equal(t, []string{"Mill"}, offered(trip, Values{"town": "Dock"}))
	Equal(t, []string{"Mill", "Dock"}, offered("task-definitions/call", Values{"town": "Leeds"}))
	Equal(t, []int{404, 403, 400, 422}, []int{
		s.tim.Post(trip+picker, Values{}).Status, s.User("sam").Post("task-definitions/call"+picker, Values{}).Status,
		s.bob.Post(trip+"/parts/Input/fields/town/candidates", Values{}).Status, s.bob.Post("task-definitions/repair"+picker, Values{}).Status,
	})
}

func TestAssigneesAreThoseWhomTheCommandAdmits(t *testing.T) {
	s := newShop(t)
	work := s.bob.do(s.dee.queued("a"), taskwire.Take)
	asking := pathOf(work) + "/assignees?Action="
	found := func(d desk, query string) string {
		var keys []string
		for _, label := range Data[wire.Page[taskwire.Label]](d.Get(asking + query)).Items {
			keys = append(keys, label.Key)
		}
		return strings.Join(keys, " ")
	}
	Equal(t, []string{"w-ann w-tim", "w-tim", "w-ann w-bob", "yard"},
		[]string{found(s.bob, "HandOff"), found(s.dee, "AssignExecutor&Search=TI"), found(s.dee, "AssignOwner&Limit=2"), found(s.dee, "Transfer")})
	Equal(t, []int{403, 400}, []int{s.bob.Get(asking + "AssignExecutor").Status, s.bob.Get(asking + "Start").Status})

	names := Data[wire.Page[taskwire.WorkerName]](s.ann.Post("workers/names", Values{"Ids": []string{"w-bob", "nobody"}}))
	Equal(t, []taskwire.WorkerName{{ID: "w-bob", Name: "w-bob"}}, names.Items)
	mine, theirs := Data[taskwire.Options](s.bob.Get(pathOf(work)+"/options")), Data[taskwire.Options](s.ann.Get(pathOf(work)+"/options"))
	Equal(t, []bool{true, true, false, false}, []bool{mine.CanComment, mine.CanAttach, theirs.CanComment, theirs.CanAttach})
}

package query_test

import (
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	places = `
Key: place
DisplayField: name
Parent: parent
Search: [name]
Fields:
  - {Key: name, Type: String}
  - {Key: secret, Type: Boolean}
  - {Key: size, Type: Integer}
  - {Key: parent, Type: Reference, Target: place, Hierarchy: [parent]}
  - {Key: next, Type: Reference, Target: place, Hierarchy: [next]}` + open
	racks = `
Key: rack
DisplayField: name
Fields:
  - {Key: name, Type: String}
  - {Key: secret, Type: Boolean}
  - {Key: place, Type: Reference, Target: place}` + open
	bins = `
Key: bin
DisplayField: name
Fields:
  - {Key: name, Type: String}
  - {Key: secret, Type: Boolean}
  - {Key: rack, Type: Reference, Target: rack}` + open
	crates = `
Key: crate
Fields:
  - {Key: secret, Type: Boolean}
  - {Key: size, Type: Integer}
  - {Key: twice, Type: Integer, Computed: record.size * 2}
  - {Key: place, Type: Reference, Target: place, Hierarchy: [parent], Eligible: target.size >= record.twice}
  - {Key: bin, Type: Reference, Target: bin, Hierarchy: [rack, place]}
  - Key: stops
    Type: Table
    Fields:
      - {Key: size, Type: Integer}
      - {Key: place, Type: Reference, Target: place, Eligible: target.size == row.size}` + open
)

// newSite makes site > hall > shelf, and site > safe > drawer, where Ann may not view the safe.
func newSite(t *testing.T) (ws *Workspace, ann *Client, at map[string]Record) {
	t.Helper()
	ws, at = New(t).Define(places, racks, bins, crates), map[string]Record{}
	at["site"] = ws.Create("place", Values{"name": "site"})
	for i, p := range [][2]string{{"hall", "site"}, {"shelf", "hall"}, {"safe", "site"}, {"drawer", "safe"}} {
		at[p[0]] = ws.Create("place", Values{"name": p[0], "parent": at[p[1]].ID, "secret": p[0] == "safe", "size": 2 * i})
	}
	return ws, ws.User("ann"), at
}

func listed(a *Answer) string { return names(Data[wire.Page[entitywire.Record]](a).Items) }

func TestTreeQueriesStopAtHiddenRecords(t *testing.T) {
	t.Parallel()
	ws, ann, at := newSite(t)
	for _, c := range [][4]string{
		{"Children", "", "site", "site drawer"},
		{"Children", "site", "hall safe", "hall"},
		{"Subtree", "site", "site hall shelf safe drawer", "site hall shelf"},
		{"Subtree", "safe", "safe drawer", ""},
		{"Ancestors", "shelf", "site hall", "site hall"},
		{"Ancestors", "drawer", "site safe", ""},
		{"Ancestors", "safe", "site", ""},
	} {
		request := Values{"Tree": entitywire.Tree{Relation: entitywire.Relation(c[0]), Of: at[c[1]].ID}, "Count": true}
		expect(t, c[:2], c[2], found(ws.Client, "place", request))
		expect(t, c[:2], c[3], found(ann, "place", request))
	}
	Equal(t, "shelf site", found(ann, "place", Values{"Tree": Values{"Relation": "Subtree", "Of": at["site"].ID}, "Search": "s", "Sort": []string{"name"}}))
	for _, tree := range []Values{{"Relation": "Subtree"}, {"Relation": "Cousins", "Of": uuid.New()}, {}} {
		ws.TryQuery("place", Values{"Tree": tree}).Fails(400, "query.tree.invalid@Tree")
	}
	ws.TryQuery("rack", Values{"Tree": Values{"Relation": "Children"}}).Fails(400, "query.tree.invalid@Tree").Says("no Parent")
	ws.TryQuery("place", Values{"Filter": "record.parent.parent.parent.parent.name == null"}).OK()
	ws.TryQuery("place", Values{"Filter": "record.parent.parent.parent.parent.parent.name == null"}).Fails(400, "query.filter.invalid@Filter").Says("at most")
}

func TestCandidatesAreVisibleActiveAndEligible(t *testing.T) {
	t.Parallel()
	ws, ann, at := newSite(t)
	ws.Archive(ws.Create("place", Values{"name": "gone", "size": 50, "parent": at["shelf"].ID}))
	crate, hidden := ws.Create("crate", Values{"size": 2}), ws.Create("crate", Values{"size": 2, "secret": true})
	for _, c := range []struct {
		field      string
		request    Values
		owner, ann string
	}{
		{"crate/fields/place", Values{"Values": Values{"size": 1}}, "shelf, safe, drawer", "shelf, drawer"},
		{"crate/fields/place", Values{"Id": crate.ID}, "safe, drawer", "drawer"},
		{"crate/fields/place", Values{"Id": crate.ID, "Values": Values{"size": 0}, "Search": "s", "Count": true}, "shelf, safe", "shelf"},
		{"crate/fields/place", Values{"Values": Values{"size": "half typed"}}, "", ""},
		{"crate/fields/place", Values{"Id": crate.ID, "Level": 0}, "site", "site, drawer"},
		{"crate/fields/place", Values{"Id": crate.ID, "Under": at["site"].ID}, "hall, safe", "hall"},
		{"crate/fields/place", Values{"Id": crate.ID, "Under": at["hall"].ID}, "", ""},
		{"crate/fields/stops.place", Values{"Values": Values{"size": 4}}, "safe", ""},
		{"place/fields/parent", Values{"Id": at["hall"].ID}, "site, safe, drawer", "site, drawer"},
	} {
		expect(t, c.request, c.owner, listed(ws.Post("entity/"+c.field+"/candidates", c.request)))
		expect(t, c.request, c.ann, listed(ann.Post("entity/"+c.field+"/candidates", c.request)))
	}
	const path = "entity/crate/fields/place/candidates"
	ann.Post(path, Values{"Id": hidden.ID}).Fails(404, "instances.notFound")
	ann.Post(path, Values{"Archived": "Include"}).Fails(400, "query.picker.invalid")
	ann.Post(path, Values{"Level": 1}).Fails(400, "query.picker.invalid@Level")
	Equal(t, 400, ann.Post(path, Values{"Values": Values{"absent": 1}}).Status)
	ann.Post("entity/crate/fields/size/candidates", Values{}).Fails(400, "query.picker.invalid")
}

func TestFixedHierarchyIsPickedLevelByLevel(t *testing.T) {
	t.Parallel()
	ws, ann, at := newSite(t)
	left, right := ws.Create("rack", Values{"name": "left", "place": at["hall"].ID}), ws.Create("rack", Values{"name": "right", "place": at["safe"].ID})
	ws.Create("rack", Values{"name": "back", "place": at["hall"].ID, "secret": true})
	one, two := ws.Create("bin", Values{"name": "one", "rack": left.ID}), ws.Create("bin", Values{"name": "two", "rack": right.ID})
	level := func(request Values) *Answer { return ann.Post("entity/crate/fields/bin/candidates", request) }
	Equal(t, "site, hall, shelf, drawer", listed(level(Values{"Level": 0})))
	Equal(t, "left", listed(level(Values{"Level": 1, "Under": at["hall"].ID})))
	Equal(t, "two", listed(level(Values{"Level": 2, "Under": right.ID})))
	Equal(t, "one, two", listed(level(Values{})))
	level(Values{"Level": 3}).Fails(400, "query.picker.invalid@Level")
	level(Values{"Level": -1}).Fails(400, "query.picker.invalid@Level")
	level(Values{"Level": 0, "Under": left.ID}).Fails(400, "query.picker.invalid")

	Equal(t, "hall, left, one", listed(ann.Get("entity/crate/fields/bin/path/"+one.ID.String())))
	Equal(t, "right, two", listed(ann.Get("entity/crate/fields/bin/path/"+two.ID.String())))
}

func TestArchivedBranchesStayWhileTheyLeadToACandidate(t *testing.T) {
	t.Parallel()
	ws, ann, at := newSite(t)
	level := func(c *Client, field string, request Values) string {
		return listed(c.Post("entity/"+field+"/candidates", request))
	}
	left := ws.Create("rack", Values{"name": "left", "place": at["hall"].ID})
	one := ws.Create("bin", Values{"name": "one", "rack": left.ID})
	ws.Archive(left)
	ws.Archive(ws.Create("rack", Values{"name": "empty", "place": at["hall"].ID}))
	ws.Archive(ws.Create("place", Values{"name": "gone", "parent": at["site"].ID}))
	for _, name := range []string{"site", "hall"} {
		ws.Archive(at[name])
	}
	for _, field := range []string{"place/fields/parent", "crate/fields/place"} {
		size := Values{"size": 1}
		Equal(t, "site, drawer", level(ann, field, Values{"Values": size, "Level": 0}))
		Equal(t, "hall", level(ann, field, Values{"Values": size, "Under": at["site"].ID}))
		Equal(t, "shelf", level(ann, field, Values{"Values": size, "Under": at["hall"].ID}))
		Equal(t, "shelf, drawer", level(ann, field, Values{"Values": size}))
	}
	Equal(t, "hall, shelf, drawer", level(ann, "crate/fields/bin", Values{"Level": 0}))
	Equal(t, "left", level(ann, "crate/fields/bin", Values{"Level": 1, "Under": at["hall"].ID}))
	Equal(t, "one", level(ann, "crate/fields/bin", Values{"Level": 2, "Under": left.ID}))

	// What is archived or hidden keeps no branch.
	one = ws.Update(one, Values{"secret": true})
	ws.Archive(at["shelf"])
	Equal(t, "drawer", level(ann, "place/fields/parent", Values{"Level": 0}))
	Equal(t, "safe", level(ws.Client, "place/fields/parent", Values{"Under": at["site"].ID}))
	Equal(t, "drawer", level(ann, "crate/fields/bin", Values{"Level": 0}))
	Equal(t, "hall, safe, drawer", level(ws.Client, "crate/fields/bin", Values{"Level": 0}))
	ws.Archive(one)
	Equal(t, "safe, drawer", level(ws.Client, "crate/fields/bin", Values{"Level": 0}))
}

func TestPathStopsAtHiddenRecordsAndCycles(t *testing.T) {
	t.Parallel()
	ws, ann, at := newSite(t)
	const path = "entity/crate/fields/place/path/"
	Equal(t, "site, safe, drawer", listed(ws.Get(path+at["drawer"].ID.String())))
	Equal(t, "drawer", listed(ann.Get(path+at["drawer"].ID.String())))
	ann.Get(path+at["safe"].ID.String()).Fails(404, "instances.notFound")

	for _, link := range [][2]string{{"shelf", "hall"}, {"hall", "site"}, {"site", "hall"}} {
		ws.Update(at[link[0]], Values{"next": at[link[1]].ID})
	}
	Equal(t, "site, hall, shelf", listed(ws.Get("entity/place/fields/next/path/"+at["shelf"].ID.String())))
}

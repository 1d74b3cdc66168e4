package host_test

import (
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/boardwire"
)

const (
	sales      = "boards/sales"
	salesItems = sales + "/items"
)

const salesBoard = `
Key: sales
Targets: [deal]
SelfContained: true
Tags: true
Statuses: [{Key: new, Kind: Initial}, {Key: offered}, {Key: won, Kind: Terminal}]
Transitions: [{From: new, To: offered}, {From: "*", To: won}, {From: won, To: new}]
Relations: [blocks]
Fields:
  - {Key: closed, Type: Boolean}
  - {Key: partner, Type: Reference, Target: customer}
  - {Key: team, Type: Responsibility}
  - {Key: veilplain, Type: String, ViewRoles: [finance], Default: mkdefault}
  - {Key: veilteam, Type: Responsibility, ViewRoles: [finance]}
  - {Key: veilneeded, Type: String, ViewRoles: [finance], RequiredWhen: "item.Status == 'offered' && item.Subject == 'needy'"}
Access:
  - {Role: staff, Allow: [View, ViewHistory, Create, Update, Archive, Delete, Assign, Comment, Tag], Where: item.closed != true}
  - {Role: finance, Allow: [View, ViewHistory, Create, Update, Archive, Delete, Assign, Comment, Tag]}`

func addItem(ws *Workspace, body Values) (uuid.UUID, string) {
	id := Data[boardwire.Item](ws.Post(salesItems, body)).ID
	return id, salesItems + "/" + id.String()
}

func targetOf(r Record) Values { return Values{"Entity": r.Entity, "Id": r.ID} }

func versioned(ws *Workspace, path string, more Values) Values {
	more["RowVersion"] = current{ws, path}
	return more
}

func boardSamples(_ *testing.T, ws *Workspace) []request {
	const spareBoard, cycles, imports = "admin/boards/spare", sales + "/cycles", sales + "/import"
	deal, source := ws.Create("deal", Values{"closed": true}), uuid.NewString()
	_, item := addItem(ws, Values{"Target": targetOf(deal)})
	other, _ := addItem(ws, Values{"Subject": "Other"})
	ws.Post(cycles, Values{"Key": "first"}).OK()
	ws.Post(cycles, Values{"Key": "second"}).OK()
	importing := func(key string) Values {
		return Values{"Items": []Values{{"SourceKey": key, "Subject": "Old", "Stays": []Values{{"Status": "won", "At": "2020-01-01T00:00:00Z"}}}}}
	}
	ws.Post(imports, importing(source)).OK()
	spare := Values{"Key": "spare", "Statuses": []Values{{"Key": "new", "Kind": "Initial"}}}
	links, repaired := []Values{{"Relation": "blocks", "ItemId": other}}, current{ws, imports + "?SourceKey=" + source}
	at := func(more Values) Values { return versioned(ws, item, more) }
	return []request{
		{"boards.create", "", spare},
		{name: "boards.list"},
		{"boards.get", spareBoard, nil},
		{"boards.preview", spareBoard + "/preview", spare},
		{"boards.replace", spareBoard, spare},
		{"boards.remove", spareBoard + "?AllowRemoval=true", Values{}},
		{name: "boards.outlines"},
		{"boards.overview", sales, nil},
		{"boards.capabilities", sales + "/capabilities", nil},
		{"boards.form", sales + "/form", nil},
		{"records.boardItems", deal.Path() + "/board-items", nil},

		{"cycles.create", cycles, Values{"Key": "third"}},
		{"cycles.list", cycles, nil},
		{"cycles.get", cycles + "/first", nil},
		{"cycles.replace", cycles + "/first", versioned(ws, cycles+"/first", Values{"Goal": "More"})},
		{"cycles.start", cycles + "/first/start", versioned(ws, cycles+"/first", Values{})},
		{"items.assignCycle", item + "/cycle", at(Values{"Cycle": "first"})},
		{"cycles.rollover", cycles + "/first/rollover", versioned(ws, cycles+"/first", Values{"To": ""})},
		{"cycles.close", cycles + "/first/close", versioned(ws, cycles+"/first", Values{})},
		{"cycles.delete", cycles + "/second", versioned(ws, cycles+"/second", Values{})},

		{"items.add", salesItems, Values{"Subject": "Fresh"}},
		{"items.get", item, nil},
		{"items.query", salesItems + "/query", Values{}},
		{"items.aggregate", salesItems + "/aggregate", Values{}},
		{"items.changes", item + "/changes", nil},
		{"items.stays", item + "/stays", nil},
		{"items.explain", item + "/access?UserId=ann", nil},
		{"items.candidates", sales + "/fields/partner/candidates", Values{}},
		{"items.responsibilities", item + "/responsibilities", nil},
		{"items.assign", item + "/responsibilities/team", versioned(ws, item+"/responsibilities", Values{"Subjects": []Values{{"UserId": "owner"}}, "Reason": "A test"})},
		{"items.update", item, at(Values{"Subject": "Edited"})},
		{"items.link", item + "/links", at(Values{"Links": links})},
		{"items.links", item + "/links", nil},
		{"items.unlink", item + "/unlink", at(Values{"Links": links})},
		{"items.moves", item + "/moves", nil},
		{"items.validateMove", item + "/move/validate", Values{"ToStatus": "offered"}},
		{"items.move", item + "/move", at(Values{"ToStatus": "offered"})},
		{"items.close", item + "/close", at(Values{})},
		{"items.reopen", item + "/reopen", at(Values{})},
		{"items.remove", item + "/remove", at(Values{"Reason": "A test"})},
		{"items.delete", item, at(Values{"Reason": "A test"})},

		{"boardImports.items", imports, importing(uuid.NewString())},
		{"boardImports.get", imports + "?SourceKey=" + source, nil},
		{"boardImports.recovery", imports + "/recovery?Entity=deal&Id=" + deal.ID.String(), nil},
		{"boardImports.data", imports + "/data", Values{"Items": []Values{{"SourceKey": source, "RowVersion": repaired, "Subject": "Older"}}}},
		{"boardImports.tags", imports + "/tags", Values{"Items": []Values{{"SourceKey": source, "RowVersion": repaired, "Names": []string{"red"}}}}},
	}
}

// boardProbes has an item of a record with hidden fields, one of a hidden record, and one that is hidden itself.
func boardProbes(ws *Workspace, deal, hidden Record) (all []request) {
	sealed, ofSealed := addItem(ws, Values{"Subject": "mkrecord", "Values": Values{"closed": true}})
	_, ofDeal := addItem(ws, Values{"Target": targetOf(deal), "Subject": "needy", "Values": Values{"veilteam": []Values{{"UserId": "mkholder"}}}})
	_, ofHidden := addItem(ws, Values{"Target": targetOf(hidden)})
	ws.Post(ofDeal+"/links", versioned(ws, ofDeal, Values{"Links": []Values{{"Relation": "blocks", "ItemId": sealed}}})).OK()
	for _, item := range []string{ofDeal, ofHidden, ofSealed} {
		all = append(all,
			request{"items.get", item + "?WithActions=true&Include=Parent,partner", nil},
			request{"items.changes", item + "/changes", nil},
			request{"items.explain", item + "/access?UserId=clerk", nil},
			request{"items.responsibilities", item + "/responsibilities", nil},
			request{"items.links", item + "/links", nil},
			request{"items.moves", item + "/moves", nil},
			request{"items.validateMove", item + "/move/validate", Values{"ToStatus": "offered"}},
			request{"items.update", item, versioned(ws, item, Values{"Description": "Edited"})},
			request{"items.move", item + "/move", versioned(ws, item, Values{"ToStatus": "offered"})},
			request{"items.close", item + "/close", versioned(ws, item, Values{"Reason": "A test"})})
	}
	ws.Post(ofSealed+"/move", versioned(ws, ofSealed, Values{"ToStatus": "offered", "Reason": "mkrecord"})).OK()
	for _, path := range []string{"Subject", "veilplain", "record.title", "record.veilplain", "record.customer.veilrating"} {
		all = append(all,
			request{"items.aggregate", salesItems + "/aggregate", Values{"GroupBy": []Values{{"Field": path}}}},
			request{"items.query", salesItems + "/query", Values{"Sort": []string{"-" + path}, "Limit": 1}})
	}
	return append(all,
		request{"items.stays", ofSealed + "/stays", nil},
		request{"boards.overview", sales, nil},
		request{"boards.capabilities", sales + "/capabilities", nil},
		request{"boards.form", sales + "/form", nil},
		request{"items.candidates", sales + "/fields/partner/candidates", Values{}},
		request{"items.add", salesItems, Values{"Record": Values{"Entity": "deal", "Values": Values{"title": "Fresh"}}}},
		request{"records.boardItems", deal.Path() + "/board-items", nil},
		request{"records.boardItems", hidden.Path() + "/board-items", nil},
		request{"records.aggregate", "entity/deal/instances/aggregate", Values{"GroupBy": []Values{{"Field": "Boards.sales.veilplain"}}}})
}

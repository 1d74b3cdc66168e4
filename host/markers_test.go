package host_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
)

// planted lists what is hidden: values, and then the keys in the office's definitions.
var planted = []string{
	"mkplain", "mkdefault", "mkearlier", "mkcell", "mktable", "mknote", "mkcomputed", "mkholder", "mkrating", "mkrecord", "7310019.25", "mksecret",
	"veilplain", "veilmoney", "veilnote", "veilbacker", "veilteam", "veilcomputed", "veilneeded", "veilunique", "veilpair", "veiltable", "veilrow",
	"veilcell", "veilrating", "veilbacked", "veilstatement",
}

// showNoRecords says why a read that users may make has no probe that finds a marker.
var showNoRecords = map[string]string{
	"api.openapi": "It describes the product.", "api.errors": "It describes the product.",
	"records.types":    "It has only the names of definitions, and the rights of the caller.",
	"directory.names":  "It has only the names of those whose ids the caller gives.",
	"settings.formats": "It has only formats.", "auth.me": "It is about the caller.", "auth.sessions": "It is about the caller.",
	"auth.login": "It signs in.", "auth.providers": "It signs in.", "auth.startProvider": "It signs in.",
	"auth.finishProvider": "It signs in.", "auth.linkProvider": "It signs in.",
	"uploads.list":         "It lists the caller's own uploads.",
	"uploads.capabilities": "It has only limits.", "uploads.start": "It is about the caller's own upload.", "uploads.get": "It is about the caller's own upload.",
	"uploads.putPart": "It answers with nothing.", "attachments.thumbnail": "It goes by the same check as a download.",
	"consumers.list": "It has only cursors.", "comments.count": "It has only numbers.",
	"boards.outlines": "It describes the boards.", "cycles.list": "A cycle is for all who see its board.", "cycles.get": "A cycle is for all who see its board.",
	"items.links":    "It has only numbers and statuses. The boards' own tests cover its masks.",
	"tasks.outlines": "It describes the configuration.", "tasks.queues": "It has only numbers.", "tasks.workload": "It has only numbers.",
	"actors.outcome":  "It has what the workspace's code chose as a result. The actors' own tests cover its masks.",
	"tasks.assignees": "It has only the names of workers and queues.", "tasks.workerNames": "It has only the names of workers.",
	"views.list":     "It has no records. The views' own tests cover what it hides.",
	"tasks.options":  "It has only the host's own words, and versions.",
	"commands.list":  "It describes the code.",
	"actions.global": "It describes the code.", "actions.ofDefinition": "It describes the code.", "actions.ofRecord": "It describes the code.",
}

// probes plants the markers in fresh records, and gives the requests that try to get at them.
// Only a hidden field refers to backer.
func probes(ws *Workspace, backer Record) []request {
	const deals, customers = "entity/deal/instances", "entity/customer/instances"
	closed := ws.Create("customer", Values{"name": "mkrecord", "closed": true})
	acme := ws.Create("customer", Values{"name": "Acme", "veilrating": "mkrating", "parent": closed.ID})
	plant := func(customer Record) Record {
		return ws.Update(ws.Create("deal", Values{
			"title": "Deal", "customer": customer.ID, "veilplain": "mkearlier", "veilmoney": Values{"Amount": "7310019.25"}, "veilnote": "*mknote*",
			"veilbacker": backer.ID, "veilteam": []Values{{"UserId": "mkholder"}}, "veiltable": []Values{{"Values": Values{"veilrow": "mktable"}}},
			"lines": []Values{{"Values": Values{"item": "Bolt", "supplier": closed.ID, "veilcell": "mkcell"}}},
		}), Values{"veilplain": "mkplain"})
	}
	deal, ofClosed, source := plant(acme), plant(closed), plant(acme)
	deal = ws.Update(deal, Values{"code": deal.ID.String()})
	hidden := ws.Create("deal", Values{"title": "mkrecord", "closed": true, "customer": acme.ID, "code": acme.ID.String()})
	at := func(r Record, more Values) Values {
		more["RowVersion"] = current{ws, r.Path()}
		return more
	}
	item := func(r Record) Values { return at(r, Values{"Id": r.ID}) }
	edit := func(r Record, values Values) Values { return at(r, Values{"Id": r.ID, "Values": values}) }
	count := func(field string) Values { return Values{"GroupBy": []Values{{"Field": field}}} }
	all := []request{
		{"records.get", deal.Path() + "?WithActions=true&Include=customer.parent,lines.supplier,customer.deals", nil},
		{"records.get", deal.Path() + "?Include=veilbacker", nil},
		{"records.get", deal.Path() + "?Include=customer&At=" + deal.CreatedAt.Format(time.RFC3339Nano), nil},
		{"records.get", ofClosed.Path() + "?Include=customer", nil},
		{"records.get", acme.Path() + "?Include=deals,parent", nil},
		{"records.get", hidden.Path(), nil},
		{"records.get", hidden.Path() + "?At=" + hidden.CreatedAt.Format(time.RFC3339Nano), nil},
		{"records.changes", deal.Path() + "/changes", nil},
		{"records.changes", deal.Path() + "/changes?Limit=1&Cursor=2", nil},
		{"records.changes", hidden.Path() + "/changes", nil},
		{"records.explain", deal.Path() + "/access?UserId=clerk", nil},
		{"records.capabilities", "entity/deal/capabilities", nil},
		{"records.form", "entity/deal/form", nil},
		{"records.form", "entity/customer/form", nil},
		{"records.capabilities", "entity/customer/capabilities", nil},
		{"records.query", deals + "/query", Values{"WithActions": true, "Archived": "Include", "Include": []string{"customer.parent", "lines.supplier"}}},
		{"records.query", deals + "/query", Values{"Select": []string{"lines", "DisplayName"}}},
		{"records.query", deals + "/query", Values{"Select": []string{"lines.item"}, "Search": "deal"}},
		{"records.query", deals + "/query", Values{"Filter": "statement.veilstatement"}},
		{"records.query", customers + "/query", Values{"Include": []string{"veilbacked"}}},
		{"records.query", customers + "/query", Values{"Tree": Values{"Relation": "Ancestors", "Of": acme.ID}}},
		{"records.aggregate", deals + "/aggregate", Values{"Measures": []Values{{"Function": "Max", "Field": "veilmoney.Amount"}}}},
		{"records.aggregate", deals + "/aggregate", Values{"Rows": "lines", "GroupBy": []Values{{"Field": "lines.veilcell"}}}},
		{"records.aggregate", deals + "/aggregate", Values{"Rows": "lines", "GroupBy": []Values{{"Field": "lines.supplier.name"}}}},
		{"records.aggregate", deals + "/aggregate", Values{"Rows": "veiltable", "GroupBy": []Values{{"Field": "veiltable.veilrow"}}}},
		{"records.export", "entity/deal/export", Values{"Labels": true, "Archived": "Include"}},
		{"records.export", "entity/deal/export", Values{"Format": "JsonLines"}},
		{"records.export", "entity/deal/export", Values{"Select": []string{"customer.DisplayName", "customer.parent.name", "lines"}}},
		{"records.export", "entity/deal/export", Values{"Select": []string{"customer.veilrating"}}},
		{"records.candidates", "entity/deal/fields/customer/candidates", Values{"Id": deal.ID, "Include": []string{"deals", "parent"}}},
		{"records.candidates", "entity/deal/fields/customer/candidates", Values{"Level": 0}},
		{"records.candidates", "entity/deal/fields/veilbacker/candidates", Values{}},
		{"records.path", "entity/deal/fields/customer/path/" + acme.ID.String(), nil},
		{"records.path", "entity/deal/fields/customer/path/" + closed.ID.String(), nil},
		{"responsibilities.list", deal.Path() + "/responsibilities?Closed=true", nil},
		{"responsibilities.replace", deal.Path() + "/responsibilities/team",
			Values{"RowVersion": current{ws, deal.Path() + "/responsibilities"}, "Subjects": []Values{{"UserId": "clerk"}}, "Reason": "A test"}},

		{"records.validate", deals + "/validate", edit(hidden, Values{})},
		{"records.create", deals, Values{"Values": Values{"lines": []Values{{}}}, "WithActions": true}},
		{"records.update", deal.Path(), at(deal, Values{"Values": Values{"title": "Edited"}, "WithActions": true})},
		{"records.update", hidden.Path(), at(hidden, Values{"Values": Values{}})},
		{"records.move", deal.Path() + "/move", at(deal, Values{})},
		{"records.composite", "", Values{"Steps": []Values{at(deal, Values{"StepId": "a", "Kind": "Assert", "Entity": "deal", "Id": deal.ID})}}},
		{"records.bulkUpsert", deals + "/bulk-upsert", Values{"MatchOn": "code", "Items": []Values{
			{"Values": Values{"code": deal.ID, "title": "needy"}}, {"Values": Values{"code": acme.ID}},
		}}},
		{"records.merge", deals + "/merge", Values{"Target": item(deal), "Sources": []Values{item(source)}, "Reason": "A test"}},
		{"records.restore", source.Path() + "/restore", at(source, Values{"Reason": "A test"})},
		{"records.archive", source.Path() + "/archive", at(source, Values{"Reason": "A test"})},
		{"records.delete", source.Path(), at(source, Values{"Reason": "A test"})},

		{"events.feed", "events?Limit=1000", nil},
		{"events.feed", "events?Context=deal&Id=" + hidden.ID.String(), nil},
		{"jobs.get", enqueued(ws, "?DelaySeconds=3600", Values{"Text": "mkplain"}), nil},

		{"commands.call", "commands/get", Values{"Deal": deal.ID}},
		{"commands.call", "commands/get", Values{"Deal": hidden.ID}},
		{"commands.call", "commands/reveal", Values{}},
		{"commands.call", "commands/spill", Values{"How": "refuse"}},
		{"commands.call", "commands/spill", Values{"How": "fail"}},
		{"commands.call", "commands/spill", Values{"How": "panic"}},
		{"endpoints.call", "inbound/peek?" + deal.ID.String(), nil},
		{"endpoints.callBelow", "inbound/peek/" + deal.ID.String(), nil},
	}
	all = append(all, attachmentProbes(ws, deal, hidden)...)
	all = append(all, commentProbes(ws, deal, hidden, backer)...)
	all = append(all, boardProbes(ws, deal, hidden)...)
	all = append(all, taskProbes(ws, deal, hidden)...)
	all = append(all, actionProbes(ws, deal, hidden, closed)...)
	for _, path := range []string{"title", "customer.name", "customer.veilrating", "veilplain", "veilcomputed", "veilmoney.Amount", "veilbacker"} {
		all = append(all,
			request{"records.aggregate", deals + "/aggregate", count(path)},
			request{"records.query", deals + "/query", Values{"Sort": []string{"-" + path}, "Filter": "record." + path + " != null", "Limit": 1}},
			request{"records.query", deals + "/query", Values{"Sort": []string{path}, "Filter": "record.Id in params.ids", "Limit": 1,
				"Params": Values{"ids": []any{ofClosed.ID, hidden.ID, deal.ID}}}},
		)
	}
	// Each of these is refused for a hidden field: by a condition, a rule, an index, a table or a hook.
	for _, values := range []Values{
		{"title": "needy"}, {"title": "ruled"}, {"title": "twin"}, {"title": "pair"}, {"lines": []Values{{}, {}}}, {"title": "cell"}, {"title": "part"}, {"title": "fail"},
	} {
		step := edit(deal, values)
		step["StepId"], step["Kind"], step["Entity"] = "a", "Update", "deal"
		all = append(all,
			request{"records.create", deals, Values{"Values": values}},
			request{"records.validate", deals + "/validate", edit(deal, values)},
			request{"records.composite", "", Values{"Steps": []Values{step}}},
			request{"records.bulkCreate", deals + "/bulk-create", Values{"Items": []Values{{"Values": values}}}},
			request{"records.import", "entity/deal/import", values},
			request{"records.bulkUpdate", deals + "/bulk-update", Values{"Items": []Values{edit(deal, values)}}},
		)
	}
	return all
}

// sent is a request whose bytes are fixed, so that it can be sent again.
type sent struct {
	operation       operation
	method          string
	path, body, key string
}

var cursors = regexp.MustCompile(`"NextCursor":"([\w-]+)"`)

// to sends the request, and returns the markers in its answer that it does not have itself.
func (s sent) to(c *Client, markers []string) (found []string, a *Answer) {
	a = c.Key(s.key).Do(s.method, s.path, s.body)
	text := fmt.Sprint(a.Header, a.Body)
	for _, cursor := range cursors.FindAllStringSubmatch(a.Body, -1) {
		decoded, _ := base64.RawURLEncoding.DecodeString(cursor[1])
		text += string(decoded)
	}
	for _, marker := range markers {
		if strings.Contains(strings.ToLower(text), marker) && !strings.Contains(s.path+s.body, marker) {
			found = append(found, marker)
		}
	}
	return found, a
}

// eachSent fixes one request after another, as it is or for the command that passes it on as its caller.
func eachSent(t *testing.T, operations []operation, requests []request, relayed bool, visit func(sent)) {
	t.Helper()
	for _, r := range requests {
		at := slices.IndexFunc(operations, func(o operation) bool {
			return r.isOf(t, o) && (o.method == http.MethodGet || !strings.HasPrefix(o.path, "inbound/"))
		})
		body, err := json.Marshal(r.body)
		if at < 0 || err != nil {
			t.Fatalf("%s is no operation, or its body is not valid: %v", r.name, err)
		}
		s := sent{operations[at], operations[at].method, r.path, string(body), uuid.NewString()}
		if relayed {
			body, _ = json.Marshal(Values{"Method": s.method, "Path": s.path, "Body": s.body})
			s.method, s.path, s.body = http.MethodPost, "commands/relay", string(body)
		} else if r.body == nil {
			s.body = ""
		}
		visit(s)
	}
}

func TestNothingHiddenIsInAnyAnswer(t *testing.T) {
	t.Parallel()
	ws := newOffice(t)
	operations := declared(t, ws.Client)
	clerk, former, admin := ws.User("clerk", "staff"), ws.User("former", "staff", "finance"), ws.User("boss", "admin")
	ws.Post("admin/users", Values{"Id": "mkholder", "UserName": "holder"}).OK()
	ws.Create("deal", Values{"title": "twin"})
	ws.Create("deal", Values{"title": "pair"})
	backer := ws.Create("customer", Values{"closed": true})
	markers := append(slices.Clone(planted), backer.ID.String())
	findsNone := func(who string, c *Client, s sent) *Answer {
		found, a := s.to(c, markers)
		if found != nil || a.Status == 0 {
			t.Errorf("%s finds %v by %v, %s %.300s: %d %.600s", who, found, s.operation, s.path, s.body, a.Status, a.Body)
		}
		return a
	}

	var replays []sent
	telling := map[string]bool{}
	for _, relayed := range []bool{false, true} {
		eachSent(t, operations, probes(ws, backer), relayed, func(s sent) { findsNone("A clerk", clerk, s) })
		eachSent(t, operations, probes(ws, backer), relayed, func(s sent) {
			if found, a := s.to(former, markers); found != nil && a.Status == http.StatusOK && (relayed || s.operation.keyed) {
				replays = append(replays, s)
			}
		})
		unseen := slices.Clone(markers)
		eachSent(t, operations, probes(ws, backer), relayed, func(s sent) {
			found, a := s.to(admin, markers)
			if slices.Contains(found, "mksecret") && !strings.Contains(s.path+s.body, "commands/reveal") {
				t.Errorf("An administrator finds the secret by %v: %.600s", s.operation, a.Body)
			} else if a.Status == http.StatusBadRequest && !relayed {
				t.Errorf("The probe %s %s is malformed even for an administrator: %s", s.path, s.body, a.Body)
			}
			telling[s.operation.name] = telling[s.operation.name] || found != nil
			unseen = slices.DeleteFunc(unseen, func(marker string) bool { return slices.Contains(found, marker) })
		})
		if len(unseen) > 0 {
			t.Errorf("No probe shows %v even to an administrator (relayed: %v).", unseen, relayed)
		}
	}

	ws.Do(http.MethodPatch, "admin/users/former", Values{"RowVersion": current{ws, "admin/users/former"}, "RoleIds": []string{"staff"}}).OK()
	replayed := map[string]bool{}
	for _, s := range replays {
		a := findsNone("One who has lost the role", former, s)
		replayed[s.operation.name] = replayed[s.operation.name] || a.Replayed()
	}
	for _, name := range []string{"records.create", "records.update", "records.composite", "records.merge", "records.bulkCreate", "records.query", "commands.call"} {
		if !replayed[name] {
			t.Errorf("No answer of %s that had a marker was replayed.", name)
		}
	}

	// The other reads are those of administrators, and those that show no records.
	called := map[string]bool{}
	eachSent(t, operations, samples(t, ws), false, func(s sent) {
		if !s.operation.isRead() {
			return
		}
		called[s.operation.name] = true
		findsNone("A clerk", clerk, s)
		findsNone("An anonymous caller", ws.WithToken(""), s)
		if found, a := s.to(admin, []string{"mksecret"}); found != nil {
			t.Errorf("An administrator finds the secret by %v: %.600s", s.operation, a.Body)
		}
	})
	for _, o := range operations {
		if o.isRead() && !called[o.name] {
			t.Errorf("The read %v has no sample. Add one.", o)
		} else if o.isRead() && o.forUsers && !telling[o.name] && showNoRecords[o.name] == "" {
			t.Errorf("Users may call the read %v. Add a probe by which an administrator finds a marker, or a reason to showNoRecords.", o)
		}
	}
	if strings.Contains(ws.Log(), "mksecret") {
		t.Error("The secret is in the host's log.")
	}
}

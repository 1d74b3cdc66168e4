package host_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// forAnyone says why an operation needs no token, and forEveryUser why one needs no rights.
var (
	forAnyone = map[string]string{
		"api.openapi":         "It describes the product, and nothing of the workspace.",
		"api.errors":          "It describes the product, and nothing of the workspace.",
		"auth.login":          "It is how one gets a token.",
		"auth.providers":      "A sign-in page lists them.",
		"auth.startProvider":  "It is how one gets a token.",
		"auth.finishProvider": "It is how one gets a token.",
	}
	forEveryUser = map[string]string{
		"records.types":         "It lists only what the caller may use.",
		"directory.names":       "Whoever shows an author needs their name.",
		"settings.formats":      "Whoever shows a date needs them.",
		"commands.list":         "It lists only what the caller may call.",
		"actions.global":        "It lists only what the caller may launch.",
		"boards.outlines":       "It lists only what the caller may see.",
		"tasks.query":           "It lists only what the caller may see.",
		"tasks.outlines":        "It lists only what the caller may create.",
		"tasks.workerNames":     "Whoever shows a task needs the names of its people.",
		"tasks.queues":          "It lists only what the caller has a part in.",
		"events.feed":           "It shows only what the caller may see.",
		"consumers.list":        "It is about the caller alone.",
		"consumers.acknowledge": "It is about the caller alone.",
		"auth.me":               "It is about the caller alone.",
		"uploads.list":          "It lists the caller's own uploads.",
		"uploads.capabilities":  "It has only limits, and the caller's own use of them.",
		"auth.sessions":         "It is about the caller alone.",
		"auth.logout":           "It is about the caller alone.",
		"auth.changePassword":   "It is about the caller alone.",
		"auth.linkProvider":     "It is about the caller alone.",
	}
)

// needProvider lists the samples that cannot succeed without a working identity provider.
var needProvider = []string{"auth.startProvider", "auth.finishProvider", "auth.linkProvider"}

// moduleSamples lists the samples that a module has in a file of its own.
var moduleSamples = []func(*testing.T, *Workspace) []request{
	eventSamples,
	jobSamples,
	actionSamples,
	scheduleSamples,
	webhookSamples,
	attachmentSamples,
	usageSamples,
	commentSamples,
	viewSamples,
	boardSamples,
	taskSamples,
	actorSamples,
}

// samples gives a request for each operation. Sent in this order by the owner, each must succeed,
// so a refusal is never for want of a real parameter or a valid body.
func samples(t *testing.T, ws *Workspace) []request {
	t.Helper()
	const user, service, role, group, secret = "admin/users/ann", "admin/users/robot", "admin/roles/spare", "admin/groups/team", "admin/secrets/spare"
	const deals, definition, provider = "entity/deal/instances", "admin/entity-definitions/spare", "admin/identity-providers/corp"
	issuer := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(issuer.Close)
	corp := Values{"Issuer": issuer.URL, "ClientId": "purlin", "RedirectUris": []string{issuer.URL}}
	spare := Values{"Key": "spare", "Fields": []Values{{"Key": "name", "Type": "String"}}}

	ws.User("ann")
	ws.Post("admin/users", Values{"Id": "robot", "UserName": "robot", "Kind": "Service"}).OK()
	ws.Post("admin/roles", Values{"Id": "spare", "Name": "Spare"}).OK()
	ws.Post("admin/groups", Values{"Id": "team", "Name": "Team"}).OK()
	ws.Do(http.MethodPut, secret, Values{"Value": "a value"}).OK()
	ws.Do(http.MethodPut, provider, corp).OK()
	ws.Do(http.MethodPut, "admin/variables/region", Values{"Value": "north"}).OK()
	ws.Post("admin/entity-definitions", spare).OK()
	gone := Data[entitywire.Definition](ws.Post("admin/entity-definitions", Values{"Key": "gone", "Fields": spare["Fields"]}))
	ws.Do(http.MethodDelete, "admin/entity-definitions/gone?AllowRemoval=true", nil).OK()

	firstToken := func(c *Client, path string) string {
		return path + "/" + Data[wire.Page[principalwire.Token]](c.Get(path)).Items[0].ID.String()
	}
	ws.Post(service+"/api-keys", Values{"Name": "First"}).OK()
	build := "admin/project/builds/" + Data[wire.Page[functionwire.Build]](ws.Get("admin/project/builds")).Items[0].ID.String()
	customer := ws.Create("customer", Values{"name": "Acme"})
	deal, source, archived := ws.Create("deal", Values{"title": "One"}), ws.Create("deal", Values{}), ws.Archive(ws.Create("deal", Values{}))
	at := func(path string, more Values) Values {
		more["RowVersion"] = current{ws, path}
		return more
	}
	values, because := Values{"title": "Two", "code": "two"}, func(r Record) Values { return at(r.Path(), Values{"Reason": "A test"}) }
	item := func(r Record) Values { return at(r.Path(), Values{"Id": r.ID}) }
	flow := Values{"Flow": "flow", "Code": "code", "State": "state"}

	var ofModules []request
	for _, more := range moduleSamples {
		ofModules = append(ofModules, more(t, ws)...)
	}
	return append(ofModules, []request{
		{name: "api.openapi"},
		{name: "api.errors"},

		{"records.create", deals, Values{"Values": Values{}}},
		{"records.validate", deals + "/validate", Values{"Values": values}},
		{"records.get", deal.Path(), nil},
		{"records.query", deals + "/query", Values{}},
		{"records.aggregate", deals + "/aggregate", Values{}},
		{"records.changes", deal.Path() + "/changes", nil},
		{"records.explain", deal.Path() + "/access?UserId=ann", nil},
		{"records.capabilities", "entity/deal/capabilities", nil},
		{"records.form", "entity/deal/form", nil},
		{name: "records.types"},
		{"directory.names", "directory/users/names", Values{"Ids": []string{"ann"}}},
		{"directory.search", "directory/users", nil},
		{"records.candidates", "entity/deal/fields/customer/candidates", Values{}},
		{"records.path", "entity/deal/fields/customer/path/" + customer.ID.String(), nil},
		{"records.update", deal.Path(), at(deal.Path(), Values{"Values": values})},
		{"records.move", deal.Path() + "/move", at(deal.Path(), Values{})},
		{"records.bulkCreate", deals + "/bulk-create", Values{"Items": []Values{{"Values": Values{}}}}},
		{"records.bulkUpdate", deals + "/bulk-update", Values{"Items": []Values{item(deal)}}},
		{"records.bulkUpsert", deals + "/bulk-upsert", Values{"MatchOn": "code", "Items": []Values{{"Values": values}}}},
		{"records.importHistory", deals + "/import-history", Values{"Items": []Values{{"Versions": []Values{{"At": "2020-01-01T00:00:00Z"}}}}}},
		{"records.import", "entity/deal/import", Values{"title": "Imported"}},
		{"records.export", "entity/deal/export", Values{}},
		{"records.composite", "", Values{"Steps": []Values{{"StepId": "a", "Kind": "Create", "Entity": "deal"}}}},
		{"records.merge", deals + "/merge", Values{"Target": item(deal), "Sources": []Values{item(source)}, "Reason": "A test"}},
		{"responsibilities.list", deal.Path() + "/responsibilities", nil},
		{"responsibilities.replace", deal.Path() + "/responsibilities/team",
			at(deal.Path()+"/responsibilities", Values{"Subjects": []Values{{"UserId": "owner"}}, "Reason": "A test"})},
		{"records.archive", deal.Path() + "/archive", because(deal)},
		{"records.restore", source.Path() + "/restore", because(source)},
		{"records.delete", archived.Path(), because(archived)},

		{name: "commands.list"},
		{"commands.call", "commands/reveal", Values{}},
		{"endpoints.call", "inbound/guarded", nil},
		{"endpoints.callBelow", "inbound/guarded/below", nil},
		{name: "project.builds"},
		{name: "project.surface"},
		{name: "project.status"},
		{name: "project.draft"},
		{name: "project.downloadDraft"},
		{name: "project.revisions"},
		{"project.revision", "admin/project/revisions/1", nil},
		{"project.downloadRevision", "admin/project/revisions/1/download", nil},
		{"project.check", "", Values{}},
		{"project.saveDraft", "", at("admin/project/draft", Values{"Files": Values{"main.go": officeCode}})},
		{"project.deployDraft", "", at("admin/project/draft", Values{})},
		{"project.downloadBuild", build + "/download", nil},
		{"project.build", build, nil},
		{"project.activate", build + "/activate", nil},

		{name: "definitions.list"},
		{"definitions.create", "", Values{"Key": "fresh", "Fields": spare["Fields"]}},
		{"definitions.get", definition, nil},
		{"definitions.preview", definition + "/preview", spare},
		{"definitions.replace", definition, spare},
		{"definitions.remove", definition + "?AllowRemoval=true", Values{}},
		{name: "removed.list"},
		{"removed.restore", "admin/removed/" + gone.ID + "/restore", Values{}},
		{name: "settings.get"},
		{name: "settings.formats"},
		{"settings.replace", "", Values{"TimeZone": "Europe/Berlin"}},
		{name: "variables.list"},
		{"variables.get", "admin/variables/region", nil},
		{"variables.set", "admin/variables/region", Values{"Value": "south"}},
		{"variables.delete", "admin/variables/region", nil},

		{name: "secrets.list"},
		{"secrets.get", "admin/secrets/token", nil},
		{"secrets.put", secret, Values{"Value": "another value"}},
		{"secrets.disable", secret + "/disable", Values{}},
		{"secrets.enable", secret + "/enable", Values{}},
		{"secrets.retire", secret + "/retire", Values{}},
		{"secrets.delete", secret, nil},

		{name: "roles.list"},
		{name: "permissions.list"},
		{"roles.create", "", Values{"Name": "Fresh"}},
		{"roles.get", role, nil},
		{"roles.update", role, at(role, Values{"Name": "Other"})},
		{"permissions.grant", role + "/permissions/office.reveal", nil},
		{"permissions.revoke", role + "/permissions/office.reveal", nil},
		{"permissions.replace", role + "/permissions", at(role, Values{"Permissions": []string{"office.reveal"}})},
		{"roles.delete", role, at(role, Values{})},
		{name: "groups.list"},
		{"groups.create", "", Values{"Name": "Fresh"}},
		{"groups.get", group, nil},
		{"groups.update", group, at(group, Values{"Name": "Other"})},
		{"groups.addMember", group + "/members/ann", nil},
		{"groups.removeMember", group + "/members/ann", nil},
		{"groups.delete", group, at(group, Values{})},
		{"sessions.list", user + "/sessions", nil},
		{"sessions.end", firstToken(ws.Client, user+"/sessions"), nil},
		{"sessions.endAll", user + "/sessions", nil},
		{"apiKeys.list", service + "/api-keys", nil},
		{"apiKeys.revoke", firstToken(ws.Client, service+"/api-keys"), nil},
		{"apiKeys.issue", service + "/api-keys", Values{"Name": "Second"}},
		{name: "users.list"},
		{"users.create", "", Values{"UserName": "fresh"}},
		{"users.get", user, nil},
		{"users.update", user, at(user, Values{"RoleIds": []string{"admin"}})},
		{"users.link", user + "/identity", at(user, Values{"Issuer": issuer.URL, "Subject": "ann"})},
		{"users.unlink", user + "/identity", at(user, Values{})},
		{"users.delete", user, at(user, Values{})},
		{name: "auth.providers"},
		{"auth.startProvider", "auth/providers/corp/start", Values{}},
		{"auth.finishProvider", "auth/providers/corp/finish", flow},
		{"auth.linkProvider", "auth/providers/corp/link", flow},
		{name: "providers.list"},
		{"providers.put", provider, corp},
		{"providers.delete", provider, nil},

		{name: "audit.list"},
		{name: "changes.list"},
		{name: "workspace.export"},
		{name: "workspace.download"},
		{name: "workspace.editorFiles"},
		{"workspace.plan", "", Values{"Files": office}},
		{"workspace.apply", "", Values{"Files": office, "AllowRemoval": true, "Overwrite": true}},
		{"project.deploy", "", Values{"Files": Values{"main.go": officeCode}}},

		{name: "auth.me"},
		{name: "auth.sessions"},
		{"auth.endSession", firstToken(ws.SignIn("owner", Password), "auth/sessions"), nil},
		{"auth.login", "", Values{"UserNameOrEmail": "owner", "Password": Password}},
		{"auth.changePassword", "", Values{"CurrentPassword": Password, "NewPassword": "another horse"}},
		{name: "auth.logout"},
	}...)
}

// contents changes whenever a row is added, changed or removed, but for those that the host writes in its own time.
func contents(ws *Workspace) int {
	return ws.DB.Int(`
		SELECT sum(hashtext(query_to_xml(format('SELECT xmin, ctid FROM %I.%I ORDER BY 2', schemaname, tablename), true, false, '')::text))
		FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema') AND tablename !~ '^(river_.*|hosts|runs|subscriptions)$'`)
}

func TestNoOperationLetsInACallerWithoutRights(t *testing.T) {
	t.Parallel()
	ws := newOffice(t)
	operations, requests := declared(t, ws.Client), samples(t, ws)
	nobody := ws.User("nobody")
	for _, o := range operations {
		if !slices.ContainsFunc(requests, func(r request) bool { return r.name == o.name }) {
			t.Errorf("%v has no sample. Add one.", o)
		} else if o.public != (forAnyone[o.name] != "") {
			t.Errorf("%v must be in forAnyone exactly if it is declared for anyone.", o)
		}
	}
	for _, r := range requests {
		if !slices.ContainsFunc(operations, func(o operation) bool { return r.name == o.name }) {
			t.Errorf("No operation is named %s.", r.name)
		}
		for _, o := range operations {
			if !r.isOf(t, o) {
				continue
			}
			pgtest.Eventually(t, "the jobs to end", func() bool {
				return ws.DB.Int(`SELECT count(*) FROM purlin.jobs WHERE finished_at IS NULL AND run_at <= now()`) == 0
			})
			before := contents(ws)
			for _, user := range []*Client{nobody, nobody.Key(o.String())} {
				if !o.public && user.WithToken("").Do(o.method, r.path, r.body).Status != http.StatusUnauthorized {
					t.Errorf("%v does not refuse an anonymous caller with 401.", o)
				}
				if o.public || forEveryUser[o.name] != "" {
					continue
				}
				if a := user.Do(o.method, r.path, r.body); a.Status != http.StatusForbidden && a.Status != http.StatusNotFound {
					t.Errorf("%v lets in a user without rights: %d %.300s", o, a.Status, a.Body)
				}
			}
			if contents(ws) != before {
				t.Errorf("%v wrote something for a caller without rights.", o)
			}
			if a := ws.Do(o.method, r.path, r.body); a.Status != http.StatusOK && !slices.Contains(needProvider, o.name) {
				t.Errorf("The sample of %v fails even for the owner, so it shows nothing: %d %.300s", o, a.Status, a.Body)
			}
		}
	}
}

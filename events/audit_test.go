package events_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func audit(c *Client, query string) wire.Page[wire.LogEntry] {
	return Data[wire.Page[wire.LogEntry]](c.Get("admin/audit?" + query))
}

// trail returns the entries on all pages, oldest first.
func trail(c *Client, query string) (entries []wire.LogEntry) {
	for cursor := new(""); cursor != nil; {
		page := audit(c, query+"&Cursor="+*cursor)
		entries, cursor = append(entries, page.Items...), page.NextCursor
	}
	slices.Reverse(entries)
	return entries
}

func program(comment string) Values {
	return Values{"main.go": "package main\nimport \"github.com/purlin/purlin/sdk\"\nfunc main() { sdk.Serve() } // " + comment}
}

func TestEveryKindOfChangeIsAudited(t *testing.T) {
	t.Parallel()
	ws := New(t)
	seen := len(trail(ws.Client, ""))
	// logs checks that a request added just these kinds of entry, under one correlation id.
	logs := func(answer *Answer, kinds ...string) *Answer {
		t.Helper()
		answer.OK()
		var got []string
		added := trail(ws.Client, "")[seen:]
		for _, entry := range added {
			got = append(got, entry.Kind)
			Equal(t, []any{added[0].CorrelationID, true, true}, []any{entry.CorrelationID, entry.ActorID != "", entry.Context != ""})
		}
		Equal(t, kinds, got)
		seen += len(added)
		return answer
	}
	put := func(path string, body any) *Answer { return ws.Do(http.MethodPut, path, body) }
	drop := func(path string) *Answer { return ws.Do(http.MethodDelete, path, nil) }
	versioned := func(method, path, rest string, body Values) *Answer {
		body["RowVersion"] = Data[Values](ws.Get(path))["RowVersion"]
		return ws.Do(method, path+rest, body)
	}
	hidden := []string{Password, ws.Token, "first password", "second password", "third password", "first value", "second value", "$argon2"}
	signIn := func(password string) *Client {
		answer := logs(ws.Post("auth/login", Values{"UserNameOrEmail": "ann", "Password": password}), "session.Create")
		session := Data[principalwire.Session](answer)
		hidden = append(hidden, session.AccessToken, session.DeviceToken)
		return ws.WithToken(session.AccessToken)
	}

	logs(ws.Post("admin/roles", Values{"Id": "clerk", "Name": "Clerk"}), "role.Create")
	logs(versioned(http.MethodPatch, "admin/roles/clerk", "", Values{"Name": "Clerks"}), "role.Update")
	logs(put("admin/roles/clerk/permissions/purlin.users.view", nil), "role.Update")
	logs(drop("admin/roles/clerk/permissions/purlin.users.view"), "role.Update")
	logs(versioned(http.MethodPut, "admin/roles/clerk", "/permissions", Values{"Permissions": []string{"purlin.users.view"}}), "role.Update")
	logs(versioned(http.MethodDelete, "admin/roles/clerk", "", Values{}), "role.Delete")

	logs(ws.Post("admin/users", Values{"Id": "ann", "UserName": "ann", "Password": "first password"}), "user.Create")
	logs(signIn("first password").Post("auth/logout", nil), "session.Revoke")
	logs(signIn("first password").Post("auth/password", Values{"CurrentPassword": "first password", "NewPassword": "second password"}), "user.ChangePassword")
	logs(drop("admin/users/ann/sessions"), "session.Revoke")
	logs(versioned(http.MethodPatch, "admin/users/ann", "", Values{"Password": "third password"}), "user.Update")

	logs(ws.Post("admin/groups", Values{"Id": "team", "Name": "Team"}), "group.Create")
	logs(versioned(http.MethodPatch, "admin/groups/team", "", Values{"Name": "A team"}), "group.Update")
	logs(put("admin/groups/team/members/ann", nil), "user.Update")
	logs(drop("admin/groups/team/members/ann"), "user.Update")
	logs(versioned(http.MethodDelete, "admin/groups/team", "", Values{}), "group.Delete")

	logs(ws.Post("admin/users", Values{"Id": "robot", "Kind": "Service", "UserName": "robot"}), "user.Create")
	key := Data[principalwire.APIKey](logs(ws.Post("admin/users/robot/api-keys", Values{"Name": "sync"}), "apiKey.Create"))
	hidden = append(hidden, key.Key)
	logs(drop("admin/users/robot/api-keys/"+key.ID.String()), "apiKey.Revoke")

	// The host's own address stands in for a provider, which nothing here signs in with.
	logs(put("admin/identity-providers/sso", Values{"Issuer": ws.URL, "ClientId": "purlin", "RedirectUris": []string{ws.URL}}), "identityProvider.Set")
	logs(versioned(http.MethodPut, "admin/users/ann", "/identity", Values{"Issuer": ws.URL, "Subject": "1"}), "user.Link")
	logs(versioned(http.MethodDelete, "admin/users/ann", "/identity", Values{}), "user.Unlink")
	logs(drop("admin/identity-providers/sso"), "identityProvider.Delete")
	logs(versioned(http.MethodDelete, "admin/users/ann", "", Values{}), "user.Delete")

	logs(put("admin/secrets/mail", Values{"Value": "first value"}), "secret.Create")
	logs(put("admin/secrets/mail", Values{"Value": "second value"}), "secret.Rotate")
	for _, verb := range []string{"Disable", "Enable", "Retire"} {
		logs(ws.Post("admin/secrets/mail/"+strings.ToLower(verb), nil), "secret."+verb)
	}
	logs(drop("admin/secrets/mail"), "secret.Delete")

	logs(put("admin/settings", Values{"Locale": "de"}), "settings.Update")
	logs(put("admin/variables/region", Values{"Value": "north"}), "variable.Set")
	logs(drop("admin/variables/region"), "variable.Delete")

	logs(ws.Post("admin/entity-definitions", Values{"Key": "note"}), "definition.Create")
	logs(ws.TryCreate("note", Values{}))
	note := Data[Values](ws.Get("admin/entity-definitions/note"))
	note["Access"] = []Values{{"Role": "everyone", "Allow": []string{"View"}}}
	logs(put("admin/entity-definitions/note", note), "definition.Update")
	logs(drop("admin/entity-definitions/note?AllowRemoval=true"), "definition.Delete")
	logs(ws.Post("admin/removed/"+Data[wire.Page[entitywire.Removed]](ws.Get("admin/removed")).Items[0].ID+"/restore", Values{}), "definition.Create")

	logs(ws.Post("admin/project/deploy", Values{"Files": program("first")}), "build.Activate")
	firstBuild := audit(ws.Client, "Kind=build").Items[0].Context
	files := program("second")
	files["roles.yaml"], files["settings.yaml"], files["entities/a.yaml"] = "[{Id: agent, Name: Agent}]", "Locale: fr", "Key: a"
	logs(ws.Post("admin/workspace/apply", Values{"Files": files}), "role.Create", "settings.Update", "definition.Create", "build.Activate")
	logs(ws.Post("admin/workspace/apply", Values{"Files": files}))
	logs(ws.Post("admin/project/builds/"+firstBuild+"/activate", nil), "build.Activate")

	all := ws.Get("admin/audit?Limit=1000").OK().Body
	for _, secret := range hidden {
		for _, form := range []string{secret, hex.EncodeToString([]byte(secret)), base64.RawStdEncoding.EncodeToString([]byte(secret))} {
			if strings.Contains(all, form) {
				t.Errorf("the audit trail holds %q", secret)
			}
		}
	}
	Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM purlin.tokens t, purlin.changes c
		WHERE strpos(c::text, encode(t.hash, 'hex')) + strpos(c::text, rtrim(encode(t.hash, 'base64'), '=')) > 0`))
}

func TestAuditFiltersAndPages(t *testing.T) {
	t.Parallel()
	start := time.Now().Truncate(time.Second).In(time.FixedZone("", 2*60*60))
	var minutes atomic.Int64
	at := func(n int64) time.Time { return start.Add(time.Duration(n) * time.Minute) }
	ws := New(t, func(o *host.Options) { o.Clock = func() time.Time { return at(minutes.Load()) } })
	boss := ws.User("boss", "admin")
	for i, c := range []*Client{ws.Client, boss, ws.Client} {
		minutes.Add(1)
		c.Key(fmt.Sprint(i)).Post("admin/groups", Values{"Id": fmt.Sprint("g", i), "Name": "Group"}).OK()
		c.Key(fmt.Sprint(i)).Post("admin/groups", Values{"Id": fmt.Sprint("g", i), "Name": "Group"}).OK()
		c.Post("admin/groups", Values{"Id": fmt.Sprint("g", i), "Name": "Refused"}).Fails(409, "principals.duplicate@Id")
	}
	boss.Do(http.MethodDelete, "admin/groups/g0", Values{"RowVersion": "1"}).OK()

	instant := func(n int64) string { return url.QueryEscape(at(n).Format(time.RFC3339)) }
	for query, want := range map[string]string{
		"Kind=group":              "Create g0, Create g1, Create g2, Delete g0",
		"Kind=group.Delete":       "Delete g0",
		"Kind=gro":                "",
		"Kind=%25":                "",
		"Context=g0":              "Create g0, Delete g0",
		"Kind=group&ActorId=boss": "Create g1, Delete g0",
		"ActorId=system":          "user.Create owner",
		"From=" + instant(2):      "Create g1, Create g2, Delete g0",

		"From=" + instant(1) + "&To=" + instant(3): "Create g0, Create g1",
	} {
		for _, limit := range []string{"1", "2", "50"} {
			var got []string
			for _, entry := range trail(boss, query+"&Limit="+limit) {
				got = append(got, strings.TrimPrefix(entry.Kind, "group.")+" "+entry.Context)
			}
			Equal(t, query+": "+want, query+": "+strings.Join(got, ", "))
		}
	}
	Equal(t, `{"Id":"g1","RowVersion":"1","Name":"Group","ExtendedData":{}}`, string(audit(boss, "Context=g1").Items[0].Detail))

	for _, cursor := range []string{"x", "0", "-9223372036854775808"} {
		boss.Get("admin/audit?Cursor="+cursor).Fails(400, "request.cursor.invalid")
	}
	boss.Get("admin/audit?From=yesterday").Fails(400, "request.malformed@From")
	ws.User("dev", "configurator").Get("admin/audit").Fails(403, "security.forbidden")
}

func TestAuditPageEndsEarlyAndLosesNothing(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.DB.Run(fmt.Sprintf(`
		INSERT INTO purlin.changes (at, version, correlation_id, kind, context, actor_id, on_behalf_of_id, source, function, reason, detail)
		SELECT now(), 0, gen_random_uuid(), 'large.Set', n, 'owner', '', 'User', '', '', to_json(repeat('x', %d))
		FROM generate_series(1, 3) n`, changelog.MaxPageBytes/2))
	first := audit(ws.Client, "Kind=large")
	rest := audit(ws.Client, "Kind=large&Cursor="+*first.NextCursor)
	Equal(t, []any{2, 1, "1", true}, []any{len(first.Items), len(rest.Items), rest.Items[0].Context, rest.NextCursor == nil})
}

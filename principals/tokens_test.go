package principals_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

const (
	noToken   = "auth.token.notFound"
	robotKeys = "admin/users/robot/api-keys"
)

func tokensAt(c *Client, path string) []principalwire.Token {
	return Data[wire.Page[principalwire.Token]](c.Get(path)).Items
}

func currentSession(c *Client) principalwire.Token {
	all := tokensAt(c, "auth/sessions")
	return all[slices.IndexFunc(all, func(s principalwire.Token) bool { return s.Current })]
}

func revokeAt(c *Client, path string, id any) *Answer {
	return c.Do(http.MethodDelete, fmt.Sprint(path, "/", id), nil)
}

func addRobot(ws *Workspace, roles ...string) {
	ws.Post("admin/users", Values{"Id": "robot", "UserName": "robot", "Kind": "Service", "RoleIds": roles}).OK()
}

func issueKey(c *Client, request Values) principalwire.APIKey {
	return Data[principalwire.APIKey](c.Post(robotKeys, request))
}

// copiesOf counts the text in the log and in every table, also as the hex of a bytea.
func copiesOf(ws *Workspace, text string) int {
	return strings.Count(ws.Log(), text) + ws.DB.Int(`
		SELECT count(*) FROM pg_tables, query_to_xml(format('SELECT r::text FROM purlin.%I r', tablename), false, false, '') content
		WHERE schemaname = 'purlin' AND strpos(content::text, $1::text) + strpos(content::text, encode(convert_to($1::text, 'UTF8'), 'hex')) > 0`, text)
}

func TestSessionsAreListedUntilTheyExpire(t *testing.T) {
	t.Parallel()
	ws, clock := proxied(t)
	brief := ws.Another(func(o *host.Options) { o.SessionLifetime = time.Hour })
	ann := ws.User("ann")
	browser := forwarded(brief, "192.0.2.7")
	browser.Header.Set("User-Agent", "Browser \xff"+strings.Repeat("é", 1000))
	session := Data[principalwire.Session](login(browser, "ann", Password))
	Equal(t, clock.now().Add(time.Hour), session.ExpiresAt)

	listed := tokensAt(ann, "auth/sessions")
	Equal(t, []principalwire.Token{
		{ID: listed[0].ID, Name: "Browser ?" + strings.Repeat("é", principals.MaxNameLength-9), Address: "192.0.2.7", CreatedAt: clock.now(), ExpiresAt: session.ExpiresAt},
		{ID: listed[1].ID, Name: "Go-http-client/1.1", Address: "127.0.0.1", CreatedAt: clock.now(), ExpiresAt: clock.now().Add(principals.DefaultSessionLifetime), Current: true},
	}, listed)

	clock.pass(time.Hour - time.Second)
	ws.WithToken(session.AccessToken).Get("auth/me").OK()
	clock.pass(time.Second)
	ws.WithToken(session.AccessToken).Get("auth/me").Fails(401, badToken)
	brief.WithToken(session.AccessToken).Get("auth/me").Fails(401, badToken)
	Equal(t, listed[1:], tokensAt(ann, "auth/sessions"))
	clock.pass(time.Second)
	Equal(t, nil, ws.Host.Sweep(t.Context()))
	Equal(t, 1, ws.DB.Int(`SELECT count(*) FROM purlin.tokens WHERE user_id = 'ann'`))
}

func TestEndedSessionBindsTheNextRequestOnAnotherHost(t *testing.T) {
	t.Parallel()
	ws := New(t)
	other := ws.Another()
	ann, bob, admin := ws.User("ann"), ws.User("bob"), ws.User("boss", "admin")
	const annsSessions = "admin/users/ann/sessions"
	for path, c := range map[string]*Client{"auth/sessions": ann, annsSessions: admin} {
		second := other.SignIn("ann", Password)
		id := currentSession(second).ID
		revokeAt(bob, "auth/sessions", id).Fails(404, noToken)
		revokeAt(bob, annsSessions, id).Fails(403, "security.forbidden")
		revokeAt(admin, "admin/users/ann/api-keys", id).Fails(404, noToken)
		revokeAt(c, path, "no-id").Fails(404, noToken)
		Equal(t, 404, revokeAt(c, path, "").Status)
		second.Get("auth/me").OK()
		revokeAt(c, path, id).OK()
		second.Get("auth/me").Fails(401, badToken)
		revokeAt(c, path, id).Fails(404, noToken)
		Equal(t, 1, len(tokensAt(c, path)))
	}
	both := []*Client{ann.At(other.URL), other.SignIn("ann", Password)}
	for _, c := range both {
		c.Get("auth/me").OK()
	}
	admin.Do(http.MethodDelete, annsSessions, nil).OK()
	for _, c := range both {
		c.Get("auth/me").Fails(401, badToken)
	}
	bob.Get("auth/me").OK()
	admin.Do(http.MethodDelete, "admin/users/owner/sessions", nil).Fails(403, "principals.beyondOwnAccess")
	admin.Get("admin/users/nobody/sessions").Fails(404, "users.notFound")
	Equal(t, 3, ws.DB.Int(`SELECT count(*) FROM purlin.changes WHERE kind = 'session.Revoke'`))
}

func TestOneSessionTooManyEndsTheOldest(t *testing.T) {
	t.Parallel()
	ws := New(t)
	oldest := ws.User("ann")
	ws.DB.Run(`
		INSERT INTO purlin.tokens
		SELECT ('ffffffff' || substr(md5(n::text), 9))::uuid, sha256(n::text::bytea), 'ann', '', '', now(), now() + interval '1 day' FROM generate_series(3, $1::integer) n`,
		principals.MaxSessions)
	second := ws.SignIn("ann", Password)
	Equal(t, principals.MaxSessions, len(tokensAt(oldest, "auth/sessions")))
	ws.SignIn("ann", Password)
	oldest.Get("auth/me").Fails(401, badToken)
	Equal(t, principals.MaxSessions, len(tokensAt(second, "auth/sessions")))
}

func TestKeyIsShownOnce(t *testing.T) {
	t.Parallel()
	ws, clock := proxied(t)
	addRobot(ws, "configurator")
	key := issueKey(ws.Key("k"), Values{"Name": "nightly"})
	Equal(t, []any{true, clock.now().Add(principals.DefaultKeyLifetime)}, []any{strings.HasPrefix(key.Key, "purlin_key_"), key.ExpiresAt})
	Equal(t, []string{"configurator", "everyone"}, Data[principalwire.Me](ws.WithToken(key.Key).Get("auth/me")).RoleIDs)

	again := ws.Key("k").Post(robotKeys, Values{"Name": "nightly"})
	Equal(t, []any{true, principalwire.APIKey{Token: key.Token}, "security.resultWithheld"}, []any{again.Replayed(), Data[principalwire.APIKey](again), again.Warnings[0].Code})
	Equal(t, []principalwire.Token{key.Token}, tokensAt(ws.Client, robotKeys))
	Equal(t, 0, copiesOf(ws, strings.TrimPrefix(key.Key, "purlin_key_")))
	Equal(t, 3, copiesOf(ws, "nightly")) // The token, the journal and the audit trail.
}

func TestKeyEndsOnEveryHost(t *testing.T) {
	t.Parallel()
	ws, clock := proxied(t)
	other := ws.Another()
	addRobot(ws)
	kept := other.WithToken(issueKey(ws.Client, Values{"Name": "kept"}).Key)
	for name, end := range map[string]func(principalwire.APIKey){
		"revoked":  func(key principalwire.APIKey) { revokeAt(ws.Client, robotKeys, key.ID).OK() },
		"given up": func(key principalwire.APIKey) { ws.WithToken(key.Key).Post("auth/logout", nil).OK() },
		"expired":  func(principalwire.APIKey) { clock.pass(time.Hour) },
	} {
		key := issueKey(ws.Client, Values{"Name": name, "ExpiresAt": clock.now().Add(time.Hour)})
		other.WithToken(key.Key).Get("auth/me").OK()
		end(key)
		other.WithToken(key.Key).Get("auth/me").Fails(401, badToken)
		Equal(t, 1, len(tokensAt(ws.Client, robotKeys)))
	}
	Equal(t, 2, ws.DB.Int(`SELECT count(*) FROM purlin.changes WHERE kind = 'apiKey.Revoke'`))
	ws.Do(http.MethodDelete, "admin/users/robot/sessions", nil).Fails(404, noToken)
	Equal(t, 404, revokeAt(ws.Client, robotKeys, "").Status)

	kept.Get("auth/me").OK()
	patch(ws.Client, "robot", Values{"Blocked": true}).OK()
	kept.Get("auth/me").Fails(401, badToken)
	patch(ws.Client, "robot", Values{"Blocked": false}).OK()
	kept.Get("auth/me").OK()
	remove(ws.Client, "admin/users/robot").OK()
	kept.Get("auth/me").Fails(401, badToken)
	ws.Post(robotKeys, Values{"Name": "late"}).Fails(409, "users.deleted")
}

func TestKeysThatAreRefused(t *testing.T) {
	t.Parallel()
	ws, clock := proxied(t)
	addRobot(ws, "owner")
	ws.User("boss", "admin").Post(robotKeys, Values{"Name": "a"}).Fails(403, "principals.beyondOwnAccess")
	ws.Post("admin/users/boss/api-keys", Values{"Name": "a"}).Fails(422, "principals.invalid")
	ws.Post(robotKeys, Values{"Name": " "}).Fails(422, "principals.invalid@Name")
	ws.Post(robotKeys, Values{"Name": "a", "ExpiresAt": clock.now()}).Fails(422, "principals.invalid@ExpiresAt")
	patch(ws.Client, "robot", Values{"Password": Password}).Fails(422, "principals.invalid@Password")
	changePassword(ws.WithToken(issueKey(ws.Client, Values{"Name": "a"}).Key), "", Password).Fails(422, "auth.wrongPassword@CurrentPassword")
	answers := Together(principals.MaxKeys, func(int) *Answer { return ws.Post(robotKeys, Values{"Name": "a"}) })
	Equal(t, map[int]int{200: principals.MaxKeys - 1, 422: 1}, Statuses(answers))
}

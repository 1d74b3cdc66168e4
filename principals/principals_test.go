package principals_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// realHashes leaves the cost of hashing to the host, as its program does.
func realHashes(o *host.Options) { o.PasswordCost = principals.Cost{} }

func login(c *Client, name, password string) *Answer {
	return c.Post("auth/login", Values{"UserNameOrEmail": name, "Password": password})
}

func patch(c *Client, id string, change Values) *Answer {
	change["RowVersion"] = Data[principalwire.User](c.Get("admin/users/" + id)).RowVersion
	return c.Do(http.MethodPatch, "admin/users/"+id, change)
}

func remove(c *Client, path string) *Answer {
	return c.Do(http.MethodDelete, path, Values{"RowVersion": Data[Values](c.Get(path))["RowVersion"]})
}

func addRole(c *Client, id string, permissions ...string) *Answer {
	return c.Post("admin/roles", Values{"Id": id, "Name": id, "Permissions": permissions})
}

func addGroup(c *Client, id string, members ...string) {
	c.Post("admin/groups", Values{"Id": id, "Name": id}).OK()
	for _, member := range members {
		c.Do(http.MethodPut, "admin/groups/"+id+"/members/"+member, nil).OK()
	}
}

func userOf(a *Answer) principalwire.User { return Data[principalwire.User](a) }

func roleOf(a *Answer) principalwire.Role { return Data[principalwire.Role](a) }

func logLength(ws *Workspace) int { return ws.DB.Int(`SELECT count(*) FROM purlin.changes`) }

func TestWrongNameAndWrongPasswordLookTheSame(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Post("admin/users", Values{"UserName": "passwordless"}).OK()
	wrong := login(ws.Client, "owner", "wrong password").Fails(401, "auth.invalidCredentials")
	for _, name := range []string{"nobody", "passwordless", "", "a\x00"} {
		Equal(t, wrong.Body, login(ws.Client, name, "").Body)
	}
	ws.WithToken("purlin_GUESS").Get("auth/me").Fails(401, "auth.invalidToken")
}

func TestNoCredentialIsStoredAsItIs(t *testing.T) {
	t.Parallel()
	ws := New(t, realHashes)
	ws.Key("k").Post("admin/users", Values{"UserName": "ann", "Password": Password}).OK()
	token := ws.Key("l").SignIn("ann", Password).Token
	for _, table := range []string{"users", "tokens", "changes", "journal"} {
		for _, secret := range []string{Password, token} {
			Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM purlin.`+table+` r WHERE strpos(r::text, $1) + strpos(r::text, encode($1::bytea, 'hex')) > 0`, secret))
		}
	}
	Equal(t, 2, ws.DB.Int(`SELECT count(DISTINCT password_hash) FROM purlin.users WHERE password_hash LIKE '$argon2id$v=19$m=19456,t=2,p=1$%'`))
}

func TestEverySpellingIsOneAccount(t *testing.T) {
	t.Parallel()
	ws := New(t)
	user := Data[principalwire.User](ws.Post("admin/users", Values{"UserName": "Zoë", "Email": "Zoë@example.test", "Password": Password}))
	Equal(t, []string{"Zoë", "Zoë@example.test"}, []string{user.UserName, *user.Email})
	for _, spelling := range []string{"zoë@example.test", " ZOE\u0308@example.test", "zoe\u0308"} {
		Equal(t, user, Data[principalwire.Me](ws.SignIn(spelling, Password).Get("auth/me")).User)
		ws.Post("admin/users", Values{"UserName": spelling}).Fails(409, "principals.duplicate@UserName")
	}
}

func TestRevocationBindsTheNextRequestOnAnotherHost(t *testing.T) {
	t.Parallel()
	ws := New(t)
	other := ws.Another()
	for name, revoke := range map[string]func(name string, c *Client) *Answer{
		"logout":   func(_ string, c *Client) *Answer { return c.Post("auth/logout", nil) },
		"blocked":  func(name string, _ *Client) *Answer { return patch(ws.Client, name, Values{"Blocked": true}) },
		"password": func(name string, _ *Client) *Answer { return patch(ws.Client, name, Values{"Password": "another one"}) },
		"swept": func(_ string, c *Client) *Answer { // The other host never sees this revocation.
			defer ws.DB.Run(`DELETE FROM purlin.revocations`)
			return c.Post("auth/logout", nil)
		},
	} {
		user := ws.User(name)
		user.At(other.URL).Get("auth/me").OK()
		revoke(name, user).OK()
		user.At(other.URL).Get("auth/me").Fails(401, "auth.invalidToken")
		other.Get("auth/me").OK()
	}
	login(ws.Client, "blocked", Password).Fails(401, "auth.invalidCredentials")
	login(ws.Client, "password", "another one").OK()
}

func TestSessionExpires(t *testing.T) {
	t.Parallel()
	var ahead atomic.Int64
	ws := New(t, func(o *host.Options) {
		o.Clock = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	})
	ahead.Store(int64(principals.DefaultSessionLifetime - time.Hour))
	ws.Get("auth/me").OK()
	ahead.Store(int64(principals.DefaultSessionLifetime))
	ws.Get("auth/me").Fails(401, "auth.invalidToken")
}

func TestBadUsersAndRoles(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for member, user := range map[string]Values{
		"Id":       {"Id": "system", "UserName": "a"},
		"UserName": {"UserName": strings.Repeat("a", 255)},
		"Email":    {"UserName": "a", "Email": "nowhere"},
		"Password": {"UserName": "a", "Password": "1234567"},
		"RoleIds":  {"UserName": "a", "RoleIds": []string{"nothing"}},
	} {
		ws.Post("admin/users", user).Fails(422, "principals.invalid@"+member)
	}
	ws.Post("admin/users", Values{"Id": "owner", "UserName": "a"}).Fails(409, "principals.duplicate@Id")
	ws.Do(http.MethodPatch, "admin/users/owner", Values{"RowVersion": "7"}).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
	ws.Get("admin/users/nobody").Fails(404, "users.notFound")
	ws.Post("admin/roles", Values{"Id": "admin", "Name": "Mine"}).Fails(409, "principals.duplicate@Id")
	ws.Post("admin/roles", Values{"Name": "Mine", "Permissions": []string{"plain"}}).Fails(422, "principals.invalid@Permissions")
	ws.Do(http.MethodPatch, "admin/roles/admin", Values{"RowVersion": "1", "Name": "Mine"}).Fails(409, "roles.protected@Name")
	Equal(t, 1, len(Data[wire.Page[principalwire.User]](ws.Get("admin/users")).Items))
}

func TestChangesToPrincipalsAreJournalledAndLogged(t *testing.T) {
	t.Parallel()
	ws := New(t)
	create := func() *Answer { return ws.Key("k").Post("admin/roles", Values{"Name": "Clerk"}) }
	first, again := create(), create()
	Equal(t, []any{first.Body, true}, []any{again.Body, again.Replayed()})
	role := Data[principalwire.Role](first)
	rename := Values{"RowVersion": role.RowVersion, "Name": "Senior clerk"}
	ws.Do(http.MethodPatch, "admin/roles/"+role.ID, rename).OK()
	ws.Do(http.MethodPatch, "admin/roles/"+role.ID, rename).Fails(409, "security.concurrency.staleRowVersion@RowVersion")

	var logged []string
	for cursor, more := "", true; more; {
		page := Data[wire.Page[wire.LogEntry]](ws.Get("admin/changes?Limit=2&After=" + cursor))
		for _, entry := range page.Items {
			if !strings.HasPrefix(entry.Kind, "session.") {
				logged = append(logged, entry.Kind+" by "+entry.ActorID)
			}
		}
		cursor, more = *page.NextCursor, len(page.Items) > 0
	}
	Equal(t, []string{"user.Create by system", "role.Create by owner", "role.Update by owner"}, logged)
}

package secrets_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/secretwire"
	"github.com/purlin/purlin/secrets"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	path  = "admin/secrets/mail.token"
	value = "a value to keep"
)

func put(c *Client, key, value string) *Answer {
	return c.Do(http.MethodPut, "admin/secrets/"+key, Values{"Value": value})
}

func TestLifeOfASecret(t *testing.T) {
	t.Parallel()
	ws := New(t)
	is := func(want string, a *Answer) {
		t.Helper()
		s := Data[secretwire.Secret](a)
		Equal(t, want, fmt.Sprintf("%s %s %s %s", s.Key, s.RowVersion, s.State, s.Description))
		Equal(t, s, Data[secretwire.Secret](ws.Get(path)))
		Equal(t, []secretwire.Secret{s}, Data[wire.Page[secretwire.Secret]](ws.Get("admin/secrets")).Items)
		Equal(t, false, strings.Contains(a.Body, value))
	}
	Equal(t, `{"Items":[],"NextCursor":null}`, string(ws.Get("admin/secrets").OK().Data))
	ws.Get(path).Fails(404, "secrets.notFound")
	ws.Post(path+"/disable", nil).Fails(404, "secrets.notFound")
	ws.Do(http.MethodDelete, path, nil).Fails(404, "secrets.notFound")

	is("Mail.Token 1 Active For mail", ws.Do(http.MethodPut, "admin/secrets/Mail.Token", Values{"Value": value, "Description": "For mail"}))
	is("Mail.Token 2 Active For mail", put(ws.Key("once"), "MAIL.TOKEN", value+"2"))
	is("Mail.Token 2 Active For mail", put(ws.Key("once"), "MAIL.TOKEN", value+"2"))
	ws.Do(http.MethodPut, path, Values{"Value": value, "RowVersion": "1"}).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
	is("Mail.Token 3 Disabled For mail", ws.Post(path+"/disable", nil))
	is("Mail.Token 3 Disabled For mail", ws.Post(path+"/disable", nil))
	is("Mail.Token 4 Disabled ", ws.Do(http.MethodPut, path, Values{"Value": value, "RowVersion": "3", "Description": ""}))
	is("Mail.Token 5 Active ", ws.Post(path+"/enable", nil))
	ws.Do(http.MethodDelete, path, nil).Fails(409, "secrets.notRetired")
	is("Mail.Token 6 Retired ", ws.Post(path+"/retire", nil))
	Equal(t, 0, ws.DB.Int(`SELECT count(sealed) FROM purlin.secrets`))
	ws.Post(path+"/enable", nil).Fails(409, "secrets.retired")
	put(ws.Client, "mail.token", value).Fails(409, "secrets.retired").Says("delete it first")
	ws.Do(http.MethodDelete, path, nil).OK()
	is("mail.token 1 Active ", put(ws.Client, "mail.token", value))

	var kinds []string
	trail := ws.Get("admin/audit?Kind=secret&Context=mail.token")
	for _, entry := range Data[wire.Page[wire.LogEntry]](trail).Items {
		kinds = append(kinds, strings.TrimPrefix(entry.Kind, "secret."))
	}
	Equal(t, strings.Fields("Create Delete Retire Enable Rotate Disable Rotate Create"), kinds)
	Equal(t, false, strings.Contains(trail.Body, value))
}

func TestWhoManagesSecrets(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Post("admin/roles", Values{"Id": "keeper", "Name": "Keeper", "Permissions": []string{secrets.Manage}}).OK()
	for _, user := range []struct {
		*Client
		view, change int
	}{
		{ws.WithToken(""), 401, 401}, {ws.User("ann"), 403, 403}, {ws.User("con", "configurator"), 200, 403},
		{ws.User("kim", "keeper"), 200, 200}, {ws.User("ada", "admin"), 200, 200},
	} {
		put(ws.Client, "mail.token", value).OK()
		views := []*Answer{user.Get("admin/secrets"), user.Get(path)}
		changes := []*Answer{
			put(user.Client, "mail.token", value), user.Post(path+"/disable", nil), user.Post(path+"/enable", nil),
			user.Post(path+"/retire", nil), user.Do(http.MethodDelete, path, nil),
		}
		Equal(t, []map[int]int{{user.view: 2}, {user.change: 5}}, []map[int]int{Statuses(views), Statuses(changes)})
	}
}

func TestLimitsOfSecrets(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for _, key := range []string{"1st", "%20a", "a%20", "%C3%BC", "a%0A", strings.Repeat("k", 129)} {
		put(ws.Client, key, value).Fails(400, "secrets.key.invalid@Key")
	}
	Equal(t, 404, put(ws.Client, "a%00", value).Status)
	ws.Do(http.MethodPut, path, Values{"Value": value, "Description": "x\x00y"}).Fails(400, "request.badText")
	put(ws.Client, "a", "").Fails(422, "secrets.invalid@Value")
	largest := strings.Repeat("\x01", secrets.MaxValueSize)
	put(ws.Client, "a", largest+"x").Fails(422, "secrets.invalid@Value")
	describe := func(length int) *Answer {
		return ws.Do(http.MethodPut, "admin/secrets/a", Values{"Value": largest, "Description": strings.Repeat("é", length)})
	}
	describe(secrets.MaxDescriptionLength+1).Fails(422, "secrets.invalid@Description")
	describe(secrets.MaxDescriptionLength).OK()

	longest := strings.Repeat("k", 128)
	for short, warnings := range map[string]int{"abc": 1, "id\r\n": 1, "abcd": 0} {
		Equal(t, warnings, len(put(ws.Client, longest, short).OK().Warnings))
	}

	const copies = `INSERT INTO purlin.secrets SELECT $1 || n, $1 || n, version, state, '', updated_at, updated_by, sealed FROM purlin.secrets, generate_series(1, $2::integer) n WHERE key = $3`
	const fitting = secrets.MaxTotalSize / secrets.MaxValueSize
	ws.DB.Run(copies, "large", fitting-2, "a")
	put(ws.Client, longest, largest).OK()
	put(ws.Client, "beyond", "x").Fails(422, "secrets.invalid@Value").Says("together")
	put(ws.Client, longest, largest).OK()

	ws.Post("admin/secrets/a/retire", nil).OK()
	ws.DB.Run(copies, "retired", secrets.MaxSecrets-fitting-1, "a")
	put(ws.Client, "last", value).OK()
	put(ws.Client, "beyond", value).Fails(422, "secrets.invalid").Says("1000 secrets")
	put(ws.Client, "last", value).OK()
}

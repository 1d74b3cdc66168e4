package functions_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/secrets"
)

// Every secret's value has marker in it, which no encoding but hex and base64 changes.
const (
	marker = "Zq7Xw"
	token  = marker + "-token-" + marker
)

func putSecret(c *Client, key, value string) {
	c.Do(http.MethodPut, "admin/secrets/"+key, Values{"Value": value}).OK()
}

func digestOf(value string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(value))) }

func tryDigest(c *Client, key string) *Answer { return c.Post("commands/digest", Values{"Key": key}) }

func spill(c *Client, key, how string) *Answer {
	return c.Post("commands/spill", Values{"Key": key, "How": how})
}

func newSecretApp(t *testing.T) *Workspace {
	t.Helper()
	ws := New(t)
	ws.Apply(Files(t, "testdata/secrets", nil)).OK()
	putSecret(ws.Client, "token", token)
	return ws
}

func requireNoMarker(t *testing.T, where, text string) {
	t.Helper()
	for _, form := range []string{marker, hex.EncodeToString([]byte(marker))} {
		if at := strings.Index(strings.ToLower(text), strings.ToLower(form)); at >= 0 {
			t.Errorf("%s holds a secret: %s", where, text[max(0, at-200):min(len(text), at+100)])
		}
	}
}

// requireNoneStored looks through every row of every table. PostgreSQL writes bytes in hex.
func requireNoneStored(t *testing.T, db pgtest.DB) {
	t.Helper()
	texts := func(sql string) []string {
		rows, _ := db.Query(t.Context(), sql)
		all, err := pgx.CollectRows(rows, pgx.RowTo[string])
		Equal(t, nil, err)
		return all
	}
	tables := texts(`SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`)
	Equal(t, true, len(tables) > 20)
	for _, table := range tables {
		requireNoMarker(t, table, strings.Join(texts(`SELECT t::text FROM `+table+` t`), "\n"))
	}
}

func TestFunctionsReadSecrets(t *testing.T) {
	t.Parallel()
	ws := newSecretApp(t)
	other, ann := ws.Another(), ws.User("ann")
	everyKindSees := func(c *Client, value string) {
		t.Helper()
		Equal(t, digestOf(value), Data[string](tryDigest(c, "ToKeN")))
		Equal(t, digestOf(value), c.Get("inbound/partner").OK().Body)
		Equal(t, digestOf(value), c.Create("note", Values{"title": "signed"}).Text("signature"))
	}
	everyKindSees(ann, token)
	for n := range 5 { // A rotation on one host binds the next call on the other.
		putSecret(other.Client, "TOKEN", fmt.Sprint(token, n))
		if n%2 == 1 {
			Equal(t, digestOf(fmt.Sprint(token, n)), ann.Create("note", Values{"title": "first"}).Text("signature"))
		}
		everyKindSees(ann, fmt.Sprint(token, n))
	}
	for _, value := range []string{" " + marker + "\r\n", "\"ü\\" + marker + "\x00\u2028😀", strings.Repeat(marker+"abc", secrets.MaxValueSize/8)} {
		putSecret(ws.Client, "odd", value)
		Equal(t, digestOf(value), Data[string](tryDigest(ann, "odd")))
	}

	tryDigest(ann, "absent").Fails(422, "secrets.missing").Says("absent")
	for _, key := range []string{"", " token", "token ", "to\u212Aen", strings.Repeat("k", 129)} {
		tryDigest(ann, key).Fails(400, "secrets.key.invalid@Key")
	}
	other.Post("admin/secrets/token/disable", nil).OK()
	tryDigest(ann, "token").Fails(422, "secrets.disabled")
	ann.TryCreate("note", Values{"title": "unsigned"}).Fails(422, "secrets.disabled")
	other.Post("admin/secrets/token/enable", nil).OK()
	everyKindSees(ann, token+"4")
	other.Post("admin/secrets/odd/retire", nil).OK()
	tryDigest(ann, "odd").Fails(409, "secrets.retired")

	// A call keeps the values that it began with, also of a secret that it has not read yet.
	putSecret(ws.Client, "late", token+"late")
	m := newMeeting(t)
	running := Later(func() *Answer { return ann.Post("commands/around", Values{"Key": "token", "Meeting": m.file}) })
	m.await()
	putSecret(ws.Client, "token", token)
	ws.Post("admin/secrets/late/retire", nil).OK()
	everyKindSees(ann, token)
	m.release()
	Equal(t, []string{digestOf(token + "4"), digestOf(token + "4"), digestOf(token + "late")}, Data[[]string](running()))

	ws.Key("put").Do(http.MethodPut, "admin/secrets/keyed", Values{"Value": token}).OK()
	spill(ann.Key("write"), "token", "write").OK()
	Equal(t, true, spill(ann.Key("write"), "token", "write").OK().Replayed())
	spill(ann.Key("reject"), "token", "reject").Fails(422, "partner.refused@at [secret]")
	spill(ann.Key("failed read"), "token", "failedRead").OK() // The read's error quotes the secret, and is stored with the write.
	Equal(t, http.StatusBadGateway, ann.Key("endpoint").Post("inbound/partner/fail", nil).Status)
	requireNoneStored(t, ws.DB)
	for _, path := range []string{"admin/secrets", "admin/secrets/token", "admin/audit", "admin/changes", "admin/workspace/export"} {
		requireNoMarker(t, path, ws.Get(path).OK().Body)
	}
	requireNoMarker(t, "the log", ws.Log()+other.Log())

	// A sealed value opens only whole, and under its own key.
	ws.DB.Run(`UPDATE purlin.secrets SET sealed = (SELECT sealed FROM purlin.secrets WHERE key = 'token') WHERE key = 'keyed'`)
	ws.DB.Run(`UPDATE purlin.secrets SET sealed = set_byte(sealed, 15, get_byte(sealed, 15) # 1) WHERE key = 'token'`)
	ws.DB.Run(`UPDATE purlin.secrets SET state = 'Active', sealed = '' WHERE key = 'late'`)
	putSecret(ws.Client, "whole", token)
	for _, key := range []string{"keyed", "token", "late"} {
		tryDigest(ann, key).Fails(503, "secrets.unreadable")
	}
	Equal(t, digestOf(token), Data[string](tryDigest(ann, "whole")))
}

func TestSecretsAreMasked(t *testing.T) {
	t.Parallel()
	ws := newSecretApp(t)
	ann := ws.User("ann")
	odd, pem := marker+` "p<a>s\s/wö+rd?&:@`+"\t"+marker, "-----BEGIN KEY-----\r\n"+strings.Repeat(marker+"abcdefgh", 5)+"\r\n"+marker+"=\r\n-----END KEY-----\r\n"
	long := ""
	for n := range 100 {
		long += fmt.Sprint(marker, n)
	}
	for key, value := range map[string]string{"odd": odd, "pem": pem, "long": long, "short": "id", "pin": "48151623", "word": "unknown"} {
		putSecret(ws.Client, key, value)
	}
	logged := func(texts ...string) {
		t.Helper()
		for _, text := range texts {
			pgtest.Eventually(t, text, func() bool { return strings.Contains(ws.Log(), text) })
		}
	}
	clean := func(a *Answer) *Answer {
		t.Helper()
		requireNoMarker(t, "the answer", a.Body+fmt.Sprint(a.Header))
		return a
	}

	Equal(t, digestOf("id"), Data[string](tryDigest(ann, "short")))
	spill(ann, "odd", "print").OK()
	logged("pieces [secret] end", `quoted \"[secret]\" end`, "hex [secret] [secret] end", "bytes [[secret]] end", `[\"json\",\"[secret]\"]`,
		"url https://ann:[secret]@partner.test/[secret]?t=[secret] end", "an id is valid")
	Equal(t, 3, len(regexp.MustCompile(`header Basic .{2,6}\[secret].{0,3}"`).FindAllString(ws.Log(), -1)))
	spill(ann, "pem", "print").OK()
	spill(ann, "token", "long").OK()
	logged(".[secret]…", "after the long line")

	for _, key := range []string{"token", "odd", "pem", "long", ""} { // With no key, it uses the value that it kept.
		Equal(t, "the partner refused [secret] for this id", clean(spill(ws.Client, key, "error")).Fails(422, "functions.failed").Errors[0].Metadata["Detail"])
		clean(spill(ws.Client, key, "panic")).Fails(500, "functions.panicked")
		clean(spill(ann, key, "reject")).Fails(422, "partner.refused@at [secret]").Says("The partner refused [secret].")
		clean(spill(ann, key, "nested")).Fails(422, "partner.refused@at [secret]")
		clean(spill(ann, key, "code")).Fails(422, "partner.secret")
		Equal(t, Values{"[secret]": []any{"[secret]", 7.0}}, spill(ann, key, "metadata").Fails(409, "partner.busy").Errors[0].Metadata)
		clean(spill(ws.Client, key, "twice")).Fails(422, "functions.failed")
		Equal(t, 400, clean(spill(ann, key, "operation")).Says("has no field").Status) // Its message cuts a long value short.
	}
	logged("the partner refused [secret] for this id", `panicked with \"[secret]\"`)
	Equal(t, Values{"Pin": "[secret]"}, spill(ann, "pin", "number").Errors[0].Metadata)
	Equal(t, spill(ann, "token", "operation").Errors[0].Code, spill(ann, "word", "operation").Errors[0].Code)

	failed := clean(ann.Get("inbound/partner/fail"))
	Equal(t, []any{502, "The partner refused [secret].\n", "token [secret]"}, []any{failed.Status, failed.Body, failed.Header.Get("X-Sent")})
	clean(ws.Get("inbound/partner/panic")).Fails(500, "functions.panicked")
	clean(ann.TryCreate("note", Values{"title": "reject"})).Fails(422, "note.refused@title").Says("The partner refused [secret].")
	clean(ws.TryCreate("note", Values{"title": "error"})).Fails(422, "functions.failed")
	logged("the hook failed with [secret]")

	// The host logs its own failure in an operation, and the database's error quotes the row.
	table, _ := ws.Table("note")
	ws.DB.Run(`CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'cannot store %', NEW; END $$`)
	ws.DB.Run(`CREATE TRIGGER fail BEFORE INSERT ON ` + table + ` FOR EACH ROW EXECUTE FUNCTION fail()`)
	clean(spill(ws.Client, "token", "store")).Fails(500, "server.internal")
	logged("cannot store (")

	// A value stays masked after it is rotated, as the program may have kept it.
	spill(ann, "token", "").OK()
	putSecret(ws.Client, "token", "another value")
	clean(spill(ann, "", "reject")).Says("The partner refused [secret].")

	clean(spill(ws.Client, "odd", "exit")).Fails(500, "functions.crashed")
	clean(spill(ws.Client, "pem", "crash")).Fails(500, "functions.crashed")
	logged("last words [secret]", "panic: crashed with [secret]", "goroutine ")
	requireNoMarker(t, "the log", ws.Log())
}

func TestMasterKeyRotatesUnderRunningHosts(t *testing.T) {
	t.Parallel()
	stale := newSecretApp(t)
	next := secrets.NewMasterKey()
	ready := stale.Another(func(o *host.Options) { o.MasterKey += "," + next })
	spill(stale.Key("before"), "token", "write").OK()
	count, err := host.RotateMasterKey(t.Context(), host.Options{DatabaseURL: ready.Host.DatabaseURL, MasterKey: ready.Host.MasterKey})
	Equal(t, []any{1, nil}, []any{count, err})

	for _, ws := range []*Workspace{ready, stale.Another(func(o *host.Options) { o.MasterKey = next })} {
		Equal(t, digestOf(token), Data[string](tryDigest(ws.Client, "token")))
		Equal(t, true, spill(ws.Key("before"), "token", "write").OK().Replayed())
	}
	tryDigest(stale.Client, "token").Fails(503, "secrets.unreadable")
	Equal(t, 1, stale.Count("note"))
	Equal(t, true, strings.Contains(stale.Log(), "the master key was rotated"))
	requireNoneStored(t, stale.DB)
}

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/secrets"
)

const rotate = "rotate-master-key"

func (m *machine) withKeys(keys ...string) *machine {
	other := *m
	other.env = append(slices.Clone(m.env), "PURLIN_MASTER_KEY="+strings.Join(keys, ","))
	return &other
}

// rotates fails the test unless the program opens the one secret, and seals it anew.
func (m *machine) rotates() {
	m.t.Helper()
	if printed, ok := m.run(rotate); !ok || !strings.Contains(printed, "Secrets: 1\n") {
		m.t.Fatalf("want a rotation, got %v: %s", ok, printed)
	}
}

func (m *machine) keysIn(name string) []string {
	return strings.Fields(string(must(os.ReadFile(filepath.Join(m.dir, "purlin-data", name)))))
}

func setSecret(c *Client, key string) *Answer {
	return c.Do(http.MethodPut, "admin/secrets/"+key, Values{"Value": "a value"})
}

// furnish signs in, and leaves one secret with a value and one receipt.
func furnish(host *process) *Client {
	owner := host.client().SignIn("owner", Password)
	owner.Apply(thing).OK()
	setSecret(owner, "token").OK()
	setSecret(owner, "retired").OK()
	owner.Post("admin/secrets/retired/retire", nil).OK()
	owner.Key("receipt").Create("thing", Values{})
	return owner
}

func replays(owner *Client, host *process) {
	host.t.Helper()
	Equal(host.t, true, owner.At(host.url).Key("receipt").TryCreate("thing", Values{}).OK().Replayed())
}

func TestRotateTheKeyFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t, ownerPassword)
	m.refuses("holds no database", rotate)
	host := m.serve("serve")
	owner, first := furnish(host), m.keysIn("master.key")
	m.refuses("stop that one first", rotate)
	host.end(syscall.SIGTERM)
	m.refuses("no host has used this database", rotate, "--database-url", pgtest.Empty(t))
	Equal(t, first, m.keysIn("master.key"))

	m.rotates()
	second := m.keysIn("master.key")
	Equal(t, []any{1, false, first}, []any{len(second), second[0] == first[0], m.keysIn("master.key.old")})
	for _, name := range []string{"master.key", "master.key.old"} {
		Equal(t, os.FileMode(0o600), must(os.Stat(filepath.Join(m.dir, "purlin-data", name))).Mode())
	}
	m.withKeys(first...).refuses("another master key than that in PURLIN_MASTER_KEY", "serve")
	replays(owner, m.serve("serve"))
}

func TestRotationOfTheKeyFileSurvivesACrash(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	m, db := newMachine(t, ownerPassword, "PURLIN_DATABASE_URL="+url), pgtest.Open(t, url)
	host := m.serve("serve")
	owner := furnish(host)
	m.refuses("stop that one first", rotate)
	host.end(syscall.SIGTERM)
	servesAndRotates := func() {
		t.Helper()
		Equal(t, 2, len(m.keysIn("master.key")))
		host := m.serve("serve")
		replays(owner, host)
		setSecret(owner.At(host.url), "token").OK()
		host.end(syscall.SIGTERM)
		m.rotates()
		Equal(t, 1, len(m.keysIn("master.key")))
	}

	release := db.Hold(`SELECT FROM purlin.secrets FOR UPDATE`)
	rotating := m.background(m.command(filepath.Join(m.dir, "purlin"), rotate))
	db.AwaitWaiters(1)
	rotating.end(syscall.SIGKILL)
	release()
	servesAndRotates()

	// A crash after the commit leaves the same file, with the database under its second key.
	file, before := filepath.Join(m.dir, "purlin-data/master.key"), m.keysIn("master.key")
	m.rotates()
	Equal(t, nil, os.WriteFile(file, []byte(before[0]+"\r\n"+m.keysIn("master.key")[0]+"\r\n"), 0o600))
	servesAndRotates()

	Equal(t, nil, os.WriteFile(file, []byte(before[0]), 0o600))
	m.refuses("another master key than that in "+file, "serve")
	m.refuses("another master key", rotate)
	Equal(t, before, m.keysIn("master.key"))
	Equal(t, nil, os.WriteFile(file, nil, 0o600))
	m.refuses(file+": the master key must be 32 bytes", "serve")

	Equal(t, nil, os.Remove(file))
	m.refuses("there is no "+file, "serve")
	m.refuses("set PURLIN_MASTER_KEY to OLD,NEW", rotate)
	_, err := os.Stat(file)
	Equal(t, true, os.IsNotExist(err))
}

func TestRotateUnderRunningHosts(t *testing.T) {
	t.Parallel()
	url, old, next := pgtest.Database(t), secrets.NewMasterKey(), secrets.NewMasterKey()
	m, db := newMachine(t, ownerPassword, "PURLIN_DATABASE_URL="+url), pgtest.Open(t, url)
	stale, ready := m.withKeys(old).serve("serve", "--data", "stale"), m.withKeys(old, next).serve("serve", "--data", "ready")
	owner := furnish(ready)
	m.withKeys(old).refuses("the old key, a comma and the new key", rotate)
	m.withKeys(next, old).refuses("the order is OLD,NEW", rotate)
	m.withKeys(old, "short").refuses("PURLIN_MASTER_KEY: the master key must be 32 bytes", rotate)
	m.withKeys(secrets.NewMasterKey(), next).refuses("another master key", rotate)
	db.Run(`UPDATE purlin.secrets SET sealed = sealed || '\x00' WHERE key = 'token'`)
	m.withKeys(old, next).refuses("the secret token is damaged", rotate)
	setSecret(owner.At(stale.url), "token").OK()

	m.withKeys(old, next).rotates()
	setSecret(owner.At(stale.url), "token").Fails(503, "secrets.unreadable")
	owner.At(stale.url).Create("thing", Values{})
	setSecret(owner, "token").OK()
	Equal(t, true, strings.Contains(owner.Get("admin/audit?Kind=masterKey").OK().Body, "masterKey.Rotate"))
	m.withKeys(old).refuses("another master key", "serve")
	for _, host := range []*process{stale, ready, m.withKeys(next).serve("serve")} {
		replays(owner, host)
	}
	m.withKeys(next, secrets.NewMasterKey()).rotates()
}

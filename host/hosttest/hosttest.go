// Package hosttest starts real hosts for tests, each on a database of its own, and talks to them
// over HTTP. A package that uses it calls pgtest.Main.
package hosttest

import (
	"bytes"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"regexp"
	"sync"
	"testing"

	"github.com/purlin/purlin/host"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/secrets"
	"github.com/purlin/purlin/workspace"
)

// Password is that of every user made here.
const Password = "correct horse"

// Workspace is a host, and a client that is signed in as its owner.
type Workspace struct {
	*Client
	Host    *host.Host
	DB      pgtest.DB
	log     *Buffer
	defined map[string]string
}

// New starts a host on a new database. Each option may change how.
func New(t testing.TB, options ...func(*host.Options)) *Workspace {
	t.Helper()
	url := pgtest.Database(t)
	defaults := host.Options{DatabaseURL: url, MasterKey: secrets.NewMasterKey(), OwnerPassword: Password}
	defaults.PasswordCost = principals.Cost{Kibibytes: 8, Passes: 1, Threads: 1}
	defaults.Functions.GoCommand = os.Getenv("TEST_GO_COMMAND") // See scripts/go-once.
	w := start(t, defaults, options)
	w.DB, w.Client = pgtest.Open(t, url), w.SignIn("owner", Password)
	return w
}

// Another starts one more host on the same database.
func (w *Workspace) Another(options ...func(*host.Options)) *Workspace {
	w.t.Helper()
	other := start(w.t, w.Host.Options, options)
	other.DB, other.Token = w.DB, w.Token
	return other
}

func start(t testing.TB, options host.Options, changes []func(*host.Options)) *Workspace {
	t.Helper()
	log := &Buffer{}
	options.DataDir, options.Listen, options.Log = t.TempDir(), "127.0.0.1:0", slog.New(slog.NewTextHandler(log, nil))
	for _, change := range changes {
		change(&options)
	}
	h, err := host.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := h.Stop(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Logf("the host's log:\n%.6000s", log)
		}
	})
	return &Workspace{Client: NewClient(t, h.URL), Host: h, log: log}
}

// Log returns what the host has logged.
func (w *Workspace) Log() string { return w.log.String() }

var definitionKey = regexp.MustCompile(`Key: (\w+)`)

// Define creates or changes definitions, each written as in a workspace's YAML file. It keeps those
// that it was given before.
func (w *Workspace) Define(definitions ...string) *Workspace {
	w.t.Helper()
	if w.defined == nil {
		w.defined = map[string]string{}
	}
	for _, definition := range definitions {
		w.defined["entities/"+definitionKey.FindStringSubmatch(definition)[1]+".yaml"] = definition
	}
	w.Apply(w.defined).OK()
	return w
}

// Table returns the name of a definition's table, and its columns' names by key.
func (w *Workspace) Table(key string) (table string, columns map[string]string) {
	w.t.Helper()
	definition, columns := w.Definition(key), map[string]string{}
	for _, f := range definition.Fields {
		columns[f.Key] = "f_" + f.ID
	}
	return "purlin_records.e_" + definition.ID, columns
}

// Definition gets a definition.
func (c *Client) Definition(key string) entitywire.Definition {
	c.t.Helper()
	return Data[entitywire.Definition](c.Get("admin/entity-definitions/" + key))
}

// Apply sends a workspace's files.
func (c *Client) Apply(files map[string]string) *Answer {
	c.t.Helper()
	return c.Post(workspace.ApplyPath, Values{"Files": files})
}

// Files reads a workspace folder, and puts the overrides in the place of its files.
func Files(t testing.TB, dir string, overrides map[string]string) map[string]string {
	t.Helper()
	files, err := workspace.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(files, overrides)
	return files
}

// User creates a user whose id is their name, and signs them in.
func (c *Client) User(name string, roles ...string) *Client {
	c.t.Helper()
	c.Do(http.MethodPost, "admin/users", Values{"Id": name, "UserName": name, "Password": Password, "RoleIds": roles}).OK()
	return c.SignIn(name, Password)
}

// Buffer collects output that a test reads while it is being written.
type Buffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *Buffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

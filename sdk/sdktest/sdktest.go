// Package sdktest tests a workspace's functions with plain go test. [Start] gives a test a real
// host of its own, with the workspace's folder applied, and the test makes the SDK's ordinary calls:
//
//	func TestTitlesAreTrimmed(t *testing.T) {
//		ann := sdktest.Start(t).User(t, "ann")
//		note, err := schema.NoteEntity.Create(ann, schema.Note{Title: " Milk "})
//		if err != nil || note.Title != "Milk" {
//			t.Fatalf("got %q, %v", note.Title, err)
//		}
//	}
//
// The host is the purlin program that [ProgramVariable] names, or else the one on the PATH. It
// listens on a free loopback port, and runs a private PostgreSQL in a temporary folder.
package sdktest

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"runtime/debug"
	"testing"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/sdk/wire/secretwire"
	"github.com/purlin/purlin/sdk/wire/settingswire"
)

// maxShownLog is how many bytes of the end of a host's log a failure shows.
const maxShownLog = 32 << 10

// Host is a running host. Subtests may share it, also parallel ones, and then see each other's
// records. Its methods fail the test that they are given.
type Host struct {
	// URL is its address, as in http://127.0.0.1:40123.
	URL string

	process    *process
	ownerToken string
}

// Start starts a host with no records, and no user but the owner. The workspace is the nearest
// folder with a go.mod, from the test's own upwards. The host ends with the test, and shows its log
// if that has failed.
func Start(t testing.TB) *Host {
	t.Helper()
	dir, err := moduleRoot()
	if err != nil {
		t.Fatal("sdktest:", err)
	}
	return StartIn(t, dir)
}

// StartIn is [Start] for the workspace in any folder. A test program reads each folder only once.
func StartIn(t testing.TB, dir string) *Host {
	t.Helper()
	image, err := imageOf(dir)
	if err != nil {
		t.Fatal("sdktest:", err)
	}
	p, err := newProcess(image.program)
	if err != nil {
		t.Fatal("sdktest:", err)
	}
	t.Cleanup(func() {
		t.Helper()
		p.stop()
		if log := p.log(); t.Failed() || panicking() {
			t.Logf("The host's log:\n%s", log[max(0, len(log)-maxShownLog):])
		}
		if err := p.remove(); err != nil {
			t.Error("sdktest:", err)
		}
	})
	if err = image.restore(p.dataDir()); err == nil {
		err = p.serve()
	}
	if err != nil {
		t.Fatal("sdktest:", err)
	}
	return &Host{URL: p.url, process: p, ownerToken: image.ownerToken}
}

// panicking is needed because a test that panics counts as failed only after its clean-ups.
func panicking() bool { return bytes.Contains(debug.Stack(), []byte("\npanic(")) }

// Owner returns a context whose calls act as the owner, who may do anything. It ends with the test.
func (h *Host) Owner(t testing.TB) context.Context { return h.as(t, h.ownerToken) }

// User creates a user whose id is their name, and returns a context whose calls act as them.
func (h *Host) User(t testing.TB, name string, roles ...string) context.Context {
	t.Helper()
	user := principalwire.CreateUserRequest{ID: name, UserName: name, Password: rand.Text(), RoleIDs: roles}
	client := h.process.client("")
	_, err := sdk.Users.Create(h.Owner(t), user)
	if err == nil {
		err = client.Login(t.Context(), name, user.Password)
	}
	if err != nil {
		t.Fatalf("sdktest: create the user %s: %v", name, err)
	}
	return h.as(t, client.Token)
}

// ServiceUser creates a service user, for an endpoint or a webhook to act as.
func (h *Host) ServiceUser(t testing.TB, id string, roles ...string) {
	t.Helper()
	if _, err := sdk.Users.Create(h.Owner(t), principalwire.CreateUserRequest{ID: id, UserName: id, Kind: principalwire.Service, RoleIDs: roles}); err != nil {
		t.Fatalf("sdktest: create the service user %s: %v", id, err)
	}
}

type clientKey struct{}

func (h *Host) as(t testing.TB, token string) context.Context {
	client := h.process.client(token)
	return sdk.WithClient(context.WithValue(t.Context(), clientKey{}, client), client)
}

// SetVariable sets what [sdk.Variable] gives, such as the address of a stand-in for a partner.
func (h *Host) SetVariable(t testing.TB, key, value string) {
	t.Helper()
	h.put(t, "admin/variables/", key, settingswire.Variable{Value: value})
}

// SetSecret sets what [sdk.Secret] gives.
func (h *Host) SetSecret(t testing.TB, key, value string) {
	t.Helper()
	h.put(t, "admin/secrets/", key, secretwire.PutRequest{Value: value})
}

func (h *Host) put(t testing.TB, path, key string, request any) {
	t.Helper()
	if err := sdk.Call(h.Owner(t), http.MethodPut, path+url.PathEscape(key), request, nil); err != nil {
		t.Fatalf("sdktest: set %s: %v", key, err)
	}
}

// Log returns what the host has logged so far. What a function prints reaches it a moment later.
func (h *Host) Log() string { return h.process.log() }

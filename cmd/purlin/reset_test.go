package main

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/principals"
)

// typing runs the program to its end with this input, and returns what it printed.
func (m *machine) typing(input string, args ...string) string {
	m.t.Helper()
	cmd := m.command(filepath.Join(m.dir, "purlin"), args...)
	cmd.Stdin = strings.NewReader(input)
	printed, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%v: %v: %s", args, err, printed)
	}
	return string(printed)
}

func TestResetPasswordOnThePrivateDatabase(t *testing.T) {
	t.Parallel()
	m := newMachine(t, ownerPassword)
	m.refuses("holds no database", "reset-password")
	_, err := os.Stat(filepath.Join(m.dir, "purlin-data"))
	Equal(t, true, os.IsNotExist(err))

	running := m.serve("serve")
	owner := running.client().SignIn("owner", Password)
	owner.Post("admin/users", Values{"UserName": "robot", "Kind": "Service"}).OK()
	guess := func() *Answer {
		return owner.Post("auth/login", Values{"UserNameOrEmail": "owner", "Password": "forgotten"})
	}
	Together(2*principals.FreeGuesses, func(int) *Answer { return guess() })
	m.refuses(`No user signs in as "nobody"`, "reset-password", "nobody")
	m.refuses("no password", "reset-password", "robot")
	m.refuses("8 to 1024 characters", "reset-password", "--ask")
	owner.Get("auth/me").OK()

	chosen := regexp.MustCompile(`only once: (\S+)\n`).FindStringSubmatch(m.typing("", "reset-password"))[1]
	owner.Get("auth/me").Fails(401, "auth.invalidToken")
	owner = owner.WithToken(strings.TrimSpace(m.typing(chosen, "login", "--url", running.url)))
	owner.Get("auth/me").OK()
	Equal(t, 0, running.end(syscall.SIGTERM))

	Equal(t, "Owner has the new password.\n", m.typing("typed by hand\r\n", "reset-password", "Owner", "--ask"))
	owner = owner.At(m.serve("serve").url)
	owner.Get("auth/me").Fails(401, "auth.invalidToken")
	Equal(t, 2, strings.Count(owner.SignIn("owner", "typed by hand").Get("admin/changes").OK().Body, `"user.ResetPassword"`))
}

func TestResetPasswordUnblocksAndUnlinks(t *testing.T) {
	t.Parallel()
	ws, m := New(t), newMachine(t)
	const gone = "https://id.example.test"
	ws.Do(http.MethodPut, "admin/identity-providers/corp", Values{"Issuer": gone, "ClientId": "a", "RedirectUris": []string{gone}}).OK()
	ws.Post("admin/users", Values{"Id": "ann", "UserName": "ann", "Email": "ann@example.test", "Blocked": true}).OK()
	ws.Do(http.MethodPut, "admin/users/ann/identity", Values{"RowVersion": "1", "Issuer": gone, "Subject": "A1"}).OK()
	m.typing(Password, "reset-password", "ann@example.test", "--ask", "--database-url", ws.Host.DatabaseURL)
	Equal(t, true, strings.Contains(ws.SignIn("ann", Password).Get("auth/me").OK().Body, `"Identity":null`))
}

func TestTrustedProxiesFlag(t *testing.T) {
	t.Parallel()
	ws := New(t)
	m := newMachine(t, "PURLIN_DATABASE_URL="+ws.Host.DatabaseURL, "PURLIN_MASTER_KEY="+ws.Host.MasterKey)
	m.refuses("no address or network", "serve", "--trusted-proxies", "proxy.example.test")
	c := m.serve("serve", "--trusted-proxies", "127.0.0.1, 10.0.0.0/8").client()
	c.Header.Set("X-Forwarded-For", "192.0.2.1, 10.1.1.1")
	Equal(t, true, strings.Contains(c.SignIn("owner", Password).Get("auth/sessions").OK().Body, `"192.0.2.1"`))
}

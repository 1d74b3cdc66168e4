// Package endpointtest tests endpoints through real hosts.
package endpointtest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const secret = "known to the partner"

// site is two hosts that run the app. Requests go to the second, and changes to the first.
type site struct {
	*Workspace
	other *Workspace
}

// The parts share one build, and run in order: the last ones take the secret and the user away.
func TestEndpoints(t *testing.T) {
	t.Parallel()
	ws := New(t)
	plan := Data[workspacewire.Plan](ws.Apply(Files(t, "testdata/app", nil)))
	Equal(t, []string{"secret partner", "user robot"}, plan.Missing)
	s := site{ws, ws.Another()}
	s.stranger(t, "X-Token", secret).Get("inbound/shared").Fails(401, "auth.required")
	s.setSecret("partner", secret+"\n")
	s.stranger(t, "X-Token", secret).Get("inbound/shared").Fails(403, "users.serviceUnavailable")
	ws.Post("admin/users", Values{"Id": "robot", "UserName": "robot", "Kind": "Service", "RoleIds": []string{"writer"}}).OK()

	t.Run("shared secret", s.sharedSecret)
	t.Run("signatures", s.signatures)
	t.Run("strangers learn nothing", s.strangersLearnNothing)
	t.Run("sizes", s.sizes)
	t.Run("rates", s.rates)
	t.Run("keys", s.keys)
	t.Run("failed answers", s.failedAnswers)
	t.Run("origin", s.origin)
	t.Run("secrets bind", s.secretsBind)
	t.Run("users bind", s.usersBind)
}

func (s site) setSecret(key, value string) {
	s.Do(http.MethodPut, "admin/secrets/"+key, Values{"Value": value}).OK()
}

func (s site) changeRobot(method string, change Values) {
	change["RowVersion"] = Data[principalwire.User](s.Get("admin/users/robot")).RowVersion
	s.Do(method, "admin/users/robot", change).OK()
}

// stranger returns a client with no token, and these names and values of headers.
func (s site) stranger(t *testing.T, headers ...string) *Client {
	c := NewClient(t, s.other.URL)
	for i := 0; i < len(headers); i += 2 {
		c.Header.Set(headers[i], headers[i+1])
	}
	return c
}

func (s site) runs(name string) []jobwire.Run {
	return Data[wire.Page[jobwire.Run]](s.other.Get("admin/runs?Name=" + name)).Items
}

// mac does not use the code under test.
func mac(key, text string) string {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(text))
	return hex.EncodeToString(h.Sum(nil))
}

func (s site) github(t *testing.T, key, endpoint, body string) *Answer {
	return s.stranger(t, "X-Hub-Signature-256", "sha256="+mac(key, body)).Post("inbound/"+endpoint, body)
}

func (s site) stripe(t *testing.T, age time.Duration, body string, headers ...string) *Answer {
	at := time.Now().Add(-age).Unix()
	signed := fmt.Sprintf("t=%d,v1=%s,v1=%s,v0=00", at, mac("another", body), mac(secret, fmt.Sprint(at, ".", body)))
	return s.stranger(t, append(headers, "Stripe-Signature", signed)...).Post("inbound/stripe", body)
}

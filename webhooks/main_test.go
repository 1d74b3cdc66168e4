package webhooks_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"encoding/json/v2"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	signingKey = "thirty-two bytes to sign it with"
	item       = `{Key: item, Fields: [{Key: title, Type: String}]}`
)

func secretOf(key string) string { return "whsec_" + base64.StdEncoding.EncodeToString([]byte(key)) }

func allowLoopback(o *host.Options) {
	o.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

// sender is a host that has a signing secret and the definition item.
type sender struct {
	*Workspace
	t *testing.T
}

func newSender(t *testing.T, options ...func(*host.Options)) sender {
	t.Helper()
	s := sender{New(t, options...).Define(item), t}
	s.set("secrets/signing", secretOf(signingKey))
	return s
}

func (s sender) set(path, value string) {
	s.Do(http.MethodPut, "admin/"+path, Values{"Value": value}).OK()
}

// put makes a webhook for all records' events, which is quick to try again.
func (s sender) put(key, url string, more Values) *Answer {
	w := Values{"Url": url, "Secrets": []string{"signing"}, "UserId": "system", "Types": []string{"record"}, "BackoffSeconds": 0.01}
	maps.Copy(w, more)
	return s.Do(http.MethodPut, "admin/webhooks/"+key, w)
}

func (s sender) test(key string) jobwire.Run {
	return Data[jobwire.Run](s.Post("admin/webhooks/"+key+"/test", nil))
}

// caughtUp waits until every event so far has its deliveries, and returns those of one webhook, oldest first.
func (s sender) caughtUp(key string) []jobwire.Job {
	s.t.Helper()
	pgtest.Eventually(s.t, "the deliveries to be made", func() bool {
		return s.DB.Int(`SELECT count(*) FROM purlin.subscriptions WHERE cursor < (SELECT max(id) FROM purlin.changes)`) == 0
	})
	all := Data[wire.Page[jobwire.Job]](s.Get("admin/jobs?Kind=Webhook&Limit=200&Name=" + key)).Items
	slices.Reverse(all)
	return all
}

// settled also waits until they have ended, and tells how.
func (s sender) settled(key string) (ends []string) {
	s.t.Helper()
	for _, job := range s.caughtUp(key) {
		job = Data[jobwire.Job](s.Get("jobs/" + job.ID.String() + "?WaitSeconds=30"))
		ends = append(ends, strings.TrimSpace(fmt.Sprint(job.State, " ", job.Attempt, " ", job.FailureCode)))
	}
	return ends
}

// runs returns a webhook's, oldest first.
func (s sender) runs(key string) []jobwire.Run {
	all := Data[wire.Page[jobwire.Run]](s.Get("admin/runs?Kind=Webhook&Name=" + key)).Items
	slices.Reverse(all)
	return all
}

// message is a request that a receiver got.
type message struct {
	*http.Request
	webhookwire.Payload
	body string
}

func (m message) id() string { return m.Header.Get("webhook-id") }

// title returns the new title in a record's event.
func (m message) title() string {
	var data eventwire.RecordData
	_ = json.Unmarshal(m.Data, &data)
	return strings.Trim(string(data.Changes["title"].New), `"`)
}

// signatures works out the header that these keys should give, without the code under test.
func (m message) signatures(keys ...string) string {
	var all []string
	for _, key := range keys {
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(m.id() + "." + m.Header.Get("webhook-timestamp") + "." + m.body))
		all = append(all, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	return strings.Join(all, " ")
}

// receiver is a server on loopback that notes what it gets.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	messages []message
}

// newReceiver takes the function that answers, or nil for 200.
func newReceiver(t *testing.T, answer func(http.ResponseWriter, message)) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		m := message{Request: request, body: string(body)}
		if err := json.Unmarshal(body, &m.Payload, json.RejectUnknownMembers(true)); err != nil {
			t.Errorf("%v in %s", err, body)
		}
		r.mu.Lock()
		r.messages = append(r.messages, m)
		r.mu.Unlock()
		if answer != nil {
			answer(w, m)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) got() []message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.messages)
}

// titles lists those that came to a path, in order.
func (r *receiver) titles(path string) (titles []string) {
	for _, m := range r.got() {
		if m.URL.Path == path {
			titles = append(titles, m.title())
		}
	}
	return titles
}

func sorted(texts []string) []string { return slices.Sorted(slices.Values(texts)) }

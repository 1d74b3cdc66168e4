package webhooks_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/webhooks"
	"github.com/purlin/purlin/workspace"
)

func TestWebhookCarriesOnlyWhatItsUserMaySee(t *testing.T) {
	t.Parallel()
	r, s := newReceiver(t, nil), newSender(t, allowLoopback)
	s.Define(`{Key: item, Fields: [{Key: title, Type: String}, {Key: pay, Type: String, ViewRoles: [admin]}, {Key: closed, Type: Boolean}],
		Access: [{Role: everyone, Allow: [View, ViewHistory], Where: "record.closed != true"}]}`)
	s.Post("admin/users", Values{"Id": "robot", "UserName": "robot", "Kind": "Service"}).OK()
	s.put("crm", r.URL+"/", Values{"UserId": "robot", "IncludeRecord": true, "Types": []string{"record", "pay"}}).OK()
	s.put("all", r.URL+"/all", Values{"IncludeRecord": true, "Types": []string{"record.Create"}}).OK()
	s.Create("item", Values{"title": "MARKER", "closed": true})
	s.Post("events", Values{"Type": "pay.raised", "Data": Values{"To": "MARKER"}}).OK()
	record := s.Create("item", Values{"title": "open", "pay": "MARKER"})
	Equal(t, []int{3, 2}, []int{len(s.settled("crm")), len(s.settled("all"))})
	Equal(t, []string{"open"}, r.titles("/"))
	for _, m := range r.got() {
		Equal(t, []any{m.URL.Path == "/all", `"` + m.title() + `"`}, []any{strings.Contains(m.body, "MARKER"), string(m.Record.Values["title"])})
	}

	// While the user is blocked nothing is sent, and nothing is lost.
	block := func(blocked bool) {
		s.Do(http.MethodPatch, "admin/users/robot", Values{"RowVersion": Data[principalwire.User](s.Get("admin/users/robot")).RowVersion, "Blocked": blocked}).OK()
	}
	block(true)
	s.Update(record, Values{"title": "changed"})
	pgtest.Eventually(t, "a refusal", func() bool { return len(s.runs("crm")) > 3 })
	Equal(t, []any{"users.serviceUnavailable", 1}, []any{s.runs("crm")[3].FailureCode, len(r.titles("/"))})
	block(false)
	s.settled("crm")
	Equal(t, []string{"open", "changed"}, r.titles("/"))

	s.User("ann", "admin")
	s.put("crm", r.URL, Values{"UserId": "ann"}).OK()
	Equal(t, "users.serviceUnavailable", s.test("crm").FailureCode)
}

func TestDeletedRecordIsSentWithoutItself(t *testing.T) {
	t.Parallel()
	r, s := newReceiver(t, nil), newSender(t, allowLoopback)
	s.put("crm", r.URL, Values{"IncludeRecord": true, "Types": []string{"record.Archive", "record.Delete"}}).OK()
	archived := s.Archive(s.Create("item", Values{}))
	s.settled("crm")
	s.TryDelete(archived).OK()
	s.settled("crm")
	got := r.got()
	Equal(t, []any{archived.RowVersion, "record.Delete", archived.ID, true}, []any{got[0].Record.RowVersion, got[1].Type, got[1].Resource.ID, got[1].Record == nil})
}

func TestSecretsReachOnlyTheReceiver(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, func(w http.ResponseWriter, m message) {
		w.WriteHeader(http.StatusNotFound)
		_, _ = fmt.Fprint(w, "No route ", m.URL.Path, " for ", m.Header.Get("Authorization"), "\x00\xff", strings.Repeat(m.Header.Get("X-Key"), 5000))
	})
	s := newSender(t, allowLoopback)
	s.put("chat", "${secret:chat.url}?from=${variable:site}", Values{"Attempts": 1, "Headers": Values{"X-Key": "<${secret:chat.key}>"}}).OK()
	Equal(t, "secrets.missing", s.test("chat").FailureCode)
	s.set("secrets/chat.url", strings.Replace(r.URL, "//", "//bot:MARKERpassword@", 1)+"/in/MARKERpath\n")
	s.set("secrets/chat.key", "MARKERkey")
	Equal(t, "variables.notFound", s.test("chat").FailureCode)
	s.set("variables/site", "north\r\nX-Other: 1")
	Equal(t, "The variable site has more than one line.", s.test("chat").Detail)
	s.set("variables/site", "north")
	s.Create("item", Values{})
	s.settled("chat")

	m, run := r.got()[0], s.runs("chat")[3]
	user, password, _ := m.BasicAuth()
	Equal(t, []string{"/in/MARKERpath?from=north", "bot", "MARKERpassword", "<MARKERkey>"}, []string{m.RequestURI, user, password, m.Header.Get("X-Key")})
	if !strings.HasPrefix(run.Answer, "No route /in/[secret] for Basic [secret]\x00\uFFFD<[secret]>") || len(run.Answer) > webhooks.KeptAnswer {
		t.Errorf("the run keeps %q", run.Answer)
	}
	r.Close()
	Equal(t, "webhooks.unreachable", s.test("chat").FailureCode)
	s.set("secrets/chat.url", "ftp://MARKER")
	Equal(t, "webhooks.invalid", s.test("chat").FailureCode)
	for _, path := range []string{"admin/runs", "admin/jobs", "admin/webhooks", "admin/changes", "events", workspace.ExportPath} {
		if body := s.Get(path).OK().Body + s.Log(); strings.Contains(body, "MARK") || strings.Contains(body, secretOf(signingKey)[6:20]) {
			t.Errorf("%s or the log has a secret: %s", path, body)
		}
	}
}

func TestLoopbackIsRefusedUnlessTheOperatorAllowsIt(t *testing.T) {
	t.Parallel()
	r, s := newReceiver(t, nil), newSender(t)
	elsewhere := sender{s.Another(func(o *host.Options) { o.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.2/32")} }), t}
	for _, scheme := range []string{"http://", "https://"} {
		for _, name := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
			s.put("crm", strings.Replace(r.URL, "http://127.0.0.1", scheme+name, 1), nil).OK()
			Equal(t, []string{"webhooks.targetRefused", "webhooks.targetRefused"}, []string{s.test("crm").FailureCode, elsewhere.test("crm").FailureCode})
		}
	}
	s.put("crm", strings.Replace(r.URL, "127.0.0.1", "localhost", 1), nil).OK()
	s.Create("item", Values{})
	Equal(t, []any{[]string{"Failed 1 webhooks.targetRefused"}, 0}, []any{s.settled("crm"), len(r.got())})
	Equal(t, []any{200, 1}, []any{sender{s.Another(allowLoopback), t}.test("crm").Status, len(r.got())})
}

func TestAnswersAreBoundedAndLeadNowhere(t *testing.T) {
	t.Parallel()
	beyond := newReceiver(t, nil)
	r := newReceiver(t, func(w http.ResponseWriter, m message) {
		switch m.URL.Path {
		case "/redirect":
			http.Redirect(w, m.Request, beyond.URL, http.StatusTemporaryRedirect)
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat("x", 1<<16))
			}
		case "/headers":
			w.Header()["X-Long"] = slices.Repeat([]string{strings.Repeat("x", 1000)}, 100)
		case "/dripping":
			_ = http.NewResponseController(w).Flush()
			<-m.Context().Done()
		case "/silent":
			<-m.Context().Done()
		}
	})
	untrusted := httptest.NewTLSServer(beyond.Config.Handler)
	t.Cleanup(untrusted.Close)
	s := newSender(t, allowLoopback)
	for url, want := range map[string][]any{
		r.URL + "/redirect": {"webhooks.rejected", 307, 0},
		r.URL + "/endless":  {"", 200, webhooks.KeptAnswer},
		r.URL + "/headers":  {"webhooks.unreachable", 0, 0},
		r.URL + "/dripping": {"", 200, 0},
		r.URL + "/silent":   {"webhooks.timedOut", 0, 0},
		untrusted.URL:       {"webhooks.unreachable", 0, 0},
	} {
		s.put("crm", url, Values{"TimeoutSeconds": 2}).OK()
		run := s.test("crm")
		Equal(t, want, []any{run.FailureCode, run.Status, len(run.Answer)})
	}
	Equal(t, 0, len(beyond.got()))
}

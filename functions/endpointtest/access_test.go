package endpointtest

import (
	"bufio"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func (s site) sharedSecret(t *testing.T) {
	Equal(t, "robot PUT /a%2Fb/c?x=1 []", s.stranger(t, "X-Token", secret).Do(http.MethodPut, "inbound/shared/a%2Fb/c?x=1", "").OK().Body)
	for _, sent := range []string{secret, "Bearer " + secret, "basic " + base64.StdEncoding.EncodeToString([]byte(secret))} {
		Equal(t, "robot GET / []", s.stranger(t, "Authorization", sent).Get("inbound/bearer").OK().Body)
	}
	for _, sent := range []string{"", secret[1:], secret + "x", strings.ToUpper(secret), "Bearer", "Basic !"} {
		s.stranger(t, "X-Token", sent).Get("inbound/shared").Fails(401, "auth.required")
	}
	// The secret opens nothing else, and no user's rights stand in for it.
	s.stranger(t, "X-Token", secret).Get("inbound/user").Fails(401, "auth.required")
	s.stranger(t, "Authorization", "Bearer "+secret).Get("auth/me").Fails(401, "auth.invalidToken")
	s.stranger(t, "Authorization", "Bearer robot").Get("auth/me").Fails(401, "auth.invalidToken")
	s.Get("inbound/shared").Fails(403, "security.forbidden")
	Equal(t, "true", s.Get("inbound/relay").OK().Body)
	s.stranger(t, "X-Token", secret).Get("inbound/off").Fails(409, "functions.disabled")
}

func (s site) signatures(t *testing.T) {
	const raw = "\xff\x00 {not JSON}\r\n"
	answer := s.github(t, secret, "github/below", raw).OK()
	Equal(t, []string{"robot POST /below []", fmt.Sprintf("%x", sha256.Sum256([]byte(raw)))}, []string{answer.Body, answer.Header.Get("X-Body")})
	s.github(t, secret, "github", "").OK()
	s.github(t, "another", "github", raw).Fails(401, "auth.required")
	s.stranger(t, "X-Hub-Signature-256", "sha256="+mac(secret, raw)).Post("inbound/github", raw+" ").Fails(401, "auth.required")

	slack := func(age time.Duration, key string) *Answer {
		at := fmt.Sprint(time.Now().Add(-age).Unix())
		return s.stranger(t, "X-Slack-Request-Timestamp", at, "X-Slack-Signature", "v0="+mac(key, "v0:"+at+":a=b")).Post("inbound/slack", "a=b")
	}
	slack(4*time.Minute, secret).OK()
	for range 3 {
		slack(6*time.Minute, secret).Fails(401, "auth.required")
		slack(-6*time.Minute, secret).Fails(401, "auth.required")
		slack(0, "another").Fails(401, "auth.required")
	}
	var told []string // Each reason is recorded once, however many send it.
	for _, run := range s.runs("slack") {
		told = append(told, run.FailureCode+" "+run.Origin.ActorID+run.Detail)
	}
	Equal(t, []string{
		"endpoints.unproven From 127.0.0.1: the signature does not match",
		"endpoints.unproven From 127.0.0.1: the request's timestamp is missing, or too far from now",
		" robot",
	}, told)

	exact := s.stranger(t, "X-Signature", mac(secret, "POST "+wire.BasePath+"inbound/target/a%20b?c=d body"))
	exact.Post("inbound/target/a%20b?c=d", "body").OK()
	exact.Post("inbound/target/a%20b?c=e", "body").Fails(401, "auth.required")
	exact.Do(http.MethodPut, "inbound/target/a%20b?c=d", "body").Fails(401, "auth.required")
}

// dialogue is a request that is written by hand, and waits to be asked for its body.
type dialogue struct {
	net.Conn
	t       *testing.T
	answers *bufio.Reader
}

func (s site) begin(t *testing.T, endpoint, headers string) dialogue {
	conn, err := (&net.Dialer{}).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.other.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_, _ = fmt.Fprintf(conn, "POST %sinbound/%s HTTP/1.1\r\nHost: purlin\r\nExpect: 100-continue\r\n%s\r\n\r\n", wire.BasePath, endpoint, headers)
	return dialogue{conn, t, bufio.NewReader(conn)}
}

// after sends more, and returns all of the next answer but its date.
func (d dialogue) after(sent string) string {
	_, _ = io.WriteString(d, sent)
	answer, err := http.ReadResponse(d.answers, nil)
	if err != nil {
		d.t.Fatal(err)
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(answer.Body)
	answer.Header.Del("Date")
	return fmt.Sprint(answer.StatusCode, answer.Header, string(body))
}

func (s site) strangersLearnNothing(t *testing.T) {
	guesses := "X-Token: guess\r\nX-Hub-Signature-256: sha256=" + mac("guess", "") + "\r\n"
	for _, sent := range []struct{ headers, body, statuses string }{
		{"Content-Length: 2", "{}", "100 401"},
		{guesses + "Content-Length: 2", "{}", "100 401"},
		{guesses + "Authorization: Bearer guess\r\nContent-Length: 2", "{}", "100 401"},
		{guesses + "Content-Length: 2000000", strings.Repeat("x", 2_000_000), "100 401"},
		{guesses + "Transfer-Encoding: chunked", "no chunk\r\n", "100 401"},
		{guesses + "Content-Length: 40000000", "", "413"},
	} {
		seen := func(endpoint string) (answers []string) {
			d := s.begin(t, endpoint, sent.headers)
			if answers = []string{d.after("")}; sent.body != "" {
				answers = append(answers, d.after(sent.body))
			}
			return answers
		}
		absent := seen("absent")
		Equal(t, sent.statuses, strings.Join(slices.Compact([]string{absent[0][:3], absent[len(absent)-1][:3]}), " "))
		for _, endpoint := range []string{"user", "shared", "bearer", "github", "github/below", "slack", "off", "slow"} {
			Equal(t, absent, seen(endpoint))
		}
	}
}

func (s site) origin(t *testing.T) {
	asked := url.Values{"Content-Type": {"text/html"}, "Location": {"https://example.test/next"}, "x-own": {"a\r\nSet-Cookie: b=c"}}
	for _, name := range []string{
		"Set-Cookie", "set-cookie", "Set-Cookie ", "Trailer:Set-Cookie", "Clear-Site-Data", "Refresh", "Service-Worker-Allowed", "Alt-Svc", "nel",
		"Strict-Transport-Security", "Access-Control-Allow-Origin", "access-control-allow-credentials", "X-Accel-Redirect",
		"content-security-policy", "X-Content-Type-Options", "Content-Length", wire.ReplayHeader,
	} {
		asked.Set(name, "1")
	}
	answer := s.Get("inbound/headers?" + asked.Encode())
	answer.Header.Del("Date")
	Equal(t, http.Header{
		"Content-Type": {"text/html"}, "Location": {"https://example.test/next"}, "X-Own": {"a  Set-Cookie: b=c"}, "Content-Length": {"25"},
		"Content-Security-Policy": {"sandbox"}, "X-Content-Type-Options": {"nosniff"}, "Cache-Control": {"no-store"},
	}, answer.Header)
	Equal(t, "max-age=60", s.Get("inbound/headers?cache-control=max-age%3D60").Header.Get("Cache-Control"))
	preflight := s.stranger(t, "Origin", "https://example.test", "Access-Control-Request-Method", "POST").Do(http.MethodOptions, "inbound/headers?"+asked.Encode(), nil)
	Equal(t, "", preflight.Fails(401, "auth.required").Header.Get("Access-Control-Allow-Origin"))
}

func (s site) secretsBind(t *testing.T) {
	const next = "the one after"
	statuses := func(key string) []int {
		return []int{s.stranger(t, "X-Token", key).Get("inbound/shared").Status, s.github(t, key, "github", "x").Status}
	}
	in, out := []int{200, 200}, []int{401, 401}
	Equal(t, [][]int{in, out}, [][]int{statuses(secret), statuses(next)})
	s.setSecret("partner.next", next)
	Equal(t, [][]int{in, in}, [][]int{statuses(secret), statuses(next)})

	underWay := s.begin(t, "github", "X-Hub-Signature-256: sha256="+mac(secret, "x")+"\r\nContent-Length: 1")
	Equal(t, "100", underWay.after("")[:3])
	s.Post("admin/secrets/partner/disable", Values{}).OK()
	Equal(t, [][]int{out, in}, [][]int{statuses(secret), statuses(next)})
	Equal(t, "401", underWay.after("x")[:3])

	s.setSecret("partner.next", " \n") // A blank secret lets nobody in.
	Equal(t, [][]int{out, out}, [][]int{statuses(next), statuses("")})
	Equal(t, true, slices.ContainsFunc(s.runs("github"), func(run jobwire.Run) bool { return strings.Contains(run.Detail, "The secret partner is disabled.") }))
	s.Post("admin/secrets/partner/enable", Values{}).OK()
	Equal(t, in, statuses(secret))
}

func (s site) usersBind(t *testing.T) {
	deliver := func(id string) *Answer {
		return s.stranger(t, "X-Token", secret, "X-Delivery", id).Post("inbound/delivery", nil)
	}
	deliver("before").OK()
	s.changeRobot(http.MethodPatch, Values{"Blocked": true})
	deliver("before").Fails(403, "users.serviceUnavailable")
	deliver("blocked").Fails(403, "users.serviceUnavailable")
	s.changeRobot(http.MethodPatch, Values{"Blocked": false})
	deliver("blocked").OK()

	s.changeRobot(http.MethodPatch, Values{"RoleIds": []string{}})
	Equal(t, 403, deliver("no role").Status)
	s.changeRobot(http.MethodDelete, Values{})
	deliver("deleted").Fails(403, "users.serviceUnavailable")
}

func TestMistakesInDeclarationsFailTheBuild(t *testing.T) {
	t.Parallel()
	const user = "sdk.AnyAuthenticatedUser(), "
	mistakes := [][2]string{
		{`sdk.MaxBody(1)`, "who may call it"},
		{user + `sdk.SharedSecret("X", "robot", "s")`, "just one of"},
		{`sdk.Signed(signature.GitHub, "robot", "s"), sdk.SharedSecret("X", "robot", "s")`, "just one of"},
		{`sdk.SharedSecret("X Y", "robot", "s")`, "name of a header"},
		{`sdk.SharedSecret("X", "system", "s")`, "service user"},
		{`sdk.SharedSecret("X", "robot")`, "1 to 4 secrets"},
		{`sdk.Signed(signature.Scheme{Header: "X", Signed: "{method}"}, "robot", "s")`, "{body} once"},
		{user + `sdk.MaxBody(0)`, "largest body"},
		{user + `sdk.MaxBody(32<<20 + 1)`, "largest body"},
		{user + `sdk.RateLimit(0, 1e9)`, "rate limit"},
		{user + `sdk.RateLimit(10, 60)`, "rate limit"},
		{user + `sdk.KeyFromHeader("")`, "name of a header"},
		{user + `sdk.KeyFromBody("a..b")`, "path with dots"},
	}
	source := `package main
		import ("net/http"; "github.com/purlin/purlin/sdk"; "github.com/purlin/purlin/sdk/signature")
		func main() { sdk.Serve(`
	for i, mistake := range mistakes {
		source += fmt.Sprintf("\nsdk.Endpoint(\"e%d\", http.NotFoundHandler(), %s),", i, mistake[0])
	}
	answer := New(t).Post("admin/project/deploy", Values{"Files": Values{"main.go": source + "\n)}"}})
	if len(answer.Errors) != len(mistakes) {
		t.Fatal(answer.Body)
	}
	for i, problem := range answer.Errors {
		if !strings.Contains(problem.Message, mistakes[i][1]) || !strings.HasPrefix(problem.Message, fmt.Sprintf("main.go:%d:", i+4)) {
			t.Errorf("%s: %s", mistakes[i][0], problem.Message)
		}
	}
}

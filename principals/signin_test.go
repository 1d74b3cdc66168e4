package principals_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

const (
	badLogin  = "auth.invalidCredentials"
	badToken  = "auth.invalidToken"
	throttled = "auth.throttled"
)

// stillClock moves only when a test says so.
type stillClock struct{ seconds atomic.Int64 }

func (c *stillClock) now() time.Time { return time.Unix(c.seconds.Load(), 0).UTC() }

func (c *stillClock) pass(d time.Duration) { c.seconds.Add(int64(d / time.Second)) }

// proxied starts a host with a still clock, for which the test is a trusted proxy.
func proxied(t *testing.T) (*Workspace, *stillClock) {
	t.Helper()
	clock := &stillClock{}
	clock.seconds.Store(time.Now().Unix())
	return New(t, realHashes, func(o *host.Options) {
		o.Clock, o.TrustedProxies = clock.now, []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("10.0.0.0/8")}
	}), clock
}

// forwarded returns a client that is not signed in, and sends this X-Forwarded-For.
func forwarded(ws *Workspace, hops string) *Client {
	c := ws.WithToken("")
	c.Header.Set("X-Forwarded-For", hops)
	return c
}

func useUpGuesses(c *Client, name string) {
	for range principals.FreeGuesses {
		login(c, name, "wrong").Fails(401, badLogin)
	}
	login(c, name, Password).Fails(429, throttled)
}

func changePassword(c *Client, current, next string) *Answer {
	return c.Post("auth/password", Values{"CurrentPassword": current, "NewPassword": next})
}

func TestChangeOfPasswordEndsOtherSessionsAndReplays(t *testing.T) {
	t.Parallel()
	ws := New(t)
	other := ws.Another()
	here := ws.User("ann")
	elsewhere := other.SignIn("ann", Password)
	elsewhere.Get("auth/me").OK()
	changePassword(here, "wrong", "a new one").Fails(422, "auth.wrongPassword@CurrentPassword")
	changePassword(here, Password, "short").Fails(422, "principals.invalid@NewPassword")
	changePassword(here, Password, strings.Repeat("é", principals.MaxPasswordLength+1)).Fails(422, "principals.invalid@NewPassword")
	elsewhere.Get("auth/me").OK()

	next := strings.Repeat("é", principals.MaxPasswordLength-1)
	Equal(t, false, changePassword(here.Key("k"), Password, next+"é").OK().Replayed())
	elsewhere.Get("auth/me").Fails(401, badToken)
	login(ws.Client, "ann", Password).Fails(401, badLogin)
	later := ws.SignIn("ann", next+"e\u0301")
	Equal(t, true, changePassword(here.At(other.URL).Key("k"), Password, next+"é").OK().Replayed())
	later.Get("auth/me").OK()
	Equal(t, 1, ws.DB.Int(`SELECT count(*) FROM purlin.changes WHERE kind = 'user.ChangePassword'`))
}

func TestWrongCurrentPasswordsStopOnlyTheirSession(t *testing.T) {
	t.Parallel()
	ws, _ := proxied(t)
	borrowed := ws.User("ann")
	for range principals.FreeGuesses {
		changePassword(borrowed, "wrong", "a new one").Fails(422, "auth.wrongPassword@CurrentPassword")
	}
	Equal(t, "30", changePassword(borrowed, Password, "a new one").Fails(429, throttled).Header.Get("Retry-After"))
	changePassword(ws.SignIn("ann", Password), Password, "her own one").OK()
	borrowed.Get("auth/me").Fails(401, badToken)
}

func TestAdministratorResetsAPassword(t *testing.T) {
	t.Parallel()
	ws := New(t)
	addRole(ws.Client, "desk", principals.ManageUsers).OK()
	ann, admin := ws.User("ann"), ws.User("boss", "admin")
	patch(ws.User("helper", "desk"), "ann", Values{"Password": "taken over"}).Fails(403, "principals.beyondOwnAccess@Password")
	ann.Get("auth/me").OK()
	patch(admin, "ann", Values{"Password": "a new one"}).OK()
	ann.Get("auth/me").Fails(401, badToken)
	login(ws.Client, "ann", Password).Fails(401, badLogin)
	login(ws.Client, "ann", "a new one").OK()
}

func TestThrottleAnswersAlikeForEveryKindOfAccount(t *testing.T) {
	t.Parallel()
	ws, clock := proxied(t)
	ws.Post("admin/users", Values{"UserName": "blocked", "Password": Password, "Blocked": true}).OK()
	ws.Post("admin/users", Values{"UserName": "service", "Kind": "Service"}).OK()
	step := func(status int, retryAfter string) {
		t.Helper()
		known := login(ws.Client, "owner", "wrong")
		Equal(t, []any{status, retryAfter}, []any{known.Status, known.Header.Get("Retry-After")})
		known.Header.Del("Date")
		for _, name := range []string{"nobody", "blocked", "service"} {
			a := login(ws.Client, name, Password)
			a.Header.Del("Date")
			Equal(t, []any{known.Status, known.Header, known.Body}, []any{a.Status, a.Header, a.Body})
		}
	}
	for range principals.FreeGuesses {
		step(401, "")
	}
	step(429, "30")
	clock.pass(29 * time.Second)
	step(429, "1")
	clock.pass(time.Second)
	step(401, "")
	step(429, "30")
}

func TestWrongPasswordsShutOutNoOtherAddressOrDevice(t *testing.T) {
	t.Parallel()
	ws, clock := proxied(t)
	other := ws.Another()
	ws.User("ann")
	office := forwarded(ws, "192.0.2.1")
	device := Data[principalwire.Session](login(office, "ann", Password)).DeviceToken
	ownersDevice := Data[principalwire.Session](login(office, "owner", Password)).DeviceToken
	with := func(device, password string) *Answer {
		return office.Post("auth/login", Values{"UserNameOrEmail": "ann", "Password": password, "DeviceToken": device})
	}
	useUpGuesses(office, "ann")
	login(office.At(other.URL), " ANN", Password).Fails(429, throttled)
	login(office, "owner", Password).OK()
	login(forwarded(ws, "192.0.2.2"), "ann", Password).OK()
	with(ownersDevice, Password).Fails(429, throttled)
	with("made.up", Password).Fails(429, throttled)
	with(device, Password).OK()

	for range principals.FreeGuesses {
		with(device, "wrong").Fails(401, badLogin)
	}
	with(device, Password).Fails(429, throttled)
	clock.pass(principals.GuessInterval)
	login(office, "ann", Password).OK()
	useUpGuesses(office, "ann") // The right password forgave the earlier ones.

	with(device, Password).OK()
	patch(ws.Client, "ann", Values{"Password": "a new one"}).OK()
	with(device, "a new one").Fails(429, throttled)

	clock.pass(2 * time.Hour)
	Equal(t, nil, ws.Host.Sweep(t.Context()))
	Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM purlin.sign_in_debts`))
}

func TestGuessingFromManyPlacesOrAtManyAccountsIsSlower(t *testing.T) {
	t.Parallel()
	for name, nth := range map[string]func(n int) (address, account string){
		"one account": func(n int) (string, string) { return fmt.Sprint("192.0.2.", n), "owner" },
		"one source":  func(n int) (string, string) { return fmt.Sprint("2001:db8::", n), fmt.Sprint("user", n) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ws, clock := proxied(t)
			guess := func(n int) *Answer {
				address, account := nth(n)
				return login(forwarded(ws, address), account, "wrong")
			}
			for n := range principals.SuspiciousGuesses {
				guess(n).Fails(401, badLogin)
			}
			guess(200).Fails(401, badLogin)
			Equal(t, "30", guess(200).Fails(429, throttled).Header.Get("Retry-After"))
			clock.pass(principals.GuessInterval)
			guess(200).Fails(401, badLogin)
			Equal(t, "300", guess(200).Fails(429, throttled).Header.Get("Retry-After"))
			address, _ := nth(201)
			login(forwarded(ws, address), "owner", Password).OK()
		})
	}
}

func TestSignInsSentTogether(t *testing.T) {
	t.Parallel()
	ws, _ := proxied(t)
	hosts := []*Workspace{ws, ws.Another()}
	burst := func(n int, password string) map[int]int {
		return Statuses(Together(n, func(i int) *Answer { return login(hosts[i%2].Client, "owner", password) }))
	}
	Equal(t, map[int]int{200: 40}, burst(40, Password))
	const mostTurns = 2 * 8
	if got := burst(100, "wrong"); got[401] < principals.FreeGuesses || got[401] >= principals.FreeGuesses+mostTurns || got[401]+got[429] != 100 {
		t.Errorf("100 guesses got %v", got)
	}
}

func TestWaitingSignInsAreBounded(t *testing.T) {
	t.Parallel()
	ws, _ := proxied(t)
	release := ws.DB.Hold(`LOCK purlin.logins`)
	answers := make(chan *Answer, 2*principals.MaxWaiting)
	var sending sync.WaitGroup
	// The one that is refused shows that the others wait.
	overfill := func(address string, room int) {
		for range room + 1 {
			sending.Go(func() { answers <- login(forwarded(ws, address), "owner", "wrong") })
		}
		Equal(t, "1", (<-answers).Fails(429, "auth.busy").Header.Get("Retry-After"))
	}
	for source := range principals.MaxWaiting / principals.MaxWaitingPerSource {
		overfill(fmt.Sprint("192.0.2.", source), principals.MaxWaitingPerSource)
	}
	overfill("192.0.2.100", 1)
	newcomer := Later(func() *Answer { return login(forwarded(ws, "192.0.2.101"), "owner", Password) })
	ws.Get("auth/me").OK()
	release()
	newcomer().OK()
	sending.Wait()
	Equal(t, principals.MaxWaiting+1, len(answers))
	for range len(answers) {
		if a := <-answers; fmt.Sprint(a.Problems()) != "["+badLogin+"]" {
			a.Fails(429, throttled)
		}
	}
}

func TestForwardedAddressesAreFollowedThroughTrustedProxies(t *testing.T) {
	t.Parallel()
	ws, _ := proxied(t)
	for hops, want := range map[string]string{
		"":                                   "127.0.0.1",
		"198.51.100.9, 192.0.2.1 , 10.1.1.1": "192.0.2.1",
		"192.0.2.1:4711":                     "192.0.2.1",
		"::ffff:192.0.2.1":                   "192.0.2.1",
		"[2001:db8::1]:4711":                 "2001:db8::1",
		"[2001:db8::1]":                      "2001:db8::1",
		"fe80::1%eth0":                       "fe80::1",
		"192.0.2.1, unknown, 10.1.1.1":       "10.1.1.1",
		"10.2.2.2,10.1.1.1":                  "10.2.2.2",
	} {
		Equal(t, want, currentSession(forwarded(ws, hops).SignIn("owner", Password)).Address)
	}
	twoLines := forwarded(ws, "198.51.100.9")
	twoLines.Header.Add("X-Forwarded-For", "192.0.2.1")
	Equal(t, "192.0.2.1", currentSession(twoLines.SignIn("owner", Password)).Address)
	Equal(t, false, strings.Contains(ws.Log(), "--trusted-proxies"))

	direct := ws.Another(func(o *host.Options) { o.TrustedProxies = nil })
	direct.SignIn("owner", Password)
	Equal(t, false, strings.Contains(direct.Log(), "--trusted-proxies"))
	useUpGuesses(forwarded(direct, "192.0.2.1"), "owner")
	login(forwarded(direct, "192.0.2.2"), "owner", Password).Fails(429, throttled)
	Equal(t, 1, strings.Count(direct.Log(), "--trusted-proxies"))
}

// busyOnce stands for a host that has no room for the first request.
type busyOnce struct{ requests int }

func (b *busyOnce) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.requests++; b.requests > 1 {
		return http.DefaultTransport.RoundTrip(request)
	}
	answer := httptest.NewRecorder()
	answer.WriteHeader(principals.ErrBusy.Status)
	_, err := answer.WriteString(`{"Errors": [{"Code": ` + strconv.Quote(principals.ErrBusy.Name) + `}]}`)
	return answer.Result(), err
}

func TestSDKKeepsItsDeviceTokenAndRepeatsOnlyABusySignIn(t *testing.T) {
	t.Parallel()
	ws, _ := proxied(t)
	transport := &busyOnce{}
	first := &sdk.Client{URL: ws.URL, HTTP: &http.Client{Transport: transport}}
	Equal(t, nil, first.Login(t.Context(), "owner", Password))
	useUpGuesses(ws.Client, "owner")

	next := &sdk.Client{URL: ws.URL, HTTP: first.HTTP}
	Equal(t, true, sdk.HasCode(next.Login(t.Context(), "owner", Password), throttled))
	Equal(t, 3, transport.requests)
	next.DeviceToken = first.DeviceToken
	Equal(t, nil, next.Login(t.Context(), "owner", Password))
	ws.WithToken(next.Token).Get("auth/me").OK()
}

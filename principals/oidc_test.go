package principals_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

const (
	corpSettings    = "admin/identity-providers/corp"
	corpFlow        = "auth/providers/corp/"
	notLinked       = "auth.provider.notLinked"
	providerRefused = "auth.provider.refused"
	providerDown    = "auth.provider.unreachable"
	badFlow         = "auth.provider.invalidFlow"
)

// sso is a host with the provider corp.
type sso struct {
	*Workspace
	corp  *issuer
	clock *stillClock
}

func newSSO(t *testing.T, settings Values) sso {
	t.Helper()
	ws, clock := proxied(t)
	s := sso{ws, newIssuer(t, clock.now, "client_secret_basic"), clock}
	ws.Do(http.MethodPut, "admin/secrets/corp.client", Values{"Value": clientSecret}).OK()
	s.configure(ws.Client, settings).OK()
	return s
}

func (s sso) configure(c *Client, settings Values) *Answer {
	all := Values{"Issuer": s.corp.URL, "ClientId": clientID, "ClientSecretKey": "corp.client", "RedirectUris": redirectURIs}
	maps.Copy(all, settings)
	return c.Do(http.MethodPut, corpSettings, all)
}

// visit begins a flow, signs in at the provider, and returns the request that finishes it.
func (s sso) visit(claims Values) Values {
	started := Data[principalwire.Started](s.WithToken("").Post(corpFlow+"start", nil))
	code, state := s.corp.authorize(started.AuthorizationURL, claims)
	return Values{"Flow": started.Flow, "Code": code, "State": state}
}

func (s sso) finish(request Values) *Answer { return s.WithToken("").Post(corpFlow+"finish", request) }

func (s sso) enter(claims Values) *Answer { return s.finish(s.visit(claims)) }

func (s sso) session(a *Answer) *Client {
	return s.WithToken(Data[principalwire.Session](a).AccessToken)
}

func (s sso) whoEnters(claims Values) principalwire.User {
	return Data[principalwire.Me](s.session(s.enter(claims)).Get("auth/me")).User
}

func (s sso) link(c *Client, id, subject string) *Answer {
	version := userOf(s.Get("admin/users/" + id)).RowVersion
	return c.Do(http.MethodPut, "admin/users/"+id+"/identity", Values{"RowVersion": version, "Issuer": s.corp.URL, "Subject": subject})
}

func (s sso) linkSelf(c *Client, subject string) *Answer {
	request := s.visit(Values{"sub": subject})
	request["Password"] = Password
	return c.Post(corpFlow+"link", request)
}

func TestAdministratorLinksByIssuerAndSubject(t *testing.T) {
	t.Parallel()
	s := newSSO(t, Values{"DisplayName": "Corp"})
	Equal(t, []principalwire.ProviderChoice{{Key: "corp", DisplayName: "Corp"}}, Data[wire.Page[principalwire.ProviderChoice]](s.WithToken("").Get("auth/providers")).Items)
	ann, admin := s.User("ann"), s.User("boss", "admin")
	refusal := s.enter(Values{"sub": "A1"}).Fails(403, notLinked)
	Equal(t, Values{"Issuer": s.corp.URL, "Subject": "A1"}, refusal.Errors[0].Metadata)

	s.link(ann, "ann", "A1").Fails(403, "security.forbidden")
	s.link(admin, "ann", "").Fails(422, "principals.invalid@Subject")
	Equal(t, false, userOf(s.link(admin, "ann", "A1")).HasPassword)
	s.link(admin, "boss", "A1").Fails(409, "principals.duplicate@Subject")
	ann.Get("auth/me").Fails(401, badToken)
	login(s.Client, "ann", Password).Fails(401, badLogin)
	s.enter(Values{"sub": "a1"}).Fails(403, notLinked)

	request := s.visit(Values{"sub": "A1"})
	ann = s.session(s.Another().WithToken("").Post(corpFlow+"finish", request))
	Equal(t, "ann", Data[principalwire.Me](ann.Get("auth/me")).ID)
	s.finish(request).Fails(401, providerRefused)
	Equal(t, 0, copiesOf(s.Workspace, clientSecret)+copiesOf(s.Workspace, ann.Token))

	first := s.corp
	s.corp = newIssuer(t, s.clock.now, "client_secret_basic")
	s.link(admin, "boss", "B1").Fails(422, "principals.invalid@Issuer")
	s.configure(admin, nil).OK()
	s.enter(Values{"sub": "A1"}).Fails(403, notLinked)
	s.corp = first
	s.configure(admin, nil).OK()
	s.enter(Values{"sub": "A1"}).OK()

	admin.Do(http.MethodDelete, "admin/users/ann/identity", Values{"RowVersion": userOf(s.Get("admin/users/ann")).RowVersion}).OK()
	ann.Get("auth/me").Fails(401, badToken)
	s.enter(Values{"sub": "A1"}).Fails(403, notLinked)
}

func TestUserLinksThemselves(t *testing.T) {
	t.Parallel()
	s := newSSO(t, nil)
	ann := s.User("ann")
	elsewhere := s.SignIn("ann", Password)
	request := s.visit(Values{"sub": "A1"})
	request["Password"] = "mistyped"
	ann.Post(corpFlow+"link", request).Fails(422, "auth.wrongPassword@Password")
	request["Password"] = Password
	linked := userOf(ann.Key("k").Post(corpFlow+"link", request))
	Equal(t, &principalwire.Identity{Issuer: s.corp.URL, Subject: "A1"}, linked.Identity)
	Equal(t, linked, userOf(ann.Key("k").Post(corpFlow+"link", request)))
	elsewhere.Get("auth/me").Fails(401, badToken)
	Equal(t, linked, s.whoEnters(Values{"sub": "A1"}))
	changePassword(ann, Password, "a way around").Fails(422, "auth.wrongPassword@CurrentPassword")

	bob := s.User("bob")
	s.linkSelf(bob, "A1").Fails(409, "principals.duplicate@Subject")
	s.linkSelf(bob, "").Fails(401, providerRefused)
	login(s.Client, "bob", Password).OK()
}

func TestProviderCreatesUsersButTakesNoneOver(t *testing.T) {
	t.Parallel()
	s := newSSO(t, Values{"CreateUsers": true, "RoleIds": []string{"configurator"}})
	zoe := s.whoEnters(Values{"sub": "Z", "name": "Zoë", "preferred_username": "zoe", "email": "zoe@example.test", "email_verified": "true"})
	Equal(t, []any{"zoe@example.test", "Zoë", new("zoe@example.test"), []string{"configurator", "everyone"}, false},
		[]any{zoe.UserName, zoe.DisplayName, zoe.Email, zoe.RoleIDs, zoe.HasPassword})
	for name, claims := range map[string]Values{
		"unverified": {"sub": "1", "preferred_username": "unverified", "email": "zoe@example.test"},
		"odd":        {"sub": "odd", "preferred_username": "a\nb", "name": 7, "email": []string{"a@example.test"}, "email_verified": true},
	} {
		user := s.whoEnters(claims)
		Equal(t, []any{name, "", true}, []any{user.UserName, user.DisplayName, user.Email == nil})
	}

	s.Post("admin/users", Values{"UserName": "ann", "Email": "ann@example.test"}).OK()
	users := s.DB.Int(`SELECT count(*) FROM purlin.users`)
	for _, claims := range []Values{
		{"sub": "2", "email": "ANN@example.test", "email_verified": true},
		{"sub": "3", "email": "zoe@example.test", "email_verified": true},
		{"sub": "4", "preferred_username": "Ann"},
		{"sub": "owner"},
	} {
		s.enter(claims).Fails(403, notLinked)
	}
	Equal(t, users, s.DB.Int(`SELECT count(*) FROM purlin.users`))

	var tabs []Values
	for range 6 {
		tabs = append(tabs, s.visit(Values{"sub": "eager"}))
	}
	Equal(t, map[int]int{200: 6}, Statuses(Together(6, func(i int) *Answer { return s.finish(tabs[i]) })))
	Equal(t, users+1, s.DB.Int(`SELECT count(*) FROM purlin.users`))
}

func TestRequiredClaims(t *testing.T) {
	t.Parallel()
	s := newSSO(t, Values{"CreateUsers": true, "RequiredClaims": Values{"hd": "example.test", "groups": "staff"}})
	s.enter(Values{"sub": "1", "hd": "example.test", "groups": []string{"all", "staff"}}).OK()
	for _, claims := range []Values{
		{"sub": "1", "hd": "example.test", "groups": []string{"all"}},
		{"sub": "2", "hd": "other.test", "groups": "staff"},
		{"sub": "2", "groups": "staff"},
	} {
		s.enter(claims).Fails(403, "auth.provider.claimMissing")
	}
}

func TestProviderOwnsTheProfile(t *testing.T) {
	t.Parallel()
	s := newSSO(t, nil)
	s.User("ann")
	s.Post("admin/users", Values{"UserName": "taken@example.test"}).OK()
	s.link(s.Client, "ann", "A1").OK()
	for member, value := range map[string]string{"UserName": "anna", "DisplayName": "Anna", "Email": "a@example.test", "Password": Password} {
		patch(s.Client, "ann", Values{member: value}).Fails(409, "users.providerOwned")
	}
	patch(s.Client, "ann", Values{"UserName": "ann", "RoleIds": []string{"admin"}, "ExtendedData": Values{"desk": "7"}}).OK()

	ann := s.whoEnters(Values{"sub": "A1", "name": "Ann Lee", "email": "lee@example.test", "email_verified": true})
	Equal(t, []any{"ann", "Ann Lee", new("lee@example.test"), []string{"admin", "everyone"}}, []any{ann.UserName, ann.DisplayName, ann.Email, ann.RoleIDs})
	Equal(t, ann, s.whoEnters(Values{"sub": "A1", "email": "other@example.test", "email_verified": false}))
	Equal(t, ann, s.whoEnters(Values{"sub": "A1", "email": "taken@example.test", "email_verified": true}))
}

func TestBlockedAndDeletedUsersDoNotEnter(t *testing.T) {
	t.Parallel()
	s := newSSO(t, nil)
	s.User("ann")
	s.link(s.Client, "ann", "A1").OK()
	ann := s.session(s.enter(Values{"sub": "A1"}))
	patch(s.Client, "ann", Values{"Blocked": true}).OK()
	ann.Get("auth/me").Fails(401, badToken)
	s.configure(s.Client, Values{"CreateUsers": true}).OK()
	s.enter(Values{"sub": "A1"}).Fails(403, notLinked)
	s.configure(s.Client, nil).OK()

	remove(s.Client, "admin/users/ann").OK()
	s.enter(Values{"sub": "A1"}).Fails(403, notLinked)
	s.User("anna")
	s.link(s.Client, "anna", "A1").OK()
	Equal(t, "anna", s.whoEnters(Values{"sub": "A1"}).ID)
	addRobot(s.Workspace)
	s.link(s.Client, "robot", "R1").Fails(422, "principals.invalid")
}

func TestTokensAndFlowsThatProveNothing(t *testing.T) {
	t.Parallel()
	s := newSSO(t, Values{"CreateUsers": true})
	for cause, claims := range map[string]Values{
		"nonce of another":   {"nonce": "another"},
		"expected audience":  {"aud": "another"},
		"another client":     {"aud": []string{clientID, "another"}, "azp": "another"},
		"different provider": {"iss": s.corp.URL + "/another"},
		"expired":            {"exp": s.clock.now().Unix() - 1},
	} {
		claims["sub"] = "1"
		s.enter(claims).Fails(401, providerRefused)
		Equal(t, 1, strings.Count(s.Log(), cause))
	}
	s.corp.rotateKey()
	signedWithUnpublishedKey := s.visit(Values{"sub": "1"})
	s.corp.rotateKey()
	s.finish(signedWithUnpublishedKey).Fails(401, providerRefused)
	Equal(t, 1, strings.Count(s.Log(), "failed to verify signature"))

	mine, theirs := s.visit(Values{"sub": "1"}), s.visit(Values{"sub": "2"})
	with := func(member string, value any) *Answer {
		request := maps.Clone(mine)
		request[member] = value
		return s.finish(request)
	}
	with("State", theirs["State"]).Fails(401, badFlow)
	with("State", "").Fails(401, badFlow)
	with("Issuer", "https://another.example.test").Fails(401, badFlow)
	for _, flow := range []any{theirs["Flow"], "", "99999999999.-1.A", "9" + mine["Flow"].(string)} {
		with("Flow", flow).Fails(401, badFlow)
	}
	with("Code", theirs["Code"]).Fails(401, providerRefused)
	Equal(t, 1, strings.Count(s.Log(), "wrong verifier"))
	Equal(t, 1, s.DB.Int(`SELECT count(*) FROM purlin.users`))

	late := s.visit(Values{"sub": "1"})
	s.clock.pass(principals.FlowLifetime)
	with("Issuer", s.corp.URL).OK()
	s.clock.pass(time.Second)
	s.finish(late).Fails(401, badFlow)
}

func TestClientProvesItselfAsTheProviderAsks(t *testing.T) {
	t.Parallel()
	s := newSSO(t, nil)
	for method, key := range map[string]string{"none": "", "client_secret_post": "corp.client", "client_secret_basic": "corp.client"} {
		s.corp = newIssuer(t, s.clock.now, method)
		s.configure(s.Client, Values{"ClientSecretKey": key, "CreateUsers": true}).OK()
		started := Data[principalwire.Started](s.Post(corpFlow+"start", Values{"RedirectUri": redirectURIs[1]}))
		Equal(t, true, strings.Contains(started.AuthorizationURL, "redirect_uri=http%3A%2F%2F127.0.0.1%3A3000"))
		code, state := s.corp.authorize(started.AuthorizationURL, Values{"sub": method})
		s.finish(Values{"Flow": started.Flow, "Code": code, "State": state}).OK()
	}
	s.Post(corpFlow+"start", Values{"RedirectUri": redirectURIs[0] + "/else"}).Fails(422, "principals.invalid@RedirectUri")

	s.corp = newIssuer(t, s.clock.now, "client_secret_basic")
	s.configure(s.Client, nil).OK()
	s.Do(http.MethodPut, "admin/secrets/corp.client", Values{"Value": "an outdated secret"}).OK()
	s.enter(Values{"sub": "1"}).Fails(401, providerRefused)
	Equal(t, []int{1, 0}, []int{strings.Count(s.Log(), "invalid_client"), copiesOf(s.Workspace, "an outdated secret")})
	s.configure(s.Client, Values{"ClientSecretKey": "not.set"}).OK()
	s.enter(Values{"sub": "1"}).Fails(503, providerDown)
	Equal(t, true, strings.Contains(s.Log(), "not.set"))
}

func TestProviderThatIsDown(t *testing.T) {
	t.Parallel()
	s := newSSO(t, Values{"CreateUsers": true})
	outage := func(status int) { s.corp.change(func() { s.corp.outage = status }) }
	outage(502)
	s.Post(corpFlow+"start", nil).Fails(503, providerDown)
	Equal(t, true, strings.Contains(s.Log(), "502 Bad Gateway"))
	login(s.Client, "owner", Password).OK()
	outage(0)
	request := s.visit(Values{"sub": "1"})
	outage(502)
	s.finish(request).Fails(503, providerDown)
	outage(0)
	user := s.session(s.finish(request))

	request = s.visit(Values{"sub": "1"})
	s.corp.change(func() { s.corp.meanwhile = func() { panic(http.ErrAbortHandler) } })
	s.finish(request).Fails(503, providerDown)
	user.Get("auth/me").OK()
}

func TestSettingsThatChangeWhileTheProviderAnswers(t *testing.T) {
	t.Parallel()
	s := newSSO(t, Values{"CreateUsers": true})
	s.corp.change(func() { s.corp.meanwhile = func() { Equal(t, 200, addRole(s.Client, "unrelated").Status) } })
	s.enter(Values{"sub": "1"}).OK()
	s.corp.change(func() { s.corp.meanwhile = func() { Equal(t, 200, s.Do(http.MethodDelete, corpSettings, nil).Status) } })
	s.enter(Values{"sub": "1"}).Fails(401, badFlow)
	s.Post(corpFlow+"start", nil).Fails(404, "auth.provider.notFound")
}

func TestOnlyOwnersChangeHowOwnersSignIn(t *testing.T) {
	t.Parallel()
	s := newSSO(t, nil)
	admin := s.User("boss", "admin")
	s.link(admin, "owner", "B1").Fails(403, "principals.beyondOwnAccess")
	s.link(s.Client, "owner", "mistyped").Fails(422, "principals.invalid")
	s.linkSelf(s.Client, "O1").OK()

	s.configure(admin, Values{"ClientId": "another"}).Fails(403, "principals.beyondOwnAccess")
	admin.Do(http.MethodDelete, corpSettings, nil).Fails(403, "principals.beyondOwnAccess")
	admin.Do(http.MethodPut, corpSettings+"2", Values{"Issuer": s.corp.URL, "ClientId": "a", "RedirectUris": redirectURIs}).Fails(403, "principals.beyondOwnAccess")
	s.Do(http.MethodDelete, corpSettings, nil).Fails(409, "users.lastOwner")
	s.configure(s.Client, Values{"Issuer": s.corp.URL + "/another"}).Fails(409, "users.lastOwner")
	remove(s.Client, "admin/users/owner").Fails(409, "users.lastOwner")
	s.Do(http.MethodDelete, "admin/users/owner/identity", Values{"RowVersion": userOf(s.Get("admin/users/owner")).RowVersion}).Fails(409, "users.lastOwner")
	Equal(t, "owner", s.whoEnters(Values{"sub": "O1", "name": "The Owner"}).ID)

	s.User("second", "owner").Do(http.MethodDelete, corpSettings, nil).OK()
}

func TestBadProviderSettings(t *testing.T) {
	t.Parallel()
	s := newSSO(t, nil)
	for member, values := range map[string][]any{
		"Issuer":         {"", "http://id.example.test", "https://a:b@id.example.test", "id.example.test"},
		"ClientId":       {""},
		"RedirectUris":   {[]string{}, []string{"javascript:alert(1)"}, []string{"https://app.example.test/#back"}},
		"RoleIds":        {[]string{"owner"}, []string{"nothing"}},
		"RequiredClaims": {Values{"hd": ""}},
	} {
		for _, value := range values {
			s.configure(s.Client, Values{member: value}).Fails(422, "principals.invalid@"+member)
		}
	}
	Equal(t, s.corp.URL, Data[wire.Page[principalwire.Provider]](s.Get("admin/identity-providers")).Items[0].Issuer)
}

// Saving a provider contacts nobody.
func TestPublicIssuerCreatesUsersOnlyWithRequiredClaims(t *testing.T) {
	t.Parallel()
	ws := New(t)
	put := func(issuer string, create bool, required Values) *Answer {
		return ws.Do(http.MethodPut, "admin/identity-providers/p", Values{
			"Issuer": issuer, "ClientId": "purlin", "RedirectUris": []string{"https://app.example.test/"}, "CreateUsers": create, "RequiredClaims": required,
		})
	}
	for _, issuer := range []string{
		"https://accounts.google.com", "https://Accounts.Google.com.:443/", "https://www.linkedin.com/oauth",
		"https://login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0",
	} {
		put(issuer, true, Values{}).Fails(422, "principals.invalid@RequiredClaims")
		put(issuer, true, Values{"hd": "example.test"}).OK()
		put(issuer, false, nil).OK()
	}
	for _, issuer := range []string{"https://login.microsoftonline.com/0b8f3c52-0000-4000-8000-000000000000/v2.0", "https://gitlab.company.test"} {
		put(issuer, true, nil).OK()
	}
}

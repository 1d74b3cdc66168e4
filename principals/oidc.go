package principals

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/secrets"
)

// A sign-in with a provider stores nothing until it has succeeded. Its state, nonce and PKCE
// verifier are all keyed hashes of the flow, which only the client that began it has. So any host
// can finish it, and a code is of no use to whoever else sees it.
const (
	// FlowLifetime is how long someone may take at their provider.
	FlowLifetime = 15 * time.Minute
	// discoveryLifetime is how long a host relies on what a provider says of itself.
	discoveryLifetime = time.Hour
	providerTimeout   = 10 * time.Second
	// maxLoggedCause cuts errors that quote a provider's whole answer.
	maxLoggedCause = 500
)

// The errors of signing in with a provider.
var (
	ErrBadFlow             = fault.Unauthenticated("auth.provider.invalidFlow", "The sign-in is too old, or did not begin here. Start it again.")
	ErrProviderRefused     = fault.Unauthenticated("auth.provider.refused", "The identity provider did not confirm the sign-in. The host's log has the cause.")
	ErrProviderUnreachable = fault.Unavailable("auth.provider.unreachable", "The identity provider cannot be used now. The host's log has the cause.")
	ErrClaimMissing        = fault.Forbidden("auth.provider.claimMissing", "This account at the identity provider may not sign in here.")
	ErrNotLinked           = fault.Forbidden("auth.provider.notLinked", "No user who may sign in is linked to this identity.")
)

var providerClient = &http.Client{Timeout: providerTimeout}

func (m *Module) oidcOperations() []*op.Operation {
	const path = "auth/providers/{key}/"
	finishErrors := []*fault.Code{ErrNoProvider, ErrBadFlow, ErrProviderRefused, ErrProviderUnreachable, ErrClaimMissing}
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "auth.providers", Method: http.MethodGet, Path: "auth/providers", Access: op.Anyone, Summary: "List the providers to sign in with",
		}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[principalwire.ProviderChoice], _ error) {
			for _, p := range op.PageByKey(providersPart.In(call.Config)).Items {
				page.Items = append(page.Items, principalwire.ProviderChoice{Key: p.Key, DisplayName: p.DisplayName})
			}
			return page, call.ConfirmNow()
		}),
		op.Read(op.Spec{
			Name: "auth.startProvider", Method: http.MethodPost, Path: path + "start", Access: op.Anyone, MaxBody: maxSignInBody,
			Summary: "Begin to sign in with a provider", Errors: []*fault.Code{ErrNoProvider, ErrInvalid, ErrProviderUnreachable},
		}, m.startFlow),
		op.Read(op.Spec{
			Name: "auth.finishProvider", Method: http.MethodPost, Path: path + "finish", Access: op.Anyone, MaxBody: maxSignInBody,
			Summary: "Finish signing in with a provider", Errors: append([]*fault.Code{ErrNotLinked}, finishErrors...),
		}, m.signInWithProvider),
		op.Prepared(op.Spec{
			Name: "auth.linkProvider", Method: http.MethodPost, Path: path + "link", Access: op.SignedIn, MaxBody: maxSignInBody,
			Summary: "Sign in with a provider from now on, instead of your password",
			Errors:  append([]*fault.Code{ErrWrongPassword, ErrThrottled, ErrBusy, ErrDuplicate}, finishErrors...),
		}, m.linkSelf),
	}
}

// flow is one sign-in with the provider in a call's path.
type flow struct {
	principalwire.Provider
	discovery
	// text is "EXPIRY.PLACE.RANDOM", where PLACE is that of the redirect address.
	text   string
	hasher *journal.Hasher
}

func (f *flow) derive(purpose string) string {
	return f.hasher.Sum(nil, "flow", purpose, f.Key, f.Issuer, f.ClientID, f.text).String()
}

func (f *flow) verifier() string { return f.derive("verifier 1") + f.derive("verifier 2") }

// client says how the secret is sent. Left to guess, the library would send a refused code twice.
func (f *flow) client(redirect int, secret string) *oauth2.Config {
	endpoint := f.remote.Endpoint()
	if endpoint.AuthStyle = oauth2.AuthStyleInParams; secret != "" && (f.AuthMethods == nil || slices.Contains(f.AuthMethods, "client_secret_basic")) {
		endpoint.AuthStyle = oauth2.AuthStyleInHeader
	}
	return &oauth2.Config{
		ClientID: f.ClientID, ClientSecret: secret, Endpoint: endpoint, RedirectURL: f.RedirectURIs[redirect],
		Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}
}

type discovery struct {
	AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	remote      *oidc.Provider
	at          time.Time
}

func (m *Module) newFlow(ctx context.Context, call *op.Call) (*flow, error) {
	if err := call.ConfirmNow(); err != nil {
		return nil, err
	}
	p, err := namedProvider(call)
	if err != nil {
		return nil, err
	}
	found, _ := m.discovered.Load(p.Issuer)
	known, _ := found.(discovery)
	if call.Now.Sub(known.at) > discoveryLifetime {
		known = discovery{at: call.Now}
		if known.remote, err = oidc.NewProvider(oidc.ClientContext(ctx, providerClient), p.Issuer); err == nil {
			err = known.remote.Claims(&known)
		}
		if err != nil {
			return nil, fmt.Errorf("%w Provider %s: %.*s", ErrProviderUnreachable, p.Key, maxLoggedCause, err.Error())
		}
		m.discovered.Store(p.Issuer, known)
	}
	return &flow{Provider: p, discovery: known, hasher: m.dispatcher.Hasher}, nil
}

func (m *Module) startFlow(ctx context.Context, call *op.Call, req principalwire.StartRequest) (started principalwire.Started, _ error) {
	f, err := m.newFlow(ctx, call)
	if err != nil {
		return started, err
	}
	redirect := slices.Index(f.RedirectURIs, cmp.Or(req.RedirectURI, f.RedirectURIs[0]))
	if redirect < 0 {
		return started, ErrInvalid.Msgf("RedirectUri is not among the provider's RedirectUris.").At("RedirectUri")
	}
	f.text = fmt.Sprintf("%d.%d.%s", call.Now.Add(FlowLifetime).Unix(), redirect, rand.Text())
	address := f.client(redirect, "").AuthCodeURL(f.derive("state"), oidc.Nonce(f.derive("nonce")), oauth2.S256ChallengeOption(f.verifier()))
	return principalwire.Started{AuthorizationURL: address, Flow: f.text}, nil
}

func (m *Module) finishFlow(ctx context.Context, call *op.Call, req principalwire.FinishRequest) (who proven, _ error) {
	f, err := m.newFlow(ctx, call)
	if err != nil {
		return who, err
	}
	var expiry int64
	var redirect int
	_, err = fmt.Sscanf(req.Flow, "%d.%d.", &expiry, &redirect)
	f.text = req.Flow
	begunHere := err == nil && hmac.Equal([]byte(req.State), []byte(f.derive("state"))) && cmp.Or(req.Issuer, f.Issuer) == f.Issuer
	if !begunHere || call.Now.Unix() > expiry || redirect >= len(f.RedirectURIs) {
		return who, ErrBadFlow
	}
	var secret string
	if f.ClientSecretKey != "" {
		if secret, err = secrets.Value(call.Config, f.ClientSecretKey); err != nil {
			return who, errors.Join(ErrProviderUnreachable.New(), err)
		}
	}
	said, err := f.exchange(oidc.ClientContext(ctx, providerClient), f.client(redirect, secret), req.Code, m.dispatcher.Clock)
	if err != nil {
		var mask secrets.Mask
		mask.Add(secret)
		m.dispatcher.Log.Warn("a sign-in was not confirmed", "provider", f.Key, "error", fmt.Sprintf("%.*s", maxLoggedCause, mask.Apply(err.Error())))
		_, unreachable := errors.AsType[*url.Error](err)
		if answer, ok := errors.AsType[*oauth2.RetrieveError](err); unreachable || ok && answer.Response.StatusCode >= http.StatusInternalServerError {
			return who, ErrProviderUnreachable
		}
		return who, ErrProviderRefused
	}
	return said.admit(f.Provider)
}

func (f *flow) exchange(ctx context.Context, client *oauth2.Config, code string, clock func() time.Time) (said claims, _ error) {
	answer, err := client.Exchange(ctx, code, oauth2.VerifierOption(f.verifier()))
	if err != nil {
		return nil, err
	}
	raw, _ := answer.Extra("id_token").(string)
	token, err := f.remote.Verifier(&oidc.Config{ClientID: f.ClientID, Now: clock}).Verify(ctx, raw)
	if err == nil {
		err = token.Claims(&said)
	}
	switch { // The library leaves these to its caller.
	case err != nil:
		return nil, err
	case token.Nonce != f.derive("nonce"):
		return nil, errors.New("the ID token has the nonce of another sign-in")
	case cmp.Or(said.text("azp"), f.ClientID) != f.ClientID:
		return nil, errors.New("the ID token was issued to another client")
	case said.text("sub") == "":
		return nil, errors.New("the ID token has no subject")
	}
	return said, nil
}

func (m *Module) linkSelf(ctx context.Context, call *op.Call, req principalwire.LinkRequest) (op.Write[principalwire.User], error) {
	var who proven
	var failure error
	editSelf, proved := m.proveSelf(ctx, call, "Password", req.Password)
	if proved { // A mistyped password does not spend the code.
		who, failure = m.finishFlow(ctx, call, req.FinishRequest)
	}
	return func(tx *txn.Tx) (principalwire.User, error) {
		e, err := editSelf(tx)
		if err = cmp.Or(err, failure); err != nil {
			return principalwire.User{}, err
		}
		return e.link(ctx, &who.Identity)
	}, nil
}

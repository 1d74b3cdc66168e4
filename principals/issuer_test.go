package principals_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	. "github.com/purlin/purlin/host/hosttest"
)

const (
	clientID     = "purlin client"
	clientSecret = "s3cret +/%:&= of the client"
)

var (
	redirectURIs = []string{"https://app.example.test/back", "http://127.0.0.1:3000/back?tab=1"}
	verifierForm = regexp.MustCompile(`^[A-Za-z0-9._~-]{43,128}$`)
)

// issuer is a strict OpenID Connect provider on loopback. Any try at a code spends it.
type issuer struct {
	*httptest.Server
	t   *testing.T
	now func() time.Time
	// method is how its one client proves itself.
	method string

	mu     sync.Mutex
	key    *ecdsa.PrivateKey
	grants map[string]grant
	// outage, if set, is the status of every answer.
	outage int
	// meanwhile, if set, runs before a token is issued.
	meanwhile func()
}

type grant struct {
	request url.Values
	claims  Values
	key     *ecdsa.PrivateKey
}

func newIssuer(t *testing.T, now func() time.Time, method string) *issuer {
	t.Helper()
	p := &issuer{t: t, now: now, method: method, grants: map[string]grant{}}
	p.rotateKey()
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p
}

func (p *issuer) change(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *issuer) rotateKey() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Equal(p.t, nil, err)
	p.change(func() { p.key = key })
}

// authorize stands for the browser's visit, in which someone with these claims signs in.
func (p *issuer) authorize(address string, claims Values) (code, state string) {
	p.t.Helper()
	page, query, _ := strings.Cut(address, "?")
	request, err := url.ParseQuery(query)
	Equal(p.t, []any{nil, p.URL + "/authorize", "code", clientID, "S256", "openid profile email", true}, []any{
		err, page, request.Get("response_type"), request.Get("client_id"), request.Get("code_challenge_method"), request.Get("scope"),
		slices.Contains(redirectURIs, request.Get("redirect_uri")),
	})
	all := Values{"iss": p.URL, "aud": clientID, "nonce": request.Get("nonce"), "iat": p.now().Unix(), "exp": p.now().Add(time.Hour).Unix()}
	maps.Copy(all, claims)
	code = rand.Text()
	p.change(func() { p.grants[code] = grant{request, all, p.key} })
	return code, request.Get("state")
}

func (p *issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	status, answer := http.StatusOK, Values{}
	switch {
	case p.outage != 0:
		status = p.outage
	case r.URL.Path == "/.well-known/openid-configuration":
		answer = Values{
			"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token", "jwks_uri": p.URL + "/keys",
			"id_token_signing_alg_values_supported": []string{"ES256"}, "token_endpoint_auth_methods_supported": []string{p.method},
		}
	case r.URL.Path == "/keys":
		answer["keys"] = []jose.JSONWebKey{{Key: &p.key.PublicKey, Algorithm: "ES256", Use: "sig"}}
	case r.URL.Path == "/token":
		if answer = p.redeem(r); answer["error"] != nil {
			status = http.StatusBadRequest
		}
	default:
		status = http.StatusNotFound
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	Equal(p.t, nil, json.NewEncoder(w).Encode(answer))
}

func (p *issuer) redeem(r *http.Request) Values {
	form := r.PostFormValue
	g, known := p.grants[form("code")]
	delete(p.grants, form("code"))
	id, secret, method := form("client_id"), form("client_secret"), "none"
	if name, password, basic := r.BasicAuth(); basic {
		id, _ = url.QueryUnescape(name)
		secret, _ = url.QueryUnescape(password)
		method = "client_secret_basic"
	} else if secret != "" {
		method = "client_secret_post"
	}
	challenge := sha256.Sum256([]byte(form("code_verifier")))
	switch {
	case id != clientID || method != p.method || method != "none" && secret != clientSecret:
		return Values{"error": "invalid_client", "error_description": "not the secret: " + secret}
	case !known || form("grant_type") != "authorization_code" || form("redirect_uri") != g.request.Get("redirect_uri"):
		return Values{"error": "invalid_grant"}
	case !verifierForm.MatchString(form("code_verifier")) || base64.RawURLEncoding.EncodeToString(challenge[:]) != g.request.Get("code_challenge"):
		return Values{"error": "invalid_grant", "error_description": "wrong verifier"}
	case p.meanwhile != nil:
		p.meanwhile()
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: g.key}, nil)
	Equal(p.t, nil, err)
	token, err := jwt.Signed(signer).Claims(g.claims).Serialize()
	Equal(p.t, nil, err)
	return Values{"access_token": rand.Text(), "token_type": "Bearer", "id_token": token}
}

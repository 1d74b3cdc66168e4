package signature_test

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/purlin/purlin/sdk/signature"
)

const key, body = "a key for this test only", `{"note": "{timestamp} stays as it is"}`

var now = time.Unix(1_800_000_000, 0)

func mac(algorithm func() hash.Hash, text string) []byte {
	h := hmac.New(algorithm, []byte(key))
	h.Write([]byte(text))
	return h.Sum(nil)
}

func request(t *testing.T, headers ...string) *http.Request {
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/in?x=1", nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	return r
}

func TestSchemesReadWhatTheirSendersWrite(t *testing.T) {
	t.Parallel()
	inHex, inBase64 := hex.EncodeToString, base64.StdEncoding.EncodeToString
	const at, dated = "1800000000", "2027-01-15T09:00:00+01:00"
	for name, c := range map[string]struct {
		scheme  Scheme
		headers []string
	}{
		"GitHub":  {GitHub, []string{"X-Hub-Signature-256", "sha256=" + inHex(mac(sha256.New, body))}},
		"Shopify": {Shopify, []string{"X-Shopify-Hmac-SHA256", inBase64(mac(sha256.New, body))}},
		"Slack":   {Slack, []string{"X-Slack-Request-Timestamp", at, "X-Slack-Signature", "v0=" + inHex(mac(sha256.New, "v0:"+at+":"+body))}},
		"Stripe":  {Stripe, []string{"Stripe-Signature", "t=" + at + ",v1=00ff, v1=" + inHex(mac(sha256.New, at+"."+body)) + ",v0=00"}},
		"Standard": {Standard, []string{
			"webhook-id", "{body}", "webhook-timestamp", at, "webhook-signature", "v1a,AAAA v1,AAAA v1," + inBase64(mac(sha256.New, "{body}."+at+"."+body)),
		}},
		"capital hex": {Scheme{Header: "S", Algorithm: SHA1}, []string{"S", strings.ToUpper(inHex(mac(sha1.New, body)))}},
		"milliseconds after the body": {
			Scheme{Header: "S", Algorithm: SHA512, Encoding: Base64URL, Signed: "{method}{target}{body}{timestamp}", TimestampHeader: "T"},
			[]string{"T", at + "123", "S", base64.URLEncoding.EncodeToString(mac(sha512.New, "POST/in?x=1"+body+at+"123"))},
		},
		"a date": {
			Scheme{Header: "S", Algorithm: SHA384, Signed: "{timestamp}{body}", TimestampHeader: "T"}, []string{"T", dated, "S", inHex(mac(sha512.New384, dated+body))},
		},
	} {
		secret, other := key+"\n", "another"
		if c.scheme.Base64Secret {
			secret, other = "whsec_"+inBase64([]byte(key)), inBase64([]byte(other))
		}
		expect := func(what string, want, got error) {
			if !errors.Is(got, want) {
				t.Errorf("%s, %s: want %v, got %v", name, what, want, got)
			}
		}
		r := request(t, c.headers...)
		expect("as sent", nil, c.scheme.Verify(r, []byte(body), now, other, secret))
		expect("another body", ErrMismatch, c.scheme.Verify(r, []byte(body+" "), now, secret))
		expect("another secret", ErrMismatch, c.scheme.Verify(r, []byte(body), now, other))
		expect("no secret", ErrMismatch, c.scheme.Verify(r, []byte(body), now))
		expect("a blank secret", ErrSecret, c.scheme.Verify(r, []byte(body), now, " "))
		expect("no header", ErrUnsigned, c.scheme.Verify(request(t), []byte(body), now, secret))
		expect("an empty signature", ErrUnsigned, c.scheme.Verify(request(t, c.scheme.Header, c.scheme.Prefix), []byte(body), now, secret))

		own := request(t)
		expect("signing", nil, c.scheme.Sign(own, []byte(body), now, secret))
		expect("its own", nil, c.scheme.Verify(own, []byte(body), now.Add(DefaultTolerance), secret))
		if strings.Contains(c.scheme.Signed, "{timestamp}") {
			expect("late", ErrTimestamp, c.scheme.Verify(own, []byte(body), now.Add(DefaultTolerance+time.Second), secret))
			expect("early", ErrTimestamp, c.scheme.Verify(own, []byte(body), now.Add(-DefaultTolerance-time.Second), secret))
			c.scheme.ToleranceSeconds = 3600
			expect("a wider tolerance", nil, c.scheme.Verify(own, []byte(body), now.Add(time.Hour), secret))
		}
	}
}

func TestTheTimeThatIsCheckedIsTheOneThatIsSigned(t *testing.T) {
	t.Parallel()
	old := "v1=" + hex.EncodeToString(mac(sha256.New, "1700000000."+body))
	for _, header := range []string{
		"t=1700000000,t=1800000000," + old, "t=1800000000,t=1700000000," + old, "t=1800000000," + old, old,
		"t=9223372036854775807," + old, "t=-9223372036854775808," + old,
	} {
		if Stripe.Verify(request(t, "Stripe-Signature", header), []byte(body), now, key) == nil {
			t.Errorf("%s is let in", header)
		}
	}
}

func TestSchemesThatWouldProveLittleAreRefused(t *testing.T) {
	t.Parallel()
	for _, s := range []Scheme{
		{}, {Header: "S", Algorithm: "MD5"}, {Header: "S", Encoding: "hex"}, {Header: "S", Signed: "{method}"}, {Header: "S", Signed: "{body}{body}"},
		{Header: "S", Signed: "{time}.{body}"}, {Header: "S", TimestampHeader: "T"}, {Header: "S", Signed: "{timestamp}{body}"},
		{Header: "S", Signed: "{timestamp}{body}", TimestampPrefix: "t="}, {Header: "S", ToleranceSeconds: 60},
		{Header: "S", Signed: "{timestamp}{body}", TimestampHeader: "T", ToleranceSeconds: -1},
	} {
		if s.Check() == nil || s.Sign(request(t), nil, now, key) == nil {
			t.Errorf("%+v is taken", s)
		}
	}
}

// Package signature describes how HTTP requests are signed with an HMAC, and signs and verifies them.
// The host uses it for endpoints and webhooks. A test can sign its requests with it, and a
// receiver can verify a webhook's.
package signature

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Scheme is one way to sign. Only Header is required.
type Scheme struct {
	// Header holds the signature, after Prefix. With a Separator it is a list, of which one entry must match.
	Header    string
	Prefix    string `json:",omitzero"`
	Separator string `json:",omitzero"`
	// Algorithm is SHA256 and Encoding is Hex, unless they are given.
	Algorithm Algorithm `json:",omitzero"`
	Encoding  Encoding  `json:",omitzero"`
	// Signed is the text that is signed, by default "{body}". It may also hold {timestamp}, {method},
	// {header:Name}, and {target} for the path and the query.
	Signed string `json:",omitzero"`
	// The time of signing is in TimestampHeader, or in Header's entry that starts with TimestampPrefix.
	// It is in seconds or milliseconds since 1970, or in RFC 3339.
	TimestampHeader string `json:",omitzero"`
	TimestampPrefix string `json:",omitzero"`
	// ToleranceSeconds is how far that may be from now. The default is 300.
	ToleranceSeconds int `json:",omitzero"`
	// Base64Secret says that the secret holds the key in base64, after an optional "whsec_". Otherwise it is the key.
	Base64Secret bool `json:",omitzero"`
}

// The schemes of some senders. Standard is that of Standard Webhooks, and so of Purlin's own.
var (
	GitHub   = Scheme{Header: "X-Hub-Signature-256", Prefix: "sha256="}
	Shopify  = Scheme{Header: "X-Shopify-Hmac-Sha256", Encoding: Base64}
	Slack    = Scheme{Header: "X-Slack-Signature", Prefix: "v0=", Signed: "v0:{timestamp}:{body}", TimestampHeader: "X-Slack-Request-Timestamp"}
	Stripe   = Scheme{Header: "Stripe-Signature", Prefix: "v1=", Separator: ",", Signed: "{timestamp}.{body}", TimestampPrefix: "t="}
	Standard = Scheme{
		Header: "webhook-signature", Prefix: "v1,", Separator: " ", Encoding: Base64, Base64Secret: true,
		Signed: "{header:webhook-id}.{timestamp}.{body}", TimestampHeader: "webhook-timestamp",
	}
)

// The default and the most of ToleranceSeconds.
const (
	DefaultTolerance = 5 * time.Minute
	MaxTolerance     = 7 * 24 * time.Hour
)

// Algorithm is the hash function of an HMAC.
type Algorithm string

// The algorithms.
const (
	SHA1   Algorithm = "SHA1"
	SHA256 Algorithm = "SHA256"
	SHA384 Algorithm = "SHA384"
	SHA512 Algorithm = "SHA512"
)

var algorithms = map[Algorithm]func() hash.Hash{"": sha256.New, SHA1: sha1.New, SHA256: sha256.New, SHA384: sha512.New384, SHA512: sha512.New}

// Encoding is how a signature is written. Hex is read in either case, and base64 with or without padding.
type Encoding string

// The encodings.
const (
	Hex       Encoding = "Hex"
	Base64    Encoding = "Base64"
	Base64URL Encoding = "Base64URL"
)

func (e Encoding) encode(data []byte) string {
	switch e {
	case Base64:
		return base64.StdEncoding.EncodeToString(data)
	case Base64URL:
		return base64.RawURLEncoding.EncodeToString(data)
	}
	return hex.EncodeToString(data)
}

func (e Encoding) decode(text string) ([]byte, error) {
	switch e {
	case Base64:
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	case Base64URL:
		return base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
	}
	return hex.DecodeString(text)
}

const (
	bodyMark      = "{body}"
	timestampMark = "{timestamp}"
	token         = "[A-Za-z0-9!#$%&'*+.^_`|~-]+"
)

var (
	mark       = regexp.MustCompile(`\{(timestamp|method|target|header:` + token + `)\}`)
	headerName = regexp.MustCompile(`^` + token + `$`)
)

// IsHeaderName reports whether an HTTP header can have this name.
func IsHeaderName(name string) bool { return headerName.MatchString(name) }

// around returns what is signed before the body and after it, with its marks.
func (s Scheme) around() (before, after string, hasBody bool) {
	return strings.Cut(cmp.Or(s.Signed, bodyMark), bodyMark)
}

func (s Scheme) isTimed() bool { return s.TimestampHeader != "" || s.TimestampPrefix != "" }

// Check returns what is wrong with the scheme itself.
func (s Scheme) Check() error {
	before, after, hasBody := s.around()
	switch {
	case !IsHeaderName(s.Header) || s.TimestampHeader != "" && !IsHeaderName(s.TimestampHeader):
		return errors.New("a scheme's Header, and its TimestampHeader if it has one, must be the name of a header")
	case algorithms[s.Algorithm] == nil:
		return errors.New("a scheme's Algorithm is SHA1, SHA256, SHA384 or SHA512")
	case !slices.Contains([]Encoding{"", Hex, Base64, Base64URL}, s.Encoding):
		return errors.New("a scheme's Encoding is Hex, Base64 or Base64URL")
	case !hasBody || strings.ContainsAny(mark.ReplaceAllString(before, "")+mark.ReplaceAllString(after, ""), "{}"):
		return errors.New("a scheme's Signed has {body} once, and no other braces than those of {timestamp}, {method}, {target} and {header:Name}")
	case s.TimestampPrefix != "" && (s.TimestampHeader != "" || s.Separator == ""):
		return errors.New("a scheme's TimestampPrefix needs a Separator, and cannot go with TimestampHeader")
	case s.isTimed() != strings.Contains(s.Signed, timestampMark):
		return errors.New("a scheme's Signed has {timestamp} exactly if it has a TimestampHeader or a TimestampPrefix")
	case s.ToleranceSeconds < 0 || s.ToleranceSeconds > int(MaxTolerance.Seconds()) || s.ToleranceSeconds > 0 && !s.isTimed():
		return fmt.Errorf("a scheme's ToleranceSeconds is %.0f at most, and needs a timestamp", MaxTolerance.Seconds())
	}
	return nil
}

// Key returns the HMAC key that a secret holds. Spaces and line breaks around it are no part of it.
func (s Scheme) Key(secret string) (key []byte, err error) {
	if key = []byte(strings.TrimSpace(secret)); s.Base64Secret {
		key, err = Base64.decode(strings.TrimPrefix(string(key), "whsec_"))
	}
	if err != nil || len(key) == 0 {
		return nil, ErrSecret
	}
	return key, nil
}

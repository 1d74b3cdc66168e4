package webhooks

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/sdk/signature"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/webhookwire"
	"github.com/purlin/purlin/secrets"
	"github.com/purlin/purlin/settings"
)

const (
	secretKind, variableKind = "secret", "variable"
	// secretPrefix may start a signing secret.
	secretPrefix = "whsec_"
	// MinKeySize is the fewest bytes that a signing secret must hold.
	MinKeySize = 24
	// shortestToken is the fewest bytes of a part of a secret URL that is masked by itself.
	shortestToken = 8
)

var placeholder = regexp.MustCompile(`\$\{(` + secretKind + `|` + variableKind + `):([A-Za-z][A-Za-z0-9_.-]{0,127})\}`)

// filler fills in placeholders, and keeps the first error.
type filler struct {
	snapshot *config.Snapshot
	mask     *secrets.Mask
	err      error
}

func (f *filler) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		value, err := f.value(parts[1], parts[2])
		if value = strings.TrimSpace(value); strings.ContainsFunc(value, unicode.IsControl) {
			err = ErrInvalid.Msgf("The %s %s has more than one line.", parts[1], parts[2])
		}
		f.err = cmp.Or(f.err, err)
		return value
	})
}

func (f *filler) value(kind, key string) (string, error) {
	if kind == variableKind {
		variable, err := settings.Variable(f.snapshot, key)
		return variable.Value, err
	}
	value, err := secrets.Value(f.snapshot, key)
	f.mask.Add(value)
	// An error page may quote only the path of a secret URL, and a network error only its host.
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("/?&=:@ ", r) }) {
		if len(part) >= shortestToken {
			f.mask.Add(part)
		}
	}
	return value, err
}

// newRequest makes a signed request. Every secret that it reads goes into the mask.
func newRequest(ctx context.Context, snapshot *config.Snapshot, w webhook, id string, body []byte, now time.Time, mask *secrets.Mask) (*http.Request, error) {
	f := filler{snapshot: snapshot, mask: mask}
	target, err := parseURL(f.fill(w.URL))
	if err = cmp.Or(f.err, err); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Purlin")
	request.Header.Set(webhookwire.IDHeader, id)
	request.Header[wire.KeyHeader] = nil // It is not sent, but lets net/http try again when a kept connection turns out closed.
	if password, _ := target.User.Password(); target.User != nil {
		request.SetBasicAuth(target.User.Username(), password)
		mask.Add(strings.TrimPrefix(request.Header.Get("Authorization"), "Basic "))
	}
	for name, value := range w.Headers {
		request.Header.Set(name, f.fill(value))
	}
	keys, err := secrets.Values(snapshot, w.Secrets, func(key, value string) error {
		mask.Add(strings.TrimPrefix(value, secretPrefix))
		if decoded, _ := signature.Standard.Key(value); len(decoded) < MinKeySize {
			return ErrInvalid.Msgf("The secret %s must be %s and then %d or more random bytes in base64.", key, secretPrefix, MinKeySize)
		}
		return nil
	})
	if err = cmp.Or(f.err, err); err != nil {
		return nil, err
	}
	return request, signature.Standard.Sign(request, body, now, slices.Compact(keys)...)
}

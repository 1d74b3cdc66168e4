package functions

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/signature"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/settingswire"
	"github.com/purlin/purlin/secrets"
)

// ErrUnproven is the failure of the run that tells why a partner's request was turned away. Its sender is not told.
var ErrUnproven = fault.Unauthenticated("endpoints.unproven", "A request did not show that its sender knows the endpoint's secret.")

// ErrCongested reports a signed body that the host had no room for while it arrived.
var ErrCongested = fault.Unavailable("endpoints.congested", "Too many large requests are arriving at once. Send this one again.")

// MaxUnverified is how much disk the signed bodies that are still arriving may take on one host.
const MaxUnverified = 1 << 30

// strangerInterval is how often a host records one reason for turning away an endpoint's requests. Anyone can send them.
const strangerInterval = time.Minute

var (
	errNoSecretSent = errors.New("the request lacks the header for the shared secret")
	errWrongSecret  = errors.New("the shared secret does not match")
)

// stranger says why a caller is not taken for the partner. The text holds nothing that they sent.
type stranger struct{ error }

// proof is what a request has shown. It is looked at again with the call, since a body can be long on its way.
type proof struct {
	partner *functionwire.Partner
	secret  string
}

func (p *proof) holds(snapshot *config.Snapshot, f *function) bool {
	values, _ := secretsOf(snapshot, p.partner)
	return reflect.DeepEqual(p.partner, f.partner()) && slices.Contains(values, p.secret)
}

func secretsOf(snapshot *config.Snapshot, p *functionwire.Partner) ([]string, error) {
	var scheme signature.Scheme
	if p.Signature != nil {
		scheme = *p.Signature
	}
	return secrets.Values(snapshot, p.Secrets, func(key, value string) error {
		if _, err := scheme.Key(value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		return nil
	})
}

// admitPartner makes the call one of the endpoint's service user.
func (m *Module) admitPartner(call *op.Call, f *function, body io.Reader, length int64) error {
	p := f.partner()
	values, err := secretsOf(call.Config, p)
	if err != nil {
		return stranger{err}
	}
	var which int
	if p.Signature != nil {
		which, err = m.readSigned(call, f, body, values)
	} else if which, err = matchShared(call.Header, p.Header, values); err == nil {
		err = readBody(call, f, body, length)
	}
	if err == nil {
		call.Credential, call.Pass = m.dispatcher.ServiceUser(p.UserID), &proof{p, values[which]}
	}
	return err
}

// matchShared compares hashes, so that the time tells nothing of a secret's length either.
func matchShared(header http.Header, name string, values []string) (which int, _ error) {
	sent := header.Get(name)
	if sent == "" {
		return 0, stranger{errNoSecretSent}
	}
	forms := []string{sent}
	if scheme, rest, _ := strings.Cut(sent, " "); strings.EqualFold(scheme, "Basic") {
		userAndPassword, _ := base64.StdEncoding.DecodeString(strings.TrimSpace(rest)) // What is not base64 matches nothing.
		forms = append(forms, string(userAndPassword))
	} else if strings.EqualFold(scheme, "Bearer") {
		forms = append(forms, strings.TrimSpace(rest))
	}
	for i, value := range values {
		for _, form := range forms {
			if want, got := sha256.Sum256([]byte(strings.TrimSpace(value))), sha256.Sum256([]byte(form)); subtle.ConstantTimeCompare(want[:], got[:]) == 1 {
				return i, nil
			}
		}
	}
	return 0, stranger{errWrongSecret}
}

// readSigned hashes all of a body, also one that it cannot keep: only the partner may learn of that.
func (m *Module) readSigned(call *op.Call, f *function, body io.Reader, values []string) (which int, _ error) {
	request := &http.Request{Method: call.Method, Header: call.Header, RequestURI: strings.TrimSuffix(wire.BasePath+call.Path+"?"+call.Query, "?")}
	digest, err := f.partner().Signature.Begin(request, m.dispatcher.Clock(), values...)
	if err != nil {
		return 0, stranger{err}
	}
	held := m.spools.New(f.Inbound.MaxBody)
	defer held.Close()
	size, err := io.Copy(io.MultiWriter(digest, held), body)
	if err != nil {
		return 0, stranger{op.ErrCutShort}
	} else if which, err = digest.Match(); err != nil {
		return 0, stranger{err}
	} else if size > f.Inbound.MaxBody {
		return 0, op.LargerThan(f.Inbound.MaxBody)
	}
	if call.Body, err = held.Bytes(); err != nil {
		return 0, fmt.Errorf("%w: %w", ErrCongested, err)
	}
	return which, nil
}

// noteStranger leaves a run, from which a configurator learns why a partner gets 401.
func (m *Module) noteStranger(call *op.Call, f *function, why stranger) {
	now, reason := m.dispatcher.Clock(), why.Error()
	key := [2]string{f.ID, reason}
	last, known := m.strangers.LoadOrStore(key, now)
	if at, _ := last.(time.Time); known && (now.Sub(at) < strangerInterval || !m.strangers.CompareAndSwap(key, last, now)) {
		return
	}
	m.later.Add(&jobwire.Run{
		ID: uuid.Must(uuid.NewV7()), Kind: string(f.Kind), Name: f.ID, BuildID: part.In(call.Config).ID, StartedAt: now, FailureCode: ErrUnproven.Name,
		Origin: wire.Origin{Source: wire.SourceUser, CorrelationID: call.Correlation()},
		Status: http.StatusUnauthorized, Detail: fmt.Sprintf("From %v: %s", call.Address(), reason),
	})
}

// Prerequisites lists the secrets and the users that the endpoints of a configuration rely on.
func (m *Module) Prerequisites(draft *config.Snapshot) (needs settingswire.Requires) {
	for _, f := range part.In(draft).ofKind(functionwire.Endpoint) {
		if p := f.partner(); p != nil && f.isEnabled(draft) {
			needs.Secrets, needs.Users = append(needs.Secrets, secrets.Needed(draft, p.Secrets)), append(needs.Users, p.UserID)
		}
	}
	return needs
}

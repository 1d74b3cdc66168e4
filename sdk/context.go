package sdk

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/settingswire"
)

// scope is what a context carries for the calls made with it.
type scope struct {
	// One of these is the way to the host.
	client     *Client
	invocation *invocation

	asSystem  bool
	step, key string
}

type scopeKey struct{}

func scopeOf(ctx context.Context) scope {
	s, _ := ctx.Value(scopeKey{}).(scope)
	return s
}

func with(ctx context.Context, change func(*scope)) context.Context {
	s := scopeOf(ctx)
	change(&s)
	return context.WithValue(ctx, scopeKey{}, s)
}

// WithClient returns a context whose calls go to the client's host over REST.
func WithClient(ctx context.Context, client *Client) context.Context {
	return with(ctx, func(s *scope) { s.client, s.invocation = client, nil })
}

// AsSystem returns a context whose calls pass every access check. Rules and hooks still apply,
// and history names the user on whose behalf the function ran. It works only inside a function.
func AsSystem(ctx context.Context) context.Context {
	return with(ctx, func(s *scope) { s.asSystem = true })
}

// WithKey returns a context whose write uses this operation key. Sent again within seven days,
// the same write returns its first result and changes nothing.
func WithKey(ctx context.Context, key string) context.Context {
	return with(ctx, func(s *scope) { s.key = key })
}

// Step names the writes made with the returned context. When a keyed command runs again after a
// crash, its earlier reads and writes are recognised by their content. A write whose content may differ
// between attempts, such as one that holds another service's answer, needs a name instead.
func Step(ctx context.Context, name string) context.Context {
	return with(ctx, func(s *scope) { s.step = name })
}

// User is who a function runs for.
type User struct {
	ID            string
	Roles, Groups []string
}

// Has reports whether the user holds the role.
func (u User) Has(role string) bool { return slices.Contains(u.Roles, role) }

// IsIn reports whether the user is a member of the group.
func (u User) IsIn(group string) bool { return slices.Contains(u.Groups, group) }

// Caller returns the user who called the function or, in a hook, who saves the record.
func Caller(ctx context.Context) User {
	if i := scopeOf(ctx).invocation; i != nil {
		return User{ID: i.UserID, Roles: i.Roles, Groups: i.Groups}
	}
	return User{}
}

// Now returns when the call began. For a keyed command it is the same on every attempt.
func Now(ctx context.Context) time.Time {
	if i := scopeOf(ctx).invocation; i != nil {
		return time.UnixMicro(i.Now).UTC()
	}
	return time.Now().UTC()
}

// NewID returns a new record id. For a keyed command, the n-th id asked for under a name is the
// same on every attempt.
func NewID(ctx context.Context, name string) uuid.UUID {
	i := scopeOf(ctx).invocation
	if i == nil || i.Seed == "" {
		return uuid.Must(uuid.NewV7())
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %s", i.Seed, i.count(name), name))
	id := uuid.UUID(sum[:16])
	binary.BigEndian.PutUint64(id[:], uint64(i.Now/1000)<<16|0x7000|uint64(id[7])) // Version 7: ordered by time.
	id[8] = id[8]&0x3f | 0x80
	return id
}

// Variable returns a variable of this installation. It fails with variables.notFound if there is none.
func Variable(ctx context.Context, key string) (string, error) {
	if scopeOf(ctx).invocation != nil {
		ctx = AsSystem(ctx)
	}
	var variable settingswire.Variable
	err := Call(ctx, http.MethodGet, "admin/variables/"+url.PathEscape(key), nil, &variable)
	return variable.Value, err
}

var errNoHost = errors.New("sdk: the context leads to no host; use the one that the function was given, or sdk.WithClient")

// Call makes any REST operation, by its method and its path below /api/workspace/. The request
// and the result are the types of the sdk/wire packages, and either may be nil.
func Call(ctx context.Context, method, path string, request, result any) (err error) {
	var body, data []byte
	if request != nil {
		if body, err = json.Marshal(request); err != nil {
			return err
		}
	}
	data, err = exchange(ctx, method, path, body)
	if err != nil || result == nil {
		return err
	}
	return unmarshalExact(data, result)
}

// exchange is [Call] for a body that is sent as it is.
func exchange(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	s := scopeOf(ctx)
	if s.invocation != nil {
		return s.invocation.call(ctx, s, method, path, body)
	} else if err := s.checkClient(); err != nil {
		return nil, err
	}
	return s.client.call(ctx, s.key, method, path, body)
}

// checkClient says why a scope outside a function cannot reach a host.
func (s scope) checkClient() error {
	if s.client == nil {
		return errNoHost
	} else if s.asSystem {
		return errors.New("sdk: only a function can act as the system")
	}
	return s.client.checkURL()
}

// unmarshalExact gives a number that lands in an interface as a json.Number, and not as a float.
func unmarshalExact(data []byte, target any) error {
	if raw, ok := target.(*json.RawMessage); ok {
		*raw = data[:len(data):len(data)]
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(target)
}

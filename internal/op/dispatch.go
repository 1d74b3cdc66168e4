package op

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/txn"
)

// The limits of a call.
const (
	MaxKeyLength = 128
	// MaxDepth is how long a chain of functions calling functions may be.
	MaxDepth = 8
)

// The errors that Dispatch itself gives.
var (
	ErrInternal  = fault.Internal("server.internal", "Something went wrong on our side. The host's log has the cause under the correlation id.")
	ErrTimedOut  = fault.TimedOut("request.timedOut", "The request took too long, or its caller went away.")
	ErrTooLarge  = fault.TooLarge("request.tooLarge", "The request body is too large.")
	ErrBadKey    = fault.Malformed("security.idempotency.keyInvalid", "An operation key has 1 to 128 characters.")
	ErrBadText   = fault.Malformed("request.badText", "Text cannot hold the NUL character or invalid UTF-8.")
	ErrTooDeep   = fault.Refused("functions.depthExceeded", "Functions call each other more than 8 deep.")
	ErrNotInHook = fault.Refused("automation.executionPhase.unsupported", "A hook can only get and query records. It cannot write or call commands.")
)

// ErrCutShort reports a body that ended early, or stood still.
var ErrCutShort = fault.Malformed("request.body.incomplete", "The request body did not arrive whole.")

// Dispatcher runs the registered operations.
type Dispatcher struct {
	Runner *txn.Runner
	Hasher *journal.Hasher
	Clock  func() time.Time
	Log    *slog.Logger
	// AccessDigest changes whenever the access to a definition does.
	AccessDigest func(snapshot *config.Snapshot, definitionID string) string
	// Permits reports whether one of the caller's roles holds a permission.
	Permits func(snapshot *config.Snapshot, caller *Caller, permission string) bool
	// ServiceUser gives the credential of a service user, for work that the configuration lets act as one.
	ServiceUser func(id string) Credential

	mux        *chi.Mux
	routes     map[route]*Operation
	operations []*Operation
	matches    sync.Pool
}

// Do routes a request and dispatches it.
func (d *Dispatcher) Do(ctx context.Context, request Request) ([]byte, *fault.Error) {
	call, err := d.Route(request)
	if err != nil {
		return nil, fault.From(err)
	}
	data, failure := d.Dispatch(ctx, call)
	if failure == nil && call.Serve != nil {
		return d.collect(ctx, call)
	}
	return data, failure
}

// Dispatch runs a call, and returns its result as JSON or what the caller may know of its failure.
func (d *Dispatcher) Dispatch(ctx context.Context, call *Call) ([]byte, *fault.Error) {
	attempt := call.parentAttempt()
	if attempt != nil && !call.Operation.Journalled && !call.Operation.Live && !call.Operation.Serves && !call.Operation.Access.IsPublic() {
		return attempt.read(ctx, call, d.dispatch)
	}
	data, failure := d.dispatch(ctx, call)
	if attempt != nil && call.Key != nil && failure == nil && !call.Replayed {
		attempt.markStored(call.Key.Reads)
	}
	return data, failure
}

func (d *Dispatcher) dispatch(ctx context.Context, call *Call) (data []byte, failure *fault.Error) {
	defer func() {
		if cause := recover(); cause != nil {
			data, failure = nil, d.Explain(ctx, call, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
		if failure != nil && call.step != nil {
			call.step.giveBack()
		}
	}()
	err := call.admit()
	if err == nil && call.Hook != nil {
		data, err = d.runInHook(ctx, call)
	} else if err == nil {
		keyed := call.Operation.Journalled && (call.OperationKey != "" || call.parentAttempt() != nil)
		err = txn.Retry(ctx, keyed, func() error {
			if data, err = d.try(ctx, call); pg.IsDisconnect(err) {
				d.Runner.Pool.Reset() // After a restart or a fail-over, the other connections are dead too.
			}
			return err
		})
	}
	if err != nil {
		return nil, d.Explain(ctx, call, err)
	}
	return data, nil
}

// TooLarge is the error for a body over the operation's limit.
func (o *Operation) TooLarge() error { return LargerThan(o.MaxBody) }

// LargerThan is the error for a body over so many bytes.
func LargerThan(limit int64) error {
	switch {
	case limit%(1<<10) != 0:
		return ErrTooLarge.Msgf("The request body is larger than %d bytes.", limit)
	case limit%(1<<20) != 0:
		return ErrTooLarge.Msgf("The request body is larger than %d KiB.", limit>>10)
	}
	return ErrTooLarge.Msgf("The request body is larger than %d MiB.", limit>>20)
}

func (c *Call) admit() error {
	if c.Parent != nil {
		c.depth = c.Parent.depth + 1
	}
	switch {
	case int64(len(c.Body)) > c.Operation.MaxBody:
		return c.Operation.TooLarge()
	case utf8.RuneCountInString(c.OperationKey) > MaxKeyLength:
		return ErrBadKey
	case c.depth > MaxDepth:
		return ErrTooDeep
	case c.Parent != nil && c.Parent.ReadOnly != nil && c.Operation.Journalled:
		return c.Parent.ReadOnly
	}
	return nil
}

// runInHook reads within a save, whose locks keep its configuration current.
func (d *Dispatcher) runInHook(ctx context.Context, call *Call) ([]byte, error) {
	if !call.Operation.InHooks {
		return nil, ErrNotInHook
	}
	call.Caller, call.Config, call.Now = System, call.Parent.Config, call.Parent.Now
	call.Hook.Lock()
	defer call.Hook.Unlock()
	data, err := call.Operation.run(ctx, call)
	if err != nil && fault.From(err) == nil && call.Hook.Tx.Broken() != nil {
		return nil, txn.ErrBusy // The save meets the same error, and decides what follows.
	}
	return data, err
}

// try runs a call on what the host remembers. No answer leaves before that is confirmed.
func (d *Dispatcher) try(ctx context.Context, call *Call) ([]byte, error) {
	store := d.Runner.Config
	call.Config, call.Now = store.Current(), d.now()
	call.confirmed, call.Replayed, call.Warnings, call.Serve = false, false, nil, nil
	if call.Operation.Access.IsPublic() {
		return call.Operation.run(ctx, call)
	}
	if call.Credential == nil {
		return nil, ErrUnauthenticated
	}
	var err error
	if call.Caller, err = call.Credential(ctx); err != nil {
		return nil, err
	}

	var data []byte
	if err = call.checkAccess(); err == nil {
		err = call.deriveKey()
	}
	if err == nil {
		data, err = call.Operation.run(ctx, call)
	}
	// An error may come of an outdated snapshot too, such as a column that is gone.
	settled := call.confirmed && !errors.Is(err, config.ErrStale) || pg.IsDisconnect(err) || ctx.Err() != nil && err != nil
	if !settled {
		if outdated := call.ConfirmNow(); outdated != nil {
			return nil, outdated
		}
	}
	return data, err
}

func (c *Call) checkAccess() error {
	access, permits := c.Operation.Access, func(key string) bool { return c.dispatcher.Permits(c.Config, c.Caller, key) }
	if access.Allows(c.Caller) || access.functions && c.Parent != nil || slices.ContainsFunc(access.Permissions, permits) {
		return nil
	}
	return ErrForbidden.Msgf("This is only for %s.", access.Name)
}

func (c *Call) keyID() uuid.UUID {
	return c.dispatcher.Hasher.Sum(nil, "key", c.Caller.ID, c.OperationKey)
}

func (c *Call) deriveKey() error {
	if !c.Operation.Journalled || c.Key != nil || c.Operation.Streams && c.received == nil {
		return nil
	}
	hasher, attempt := c.dispatcher.Hasher, c.parentAttempt()
	fingerprint := func(body []byte) [16]byte {
		return hasher.Sum(strictjson.Canonical(body), c.Caller.ID, c.Method, c.Path, c.Query)
	}
	switch {
	case c.OperationKey != "":
		c.Key = &journal.Key{ID: c.keyID(), Fingerprint: fingerprint(c.Body)}
	case attempt != nil && (c.StepName != "" || attempt.byRoute):
		c.step = attempt.takeStep(hasher.Sum(nil, "step", c.StepName, c.Method, c.Path))
		c.Key = c.step.key
	case attempt != nil:
		c.step = attempt.takeStep(fingerprint(c.Body))
		c.Key = c.step.key
	}
	if attempt != nil {
		c.Key.Claim, c.Key.Reads = attempt.claim, attempt.unstoredReads()
	}
	return c.checkStep()
}

// Admit passes a call through its operation's Gate.
func (d *Dispatcher) Admit(ctx context.Context, call *Call, body io.Reader, length int64) error {
	if err := call.Operation.Gate(ctx, call, body, length); err != nil {
		return d.Explain(ctx, call, err)
	}
	return nil
}

// Explain turns an error into what the caller may see, and logs what they may not.
func (d *Dispatcher) Explain(ctx context.Context, call *Call, err error) *fault.Error {
	visible := cmp.Or(fault.From(err), fault.OfConstraint(pg.Failure(err).ConstraintName))
	switch code := pg.Failure(err).Code; {
	case visible != nil:
		if visible.Status == http.StatusServiceUnavailable {
			d.Log.Warn("cannot serve", "operation", call.Operation.Name, "error", call.loggable(err))
		}
		return visible
	case pg.IsDisconnect(err):
		d.Log.Warn("cannot serve", "operation", call.Operation.Name, "error", call.loggable(err))
		return txn.ErrUnreachable.New()
	case code == pg.BadCharacter || code == pg.BadUnicodeEscape:
		return ErrBadText.New()
	case ctx.Err() != nil || code == pg.QueryCanceled:
		return ErrTimedOut.New()
	}
	d.Log.Error("operation failed", "operation", call.Operation.Name, "correlation", call.Correlation(), "error", call.loggable(err))
	return ErrInternal.New().With("CorrelationId", call.Correlation())
}

package op

import (
	"io"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
)

// Request is what a transport knows of a call.
type Request struct {
	Method string
	// Path is escaped, and below wire.BasePath. Query is the raw query string.
	Path, Query string
	Header      http.Header
	// Address gives the client's. It is nil for a call that came over no network.
	Address func() netip.Addr
	Body    []byte
	// Content, if set, is the body of an operation that Streams. Its errors are faults.
	Content      io.Reader
	Credential   Credential
	OperationKey string
	// Stoppable lets the context cut an orchestrating operation short. Otherwise it runs to its
	// end, since work that stopped when its caller went away would be left half done.
	Stoppable bool

	// The rest is set for a call that a function makes.

	// Parent is the call that the function runs for.
	Parent   *Call
	Function string
	StepName string
	Names    *Names
	Hook     *Hook
	Mask     Mask
	// AnswerNames, if set, gives the keys of the records that a query answers with, while Names reads the query.
	AnswerNames *Names
}

// Mask takes the secrets that a function has read out of what the host logs and stores of its failed calls.
type Mask interface {
	Apply(text string) string
	ApplyToProblems(problems []wire.Problem) []wire.Problem
}

// loggable returns the text of an error, which may quote what a function sent.
func (r *Request) loggable(err error) string {
	if r.Mask == nil {
		return err.Error()
	}
	return r.Mask.Apply(err.Error())
}

// Call is one use of an operation.
type Call struct {
	Request
	Operation *Operation

	// Caller is nil for a public operation.
	Caller *Caller
	Config *config.Snapshot
	Now    time.Time
	// Key is nil unless the call is journalled.
	Key *journal.Key
	// Replayed is set if the result is that of an earlier request.
	Replayed bool
	Warnings []wire.Problem
	// Stream, if a handler sets it, is the answer instead of the result.
	Stream Stream
	// Pass is what the operation's Gate has to tell its handler.
	Pass any
	// Serve likewise answers with a file.
	Serve Serve
	// ReadOnly, if set, is the error for any write by a function that runs for this call.
	ReadOnly *fault.Code

	dispatcher *Dispatcher
	params     []param
	depth      int
	confirmed  bool
	unstored   bool
	// attempt is set while the work of a keyed orchestrating operation runs.
	attempt *attempt
	relied  reliance
	// step is set if Key is one of the parent's steps.
	step     *step
	received *arrival
	// cause is set for background work.
	cause *Cause
	// withReceipt joins the transaction that ends a keyed orchestrating operation.
	withReceipt func(*txn.Tx)

	correlating sync.Once
	correlation uuid.UUID
}

type param struct{ name, value string }

// Names holds the ids behind the keys that one build was compiled with, by definition key.
// Its calls are read through them, so that a later rename does not break it.
type Names struct {
	Entities map[string]EntityNames
}

// EntityNames is what a build knows of a definition. A table's fields are keyed as "lines.qty".
type EntityNames struct {
	ID     string
	Fields map[string]FieldName
	// Used is set if the build's source mentions the definition.
	Used bool
}

// FieldName is what a build knows of a field.
type FieldName struct {
	ID string
	// Form changes whenever the field's Go type would.
	Form string
	Used bool
}

// Hook is the save within which a hook reads.
type Hook struct {
	// Mutex is held by a read, since a hook's goroutines share the one transaction.
	*sync.Mutex
	Tx *txn.Tx
	// Reads and ReadsByID hold the ids of the definitions that the hook declared.
	Reads, ReadsByID []string
	// Unlocked is set if nothing will be written by what is read, so that no record need be locked.
	Unlocked bool
}

// Param returns a parameter of the path.
func (c *Call) Param(name string) string {
	for _, p := range c.params {
		if p.name == name {
			return p.value
		}
	}
	return ""
}

// Confirm takes the version that config.Store.Check gave in a round trip begun after the call
// arrived. It returns config.ErrStale unless the call's snapshot and caller still hold.
func (c *Call) Confirm(version int64) error {
	if version != c.Config.Version || c.Caller != nil && c.Caller.revoked.Load() {
		return config.ErrStale
	}
	c.confirmed = true
	return nil
}

// ConfirmNow is Confirm with a round trip of its own.
func (c *Call) ConfirmNow() error {
	store := c.dispatcher.Runner.Config
	if err := store.Confirm(); err != nil {
		return err
	}
	return c.Confirm(store.Current().Version)
}

// Warn adds warnings to the answer.
func (c *Call) Warn(warning *fault.Error) { c.Warnings = append(c.Warnings, warning.Problems...) }

// DoNotStore keeps the result of an orchestrating operation out of the journal, as a refusal is.
func (c *Call) DoNotStore() { c.unstored = true }

// WithReceipt has something written by the transaction that ends a keyed orchestrating operation, whether it succeeds or fails.
func (c *Call) WithReceipt(write func(*txn.Tx)) { c.withReceipt = write }

// Correlation returns the id that ties together everything done for one outside request.
func (c *Call) Correlation() uuid.UUID {
	if c.Parent != nil {
		return c.Parent.Correlation()
	} else if c.cause != nil {
		return c.cause.CorrelationID
	}
	c.correlating.Do(func() {
		if c.correlation == uuid.Nil {
			c.correlation = uuid.Must(uuid.NewV7())
		}
	})
	return c.correlation
}

// Entry starts an entry of the change log for something that this call did.
func (c *Call) Entry(kind, context string, detail []byte) wire.LogEntry {
	cause := c.Cause()
	return wire.LogEntry{At: c.Now, Kind: kind, Context: context, Origin: cause.Origin, Depth: cause.Depth, Detail: detail}
}

// Audit logs a change to something other than a record, with its new state as the detail.
func (c *Call) Audit(tx *txn.Tx, kind, id string, state any) error {
	detail, err := encode(state, nil)
	tx.Log(c.Entry(kind, id, detail))
	return err
}

package op

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
)

// Receive reads the body of an operation that Streams, once however often its handler runs. Confirm the call and
// check its access first. read also returns a JSON summary of what came, such as its checksum, which from
// then on stands for the body under the operation key.
func Receive[T any](c *Call, read func(body io.Reader) (received T, summary any, err error)) (received T, err error) {
	if c.received == nil {
		if c.Content == nil {
			c.Content = bytes.NewReader(c.Body)
		}
		var summary any
		received, summary, err = read(c.Content)
		if err == nil {
			c.Body, err = json.Marshal(summary, inOrder)
		}
		c.received = &arrival{value: received}
		if err != nil { // The body is spent, so no further try could mend it.
			c.received.err = c.dispatcher.Explain(context.Background(), c, err)
		} else {
			c.received.err = c.deriveKey()
		}
	}
	received, _ = c.received.value.(T)
	return received, c.received.err
}

// MayBeReplay reports whether a call that Streams may repeat an earlier one, which only its body can settle.
func (c *Call) MayBeReplay(ctx context.Context) bool {
	if c.OperationKey == "" {
		return c.parentAttempt() != nil
	}
	return journal.MayHave(ctx, c.dispatcher.Runner.Pool, c.keyID())
}

type arrival struct {
	value any
	err   error
}

// Serve writes an answer that is a file. An error before its first byte is the answer instead, and a later
// one breaks the transfer off.
type Serve func(w http.ResponseWriter, r *http.Request) error

// MaxServed is the largest file, or piece of one, that a function can be given at once.
const MaxServed = 32 << 20

// The errors of giving a function a file.
var (
	ErrTooLargeToServe = fault.TooLarge("request.answerTooLarge", "A function can be given 32 MiB of a file at once.")
	ErrBadRange        = fault.Malformed("request.rangeInvalid", "The file has no such range of bytes.")
)

// collected is a file for a caller who is not on HTTP.
type collected struct {
	header http.Header
	status int
	body   []byte
}

func (c *collected) Header() http.Header    { return c.header }
func (c *collected) WriteHeader(status int) { c.status = status }

func (c *collected) Write(data []byte) (int, error) {
	if len(c.body)+len(data) > MaxServed {
		c.status = http.StatusRequestEntityTooLarge
		return 0, ErrTooLargeToServe
	}
	c.body = append(c.body, data...)
	return len(data), nil
}

func (d *Dispatcher) collect(ctx context.Context, call *Call) ([]byte, *fault.Error) {
	file := &collected{header: http.Header{}}
	err := call.Serve(file, (&http.Request{Method: call.Method, Header: http.Header{}}).WithContext(ctx))
	switch {
	case err != nil:
		return nil, d.Explain(ctx, call, err)
	case file.status == http.StatusRequestEntityTooLarge:
		return nil, ErrTooLargeToServe.New()
	case file.status == http.StatusRequestedRangeNotSatisfiable:
		return nil, ErrBadRange.New()
	}
	return file.body, nil
}

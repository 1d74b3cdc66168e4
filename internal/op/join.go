package op

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
)

// MaxJoined is how many operations may join one write.
const MaxJoined = 100

// ErrCannotJoin reports an operation that cannot commit with another.
var ErrCannotJoin = fault.Malformed("request.with.invalid", "With lists up to 100 operations that enqueue a job or publish an event.")

// Joinable declares a write that can also commit as a part of another's transaction. prepare
// decides everything, and returns the result and the function that queues the statements.
func Joinable[Req, Resp any](spec Spec, prepare func(*Call, Req) (Resp, func(*txn.Tx), error)) *Operation {
	o := Transactional(spec, func(_ context.Context, call *Call, tx *txn.Tx, req Req) (Resp, error) {
		result, write, err := prepare(call, req)
		if err == nil {
			write(tx)
		}
		return result, err
	})
	o.join = func(call *Call) (func(*txn.Tx), error) {
		var req Req
		if err := decode(call, &req); err != nil {
			return nil, err
		}
		_, write, err := prepare(call, req)
		return write, err
	}
	return o
}

// Join checks operations as this call's caller, and returns what writes them in its transaction.
func (c *Call) Join(with []wire.Joined) (func(*txn.Tx), *fault.Error) {
	if len(with) > MaxJoined {
		return nil, ErrCannotJoin.New().At("With")
	}
	writes := make([]func(*txn.Tx), len(with))
	for i, joined := range with {
		request := c.Request
		request.Method, request.Body = http.MethodPost, joined.Body
		request.Path, request.Query, _ = strings.Cut(joined.Path, "?")
		call, err := c.dispatcher.Route(request)
		if err != nil || call.Operation.join == nil {
			return nil, ErrCannotJoin.New().At(fmt.Sprintf("With[%d].Path", i))
		}
		call.Caller, call.Config, call.Now, call.correlation = c.Caller, c.Config, c.Now, c.Correlation()
		if err = cmp.Or(call.admit(), call.checkAccess()); err == nil {
			writes[i], err = call.Operation.join(call)
		}
		if err != nil {
			return nil, cmp.Or(fault.From(err), ErrInternal.New()).Under(fmt.Sprintf("With[%d]", i))
		}
	}
	return func(tx *txn.Tx) {
		for _, write := range writes {
			write(tx)
		}
	}, nil
}

// Transact makes a batched operation's write by itself, as a transactional one's is made.
func (c *Call) Transact(ctx context.Context, write func(*txn.Tx) ([]byte, error)) (result []byte, err error) {
	result, c.Replayed, err = c.transact(ctx, c.Key, false, write)
	return result, err
}

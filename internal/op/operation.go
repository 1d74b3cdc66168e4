// Package op is where a use case is declared, once. The REST route, the OpenAPI document, the
// error catalog and calls from functions all come from the declaration, and all pass through
// Dispatch, which resolves the caller, confirms the configuration and makes writes safe to retry.
package op

import (
	"context"
	"io"
	"reflect"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/txn"
)

// DefaultMaxBody is the largest request body, unless an operation states its own.
const DefaultMaxBody = 4 << 20

// AnyMethod as a Spec's Method matches every method.
const AnyMethod = "ANY"

// Spec describes an operation.
type Spec struct {
	Name    string
	Method  string
	Path    string // Below wire.BasePath, with parameters in braces. It may end in "/*".
	Summary string
	Access  Access
	// Errors lists the codes that are particular to the operation.
	Errors  []*fault.Code
	MaxBody int64
	// Configures makes a transactional operation a change of configuration.
	Configures bool
	// InHooks lets a hook call the operation, which must then read through Call.Hook.
	InHooks bool
	// Raw passes the request's bytes on unread. The result is a link.Response, sent with no envelope.
	Raw bool
	// Gate, if set, takes a request over HTTP before its credential is asked for or its body is read. It
	// fills in the call's Body, and may give it another Credential. length is -1 if it is not known.
	Gate func(ctx context.Context, call *Call, body io.Reader, length int64) error
	// Streams leaves the body to the handler, which takes it with Receive. The request's members are those tagged query.
	Streams bool
	// Serves marks an operation whose handler sets Call.Serve.
	Serves bool
	// Live keeps the answer from being stored for a later attempt of the function that asked.
	Live bool
	// KeyPrefix is set for a route of records that a module has made its own. See Mounted.
	KeyPrefix string
	// Events describes the server-sent events of an operation that may set Call.Stream.
	Events string
}

// Operation is a declared use case.
type Operation struct {
	Spec
	Request, Response reflect.Type
	// Journalled is set if the operation takes an operation key.
	Journalled bool
	run        func(ctx context.Context, call *Call) ([]byte, error)
	// join is set if the operation can commit with another.
	join func(call *Call) (func(*txn.Tx), error)
}

// Mounted returns the operation under another name and path, for the definitions whose keys start with a prefix.
func (o Operation) Mounted(name, path, summary, keyPrefix string) *Operation {
	o.Name, o.Path, o.Summary, o.KeyPrefix = name, path, summary, keyPrefix
	return &o
}

// Answering returns the operation with another type for its result, which must describe the same JSON.
func (o Operation) Answering(result reflect.Type) *Operation { o.Response = result; return &o }

// Handler does the work of an operation. It may run more than once for one request.
type Handler[Req, Resp any] func(ctx context.Context, call *Call, req Req) (Resp, error)

// Encoded is a result of type T that its handler has already written as JSON.
type Encoded[T any] []byte

func (e Encoded[T]) encoded() ([]byte, reflect.Type) { return e, reflect.TypeFor[T]() }

type encodedResult interface{ encoded() ([]byte, reflect.Type) }

var inOrder = json.Deterministic(true)

func encode(result any, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	if e, ok := result.(encodedResult); ok {
		data, _ := e.encoded()
		return data, nil
	}
	return json.Marshal(result, inOrder)
}

func declare[Req, Resp any](spec Spec, journalled bool, run func(context.Context, *Call, Req) ([]byte, error)) *Operation {
	if spec.MaxBody == 0 {
		spec.MaxBody = DefaultMaxBody
	}
	o := &Operation{Spec: spec, Request: reflect.TypeFor[Req](), Response: reflect.TypeFor[Resp](), Journalled: journalled}
	if e, ok := any(*new(Resp)).(encodedResult); ok {
		_, o.Response = e.encoded()
	}
	o.run = func(ctx context.Context, call *Call) ([]byte, error) {
		var req Req
		if err := decode(call, &req); err != nil {
			return nil, err
		}
		return run(ctx, call, req)
	}
	return o
}

// Read declares an operation that the journal has no part in. Unless the handler confirms the
// call in a round trip of its own, it is confirmed afterwards, and run again if that fails.
func Read[Req, Resp any](spec Spec, handle Handler[Req, Resp]) *Operation {
	return declare[Req, Resp](spec, false, func(ctx context.Context, call *Call, req Req) ([]byte, error) {
		return encode(handle(ctx, call, req))
	})
}

// Batched declares a write that shares its transaction with others. The handler hands the call
// to a pipeline, which confirms it and journals it under Call.Key.
func Batched[Req, Resp any](spec Spec, handle Handler[Req, Resp]) *Operation {
	o := Read(spec, handle)
	o.Journalled = true
	return o
}

// Transactional declares a write that is one transaction.
func Transactional[Req, Resp any](spec Spec, handle func(context.Context, *Call, *txn.Tx, Req) (Resp, error)) *Operation {
	return Prepared(spec, func(ctx context.Context, call *Call, req Req) (Write[Resp], error) {
		return func(tx *txn.Tx) (Resp, error) { return handle(ctx, call, tx, req) }, nil
	})
}

// Write is the transaction of an operation. A replay skips it.
type Write[Resp any] func(tx *txn.Tx) (Resp, error)

// issued is a result that holds a credential, which the journal must not.
type issued interface{ WithoutCredential() any }

// Prepared is Transactional for a write with slow work, such as hashing a password, that must not
// hold a connection. prepare does that work, also before a replay.
func Prepared[Req, Resp any](spec Spec, prepare func(context.Context, *Call, Req) (Write[Resp], error)) *Operation {
	_, issues := any(*new(Resp)).(issued)
	return declare[Req, Resp](spec, true, func(ctx context.Context, call *Call, req Req) (data []byte, err error) {
		write, err := prepare(ctx, call, req)
		if err != nil {
			return nil, err
		}
		var result Resp
		data, call.Replayed, err = call.transact(ctx, call.Key, spec.Configures, func(tx *txn.Tx) ([]byte, error) {
			var err error
			result, err = write(tx)
			if credential, ok := any(result).(issued); ok {
				return encode(credential.WithoutCredential(), err)
			}
			return encode(result, err)
		})
		if issues && call.Replayed {
			call.Warn(WarnWithheld.Msgf("A credential is shown only once. If it was lost, revoke it and issue another."))
		} else if issues {
			return encode(result, err)
		}
		return data, err
	})
}

// Work is the part of an orchestrating operation that a replay skips.
type Work[Resp any] func(ctx context.Context) (Resp, error)

// Unprepared adapts a handler that has nothing to check before a replay.
func Unprepared[Req, Resp any](handle Handler[Req, Resp]) func(*Call, Req) (Work[Resp], error) {
	return func(call *Call, req Req) (Work[Resp], error) {
		return func(ctx context.Context) (Resp, error) { return handle(ctx, call, req) }, nil
	}
}

// Orchestrating declares a write that holds no connection while it runs. prepare checks the
// request, also before a replay, and returns the work. Each write that the work makes goes
// through Reconfigure or a call with this one as its Parent, and is journalled on its own.
func Orchestrating[Req, Resp any](spec Spec, prepare func(*Call, Req) (Work[Resp], error)) *Operation {
	return declare[Req, Resp](spec, true, func(ctx context.Context, call *Call, req Req) ([]byte, error) {
		if err := call.ConfirmNow(); err != nil {
			return nil, err
		}
		work, err := prepare(call, req)
		if err != nil {
			return nil, err
		}
		return call.orchestrate(ctx, func(ctx context.Context) ([]byte, error) { return encode(work(ctx)) })
	})
}

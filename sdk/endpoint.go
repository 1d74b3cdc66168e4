package sdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/purlin/purlin/sdk/signature"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// Endpoint publishes an HTTP handler at inbound/{key} and the paths below it, for any method.
// It needs [AnyAuthenticatedUser], [Permission], [SharedSecret] or [Signed]. The request's path is
// what follows the key, its body is as it was sent, and its context acts with the caller's rights.
//
// The handler does not see the caller's token or cookies, and cannot set cookies.
func Endpoint(key string, handler http.Handler, options ...Option) Function {
	f := declare(key, functionwire.Endpoint, options)
	f.run = func(ctx context.Context, input []byte) ([]byte, error) {
		var sent link.Request
		if err := json.Unmarshal(input, &sent); err != nil {
			return nil, err
		}
		request, err := http.NewRequestWithContext(ctx, sent.Method, "http://purlin"+sent.URL, bytes.NewReader(sent.Body))
		if err != nil {
			return nil, err
		}
		if sent.Header != nil {
			request.Header = sent.Header
		}
		answer := recorder{link.Response{Header: http.Header{}}}
		handler.ServeHTTP(&answer, request)
		answer.WriteHeader(http.StatusOK)
		return json.Marshal(answer.response)
	}
	return f
}

// SharedSecret lets in whoever sends the value of a managed secret in the header, as it is or after
// "Bearer" or "Basic". They act as the service user. Any of several secrets will do, so that one can replace another.
func SharedSecret(header, serviceUser string, secrets ...string) Option {
	return func(f *functionwire.Function) {
		f.Inbound.Partners = append(f.Inbound.Partners, functionwire.Partner{UserID: serviceUser, Secrets: secrets, Header: header})
	}
}

// Signed is [SharedSecret] for a partner who signs each request with the secret, and never sends it.
func Signed(scheme signature.Scheme, serviceUser string, secrets ...string) Option {
	return func(f *functionwire.Function) {
		f.Inbound.Partners = append(f.Inbound.Partners, functionwire.Partner{UserID: serviceUser, Secrets: secrets, Signature: &scheme})
	}
}

// KeyFromHeader takes an endpoint's operation key from the first of these headers that a request has.
// A retry then gets the first answer and, if that was a failure, repeats none of its writes.
func KeyFromHeader(name string, others ...string) Option {
	return func(f *functionwire.Function) {
		f.Inbound.KeyHeaders = slices.Concat(f.Inbound.KeyHeaders, []string{name}, others)
	}
}

// KeyFromBody is [KeyFromHeader] for members of a JSON body, as in "id" or "events.0.id", or fields of a form.
func KeyFromBody(path string, others ...string) Option {
	return func(f *functionwire.Function) {
		f.Inbound.KeyPaths = slices.Concat(f.Inbound.KeyPaths, []string{path}, others)
	}
}

// MaxBody sets the largest body that an endpoint takes: by default 4 MiB, and 32 MiB at most.
func MaxBody(bytes int64) Option {
	return func(f *functionwire.Function) { f.Inbound.MaxBody = cmp.Or(bytes, -1) }
}

// RateLimit lets each caller of an endpoint make so many requests at once, and as many more in each
// period, on all hosts together. Further ones get 429.
func RateLimit(requests int, period time.Duration) Option {
	return func(f *functionwire.Function) {
		f.Inbound.Requests, f.Inbound.Period = cmp.Or(requests, -1), period.Milliseconds()
	}
}

type recorder struct{ response link.Response }

func (r *recorder) Header() http.Header { return r.response.Header }

func (r *recorder) WriteHeader(status int) { r.response.Status = cmp.Or(r.response.Status, status) }

func (r *recorder) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	r.response.Body = append(r.response.Body, data...)
	return len(data), nil
}

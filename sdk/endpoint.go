package sdk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// Endpoint publishes an HTTP handler at inbound/{key} and the paths below it, for any method.
// It needs [AnyAuthenticatedUser] or [Permission]. The request's path is what follows the key,
// and its context acts with the caller's rights.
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

type recorder struct{ response link.Response }

func (r *recorder) Header() http.Header { return r.response.Header }

func (r *recorder) WriteHeader(status int) { r.response.Status = cmp.Or(r.response.Status, status) }

func (r *recorder) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	r.response.Body = append(r.response.Body, data...)
	return len(data), nil
}

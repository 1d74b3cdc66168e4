package functions

import (
	"context"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// The headers that an endpoint does not see, and those that it cannot set.
var (
	withheldHeaders = []string{"Authorization", "Proxy-Authorization", "Cookie"}
	hostHeaders     = []string{
		"Set-Cookie", "Content-Length", "Transfer-Encoding", "Connection", "Trailer", "Upgrade", "Service-Worker-Allowed", wire.ReplayHeader,
	}
)

func (m *Module) endpointOperations() []*op.Operation {
	spec := op.Spec{
		Name: "endpoints.call", Method: op.AnyMethod, Path: "inbound/{key}", Access: op.SignedIn, Raw: true,
		Summary: "Call an endpoint", Errors: callErrors,
	}
	below := spec
	below.Name, below.Path, below.Summary = "endpoints.callBelow", spec.Path+"/*", "Call a path below an endpoint"
	return []*op.Operation{op.Orchestrating(spec, m.prepareEndpoint), op.Orchestrating(below, m.prepareEndpoint)}
}

func (m *Module) prepareEndpoint(call *op.Call, _ wire.None) (op.Work[link.Response], error) {
	a, f, err := published(call, functionwire.Endpoint)
	if err != nil {
		return nil, err
	}
	_, below, _ := strings.Cut(strings.TrimPrefix(call.Path, "inbound/"), "/")
	request := link.Request{Method: call.Method, URL: strings.TrimSuffix("/"+below+"?"+call.Query, "?"), Header: call.Header.Clone(), Body: call.Body}
	for _, name := range withheldHeaders {
		request.Header.Del(name)
	}
	input, err := json.Marshal(request, jsontext.AllowInvalidUTF8(true))
	return func(context.Context) (response link.Response, _ error) {
		output, err := m.run(a, f, call, input)
		if err != nil {
			return response, err
		}
		if json.Unmarshal(output, &response) != nil || response.Status < http.StatusOK || response.Status > 599 {
			return response, ErrFailed.Msgf("The endpoint %s answered with the status %d.", f.Key, response.Status)
		}
		if response.Status >= http.StatusBadRequest {
			call.DoNotStore()
			a.maskResponse(&response)
		}
		response.Header = safeHeader(response.Header)
		return response, nil
	}, err
}

// safeHeader keeps an endpoint from acting in the host's origin: it sets no cookies, and a browser
// runs none of its content as script.
func safeHeader(written http.Header) http.Header {
	header := http.Header{}
	for name, values := range written {
		header[http.CanonicalHeaderKey(name)] = values
	}
	for _, name := range hostHeaders {
		header.Del(name)
	}
	header.Set("Content-Security-Policy", "sandbox")
	header.Set("X-Content-Type-Options", "nosniff")
	return header
}

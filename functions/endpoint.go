package functions

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/signature"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// ErrAnswered is the failure of a run whose endpoint answered with an error of its own.
var ErrAnswered = fault.Refused("endpoints.answeredWithError", "The endpoint answered with a status of 400 or more.")

var (
	// withheldHeaders are those that an endpoint does not see.
	withheldHeaders = []string{"Authorization", "Proxy-Authorization", "Cookie"}
	// hostHeaders are those that it cannot set: they are about the connection, bind the whole origin, or command a proxy.
	hostHeaders = []string{
		"Content-Length", "Transfer-Encoding", "Connection", "Keep-Alive", "Trailer", "Upgrade", wire.ReplayHeader,
		"Set-Cookie", "Set-Cookie2", "Clear-Site-Data", "Service-Worker-Allowed", "Strict-Transport-Security", "Alt-Svc",
		"NEL", "Report-To", "Reporting-Endpoints", "Refresh", "X-Accel-Redirect", "X-Sendfile",
	}
)

func (m *Module) endpointOperations() []*op.Operation {
	spec := op.Spec{
		Name: "endpoints.call", Method: op.AnyMethod, Path: "inbound/{key}", Access: op.SignedIn, Raw: true, MaxBody: MaxEndpointBody, Gate: m.admit,
		Summary: "Call an endpoint, with a token or as it asks of its partner",
		Errors:  append([]*fault.Code{ErrNoKey, ErrTooFast, ErrCongested, principals.ErrNoService}, callErrors...),
	}
	below := spec
	below.Name, below.Path, below.Summary = "endpoints.callBelow", spec.Path+"/*", "Call a path below an endpoint"
	return []*op.Operation{op.Orchestrating(spec, m.prepareEndpoint), op.Orchestrating(below, m.prepareEndpoint)}
}

func (m *Module) prepareEndpoint(call *op.Call, _ wire.None) (op.Work[link.Response], error) {
	a, f, err := calledEndpoint(call)
	if err != nil {
		return nil, err
	} else if int64(len(call.Body)) > f.Inbound.MaxBody {
		return nil, op.LargerThan(f.Inbound.MaxBody)
	}
	_, below, _ := strings.Cut(strings.TrimPrefix(call.Path, "inbound/"), "/")
	if err := m.spend(call, f); err != nil {
		return nil, err
	} else if err := m.takeKey(call, f, below); err != nil {
		return nil, err
	}
	request := link.Request{Method: call.Method, URL: strings.TrimSuffix("/"+below+"?"+call.Query, "?"), Header: call.Header.Clone(), Body: call.Body}
	for _, name := range withheldHeaders {
		request.Header.Del(name)
	}
	if p := f.partner(); p != nil {
		request.Header.Del(p.Header)
	}
	input, err := json.Marshal(request, jsontext.AllowInvalidUTF8(true))
	return func(context.Context) (link.Response, error) {
		e := m.newExecution(a, f, call)
		response, err := e.serve(input)
		if !errors.Is(err, config.ErrStale) {
			e.record()
		}
		return response, err
	}, err
}

// serve is execute for an endpoint.
func (e *execution) serve(input []byte) (response link.Response, _ error) {
	output, err := e.execute(nil, input)
	if err != nil {
		return response, err
	}
	if json.Unmarshal(output, &response) != nil || response.Status < http.StatusOK || response.Status > 599 {
		e.fail(ErrFailed.Msgf("The endpoint %s answered with the status %d.", e.f.Key, response.Status), false)
		return response, e.failure
	}
	if response.Status >= http.StatusBadRequest {
		e.call.DoNotStore()
		e.a.maskResponse(&response)
		e.run.FailureCode, e.run.Status, e.run.Answer = ErrAnswered.Name, response.Status, fmt.Sprintf("%.*s", MaxLineLength, response.Body)
	}
	response.Header = safeHeader(response.Header)
	return response, nil
}

// safeHeader keeps an endpoint from acting in the host's origin: it sets no cookies, lets no other
// origin in, and a browser runs none of its content as script.
func safeHeader(written http.Header) http.Header {
	header := http.Header{"Cache-Control": {"no-store"}} // A shared cache does not know a partner's header for a credential.
	for name, values := range written {
		if name = http.CanonicalHeaderKey(name); signature.IsHeaderName(name) && !strings.HasPrefix(name, "Access-Control-") {
			header[name] = values
		}
	}
	for _, name := range hostHeaders {
		header.Del(name)
	}
	header.Set("Content-Security-Policy", "sandbox")
	header.Set("X-Content-Type-Options", "nosniff")
	return header
}

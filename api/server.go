// Package api serves the declared operations over HTTP, and describes them. It knows no module.
package api

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-chi/chi/v5"

	"github.com/purlin/purlin/api/agents"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
)

// ErrStarting reports a host that does not serve yet.
var ErrStarting = fault.Unavailable("server.starting", "The host is starting. Send the request again.")

// Backend is what a server serves.
type Backend struct {
	Dispatcher *op.Dispatcher
	// Credential turns a bearer token into a credential.
	Credential func(token string) op.Credential
	// Proxies are the addresses whose X-Forwarded-For is believed.
	Proxies []netip.Prefix
	// Count is told the status of each answer. A stream's is told as it begins.
	Count func(status int)

	proxyWarning sync.Once
	// agents is made when the first one calls.
	agents func() (*agents.Server, error)
}

// Server is the host's HTTP handler. It answers health checks from the start, and the API once
// it has a backend.
type Server struct {
	others     *chi.Mux
	onlyHealth bool
	backend    atomic.Pointer[Backend]
	// streaming ends when the server stops.
	streaming  context.Context //nolint:containedctx // Every stream watches it.
	endStreams context.CancelFunc
}

// NewServer makes a server with no backend. pages gets the requests outside the API, and passes on those that it does not know.
// With onlyHealth, it serves neither those nor the API.
func NewServer(pages func(others http.Handler) http.Handler, onlyHealth bool) *Server {
	s := &Server{others: chi.NewMux(), onlyHealth: onlyHealth}
	s.streaming, s.endStreams = context.WithCancel(context.Background())
	s.others.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { writeText(w, http.StatusOK, "ok\n") })
	s.others.Get("/readyz", s.ready)
	s.others.NotFound(pages(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { writeFailure(w, op.ErrNoRoute.New()) })).ServeHTTP)
	if onlyHealth {
		s.others.NotFound(func(w http.ResponseWriter, _ *http.Request) {
			writeFailure(w, op.ErrNoRoute.Msgf("This host is a worker, and answers only /healthz and /readyz."))
		})
	}
	s.others.MethodNotAllowed(func(w http.ResponseWriter, _ *http.Request) { writeFailure(w, op.ErrWrongMethod.New()) })
	return s
}

// Open starts serving the API.
func (s *Server) Open(backend *Backend) {
	backend.agents = sync.OnceValues(func() (*agents.Server, error) { return agents.New(backend.Dispatcher) })
	s.backend.Store(backend)
}

func (s *Server) ready(w http.ResponseWriter, _ *http.Request) {
	if backend := s.backend.Load(); backend == nil || backend.Dispatcher.Runner.Config.Confirm() != nil {
		writeText(w, http.StatusServiceUnavailable, "not ready\n")
		return
	}
	writeText(w, http.StatusOK, "ready\n")
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, isAPI := strings.CutPrefix(r.URL.EscapedPath(), wire.BasePath)
	if !isAPI || s.onlyHealth {
		s.others.ServeHTTP(w, r)
		return
	}
	backend := s.backend.Load()
	if backend == nil {
		writeFailure(w, ErrStarting.New())
		return
	}
	if path == agents.Path {
		backend.serveAgent(w, r)
		return
	}
	call, err := backend.read(w, r, path)
	if err != nil {
		backend.fail(w, r, fault.From(err))
		return
	}
	switch data, failure := backend.Dispatcher.Dispatch(r.Context(), call); {
	case failure != nil:
		backend.fail(w, r, failure)
	case call.Stream != nil:
		backend.Count(http.StatusOK)
		s.stream(w, r, call.Stream)
	case call.Serve != nil:
		backend.serve(w, r, call)
	default:
		backend.Count(writeResult(w, call, data))
	}
}

// fail answers with a failure. That of a caller who has left is not counted, since leaving may be its cause.
func (b *Backend) fail(w http.ResponseWriter, r *http.Request, failure *fault.Error) {
	if r.Context().Err() == nil {
		b.Count(failure.Status)
	}
	writeFailure(w, failure)
}

func (b *Backend) requestOf(r *http.Request, path string) op.Request {
	request := op.Request{Method: r.Method, Path: path, Query: r.URL.RawQuery, Header: r.Header, Address: func() netip.Addr { return b.clientOf(r) }}
	if scheme, token, ok := strings.Cut(r.Header.Get("Authorization"), " "); ok && strings.EqualFold(scheme, "Bearer") {
		request.Credential = b.Credential(strings.TrimSpace(token))
	}
	return request
}

// serveAgent reads nothing of a stranger's request.
func (b *Backend) serveAgent(w http.ResponseWriter, r *http.Request) {
	request := b.requestOf(r, agents.Path)
	if request.Credential == nil {
		b.fail(w, r, op.ErrUnauthenticated.New())
		return
	}
	server, err := b.agents()
	call := &op.Call{Operation: &op.Operation{Name: agents.Path}}
	if err = cmp.Or(err, b.Dispatcher.Runner.Config.Confirm()); err == nil {
		call.Caller, err = request.Credential(r.Context())
	}
	if err != nil {
		b.fail(w, r, b.Dispatcher.Explain(r.Context(), call, err))
		return
	}
	b.Count(http.StatusOK)
	server.Serve(w, r, request, call.Caller)
}

// read turns an HTTP request into a call. Its errors are all faults.
func (b *Backend) read(w http.ResponseWriter, r *http.Request, path string) (*op.Call, error) {
	request := b.requestOf(r, path)
	if keys := r.Header[wire.KeyHeader]; len(keys) > 1 || len(keys) == 1 && keys[0] == "" {
		return nil, op.ErrBadKey
	} else if len(keys) == 1 {
		request.OperationKey = keys[0]
	}
	call, err := b.Dispatcher.Route(request)
	if err != nil {
		return nil, err
	}
	switch limit := call.Operation.MaxBody; {
	case call.Operation.Gate != nil:
		return call, b.Dispatcher.Admit(r.Context(), call, r.Body, r.ContentLength)
	case request.Credential == nil && !call.Operation.Access.IsPublic():
		return nil, op.ErrUnauthenticated
	case r.ContentLength > limit:
		return nil, call.Operation.TooLarge()
	case call.Operation.Streams:
		call.Content = &arriving{body: r.Body, control: http.NewResponseController(w), operation: call.Operation}
	case r.ContentLength > 0 && r.ContentLength <= smallBody:
		call.Body = make([]byte, r.ContentLength)
		_, err = io.ReadFull(r.Body, call.Body)
	case r.ContentLength != 0: // Memory is taken only as bytes arrive. Dispatch refuses the one too many.
		call.Body, err = io.ReadAll(io.LimitReader(r.Body, limit+1))
	}
	if err != nil {
		return nil, op.ErrCutShort
	}
	return call, nil
}

// smallBody is the most memory that is taken on the word of a Content-Length.
const smallBody = 16 << 10

// clientOf follows X-Forwarded-For back through the trusted proxies. What stands before that, anyone may have written.
func (b *Backend) clientOf(r *http.Request) netip.Addr {
	client, hops := addressIn(r.RemoteAddr), strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	if hops != "" && !b.trusts(client) {
		b.proxyWarning.Do(func() {
			b.Dispatcher.Log.Warn("X-Forwarded-For is ignored. If this peer is your proxy, name it in --trusted-proxies: "+
				"until then everyone behind it shares one address, and one's wrong passwords can make another wait", "peer", client)
		})
	}
	for b.trusts(client) {
		comma := strings.LastIndexByte(hops, ',')
		before := addressIn(hops[comma+1:])
		if !before.IsValid() {
			break
		}
		client, hops = before, hops[:max(comma, 0)]
	}
	return client
}

func (b *Backend) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(b.Proxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

// addressIn reads an address with or without a port. Anything else gives the invalid address.
func addressIn(hop string) netip.Addr {
	hop = strings.TrimSpace(hop)
	address, err := netip.ParseAddr(strings.Trim(hop, "[]"))
	if err != nil {
		withPort, _ := netip.ParseAddrPort(hop)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}

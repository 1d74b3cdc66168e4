package op

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// The errors of a request that matches no operation.
var (
	ErrNoRoute     = fault.NotFound("route.notFound", "There is no such route. GET openapi.json lists them.")
	ErrWrongMethod = fault.WrongMethod("route.methodNotAllowed", "This route does not take that method.")
)

// Methods are those that an operation can have.
var Methods = []string{
	http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions,
}

type route struct{ method, pattern string }

var pathParameter = regexp.MustCompile(`\{(\w+)\}|\*`)

// PathParameters lists the names in the operation's path. That of a final "*" is "path".
func (o *Operation) PathParameters() (names []string) {
	for _, match := range pathParameter.FindAllStringSubmatch(o.Path, -1) {
		names = append(names, cmp.Or(match[1], "path"))
	}
	return names
}

// Register adds operations. It panics on a mistake in a declaration.
func (d *Dispatcher) Register(operations ...*Operation) {
	if d.mux == nil {
		d.mux, d.routes = chi.NewMux(), map[route]*Operation{}
		d.matches.New = func() any { return chi.NewRouteContext() }
	}
	for _, o := range operations {
		if o.Access.Name == "" {
			panic("op: " + o.Name + " declares no access")
		}
		methods := []string{o.Method}
		if o.Method == AnyMethod {
			methods = Methods
		}
		for _, method := range methods {
			r := route{method, "/" + o.Path}
			if d.routes[r] != nil {
				panic("op: " + o.Name + " has the route of " + d.routes[r].Name)
			}
			d.routes[r] = o
			d.mux.Method(method, r.pattern, http.NotFoundHandler()) // The mux only matches.
		}
		d.operations = append(d.operations, o)
	}
}

// Operations lists what is registered, in order.
func (d *Dispatcher) Operations() []*Operation { return d.operations }

// Route finds the operation that a request is for. Its body may be read afterwards.
func (d *Dispatcher) Route(request Request) (*Call, error) {
	match, _ := d.matches.Get().(*chi.Context)
	defer d.matches.Put(match)
	path := "/" + request.Path
	find := func(method string) *Operation {
		match.Reset()
		return d.routes[route{method, d.mux.Find(match, method, path)}]
	}
	call := &Call{Request: request, Operation: find(request.Method), dispatcher: d}
	if call.Operation == nil {
		if slices.ContainsFunc(Methods, func(method string) bool { return find(method) != nil }) {
			return nil, ErrWrongMethod
		}
		return nil, ErrNoRoute
	}
	call.params = make([]param, len(match.URLParams.Keys))
	for i, name := range match.URLParams.Keys {
		text, err := url.PathUnescape(match.URLParams.Values[i])
		if err != nil || !value.IsStorable(text) {
			return nil, ErrNoRoute
		}
		call.params[i] = param{name, text}
	}
	return call, nil
}

package api

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// Operations lists the operations that describe the dispatcher's. They are public, and hold
// nothing of the workspace.
func Operations(dispatcher *op.Dispatcher) []*op.Operation {
	document := sync.OnceValues(func() ([]byte, error) { return openAPI(dispatcher.Operations()) })
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "api.openapi", Method: http.MethodGet, Path: "openapi.json", Access: op.Anyone, Raw: true, Summary: "Get this document",
		}, func(context.Context, *op.Call, wire.None) (link.Response, error) {
			body, err := document()
			return link.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": jsonType}, Body: body}, err
		}),
		op.Read(op.Spec{
			Name: "api.errors", Method: http.MethodGet, Path: "error-catalog", Access: op.Anyone, Summary: "List every error code",
		}, func(context.Context, *op.Call, wire.None) (page wire.Page[wire.CatalogEntry], _ error) {
			for _, code := range fault.Catalog() {
				entry := wire.CatalogEntry{Code: code.Name, Status: code.Status, Meaning: code.Meaning}
				for _, o := range dispatcher.Operations() {
					if slices.Contains(o.Errors, code) {
						entry.Operations = append(entry.Operations, o.Name)
					}
				}
				page.Items = append(page.Items, entry)
			}
			return page, nil
		}),
	}
}

// errorsOf lists an operation's own codes, and the main ones that follow from its kind.
func errorsOf(o *op.Operation) []*fault.Code {
	codes := append(slices.Clone(o.Errors), strictjson.ErrMalformed, strictjson.ErrUnknownMember, op.ErrInternal, txn.ErrUnreachable)
	if !o.Access.IsPublic() {
		codes = append(codes, op.ErrUnauthenticated, op.ErrForbidden)
	}
	if o.Method != http.MethodGet {
		codes = append(codes, op.ErrTooLarge)
	}
	if o.Journalled {
		codes = append(codes, op.ErrBadKey, journal.ErrKeyReuse, txn.ErrBusy, txn.ErrOutcomeUnknown)
	}
	return codes
}

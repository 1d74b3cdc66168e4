package sdk

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Assignments is the value of a Responsibility field: who holds it now, and who will. It can be set
// when a record is created. After that, [Entity.Assign] changes it.
type Assignments []wire.Assignment

// Responsibilities returns a page of a record's assignments, newest first, with the version that Assign needs.
func (e *Entity[T]) Responsibilities(ctx context.Context, id uuid.UUID, request wire.AssignmentsRequest) (page wire.Assignments, err error) {
	query := url.Values{"Closed": {strconv.FormatBool(request.Closed)}, "Limit": {strconv.Itoa(request.Limit)}, "Cursor": {request.Cursor}}
	err = Call(ctx, http.MethodGet, e.path("/"+id.String()+"/responsibilities?"+query.Encode()), nil, &page)
	return page, err
}

// Assign replaces the present and future assignments of one responsibility. version is that of the
// record's assignments, "0" if it never had any, and the next one is returned.
func (e *Entity[T]) Assign(ctx context.Context, id uuid.UUID, version, responsibility, reason string, subjects ...wire.Assignment) (string, error) {
	var result wire.Assigned
	request := wire.AssignRequest{RowVersion: version, Subjects: append([]wire.Assignment{}, subjects...), Reason: reason}
	err := Call(ctx, http.MethodPut, e.path("/"+id.String()+"/responsibilities/"+url.PathEscape(responsibility)), request, &result)
	return result.RowVersion, err
}

// Actions returns what the caller may do with a record next.
func (e *Entity[T]) Actions(ctx context.Context, id uuid.UUID) ([]entitywire.Action, error) {
	var record entitywire.Record
	err := Call(ctx, http.MethodGet, e.path("/"+id.String()+"?WithActions=true"), nil, &record)
	return record.Actions, err
}

// Explain tells an administrator what a user may do with a record, and why.
func (e *Entity[T]) Explain(ctx context.Context, id uuid.UUID, userID string) (explanation entitywire.Explanation, err error) {
	err = Call(ctx, http.MethodGet, e.path("/"+id.String()+"/access?UserId="+url.QueryEscape(userID)), nil, &explanation)
	return explanation, err
}

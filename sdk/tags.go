package sdk

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
	"github.com/purlin/purlin/sdk/wire/tagwire"
)

// Tags is the handle of the tags of every resource. A hook cannot make its calls.
var Tags TagAPI

// The events about tags, for [OnEvent].
var (
	TagAdded   = EventType[tagwire.Event]{Name: tagwire.Added, Version: 1}
	TagUpdated = EventType[tagwire.Event]{Name: tagwire.Updated, Version: 1}
	TagDeleted = EventType[tagwire.Event]{Name: tagwire.Deleted, Version: 1}
)

// Owners names some records, for a call about the tags or the comments of them all.
func (e *Entity[T]) Owners(ids ...uuid.UUID) resourcewire.Owners {
	one := e.About(uuid.Nil)
	return resourcewire.Owners{OwnerKind: one.Kind, OwnerContext: one.Context, OwnerIDs: ids}
}

// TagAPI is the type of [Tags].
type TagAPI struct{}

// List returns the tags of a resource, in alphabetical order.
func (TagAPI) List(ctx context.Context, owner eventwire.Resource) ([]tagwire.Tag, error) {
	page, err := list[tagwire.Tag](ctx, "tags", resourcewire.OwnerOf(owner))
	return page.Items, err
}

// Of returns the tags of those of the resources that the caller may see.
func (TagAPI) Of(ctx context.Context, owners resourcewire.Owners) (map[uuid.UUID][]tagwire.Tag, error) {
	page, err := ask[wire.Page[tagwire.Tagged]](ctx, http.MethodPost, "tags/query", owners)
	byOwner := make(map[uuid.UUID][]tagwire.Tag, len(page.Items))
	for _, tagged := range page.Items {
		byOwner[tagged.OwnerID] = tagged.Tags
	}
	return byOwner, err
}

// Suggest returns a page of the names in use on the resources that the caller may see.
func (TagAPI) Suggest(ctx context.Context, request tagwire.SuggestRequest) (wire.Page[string], error) {
	return list[string](ctx, "tags/suggestions", request)
}

// Replace makes the request's names the tags of its owner or, with Managed, those of that set.
func (TagAPI) Replace(ctx context.Context, request tagwire.ReplaceRequest) (tagwire.Result, error) {
	request.Names = neverNull(request.Names)
	return ask[tagwire.Result](ctx, http.MethodPut, "tags", request)
}

// Add gives a resource those of the names that it lacks.
func (t TagAPI) Add(ctx context.Context, owner eventwire.Resource, names ...string) (tagwire.Result, error) {
	return t.AddWith(ctx, tagwire.AddRequest{Owner: owner, Names: names})
}

// AddWith is Add for a whole request, such as that of an import.
func (TagAPI) AddWith(ctx context.Context, request tagwire.AddRequest) (tagwire.Result, error) {
	request.Names = neverNull(request.Names)
	return ask[tagwire.Result](ctx, http.MethodPost, "tags", request)
}

// Remove takes the names off a resource, and leaves its other tags.
func (t TagAPI) Remove(ctx context.Context, owner eventwire.Resource, names ...string) (tagwire.Result, error) {
	return t.Replace(ctx, tagwire.ReplaceRequest{Owner: owner, Managed: neverNull(names)})
}

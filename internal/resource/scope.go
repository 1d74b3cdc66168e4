package resource

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// ErrManyOwners reports a request about more resources than a page holds.
var ErrManyOwners = fault.Malformed("resources.tooMany", "OwnerIds lists 1,000 ids at most.")

// Scope is the resources of one context that a caller may see, for a query about many at once.
type Scope struct {
	// Context is the id of the context. Kind and Key are how the caller names it.
	Context, Kind, Key string
	// Tagged is set if its resources take tags, and Whole if the caller may see every one.
	Tagged, Whole bool
	// From writes "table alias WHERE condition" for them. The table has the column id.
	From func(alias string, args *pg.Args) string
}

// SeesSQL writes whether the id is that of one of them, as a look-up by key whatever the statistics say.
func (s *Scope) SeesSQL(id string, args *pg.Args) string {
	return "EXISTS (SELECT FROM " + s.From("o", args) + " AND o.id = " + id + " OFFSET 0)"
}

// AmongSQL writes a table of those of the ids that the caller may see, with the columns id and place.
func (s *Scope) AmongSQL(ids []uuid.UUID, args *pg.Args) string {
	return "(SELECT id, min(place) AS place FROM unnest(" + args.Bind(pg.IDs(ids), "uuid[]") + ") WITH ORDINALITY given (id, place) WHERE " +
		s.SeesSQL("given.id", args) + " GROUP BY id)"
}

// Scope is that of the context's owner.
func (r *Registry) Scope(call *op.Call, contextID string) *Scope {
	for _, owner := range r.Owners {
		if owner.Has(call, contextID) {
			return owner.Scope(call, contextID)
		}
	}
	return nil
}

// ScopeOf returns the scope in which a request names resources, or ErrNoOwner.
func (r *Registry) ScopeOf(call *op.Call, owners resourcewire.Owners) (*Scope, error) {
	ref, _ := r.Resolve(call, eventwire.Resource{Kind: owners.OwnerKind, Context: owners.OwnerContext}) // No context has no scope.
	scope := r.Scope(call, ref.Context)
	if scope == nil {
		return nil, ErrNoOwner
	} else if len(owners.OwnerIDs) > op.MaxLimit {
		return nil, ErrManyOwners.New().At("OwnerIds")
	}
	return scope, nil
}

// QueueVisible queues the queries that report each of the resources that the caller may see, as they know it.
func (r *Registry) QueueVisible(batch *pgx.Batch, call *op.Call, refs []Ref, found func(Ref, eventwire.Resource)) {
	byContext := map[string][]uuid.UUID{}
	for _, ref := range refs {
		byContext[ref.Context] = append(byContext[ref.Context], ref.ID)
	}
	for context, ids := range byContext {
		if scope := r.Scope(call, context); scope != nil {
			var args pg.Args
			sql := "SELECT id FROM " + scope.AmongSQL(ids, &args) + " seen"
			batch.Queue(sql, args...).Query(pg.EachID(func(id uuid.UUID) {
				found(Ref{context, id}, eventwire.Resource{Kind: scope.Kind, Context: scope.Key, ID: id})
			}))
		}
	}
}

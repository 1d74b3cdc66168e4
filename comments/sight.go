package comments

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// sight holds as much of what some comments point to as one caller may see. Every comment is shown through one.
type sight struct {
	*Module
	call *op.Call
	db   pg.Querier
	// named holds resources as the caller knows them, and others comments without their content.
	named  map[resource.Ref]eventwire.Resource
	others byID
}

func (m *Module) sightOf(call *op.Call, db pg.Querier) *sight {
	return &sight{Module: m, call: call, db: db, named: map[resource.Ref]eventwire.Resource{}, others: byID{}}
}

// look reads what the comments point to, their owners included, in as many round trips for a page as for one.
func (s *sight) look(ctx context.Context, comments ...*comment) error {
	var ids []string
	var refs []resource.Ref
	for _, c := range comments {
		ids, refs = append(ids, c.QuotedID), append(refs, c.owner)
		for _, r := range c.Relations {
			ids, refs = append(ids, r.CommentID), append(refs, r.Resource)
		}
	}
	if ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" }); len(ids) > 0 {
		var batch pgx.Batch
		s.others.queue(&batch, briefColumns, ids...)
		if err := s.db.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
	}
	for _, other := range s.others {
		refs = append(refs, other.owner)
	}
	err := s.name(ctx, refs...)
	maps.DeleteFunc(s.others, func(_ string, other *comment) bool { return !s.maySee(other) })
	return err
}

// name adds to named those of the resources that the caller may see.
func (s *sight) name(ctx context.Context, refs ...resource.Ref) error {
	var batch pgx.Batch
	refs = slices.DeleteFunc(refs, func(ref resource.Ref) bool { return ref.Context == "" || s.named[ref].Kind != "" })
	s.resources.QueueVisible(&batch, s.call, refs, func(ref resource.Ref, named eventwire.Resource) { s.named[ref] = named })
	if batch.Len() == 0 {
		return nil
	}
	return s.db.SendBatch(ctx, &batch).Close()
}

// admit gives ErrNoOwner unless the caller may see the resource.
func (s *sight) admit(ctx context.Context, owner resource.Ref) error {
	if err := s.name(ctx, owner); err != nil || s.named[owner].Kind != "" {
		return err
	}
	return resource.ErrNoOwner
}

func (s *sight) maySee(c *comment) bool {
	return s.named[c.owner].Kind != "" && c.roles.Includes(s.call.Caller)
}

func (s *sight) sees(r relation) bool {
	return r.UserID != "" || s.others[r.CommentID] != nil || s.named[r.Resource].Kind != ""
}

// show takes a comment that was looked at, and that the caller may see.
func (s *sight) show(c *comment) commentwire.Comment {
	shown := commentwire.Comment{
		ID: c.id, RowVersion: pg.Version(c.version), Owner: s.named[c.owner], Text: c.Text, Excerpt: c.excerpt,
		Roles: append([]string{}, c.roles...), Relations: []commentwire.Relation{},
		CreatedAt: c.createdAt, CreatedBy: c.createdBy, EditedAt: c.editedAt, EditedBy: c.editedBy, DeletedAt: c.deletedAt, DeletedBy: c.deletedBy,
	}
	if q := s.others[c.QuotedID]; q != nil {
		shown.Quote = &commentwire.Quote{
			ID: q.id, Owner: s.named[q.owner], Excerpt: q.excerpt, CreatedAt: q.createdAt, CreatedBy: q.createdBy, Deleted: !q.isActive(),
		}
	}
	for _, r := range c.Relations {
		if s.sees(r) {
			shown.Relations = append(shown.Relations, commentwire.Relation{UserID: r.UserID, Resource: s.named[r.Resource], CommentID: r.CommentID, Label: r.Label})
		}
	}
	return shown
}

package comments

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// sight holds as much of what some comments point to as one caller may see. Every comment is shown through one.
type sight struct {
	*Module
	call *op.Call
	db   pg.Querier
	// named holds resources as the caller knows them, and others comments without their content.
	named  map[resource.Ref]eventwire.Resource
	others byID
	// files holds all that were looked for and exist, of which seesFile tells the visible ones.
	files map[uuid.UUID]attachments.Linked
}

func (m *Module) sightOf(call *op.Call, db pg.Querier) *sight {
	return &sight{Module: m, call: call, db: db, named: map[resource.Ref]eventwire.Resource{}, others: byID{}, files: map[uuid.UUID]attachments.Linked{}}
}

// look reads what the comments point to, their owners included, in as many round trips for a page as for one.
func (s *sight) look(ctx context.Context, comments ...*comment) error {
	var ids []string
	var refs []resource.Ref
	var fileIDs []uuid.UUID
	for _, c := range comments {
		ids, refs, fileIDs = append(ids, c.QuotedID), append(refs, c.owner), append(fileIDs, c.FileIDs...)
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
	if err := s.findFiles(ctx, fileIDs); err != nil {
		return err
	}
	for _, id := range fileIDs {
		refs = append(refs, s.files[id].Owner)
	}
	for _, other := range s.others {
		refs = append(refs, other.owner)
	}
	err := s.name(ctx, refs...)
	maps.DeleteFunc(s.others, func(_ string, other *comment) bool { return !s.maySee(other) })
	return err
}

func (s *sight) findFiles(ctx context.Context, ids []uuid.UUID) error {
	if len(ids) == 0 {
		return nil
	}
	found, err := attachments.FindLinked(ctx, s.db, ids)
	maps.Copy(s.files, found)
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

func (s *sight) seesFile(id uuid.UUID) bool {
	f := s.files[id]
	return f.Listed && s.named[f.Owner].Kind != "" && f.Roles.Includes(s.call.Caller)
}

// showsLink lets administrators know of links to files that are deleted, and may yet be restored.
func (s *sight) showsLink(id uuid.UUID) bool {
	return s.seesFile(id) || op.Administrators.Allows(s.call.Caller)
}

func (s *sight) showFile(id uuid.UUID) filewire.Attachment {
	return s.files[id].Describe(s.named[s.files[id].Owner])
}

// show takes a comment that was looked at, and that the caller may see.
func (s *sight) show(c *comment) commentwire.Comment {
	shown := commentwire.Comment{
		ID: c.id, RowVersion: pg.Version(c.version), Owner: s.named[c.owner], Text: c.Text, Excerpt: c.excerpt,
		Roles: append([]string{}, c.roles...), Relations: []commentwire.Relation{}, FileIDs: []uuid.UUID{}, Files: []filewire.Attachment{},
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
	for _, id := range c.FileIDs {
		if s.showsLink(id) {
			shown.FileIDs = append(shown.FileIDs, id)
		}
		if s.seesFile(id) {
			shown.Files = append(shown.Files, s.showFile(id))
		}
	}
	return shown
}

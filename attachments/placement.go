package attachments

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// The limits of files that wait for a save.
const (
	MaxDrafts = 1000
	KeepDraft = 24 * time.Hour
)

// The errors of putting a file in its place.
var (
	ErrBadPlacement = fault.Malformed("filesystem.upload.invalid", "An upload names its owner, or else a definition and one of its File or Markdown fields.")
	ErrTooLarge     = fault.TooLarge("filesystem.file.tooLarge", "The file is larger than this installation takes.")
	ErrChecksum     = fault.Refused("filesystem.upload.checksumMismatch", "The bytes that arrived do not have the Sha256 that was declared.")
	ErrNotAnImage   = fault.Refused("filesystem.image.invalid", "Markdown takes PNG, JPEG, GIF and WebP images, and a save adds up to 25 of them, of 100 MiB together.")
	ErrTakenID      = fault.Conflict("filesystem.file.duplicate", "Another file has this id.").For("attachments_pkey")
	ErrNoAuthor     = fault.Refused("filesystem.source.invalid", "SourceCreatedBy must be a user who exists or did.")
	ErrInUse        = fault.Conflict("filesystem.file.inUse", "A field uses the file, or did within 30 days, so its name and content must stay, and it cannot become internal.")
	ErrManyDrafts   = fault.TooFast("filesystem.upload.tooManyDrafts", "You have uploaded 1,000 files for fields that no save has used.")
)

var placementErrors = []*fault.Code{
	resource.ErrNoOwner, resource.ErrBadAudience, resource.ErrBadSourceTime, ErrBadPlacement, ErrBadName, ErrTypeNotAllowed, ErrTooLarge, ErrChecksum, ErrNotAnImage, ErrTakenID,
	ErrNoAuthor, ErrInUse, ErrManyDrafts, ErrTooManyUploads, content.ErrStorage,
}

var sha256Pattern = regexp.MustCompile(`^([0-9a-f]{64})?$`)

// placement is a filewire.Placement in its normal form, with ids where that has keys.
type placement struct {
	filewire.Placement
}

func (p placement) owner() resource.Ref { return resource.Ref{Context: p.OwnerContext, ID: p.OwnerID} }

func (p placement) equals(other placement) bool {
	own, _ := json.Marshal(p) // Both were read from a request.
	others, _ := json.Marshal(other)
	return bytes.Equal(own, others)
}

// source is nil unless the upload names one.
func (p placement) source(call *op.Call) (*resource.Import, error) {
	if !p.isImport() {
		return nil, nil //nolint:nilnil // It stands for an ordinary change.
	}
	return resource.NewImport(call, resourcewire.Imported{SourceCreatedBy: p.SourceCreatedBy, SourceCreatedAt: p.SourceCreatedAt, Announce: p.Announce})
}

func (p placement) isImport() bool { return p.SourceCreatedBy != "" || !p.SourceCreatedAt.IsZero() }

// resolve checks what needs no database. Of an owner it tells nothing.
func (m *Module) resolve(call *op.Call, given filewire.Placement) (p placement, err error) {
	p.Placement = given
	p.OwnerKind, p.MediaType, p.SHA256 = cmp.Or(p.OwnerKind, eventwire.EntityInstance), cleanMediaType(p.MediaType), strings.ToLower(p.SHA256)
	p.SourceCreatedAt = p.SourceCreatedAt.UTC().Truncate(time.Microsecond)
	switch {
	case p.OwnerContext == "" || p.Field == "" && p.OwnerID == uuid.Nil:
		return p, ErrBadPlacement
	case p.Field != "" && (p.Upsert || len(p.Roles) > 0):
		return p, ErrBadPlacement.Msgf("A file for a field takes neither Upsert nor Roles. It is seen by whoever sees the field.").At("Field")
	case p.Upsert && p.ID == uuid.Nil || p.isImport() && !p.Upsert && p.Field == "":
		return p, ErrBadPlacement.Msgf("Upsert needs an Id, and an attachment's source needs Upsert.").At("Upsert")
	case !sha256Pattern.MatchString(p.SHA256):
		return p, ErrBadPlacement.Msgf("Sha256 has 64 hexadecimal digits.").At("Sha256")
	}
	if _, err := p.source(call); err != nil {
		return p, err
	}
	owner, err := m.resources.Resolve(call, eventwire.Resource{Kind: p.OwnerKind, Context: p.OwnerContext, ID: p.OwnerID})
	if err != nil {
		return p, err
	}
	if p.OwnerContext = owner.Context; p.Field != "" {
		view, problem := model.Part.In(call.Config).ByID(owner.Context).Family.ViewFor(call, given.OwnerContext)
		if problem != nil || !view.Grants(call, entitywire.Create) && !view.Grants(call, entitywire.Update) {
			return p, resource.ErrNoOwner
		} else if f := view.Find(p.Field); f == nil || !holdsFiles(f) {
			return p, ErrBadPlacement.Msgf("%s has no File or Markdown field %s.", view.Key, fault.Quote(p.Field)).At("Field")
		}
		p.Field, p.OwnerID = view.Find(p.Field).ID, uuid.Nil // The save will be judged by its record.
	}
	if p.Roles, err = newAudience(call, p.Roles); err == nil {
		p.Name, err = cleanName(p.Name)
	}
	return p, err
}

func newAudience(call *op.Call, roles []string) (resource.Audience, error) {
	return resource.NewAudience(call.Caller, roles, principals.RolesPart.In(call.Config).Has)
}

// admit checks that the caller may put such a file there now. Without a tx that is only a forecast.
// It returns the field that the file is for, or else its owner.
func (m *Module) admit(ctx context.Context, call *op.Call, tx *txn.Tx, p placement) (f *field.Field, owner resource.Opened, err error) {
	if p.Field == "" {
		isHistory := p.Upsert && op.Administrators.Allows(call.Caller)
		owner, err = m.resources.Open(ctx, call, tx, p.owner(), resource.Need{Use: resource.Attach, Unlocked: tx == nil, EvenClosed: isHistory})
	} else if d := model.Part.In(call.Config).ByID(p.OwnerContext); d == nil || d.ColumnByID(p.Field) == nil {
		err = resource.ErrNoOwner
	} else if f = d.ColumnByID(p.Field); !model.MayEdit(call.Caller, f) || !d.Grants(call, entitywire.Create) && !d.Grants(call, entitywire.Update) {
		err = op.ErrForbidden.Msgf("You may not change %s.", f.Label())
	}
	return f, owner, cmp.Or(err, policyPart.In(call.Config).check(p.Name, p.MediaType))
}

func (m *Module) tooLarge() error {
	return ErrTooLarge.Msgf("A file may have %d MiB at most.", m.maxSize>>20).With("MaxFileSize", m.maxSize)
}

// stored is a content whose parts are accepted, and what it was found to be.
type stored struct {
	ContentID uuid.UUID
	filewire.Inspection
}

// publish makes the file, or replaces one.
func (m *Module) publish(ctx context.Context, call *op.Call, tx *txn.Tx, p placement, s stored) (none filewire.Attachment, _ error) {
	forField, owner, err := m.admit(ctx, call, tx, p)
	var source *resource.Import
	if err == nil {
		source, err = checkSource(ctx, call, tx, p)
	}
	switch {
	case err != nil:
		return none, err
	case p.SHA256 != "" && p.SHA256 != s.SHA256:
		return none, ErrChecksum.New().At("Sha256")
	case forField != nil && forField.Type == entitywire.Markdown && (s.Width == 0 || s.Size > MaxImageBytes):
		return none, ErrNotAnImage
	}
	f := &file{
		ID: cmp.Or(p.ID, uuid.Must(uuid.NewV7())), Version: 1, Owner: p.owner(), Name: p.Name, MediaType: cmp.Or(p.MediaType, s.DetectedType), Roles: p.Roles,
		CreatedAt: cmp.Or(p.SourceCreatedAt, call.Now), ContentID: s.ContentID, Inspection: s.Inspection,
	}
	if author := cmp.Or(p.SourceCreatedBy, call.Caller.ID); author != op.System.ID {
		f.CreatedBy = &author
	}
	if forField != nil {
		return f.describe(nil), addDraft(ctx, call, tx, f)
	}
	if p.Upsert {
		if old, err := findFile(ctx, tx.DB(), p.ID, "FOR UPDATE"); !errors.Is(err, ErrNoFile) {
			if err == nil {
				err = m.replace(ctx, call, tx, source, old, f)
			}
			return f.describe(&owner.Named), err
		}
	}
	content.Claim(tx.Batch, f.ContentID, s.Size, call.Now)
	f.queueInsert(tx.Batch)
	f.announce(call, tx, added, source)
	return f.describe(&owner.Named), nil
}

func checkSource(ctx context.Context, call *op.Call, tx *txn.Tx, p placement) (*resource.Import, error) {
	source, err := p.source(call)
	if err != nil || p.SourceCreatedBy == "" {
		return source, err
	}
	known := false
	if value.IsStorable(p.SourceCreatedBy) {
		principals.QueueUsers(tx.Batch, []string{p.SourceCreatedBy}, func(id string, _ bool) { known = id != op.System.ID })
	}
	if err := tx.Flush(ctx); err != nil || known {
		return source, err
	}
	return nil, ErrNoAuthor.New().At("SourceCreatedBy")
}

func addDraft(ctx context.Context, call *op.Call, tx *txn.Tx, f *file) error {
	var drafts int
	if call.Caller != op.System {
		if err := tx.DB().QueryRow(ctx, `SELECT count(*) FROM purlin.attachments WHERE draft_of = $1`, call.Caller.ID).Scan(&drafts); err != nil || drafts >= MaxDrafts {
			return cmp.Or[error](err, ErrManyDrafts)
		}
	}
	f.DraftOf, f.ExpiresAt = &call.Caller.ID, new(call.Now.Add(KeepDraft))
	content.Claim(tx.Batch, f.ContentID, f.Inspection.Size, call.Now)
	f.queueInsert(tx.Batch)
	return nil
}

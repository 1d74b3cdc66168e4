package attachments

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// What one save may add to one Markdown field.
const (
	MaxImages     = 25
	MaxImageBytes = 100 << 20
)

// ErrUnavailable reports a value that names no file which its writer could download.
var ErrUnavailable = fault.Refused("filesystem.file.content.unavailable", "A value names a file that does not exist, is damaged, deleted or internal, or is not visible to you.")

var imageAddress = regexp.MustCompile(regexp.QuoteMeta(filewire.ImageScheme) + `([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})`)

func holdsFiles(f *field.Field) bool {
	return f.Type == entitywire.File || f.Type == entitywire.Markdown
}

// use is a file in a field of a record.
type use struct {
	field *field.Field
	file  uuid.UUID
}

// usesIn adds the files in one field of a row, which may be nil, with the first place of each.
func usesIn(row model.Row, f *field.Field, uses map[use]model.Path) map[use]model.Path {
	if row == nil {
		return uses
	}
	note := func(path model.Path, v value.Value) {
		ids := []uuid.UUID{v.UUID()}
		if v.Kind() != value.ID {
			ids = ImagesIn(v.Text())
		}
		for _, id := range ids {
			if _, known := uses[use{f, id}]; uses == nil {
				uses = map[use]model.Path{{f, id}: path}
			} else if !known {
				uses[use{f, id}] = path
			}
		}
	}
	if f.Owner == nil {
		note(model.Path{Field: f}, row[f.Slot])
		return uses
	}
	for i, cells := range row[f.Owner.Slot].Rows() {
		note(model.Path{Field: f.Owner, Row: i, Cell: f}, cells[f.Slot])
	}
	return uses
}

// changedUses returns the files that a save adds to its record's fields, and those that it takes out.
func changedUses(s *save.Save) (begun, ended map[use]model.Path) {
	for _, f := range s.View.Everything {
		if slot := cmp.Or(f.Owner, f).Slot; holdsFiles(f) && s.New != nil && (s.Old == nil || s.Old[slot] != s.New[slot]) {
			begun, ended = usesIn(s.New, f, begun), usesIn(s.Old, f, ended)
		}
	}
	for u := range begun {
		if _, stays := ended[u]; stays {
			delete(begun, u)
			delete(ended, u)
		}
	}
	return begun, ended
}

// fieldFiles is the module's part in saves.
type fieldFiles struct{ *Module }

// Reads implements save.Participant. A file's own lock is all that it relies on.
func (fieldFiles) Reads(*config.Snapshot, *model.Definition, entitywire.SaveKind) save.Reads {
	return save.Reads{}
}

// BeforeSave implements save.Participant.
func (fieldFiles) BeforeSave(context.Context, *txn.Tx, []*save.Save) {}

// Validate implements save.Participant. Using a file shows it to all who see the field, so its writer must see it.
func (m fieldFiles) Validate(ctx context.Context, tx *txn.Tx, saves []*save.Save) {
	var begun map[*save.Save]map[use]model.Path
	var ids pg.Array
	for _, s := range saves {
		uses, _ := changedUses(s)
		if len(uses) == 0 || !s.Open() {
			continue
		} else if begun == nil {
			begun = map[*save.Save]map[use]model.Path{}
		}
		begun[s] = uses
		for u := range uses {
			ids.AddID(u.file)
		}
	}
	if begun == nil {
		return
	}
	files := map[uuid.UUID]*file{}
	tx.Batch.Queue(`SELECT `+fileColumns+` FROM purlin.attachments WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE`, &ids).Query(func(rows pgx.Rows) error {
		found, err := pgx.CollectRows(rows, scanFile)
		for _, f := range found {
			files[f.ID] = f
		}
		return err
	})
	for s, uses := range begun {
		if tx.Flush(ctx) != nil { // The pipeline reports it.
			return
		}
		m.checkUses(ctx, tx, s, uses, files)
	}
}

func (m fieldFiles) checkUses(ctx context.Context, tx *txn.Tx, s *save.Save, uses map[use]model.Path, files map[uuid.UUID]*file) {
	images, imageBytes, refused := map[*field.Field]int{}, map[*field.Field]int64{}, map[model.Path]bool{}
	for _, u := range slices.SortedFunc(maps.Keys(uses), func(a, b use) int { return cmp.Or(a.field.Index-b.field.Index, uses[a].Row-uses[b].Row) }) {
		f, isImage, err := files[u.file], u.field.Type == entitywire.Markdown, error(nil)
		if f == nil || f.Damaged || f.DeletedAt != nil {
			err = ErrNoFile
		} else if isImage || s.Gave(u.field, value.OfID(u.file)) { // What logic or a hook puts in a File field is trusted.
			_, err = m.sees(ctx, s.Call, tx, f, false)
		}
		var problem *fault.Error
		switch {
		case errors.Is(err, ErrNoFile):
			problem = ErrUnavailable.Msgf("%s names a file that does not exist, is damaged or deleted, or is not visible to you.", u.field.Label())
		case err != nil:
			s.Stop(txn.ErrBusy.New())
			return
		case len(f.Roles) > 0:
			problem = ErrUnavailable.Msgf("%s names an internal attachment, which the field would show to others.", u.field.Label())
		case isImage:
			if images[u.field], imageBytes[u.field] = images[u.field]+1, imageBytes[u.field]+f.Inspection.Size; f.Inspection.Width == 0 || images[u.field] > MaxImages || imageBytes[u.field] > MaxImageBytes {
				problem = ErrNotAnImage.New()
			}
		}
		if problem != nil && !refused[uses[u]] {
			refused[uses[u]] = true
			s.Refuse(s.View.Locate(uses[u], problem))
		}
	}
}

// followFields is a save.Follower, which notes the files that records begin and cease to use.
func followFields(tx *txn.Tx, saves []*save.Save) {
	var begun, ended useRows
	for _, s := range saves {
		came, went := changedUses(s)
		begun.add(s, came)
		ended.add(s, went)
	}
	const given = ` unnest($1::uuid[], $2::text[], $3::text[], $4::uuid[]) AS given (owner_id, context, field_id, file_id) `
	if begun[0].Len() > 0 {
		tx.Batch.Queue(`
			WITH adopted AS (UPDATE purlin.attachments SET draft_of = NULL WHERE id = ANY($4) AND draft_of IS NOT NULL),
			findable AS (
				INSERT INTO purlin.resource_texts
				SELECT owner_id, context, field_id, file_id, '{}', purlin.words((SELECT name FROM purlin.attachments WHERE id = file_id)) FROM`+given+`ON CONFLICT DO NOTHING)
			INSERT INTO purlin.file_uses SELECT * FROM`+given+`ON CONFLICT (owner_id, context, field_id, file_id) DO UPDATE SET ended_at = NULL`, begun.args()...)
	}
	if ended[0].Len() > 0 {
		tx.Batch.Queue(`
			WITH unfindable AS (
				DELETE FROM purlin.resource_texts
				WHERE owner_id = ANY($1) AND (owner_id, context, kind, source) IN (SELECT owner_id, context, field_id, file_id::text FROM`+given+`) IS TRUE)
			UPDATE purlin.file_uses SET ended_at = $5
			WHERE owner_id = ANY($1) AND (owner_id, context, field_id, file_id) IN (SELECT * FROM`+given+`) IS TRUE`, append(ended.args(), saves[0].Call.Now)...)
	}
}

// useRows holds the owners, contexts, fields and files of uses.
type useRows [4]pg.Array

func (r *useRows) add(s *save.Save, uses map[use]model.Path) {
	for u := range uses {
		r[0].AddID(s.ID)
		r[1].Add(value.OfText(s.View.ID))
		r[2].Add(value.OfText(u.field.ID))
		r[3].AddID(u.file)
	}
}

func (r *useRows) args() []any { return []any{&r[0], &r[1], &r[2], &r[3]} }

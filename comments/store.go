package comments

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
)

// comment is one as it is stored.
type comment struct {
	id      string
	version int64
	owner   resource.Ref
	roles   resource.Audience
	content
	createdAt           time.Time
	editedAt, deletedAt *time.Time

	createdBy, editedBy, deletedBy string
}

// content is what a tombstone lacks. The change log keeps what a change replaces of it, for administrators.
type content struct {
	Text      string
	QuotedID  string      `json:"QuotedId,omitzero"`
	Relations []relation  `json:",omitempty"`
	FileIDs   []uuid.UUID `json:"FileIds,omitempty"`
	excerpt   string
}

// relation has one of UserID, CommentID and Resource.
type relation struct {
	UserID    string       `json:"UserId,omitzero"`
	CommentID string       `json:"CommentId,omitzero"`
	Resource  resource.Ref `json:",omitzero"`
	Label     string       `json:",omitzero"`
}

func compareRelations(a, b relation) int {
	return cmp.Or(cmp.Compare(a.Resource.Context, b.Resource.Context), slices.Compare(a.Resource.ID[:], b.Resource.ID[:]),
		cmp.Compare(a.CommentID, b.CommentID), cmp.Compare(a.UserID, b.UserID), cmp.Compare(a.Label, b.Label))
}

func (c *comment) isActive() bool { return c != nil && c.deletedAt == nil }

func (c *comment) mentions(userID string) bool {
	return c != nil && slices.ContainsFunc(c.Relations, func(r relation) bool { return r.UserID == userID })
}

// saysTheSame compares all but the owner, the version and whether it is deleted.
func (c *comment) saysTheSame(other *comment) bool {
	return c.Text == other.Text && c.QuotedID == other.QuotedID && slices.Equal(c.Relations, other.Relations) && slices.Equal(c.FileIDs, other.FileIDs) &&
		slices.Equal(c.roles, other.roles) && c.createdBy == other.createdBy && c.createdAt.Equal(other.createdAt)
}

const (
	briefColumns = `id, version, context, owner_id, roles, created_at, created_by, edited_at, edited_by, deleted_at, deleted_by, excerpt`
	wholeColumns = briefColumns + `, quoted_id, relations, file_ids, markdown`
)

// scan reads either list of columns.
func scan(row pgx.CollectableRow) (*comment, error) {
	c := &comment{}
	targets := []any{
		&c.id, &c.version, &c.owner.Context, (*[16]byte)(&c.owner.ID), (*[]string)(&c.roles), &c.createdAt, &c.createdBy, &c.editedAt, &c.editedBy,
		&c.deletedAt, &c.deletedBy, &c.excerpt, &c.QuotedID, &c.Relations, &c.FileIDs, &c.Text,
	}
	err := row.Scan(targets[:len(row.RawValues())]...)
	for _, at := range []*time.Time{&c.createdAt, c.editedAt, c.deletedAt} {
		if at != nil {
			*at = at.UTC()
		}
	}
	return c, err
}

// byID holds comments by their ids.
type byID map[string]*comment

// queue has those of the ids read that exist.
func (found byID) queue(batch *pgx.Batch, columns string, ids ...string) {
	batch.Queue(`SELECT `+columns+` FROM purlin.comments WHERE id = ANY($1)`, ids).Query(func(rows pgx.Rows) error {
		all, err := pgx.CollectRows(rows, scan)
		for _, c := range all {
			found[c.id] = c
		}
		return err
	})
}

func (c *comment) queuePut(batch *pgx.Batch) {
	const values = `$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16`
	sql := `UPDATE purlin.comments SET (` + wholeColumns + `) = (` + values + `) WHERE id = $1::text`
	if c.version == 1 {
		sql = `INSERT INTO purlin.comments (` + wholeColumns + `) VALUES (` + values + `)`
	}
	batch.Queue(sql, c.id, c.version, c.owner.Context, c.owner.ID, append([]string{}, c.roles...), c.createdAt, c.createdBy, c.editedAt, c.editedBy,
		c.deletedAt, c.deletedBy, c.excerpt, c.QuotedID, append([]relation{}, c.Relations...), pg.IDs(c.FileIDs), c.Text)
}

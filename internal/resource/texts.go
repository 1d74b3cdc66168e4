package resource

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
)

// The search targets that stand for what is attached to a resource.
const (
	Comments    = "Comments"
	Attachments = "Attachments"
)

// Texts is the texts of one kind by which the resources of a context can be found. The kind is
// Comments, Attachments, or the id of a File field.
type Texts struct{ Context, Kind string }

// Put makes a resource findable by a text, in the place of any that its source had before.
func (t Texts) Put(batch *pgx.Batch, owner uuid.UUID, source, text string, audience Audience) {
	batch.Queue(`
		INSERT INTO purlin.resource_texts (owner_id, context, kind, source, roles, words) VALUES ($1, $2, $3, $4, COALESCE($5::text[], '{}'), purlin.words($6))
		ON CONFLICT (owner_id, context, kind, source) DO UPDATE SET roles = excluded.roles, words = excluded.words`,
		owner, t.Context, t.Kind, source, []string(audience), text)
}

// Remove undoes Put.
func (t Texts) Remove(batch *pgx.Batch, owner uuid.UUID, source string) {
	batch.Queue(`DELETE FROM purlin.resource_texts WHERE owner_id = $1 AND context = $2 AND kind = $3 AND source = $4`, owner, t.Context, t.Kind, source)
}

// Move gives every text of one resource to another.
func (t Texts) Move(batch *pgx.Batch, from, to uuid.UUID) {
	batch.Queue(`UPDATE purlin.resource_texts SET owner_id = $4 WHERE owner_id = $1 AND context = $2 AND kind = $3`, from, t.Context, t.Kind, to)
}

// HavingSQL writes "table x WHERE condition" for the texts that the caller may see, and that match a tsquery.
func (t Texts) HavingSQL(caller *op.Caller, query string, args *pg.Args) string {
	return "purlin.resource_texts x WHERE x.context = " + args.Bind(t.Context, "text") + " AND x.kind = " + args.Bind(t.Kind, "text") +
		" AND " + IncludesSQL("x.roles", caller, args) + " AND x.words @@ " + query
}

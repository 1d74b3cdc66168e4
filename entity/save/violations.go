package save

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors that PostgreSQL's constraints find.
var (
	ErrDuplicate       = fault.Conflict("instances.duplicate", "Another record has this id, or these values in unique fields.")
	ErrReferenced      = fault.Conflict("instances.delete.referenced", "Other records still refer to this one, perhaps in a removed field that can be restored.")
	ErrTooLargeToIndex = fault.Refused("instances.tooLargeToIndex", "The values of a unique or indexed field may take about 2,700 bytes at most.")
)

func usedID() *fault.Error {
	return ErrDuplicate.Msgf("Another record has, or once had, this id.").At("Id")
}

// Duplicate is the error for values that another record has in these unique fields.
func Duplicate(view *model.View, fields ...*field.Field) *fault.Error {
	if !view.SeesAll(fields...) {
		return ErrDuplicate.New()
	}
	labels := make([]string, len(fields))
	for i, f := range fields {
		labels[i] = f.Label()
	}
	return ErrDuplicate.Msgf("Another record has this %s.", strings.Join(labels, " and ")).At(view.KeyOf(cmp.Or(fields[0].Source, fields[0])))
}

// Retell returns a stored refusal without what it says of fields that are now hidden from the caller.
func Retell(view *model.View, p wire.Problem) wire.Problem {
	if p.Code == ErrDuplicate.Name && slices.ContainsFunc(view.Indexes, func(index model.Index) bool {
		return index.Unique && !view.SeesAll(index.Fields...) && cmp.Or(index.Fields[0].Source, index.Fields[0]).Key == p.Field
	}) {
		return ErrDuplicate.New().Problems[0]
	}
	return view.Retell(p)
}

// explain stops the save that a violation is about, and returns its refusal. The server's own text
// is never shown, as it may quote a record that the caller cannot see.
func (b *batch) explain(err error) error {
	failure := pg.Failure(err)
	for _, s := range b.writing { // The detail of a foreign key's violation holds the id.
		if s.Kind == entitywire.SaveDelete && failure.Code == pg.ForeignKeyViolation && strings.Contains(failure.Detail, s.ID.String()) {
			s.Stop(ErrReferenced.New())
			return s.refusal()
		}
	}
	for _, s := range b.writing {
		if problem := blame(s, failure); problem != nil {
			s.Stop(problem)
			return s.refusal()
		}
	}
	return err
}

func blame(s *Save, failure *pgconn.PgError) *fault.Error {
	view, constraint := s.View, failure.ConstraintName
	switch {
	case s.New == nil, fault.OfConstraint(constraint) != nil: // That is of what commits with the save.
		return nil
	case failure.Code == pg.LimitExceeded:
		return ErrTooLargeToIndex.New()
	case constraint == view.PrimaryKey():
		return usedID()
	case failure.Code == pg.UniqueViolation:
		if i := slices.IndexFunc(view.Indexes, func(index model.Index) bool { return index.Name == constraint }); i >= 0 {
			return Duplicate(view, view.Indexes[i].Fields...)
		}
		return ErrDuplicate.New() // An index that a change of the definition has built ahead.
	}
	for _, f := range view.AllFields() {
		isOfField := constraint == view.ForeignKey(f) || f.IsResponsibility() && assignment.IsSubjectKey(constraint) && assigns(s.New[f.Slot], failure.Detail)
		if holder := cmp.Or(f.Owner, f); isOfField && s.changes(holder) && !s.New[holder.Slot].IsNull() {
			return view.Locate(model.Path{Field: holder, Cell: f}, f.Dangling()).At(view.KeyOf(holder))
		}
	}
	return nil
}

// assigns reports whether a responsibility has the subject that a foreign key's violation names.
func assigns(list value.Value, detail string) bool {
	return slices.ContainsFunc(assignment.Of(list).Wire(), func(a wire.Assignment) bool {
		return strings.Contains(detail, "=("+cmp.Or(a.UserID, a.GroupID)+")")
	})
}

// findDuplicates tells a dry run what the unique indexes would.
func (b *batch) findDuplicates(s *Save) {
	lacks := func(f *field.Field) bool { return f.Of(s.New).IsNull() || slices.Contains(s.unusable, f.Slot) }
	for _, index := range s.View.Indexes {
		if s.stopped || !index.Unique || slices.ContainsFunc(index.Fields, lacks) {
			continue
		}
		sql, args := `SELECT FROM `+s.View.Table+` r WHERE r.archived_at IS NULL AND r.id <> $1`, pg.Args{s.ID}
		for _, f := range index.Fields {
			sql += ` AND ` + f.SQL("r") + ` = ` + args.Value(f.Of(s.New))
		}
		b.tx.Batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
			if rows.Next() {
				s.Refuse(Duplicate(s.View, index.Fields...))
			}
			return nil
		})
	}
}

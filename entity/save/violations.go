package save

import (
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors that PostgreSQL's constraints find.
var (
	ErrDuplicate       = fault.Conflict("instances.duplicate", "Another record has this id, or this value in a unique field.")
	ErrReferenced      = fault.Conflict("instances.delete.referenced", "Other records still refer to this one.")
	ErrTooLargeToIndex = fault.Refused("instances.tooLargeToIndex", "The values of a unique or indexed field may take about 2,700 bytes at most.")
)

func usedID() *fault.Error {
	return ErrDuplicate.Msgf("Another record has, or once had, this id.").At("Id")
}

func isViolation(err error) bool {
	code := pg.Failure(err).Code
	return code == pg.UniqueViolation || code == pg.ForeignKeyViolation || code == pg.LimitExceeded
}

// explain finds the save that a violation is about. The server's own text is never shown, as it
// may quote a record that the caller cannot see.
func (b *batch) explain(err error) error {
	for _, s := range b.writing {
		if problem := b.blame(s, pg.Failure(err)); problem != nil {
			s.Stop(problem)
			return s.refusal()
		}
	}
	return err
}

func (b *batch) blame(s *Save, failure *pgconn.PgError) *fault.Error {
	view, constraint := s.View, failure.ConstraintName
	switch {
	case failure.Code == pg.LimitExceeded:
		return ErrTooLargeToIndex.New()
	case constraint == view.PrimaryKey():
		return usedID()
	case s.Kind == entitywire.SaveDelete:
		for _, d := range model.Part.In(b.snapshot).All() {
			if slices.ContainsFunc(d.Fields, func(f *field.Field) bool { return f.TargetID == view.ID && d.ForeignKey(f) == constraint }) {
				return ErrReferenced.New()
			}
		}
		return nil
	}
	for _, f := range view.Fields {
		if constraint == view.UniqueIndex(f) {
			return ErrDuplicate.Msgf("Another record has this %s.", f.Label()).At(view.KeyOf(f))
		}
		if constraint == view.ForeignKey(f) && s.changes(f) && !s.New[f.Slot].IsNull() {
			return f.Dangling().At(view.KeyOf(f))
		}
	}
	return nil
}

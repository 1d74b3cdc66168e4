package schema

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// PostgreSQL reads a whole table to add NOT NULL or a foreign key, and before the switch either
// would refuse saves that are still allowed. So the switch adds them NOT VALID, the checks here
// vouch for the stored rows, and PostgreSQL validates them afterwards.

// requiredPrefix starts the name of the check that stands for NOT NULL on a column that became required.
const requiredPrefix = "nn_"

func (p *Plan) gainsRequired(table string, f *field.Field) bool {
	required, exists := p.existing.columns[table][f.Column]
	return f.Required && (p.isShadowed(f) || exists && !required)
}

func (p *Plan) gainsKey(d *model.Definition, f *field.Field) bool {
	return f.Points() && (!p.existing.keys[d.ForeignKey(f)] || p.isShadowed(f))
}

// unchecked ends a new constraint of a definition. One that is new or restored has no migration to vouch for it.
func (p *Plan) unchecked(d *model.Definition) string {
	if p.old.ByID(d.ID) == nil {
		return ""
	}
	return " NOT VALID"
}

// future writes what a field will hold after the switch, for its table under the alias t.
func (m *migration) future(f *field.Field) string {
	switch _, exists := m.existing.columns[m.New.ShapeOf(f).Table][f.Column]; {
	case m.isShadowed(f):
		return "t." + shadowPrefix + f.Column
	case exists:
		return "t." + f.Column
	case f.Required && !f.Initial.IsNull():
		return pg.Literal(f.Initial)
	}
	return "NULL::" + f.Kind.SQLType()
}

// ownerOf writes the id of the record to which a row of the field's table belongs.
func ownerOf(f *field.Field) string {
	if f.Owner != nil {
		return "t.owner_id"
	}
	return "t.id"
}

// recordsWhere selects the records that have a row, in the field's table, for which the condition holds.
func (m *migration) recordsWhere(f *field.Field, condition string) string {
	if f.Owner == nil {
		return `SELECT id, number FROM ` + m.New.Table + ` t WHERE ` + condition
	}
	return `SELECT r.id, r.number FROM ` + f.Owner.Rows.Table + ` t JOIN ` + m.New.Table + ` r ON r.id = t.owner_id WHERE ` + condition
}

// dangles writes the condition that a value for the field points to nothing.
func (m *migration) dangles(f *field.Field, v string) string {
	switch table := pointedTable(m.New, f); {
	case f.Type == entitywire.Role: // The same change may bring the role.
		return v + " NOT IN (" + model.List(m.roles, func(id string) string { return pg.Literal(value.OfText(id)) }) + ")"
	case f.Type == entitywire.Reference && m.existing.columns[table] == nil:
		return v + " IS NOT NULL"
	default:
		return v + " IS NOT NULL AND NOT EXISTS (SELECT FROM " + table + " p WHERE p.id = " + v + ")"
	}
}

// checkConstraints notes the records that break a constraint which the switch will add.
func (m *migration) checkConstraints(ctx context.Context, db pg.Querier, l look) error {
	for _, f := range m.New.AllFields() {
		table, v := m.New.ShapeOf(f).Table, m.future(f)
		if f.Column == "" || m.existing.columns[table] == nil {
			continue
		}
		var err error
		among, args := l.among(ownerOf(f))
		if m.gainsRequired(table, f) {
			err = m.noteAll(ctx, db, l, f, f.Missing(), m.recordsWhere(f, among+" AND "+v+" IS NULL"), args...)
		}
		if err == nil && m.gainsKey(m.New, f) {
			err = m.noteAll(ctx, db, l, f, f.Dangling(), m.recordsWhere(f, among+" AND "+m.dangles(f, v)), args...)
			if err == nil && l.ids != nil && f.Type == entitywire.Reference {
				err = m.checkDeletedTargets(ctx, db, l, f)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkDeletedTargets notes the records whose target was deleted since the last look, as no key
// holds it yet. The rows of users and groups stay, and roles go only by a change of configuration.
func (m *migration) checkDeletedTargets(ctx context.Context, db pg.Querier, l look, f *field.Field) error {
	target := m.New.Target(f)
	saved, err := changelog.RecordsSince(ctx, db, target.ID, m.seen)
	if err != nil || len(saved) == 0 || m.existing.columns[target.Table] == nil {
		return err
	}
	deleted := `ARRAY(SELECT unnest($1::uuid[]) EXCEPT SELECT id FROM ` + target.Table + ` WHERE id = ANY($1))`
	return m.noteAll(ctx, db, l, f, f.Dangling(), m.recordsWhere(f, m.future(f)+" = ANY("+deleted+")"), pg.IDs(saved))
}

// validate has PostgreSQL confirm the constraints that a switch added. Saves go on meanwhile.
func (s *session) validate(ctx context.Context) error {
	rows, _ := s.Query(ctx, `
		SELECT format('ALTER TABLE %s VALIDATE CONSTRAINT %I', conrelid::regclass, conname) FROM pg_constraint
		WHERE connamespace = rtrim($1, '.')::regnamespace AND NOT convalidated`, model.Schema)
	statements, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, statement := range statements {
		if _, failure := s.Exec(ctx, statement); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", statement, failure))
		}
	}
	return err
}

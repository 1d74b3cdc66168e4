package principals

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// FindUsers calls found for each user whom a text names: exactly by id, user name or address, or else loosely by display name.
func FindUsers(ctx context.Context, db pg.Querier, texts []string, found func(text, id string, exact bool)) error {
	folded := make([]string, len(texts))
	for i, text := range texts {
		folded[i] = value.Fold(text)
	}
	var text, id string
	rows, _ := db.Query(ctx, `
		SELECT text, user_id FROM unnest($1::text[], $2::text[]) AS wanted (text, login) JOIN purlin.logins USING (login)
		UNION SELECT id, id FROM purlin.users WHERE id = ANY($1) AND deleted_at IS NULL`, texts, folded)
	if _, err := pgx.ForEachRow(rows, []any{&text, &id}, func() error { found(text, id, true); return nil }); err != nil {
		return err
	}
	return findNamed(ctx, db, `SELECT id, display_name FROM purlin.users WHERE deleted_at IS NULL AND display_name <> ''`, texts, found)
}

// FindGroups calls found for each group that a text names: exactly by id, or loosely by name.
func FindGroups(ctx context.Context, db pg.Querier, texts []string, found func(text, id string, exact bool)) error {
	return findNamed(ctx, db, `SELECT id, name FROM purlin.groups WHERE deleted_at IS NULL`, texts, found)
}

// Find is FindGroups for roles.
func (r Roles) Find(texts []string, found func(text, id string, exact bool)) {
	offer := matchNames(texts, found)
	for id, role := range r {
		offer(id, role.Name)
	}
}

func findNamed(ctx context.Context, db pg.Querier, sql string, texts []string, found func(text, id string, exact bool)) error {
	var id, name string
	offer := matchNames(texts, found)
	rows, _ := db.Query(ctx, sql)
	_, err := pgx.ForEachRow(rows, []any{&id, &name}, func() error { offer(id, name); return nil })
	return err
}

func matchNames(texts []string, found func(text, id string, exact bool)) (offer func(id, name string)) {
	spellings := map[string][]string{}
	for _, text := range texts {
		spellings[value.Fold(text)] = append(spellings[value.Fold(text)], text)
	}
	return func(id, name string) {
		for _, text := range spellings[value.Fold(id)] {
			found(text, id, text == id)
		}
		for _, text := range spellings[value.Fold(name)] {
			found(text, id, false)
		}
	}
}

// UserNameSQL writes the name of the user whose id is in a column.
func UserNameSQL(column string) string {
	return "(SELECT user_name FROM purlin.users WHERE id = " + column + " AND deleted_at IS NULL)"
}

// CanActSQL writes whether a column holds the id of a user who is neither blocked nor deleted.
func CanActSQL(column string) string {
	return "EXISTS (SELECT FROM purlin.users WHERE id = " + column + " AND deleted_at IS NULL AND NOT blocked)"
}

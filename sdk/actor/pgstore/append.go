package pgstore

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/sdk/actor"
)

var appendLimits = coalesce.Limits{Lanes: 2, MaxGroup: 500, Worthwhile: 16, Overdue: 5 * time.Millisecond}

const (
	// sharedTimeout bounds a commit that several appends share, which none of them may cancel.
	sharedTimeout = 30 * time.Second
	// An append of more bytes commits alone, so that it holds up no other.
	maxSharedBytes = 256 << 10

	uniqueViolation = "23505"
)

// The key refuses a version that is taken, and each statement one that would leave a gap. The arrays are
// behind subqueries, or PostgreSQL would plan the statement anew for each length.
const (
	appendOne = `
		INSERT INTO {schema}.events (type, id, version, name, data) SELECT $1, $2, $3::bigint + 1, $4, $5
		WHERE EXISTS (SELECT FROM {schema}.events WHERE type = $1 AND id = $2 AND version = $3)`
	appendMany = `
		WITH added AS (
			INSERT INTO {schema}.events (type, id, version, name, data)
			SELECT type, id, version, name, data
			FROM unnest((SELECT $1::text[]), (SELECT $2::text[]), (SELECT $3::bigint[]), (SELECT $4::bigint[]), (SELECT $5::text[]), (SELECT $6::bytea[]))
			     AS r (type, id, expected, version, name, data)
			WHERE expected = COALESCE((SELECT version FROM {schema}.events e WHERE e.type = r.type AND e.id = r.id ORDER BY version DESC LIMIT 1), 0)
			RETURNING type, id, version, name)`
	noteSagas = `,
		ended AS (DELETE FROM {schema}.unfinished u USING added a WHERE a.name = ANY($8) AND u.type = a.type AND u.id = a.id),
		begun AS (
			INSERT INTO {schema}.unfinished SELECT type, id FROM added GROUP BY type, id
			HAVING bool_or(name = ANY($7)) AND NOT bool_or(name = ANY($8)))`
	answer = ` SELECT type, id, min(version) FROM added GROUP BY type, id`
)

type appending struct {
	ctx context.Context //nolint:containedctx // It travels with the append.
	actor.Stream
	expected int64
	records  []actor.Record
	stored   bool
}

// errApart tells the members of a group that it has stored nothing, for a reason that need not be their own.
var errApart = errors.New("pgstore: the group has rolled back")

// Append implements [actor.Store].
func (s *Store) Append(ctx context.Context, stream actor.Stream, expected int64, records []actor.Record) error {
	a, size, err := &appending{ctx: ctx, Stream: stream, expected: expected, records: records}, 0, errApart
	for _, record := range records {
		size += len(record.Data)
	}
	if ctx.Err() != nil || len(records) == 0 {
		return ctx.Err()
	} else if size <= maxSharedBytes {
		err = s.appends.Do(a)
	}
	if errors.Is(err, errApart) {
		a.stored = false
		err = s.insert(ctx, []*appending{a})
	}
	if err == nil && !a.stored || err != nil && failure(err).Code == uniqueViolation {
		return actor.ErrConflict
	}
	return err
}

func (s *Store) appendGroup(group []*appending) error {
	if len(group) == 1 {
		return s.insert(group[0].ctx, group)
	}
	ctx, cancel := context.WithTimeout(context.Background(), sharedTimeout)
	defer cancel()
	err := s.insert(ctx, group)
	if err != nil && failure(err).SeverityUnlocalized == "ERROR" { // Only an ERROR is a certain rollback.
		return errApart
	}
	return err
}

func failure(err error) *pgconn.PgError {
	if report, ok := errors.AsType[*pgconn.PgError](err); ok {
		return report
	}
	return &pgconn.PgError{}
}

// insert is one statement, and so one commit. It marks the appends that were at their expected versions.
func (s *Store) insert(ctx context.Context, group []*appending) error {
	if a, r := group[0], group[0].records[0]; len(group) == 1 && len(a.records) == 1 && a.expected > 0 && !r.EndsSaga() {
		added, err := s.pool.Exec(ctx, s.sql.one, a.Type, a.ID, a.expected, r.Name, []byte(r.Data))
		a.stored = added.RowsAffected() == 1
		return err
	}
	type place struct {
		actor.Stream
		version int64
	}
	var types, ids, names, beginnings, endings []string
	var expected, versions []int64
	var data [][]byte
	byFirst := make(map[place]*appending, len(group))
	for _, a := range group {
		byFirst[place{a.Stream, a.expected + 1}] = a
		for _, r := range a.records {
			types, ids, expected = append(types, a.Type), append(ids, a.ID), append(expected, a.expected)
			versions, names, data = append(versions, r.Version), append(names, r.Name), append(data, r.Data)
			if r.BeginsSaga() {
				beginnings = append(beginnings, r.Name)
			} else if r.EndsSaga() && !slices.Contains(endings, r.Name) {
				endings = append(endings, r.Name)
			}
		}
	}
	sql, arguments := s.sql.many, []any{types, ids, expected, versions, names, data}
	if beginnings != nil || endings != nil {
		sql, arguments = s.sql.manyOfSagas, append(arguments, append(slices.Compact(beginnings), ""), append(endings, ""))
	}
	var added place
	rows, _ := s.pool.Query(ctx, sql, arguments...)
	_, err := pgx.ForEachRow(rows, []any{&added.Type, &added.ID, &added.version}, func() error {
		byFirst[added].stored = true
		return nil
	})
	return err
}

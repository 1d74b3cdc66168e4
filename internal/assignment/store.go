package assignment

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// Responsibility names one responsibility of one kind of resource: their ids, which are plain, with a space between them.
type Responsibility string

// Named returns a responsibility of the resources that have a context, such as a definition.
func Named(contextID, id string) Responsibility { return Responsibility(contextID + " " + id) }

func (r Responsibility) open() string {
	return "purlin.assignments a WHERE a.field = '" + string(r) + "' AND NOT a.closed"
}

// ListSQL writes the List of the resource that has the alias, as one record_send for each assignment.
func (r Responsibility) ListSQL(owner string) string {
	return "(SELECT string_agg(record_send(ROW(a.subject, a.effective_from, a.effective_to, a.begun)), ''::bytea ORDER BY a.subject, a.effective_from) FROM " +
		r.open() + " AND a.owner_id = " + owner + ".id)"
}

// HoldingSQL writes "table a WHERE condition" for the assignments that hold now. Each has its resource's number.
func (r Responsibility) HoldingSQL(now time.Time, args *pg.Args) string {
	at := args.Bind(now, "timestamptz")
	return r.open() + " AND (a.begun OR a.effective_from <= " + at + ") AND (a.effective_to IS NULL OR a.effective_to > " + at + ")"
}

// HoldsSQL is List.Holds for the resource that has the alias.
func (r Responsibility) HoldsSQL(owner string, subjects []Subject, now time.Time, args *pg.Args) string {
	if subjects == nil {
		return "EXISTS (SELECT FROM " + r.HoldingSQL(now, args) + " AND a.owner_id = " + owner + ".id)"
	}
	return "EXISTS (SELECT FROM " + r.HoldingSQL(now, args) + " AND a.subject = ANY(" + args.Bind(subjects, "text[]") + ") AND a.number = " + owner + ".number)"
}

// Change takes one responsibility of one resource from one list to another.
type Change struct {
	Responsibility
	Owner    uuid.UUID
	Old, New List
	// Version is that of the resource's assignments afterwards.
	Version int64
	Now     time.Time
	Actor   string
	Reason  string
}

// Queue stores changes to resources that are locked, or new, and that are in the table with their numbers.
func Queue(batch *pgx.Batch, table string, changes ...Change) {
	var owners pg.Array
	var columns [9]pg.Array
	for _, c := range changes {
		c.queueKept(batch)
		for _, a := range c.New {
			if c.Old.find(a) >= 0 {
				continue
			}
			owners.AddID(c.Owner)
			for i, v := range [...]value.Value{
				value.OfText(string(c.Responsibility)), value.OfInt(c.Version), value.OfText(a.Subject), instant(a.From), instant(a.To),
				value.OfBool(a.Begun), value.OfBool(a.isOver(c.Now)), value.OfText(c.Actor), value.OfText(c.Reason),
			} {
				columns[i].Add(v)
			}
		}
	}
	if owners.Len() == 0 {
		return
	}
	args := []any{&owners}
	for i := range columns {
		args = append(args, &columns[i])
	}
	batch.Queue(`
		INSERT INTO purlin.assignments (number, owner_id, field, version, subject, effective_from, effective_to, begun, closed, assigned_by, reason)
		SELECT (SELECT number FROM `+table+` WHERE id = new.owner), new.*
		FROM unnest($1::uuid[], $2::text[], $3::bigint[], $4::text[], $5::timestamptz[], $6::timestamptz[], $7::boolean[], $8::boolean[], $9::text[], $10::text[])
		     AS new (owner)`, args...)
}

// IsSubjectKey reports whether a constraint is one that keeps assignments to users and groups that exist.
func IsSubjectKey(constraint string) bool {
	return constraint == "assigned_user_exists" || constraint == "assigned_group_exists"
}

// queueKept closes the assignments that are left out, and moves the ends of the others.
func (c Change) queueKept(batch *pgx.Batch) {
	left := c.Old.LeftOut(c.New, c.Now)
	for _, old := range c.Old {
		a, closed := old, true
		if place := c.New.find(old); place < 0 {
			a = left[left.find(old)]
		} else if a = c.New[place]; a.To.Equal(old.To) {
			continue
		} else {
			closed = a.isOver(c.Now)
		}
		var end *time.Time
		if !a.To.IsZero() {
			end = &a.To
		}
		// Sweep takes no lock on the resource, and may have closed the row since it was read.
		batch.Queue(`
			UPDATE purlin.assignments SET effective_to = $5, closed = $6, version = $7
			WHERE id = (SELECT id FROM purlin.assignments WHERE owner_id = $1 AND field = $2 AND subject = $3 AND effective_from = $4
			            ORDER BY closed, version DESC LIMIT 1)`,
			c.Owner, string(c.Responsibility), a.Subject, a.From, end, closed, c.Version)
	}
}

// Unrecorded leaves out of a list the assignments that are over, and that the resource's timeline has already.
func (r Responsibility) Unrecorded(ctx context.Context, db pg.Querier, owner uuid.UUID, list List, now time.Time) (List, error) {
	var ends []time.Time
	for _, a := range list.Over(now) {
		ends = append(ends, a.To)
	}
	if ends == nil {
		return list, nil
	}
	var stored Assignment
	rows, _ := db.Query(ctx, `
		SELECT subject, effective_from, effective_to FROM purlin.assignments WHERE owner_id = $1 AND field = $2 AND effective_to = ANY($3)`, owner, string(r), ends)
	_, err := pgx.ForEachRow(rows, []any{&stored.Subject, &stored.From, &stored.To}, func() error {
		list = slices.DeleteFunc(list, stored.equal)
		return nil
	})
	return list, err
}

// Version returns that of a resource's assignments. It is 0 until it has had one.
func Version(ctx context.Context, db pg.Querier, contextID string, owner uuid.UUID) (version int64, err error) {
	err = db.QueryRow(ctx, `
		SELECT COALESCE(max(version), 0) FROM purlin.assignments WHERE owner_id = $1 AND starts_with(field, $2 || ' ')`, owner, contextID).Scan(&version)
	return version, err
}

// Stored is an assignment with what is known of its making.
type Stored struct {
	ID int64
	Responsibility
	Assignment
	Closed             bool
	AssignedBy, Reason string
}

// Timeline returns a resource's assignments before an id, newest first. It leaves out those that never held.
func Timeline(ctx context.Context, db pg.Querier, owner uuid.UUID, of []Responsibility, closedToo bool, now time.Time, before int64, limit int) ([]Stored, error) {
	rows, _ := db.Query(ctx, `
		SELECT id, field, subject, effective_from, effective_to, ended, assigned_by, reason
		FROM purlin.assignments, LATERAL (SELECT closed OR (effective_to <= $4) IS TRUE AS ended) state
		WHERE owner_id = $1 AND field = ANY($2) AND (NOT ended OR $3 AND (begun OR effective_to > effective_from)) AND id + 0 < $5
		ORDER BY id + 0 DESC LIMIT $6`, owner, of, closedToo, now, before, limit)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (s Stored, err error) {
		var to *time.Time
		if err = row.Scan(&s.ID, &s.Responsibility, &s.Subject, &s.From, &to, &s.Closed, &s.AssignedBy, &s.Reason); to != nil {
			s.To = *to
		}
		return s, err
	})
}

// QueueDelete removes the assignments of resources that are deleted.
func QueueDelete(batch *pgx.Batch, contextID string, owners *pg.Array) {
	batch.Queue(`DELETE FROM purlin.assignments WHERE owner_id = ANY($1) AND starts_with(field, $2 || ' ')`, owners, contextID)
}

// Purge removes the assignments of a responsibility or, if its id is "", of a whole context.
func Purge(ctx context.Context, db pg.Querier, contextID, id string) error {
	_, err := db.Exec(ctx, `DELETE FROM purlin.assignments WHERE field = $1 OR $2 = '' AND starts_with(field, $1)`, string(Named(contextID, id)), id)
	return err
}

// Sweep closes the assignments that have run out. They hold no longer, whether or not it has run.
func Sweep(ctx context.Context, db pg.Querier, now time.Time) error {
	_, err := db.Exec(ctx, `
		UPDATE purlin.assignments SET closed = true
		WHERE id = ANY(ARRAY(SELECT id FROM purlin.assignments WHERE NOT closed AND effective_to <= $1 FOR UPDATE SKIP LOCKED))`, now)
	return err
}

package query

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxExportTime is how long the database may take to give an export's records.
const MaxExportTime = 10 * time.Minute

// recordTables finds the tables in a statement. Every value is bound, so no caller's text can look like one.
var recordTables = regexp.MustCompile(regexp.QuoteMeta(model.Schema) + `\w+`)

// Export is a checked query for all the matches that the caller may export.
type Export struct {
	plan *plan
	// more holds the SQL of further values, and kinds their kinds.
	more  []string
	kinds []value.Kind
}

// NewExport checks a query. It has no use for the members that are about pages and includes.
func NewExport(call *op.Call, view *model.View, req *entitywire.QueryRequest) (*Export, error) {
	if !view.Grants(call, entitywire.Export) {
		return nil, view.Forbidden(entitywire.Export)
	}
	m, err := newMatch(call, view, &req.Match)
	if err != nil {
		return nil, err
	}
	m.where += " AND " + view.AllowsSQL(call, entitywire.Export, "r", &m.args)
	p, err := newPlan(m, req)
	return &Export{plan: p}, err
}

// Shown returns the view with just the selected fields.
func (e *Export) Shown() *model.View { return e.plan.shown }

// Also asks for one more value of each record, which has the alias r. It returns the value's place.
func (e *Export) Also(kind value.Kind, sql func(*pg.Args) string) int {
	e.more, e.kinds = append(e.more, kind.SelectAs(sql(&e.plan.args))), append(e.kinds, kind)
	return len(e.more) - 1
}

// Path is Also for a path such as "customer.parent.name", if a query can sort by it. The field says how to write the value.
func (e *Export) Path(path string) (at int, _ *field.Field, valid bool) {
	m := e.plan.match
	if !plainPath.MatchString(path) {
		return 0, nil, false
	}
	t, err := m.term(path, m.view.Scope(m.call), "r")
	if err != nil {
		return 0, nil, false
	}
	return e.Also(t.kind, func(*pg.Args) string { return t.sql }), cmp.Or(t.field, field.System(path, "", t.kind, false)), true
}

// Export confirms the call, and reads the records from one snapshot. A change of their tables waits
// until it has ended, so each must not wait for anything slow.
func (r *Reader) Export(ctx context.Context, e *Export, each func(row model.Row, more []value.Value) error) error {
	p := e.plan
	args := slices.Clone(p.args)
	sql := "SELECT " + strings.Join(append([]string{p.selection.SQL}, e.more...), ", ") + " FROM " + p.source + " r WHERE " +
		p.condition() + " AND " + p.byIndexes(p.words, &args) + " ORDER BY " + model.List(p.order, orderKey.orderBy)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	read := func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
			for more := make([]value.Value, len(e.more)); rows.Next(); {
				row, _, rest := p.selection.Scan(rows.RawValues())
				for i, kind := range e.kinds {
					more[i] = decode(kind, rest[i])
				}
				if err := each(row, more); err != nil {
					cancel() // Or the rest of the records would be read for nothing.
					return err
				}
			}
			return rows.Err()
		})
	}
	return pgx.BeginTxFunc(ctx, r.pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		// The next statement takes the snapshot. One taken before a table was rewritten would see none of its rows.
		tables := slices.Compact(slices.Sorted(slices.Values(recordTables.FindAllString(sql, -1))))
		if _, err := tx.Exec(ctx, "LOCK TABLE "+strings.Join(tables, ", ")+" IN ACCESS SHARE MODE"); err != nil {
			return err
		}
		var version int64
		batch := &pgx.Batch{}
		r.config.Check(batch, &version)
		batch.Queue(pg.PlanFreely, pg.Milliseconds(MaxExportTime))
		if err := tx.SendBatch(ctx, batch).Close(); err != nil {
			return err
		}
		if err := p.call.Confirm(version); err != nil {
			return err
		}
		if batch = (&pgx.Batch{}); len(p.words) > 0 {
			queueBySets(batch, read)
		} else {
			read(batch)
		}
		return tx.SendBatch(ctx, batch).Close()
	})
}

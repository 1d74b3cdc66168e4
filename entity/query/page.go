package query

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of a query.
const (
	MaxQueryTime = 30 * time.Second
	// MaxPageBytes ends a page early, with a cursor, once its records are this large.
	MaxPageBytes = 16 << 20
)

// ErrBadSort reports a sort that cannot run.
var ErrBadSort = fault.Malformed("query.sort.invalid", "The sort is not valid.")

// plan is a checked query.
type plan struct {
	*match
	// shown is the view that the records are written with.
	shown     *model.View
	selection *model.Selection
	includes  []*include
	order     []orderKey
	// after holds the sort values of the last row of the page before, if there was one.
	after []value.Value
	limit int
}

// orderKey is one key of a sort. Empty values count as the greatest.
type orderKey struct {
	term
	descending bool
	// written is the key as the request has it.
	written string
}

func (k orderKey) orderBy() string {
	if k.descending {
		return k.sql + " DESC"
	}
	return k.sql
}

func newPlan(m *match, req *entitywire.QueryRequest) (p *plan, err error) {
	p = &plan{match: m, shown: m.view, selection: m.view.Whole}
	if p.limit, err = op.Limit(req.Limit); err != nil {
		return nil, err
	}
	if p.includes, err = readIncludes(m.call, m.view, req.Include); err != nil {
		return nil, err
	}
	if len(req.Select) > 0 {
		shown, slots, problem := m.view.Only(req.Select)
		if problem != nil {
			return nil, problem.At("Select")
		}
		for _, inc := range p.includes {
			slots = append(slots, inc.slot())
		}
		p.shown, p.selection = shown, m.view.Select(func(slot int) bool {
			return req.WithActions || slot <= model.SlotArchivedAt || slices.Contains(slots, slot)
		})
	}
	if names := m.call.AnswerNames; names != nil {
		p.shown = m.view.Through(names).For(m.call.Caller)
	}
	if err := p.readSort(req.Sort); err != nil {
		return nil, refusal(ErrBadSort, "Sort", err)
	}
	if req.Cursor != "" {
		p.after, err = readCursor(req.Cursor, p.order)
	}
	return p, err
}

// readSort ends the order in a unique column, so that no rows tie. Unless one is given, that is
// the number, in the direction of the key before it, which is how indexes end too.
func (p *plan) readSort(keys []string) error {
	if len(keys) > model.MaxOrderKeys {
		return fmt.Errorf("it has more than %d keys", model.MaxOrderKeys)
	}
	if len(keys) == 0 && p.view.Declared.ManualOrder {
		keys = []string{"Rank"}
	}
	columns, descending := p.view.Columns, false
	for _, written := range keys {
		var key string
		key, descending = strings.CutPrefix(written, "-")
		t, err := p.term(key, p.view.Scope(p.call), "r")
		if err != nil {
			return err
		}
		if p.order = append(p.order, orderKey{t, descending, written}); !t.nullable && (t.field == columns[model.SlotID] || t.field == columns[model.SlotNumber]) {
			return nil
		}
	}
	p.order = append(p.order, orderKey{term{sql: "r.number", kind: value.Integer, field: columns[model.SlotNumber]}, descending, "Number"})
	return nil
}

func (p *plan) ending(limit int) string {
	return " ORDER BY " + model.List(p.order, orderKey.orderBy) + " LIMIT " + strconv.Itoa(limit)
}

// from writes "source r WHERE …" for the first rows after the cursor that meet a condition.
func (p *plan) from(test string, limit int, args *pg.Args) string {
	from := p.source + " r WHERE " + test
	if p.after == nil {
		return from
	}
	ranges := rangesAfter(p.order, p.after, args)
	for i, condition := range ranges {
		ranges[i] = "(SELECT * FROM " + from + " AND " + condition + p.ending(limit) + ")"
	}
	return "(" + strings.Join(ranges, " UNION ALL ") + ") r"
}

// found is one page of rows.
type found struct {
	rows []model.Row
	// last holds the sort values of the last row, if more follow.
	last []value.Value
}

// queue asks for one row more than the page holds, to learn whether another page follows.
func (p *plan) queue(batch *pgx.Batch, from string, args pg.Args, page *found) {
	*page = found{rows: make([]model.Row, 0, p.limit)}
	keys := model.List(p.order, func(k orderKey) string { return k.kind.SelectAs(k.sql) + " AS key" })
	batch.Queue("SELECT "+p.selection.SQL+", "+keys+" FROM "+from+p.ending(p.limit+1), args...).Query(func(rows pgx.Rows) error {
		var last []value.Value
		for room := MaxPageBytes; rows.Next(); {
			if last != nil {
				page.last = last
				break
			}
			row, size, sortValues := p.selection.Scan(rows.RawValues())
			if page.rows, room = append(page.rows, row), room-size; len(page.rows) == p.limit || room <= 0 {
				last = make([]value.Value, len(p.order))
				for i, key := range p.order {
					last[i] = decode(key.kind, sortValues[i])
				}
			}
		}
		return rows.Err()
	})
}

func decode(kind value.Kind, raw []byte) value.Value {
	if raw == nil {
		return value.Value{}
	}
	return value.Decode(kind, string(raw))
}

// Page answers a query with a wire.Page of records.
func (r *Reader) Page(ctx context.Context, call *op.Call, view *model.View, req *entitywire.QueryRequest) ([]byte, error) {
	return r.PageWithin(ctx, call, view, req, nil)
}

// Condition writes one on the table with the alias r.
type Condition func(args *pg.Args) string

// PageWithin is Page for the records that also meet a condition, which may be nil.
func (r *Reader) PageWithin(ctx context.Context, call *op.Call, view *model.View, req *entitywire.QueryRequest, within Condition) ([]byte, error) {
	m, err := newMatch(call, view, &req.Match)
	if err != nil {
		return nil, err
	} else if within != nil {
		m.where, m.filtered = m.where+" AND "+within(&m.args), true
	}
	return r.page(ctx, m, req)
}

func (r *Reader) page(ctx context.Context, m *match, req *entitywire.QueryRequest) ([]byte, error) {
	if err := r.narrow(ctx, m, req.Count); err != nil {
		return nil, err
	}
	matching := *m // Before the sort adds its own arguments.
	p, err := newPlan(m, req)
	if err != nil {
		return nil, err
	}
	page, total, err := r.fetch(ctx, p, &matching, req.Count)
	if err != nil {
		return nil, err
	}
	next, err := r.Next(ctx, m.call, m.view, req.Show, page.rows...)
	if err != nil {
		return nil, err
	}
	data, err := r.appendRecords(ctx, m.call, []byte(`{"Items":[`), p.shown, page.rows, p.includes, next)
	if err != nil {
		return nil, err
	}
	var cursor value.Value
	if page.last != nil {
		cursor = value.OfText(writeCursor(p.order, page.last))
	}
	data = cursor.AppendJSON(append(data, `],"NextCursor":`...), 0)
	if req.Count {
		data = strconv.AppendInt(append(data, `,"TotalCount":`...), total, 10)
	}
	return append(data, '}'), nil
}

// walk tests the first records in sort order, of those that the indexes give for some of the words.
// The page is right only if another follows it.
func (r *Reader) walk(ctx context.Context, p *plan, indexed []string, length int, page *found) error {
	queue := func(batch *pgx.Batch) {
		args := slices.Clone(p.args)
		first := p.from(p.condition()+" AND "+p.byIndexes(indexed, &args), length, &args) + p.ending(length)
		first = "(SELECT * FROM " + first + ") r WHERE " + p.eachRecord(p.words, &args)
		p.queue(batch, first, args, page)
	}
	if indexed == nil {
		return r.run(ctx, p.call, queue)
	}
	return r.bySets(ctx, p.match, queue)
}

func (r *Reader) fetch(ctx context.Context, p *plan, matching *match, count bool) (page found, total int64, err error) {
	if done, err := r.byAssignments(ctx, p, matching, count, &page); err != nil || done && !count {
		return page, 0, err
	}
	if len(p.words) > 0 {
		err = r.walk(ctx, p, nil, firstWalk+2*p.limit, &page)
	}
	if err == nil && page.last == nil && !count {
		var telling []string
		length := secondWalk + 4*p.limit
		if telling, err = r.narrowBySample(ctx, p.match, 3*float64(p.limit)/float64(length)); err == nil && telling != nil && len(p.words) > 0 {
			err = r.walk(ctx, p, telling, length, &page)
		}
	}
	if err != nil || page.last != nil && !count {
		return page, 0, err
	}
	err = r.bySets(ctx, p.match, func(batch *pgx.Batch) {
		if page.last == nil {
			args, test := slices.Clone(p.args), p.condition()
			if len(p.words) > 0 {
				test += " AND " + p.byIndexes(p.words, &args)
			}
			from := p.from(test, p.limit+1, &args)
			p.queue(batch, from, args, &page)
		}
		if count {
			args := slices.Clone(matching.args)
			sql := "SELECT count(*) FROM " + matching.source + " r WHERE " + matching.condition() + " AND " + matching.byIndexes(matching.words, &args)
			batch.Queue(sql, args...).QueryRow(func(row pgx.Row) error { return row.Scan(&total) })
		}
	})
	return page, total, err
}

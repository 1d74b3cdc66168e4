package query

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of a query.
const (
	MaxQueryTime = 30 * time.Second
	// MaxPageBytes ends a page early, with a cursor, once its records are this large.
	MaxPageBytes = 16 << 20
)

// The errors of a query.
var (
	ErrBadFilter = fault.Malformed("query.filter.invalid", "The filter is not valid.")
	ErrBadSort   = fault.Malformed("query.sort.invalid", "The sort is not valid.")
)

var archivedSQL = map[entitywire.Archived]string{
	entitywire.ExcludeArchived: "archived_at IS NULL",
	entitywire.IncludeArchived: "TRUE",
	entitywire.OnlyArchived:    "archived_at IS NOT NULL",
}

// plan is a checked query.
type plan struct {
	view  *model.View
	where string
	args  pg.Args
	order []model.OrderKey
	// after holds the sort values of the last row of the page before, if there was one.
	after []value.Value
	limit int
}

func newPlan(call *op.Call, view *model.View, req *entitywire.QueryRequest) (p plan, err error) {
	p.view = view
	if p.limit, err = op.Limit(req.Limit); err != nil {
		return p, err
	}
	archived, known := archivedSQL[cmp.Or(req.Archived, entitywire.ExcludeArchived)]
	if !known {
		return p, strictjson.ErrMalformed.Msgf("Archived must be one of %s.", fault.Choices(req.Archived.Enum())).At("Archived")
	}
	p.where = archived + " AND " + view.AllowsSQL(call, entitywire.View, &p.args)
	if strings.TrimSpace(req.Filter) != "" {
		filter, err := expr.Compile(req.Filter, expr.Scope{Column: view.ExprColumn, Params: req.Params})
		if err != nil {
			return p, ErrBadFilter.Msgf("The filter is not valid: %v.", err).At("Filter")
		}
		p.where += " AND " + filter.SQL(model.Env(call, nil, nil), &p.args)
	}
	if p.order, err = view.Order(req.Sort); err != nil {
		return p, ErrBadSort.Msgf("The sort is not valid: %v.", err).At("Sort")
	}
	if req.Cursor != "" {
		p.after, err = readCursor(req.Cursor, p.order)
	}
	return p, err
}

// sql asks for one row more than the page holds, to learn whether another page follows.
func (p *plan) sql() (string, pg.Args) {
	args := slices.Clone(p.args)
	// Qualified, or a decimal would be sorted by the text of it that is selected under its name.
	ending := " ORDER BY " + model.List(p.order, func(k model.OrderKey) string { return "r." + k.SQL() }) + " LIMIT " + strconv.Itoa(p.limit+1)
	source := p.view.Table + " r WHERE " + p.where
	if p.after != nil {
		ranges := rangesAfter(p.order, p.after, &args)
		for i, condition := range ranges {
			ranges[i] = "(SELECT * FROM " + source + " AND " + condition + ending + ")"
		}
		source = "(" + strings.Join(ranges, " UNION ALL ") + ") r"
	}
	return "SELECT " + p.view.Whole.SQL + " FROM " + source + ending, args
}

// Page answers a query with a wire.Page of records.
func (r *Reader) Page(ctx context.Context, call *op.Call, view *model.View, req *entitywire.QueryRequest) ([]byte, error) {
	if call.Hook != nil && !slices.Contains(call.Hook.Reads, view.ID) {
		return nil, undeclared(call, view, "sdk.Reads")
	}
	if !view.Grants(call, entitywire.View) {
		return nil, view.Forbidden(entitywire.View)
	}
	p, err := newPlan(call, view, req)
	if err != nil {
		return nil, err
	}
	var page []model.Row
	var more bool
	var total int64
	err = r.run(ctx, call, func(batch *pgx.Batch) {
		sql, args := p.sql()
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
			page, more = view.Whole.ScanPage(rows, p.limit, MaxPageBytes)
			return rows.Err()
		})
		if req.Count {
			batch.Queue("SELECT count(*) FROM "+view.Table+" WHERE "+p.where, p.args...).QueryRow(func(row pgx.Row) error { return row.Scan(&total) })
		}
	})
	if pg.IsDataException(err) {
		return nil, ErrBadFilter.Msgf("The filter computes a value that is out of range.").At("Filter")
	} else if err != nil {
		return nil, err
	}

	data, earlier := []byte(`{"Items":[`), unrepeated(call)
	for i, row := range page {
		if row, err = r.beforeUnrepeated(ctx, view, row, earlier); err != nil {
			return nil, err
		}
		if data = view.AppendRecord(model.Separate(data), row); i == 0 {
			data = slices.Grow(data, min(len(data)*len(page)*9/8, MaxPageBytes))
		}
	}
	var cursor value.Value
	if more {
		cursor = value.OfText(writeCursor(p.order, page[len(page)-1]))
	}
	data = cursor.AppendJSON(append(data, `],"NextCursor":`...), 0)
	if req.Count {
		data = strconv.AppendInt(append(data, `,"TotalCount":`...), total, 10)
	}
	return append(data, '}'), nil
}

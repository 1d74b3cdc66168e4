package query

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/pg"
)

// Someone who sees records by a responsibility often has a hundred of a million. The planner knows
// that of no single user, and under several statements it would walk the whole table. So a page in
// the order of numbers is merged from the caller's assignments, and any other query starts by
// asking whether those are few.

// byAssignments fills a page in the order of numbers. It reports false if it cannot vouch for it.
func (r *Reader) byAssignments(ctx context.Context, p *plan, page *found) (done bool, _ error) {
	key, args := p.order[0], slices.Clone(p.args)
	if len(p.order) > 1 || key.field != p.view.Columns[model.SlotNumber] || len(p.words) > 0 || p.source != p.view.Table {
		return false, nil
	}
	queries := p.view.NumbersSQL(p.call, &args)
	if queries == nil {
		return false, nil
	}
	key.sql = "number"
	ending := " ORDER BY " + key.orderBy()
	if p.after != nil {
		ending = " AND " + rangesAfter([]orderKey{key}, p.after, &args)[0] + ending
	}
	numbers := "SELECT DISTINCT number FROM ((" + strings.Join(queries, ending+") UNION ALL (") + ending + ")) ways ORDER BY " + key.orderBy()
	if p.filtered { // An index for the filter may do better.
		numbers += " LIMIT " + strconv.Itoa(rareMatches)
	}
	merged := *p
	key.sql = "c.number"
	merged.order = []orderKey{key}
	from := "(" + numbers + ") c, LATERAL (SELECT * FROM " + p.view.Table + " r WHERE r.number = c.number AND " + p.where + " OFFSET 0) r"
	err := r.runAs(ctx, p.call, pg.LimitTime, func(batch *pgx.Batch) { merged.queue(batch, from, args, page) })
	return page.last != nil || !p.filtered, err
}

// narrowByAssignments makes the caller's records the source, if they are few. It does the same for
// other copies of the match, whose arguments are their own.
func (r *Reader) narrowByAssignments(ctx context.Context, matches ...*match) error {
	var args pg.Args
	m := matches[0]
	queries := m.view.NumbersSQL(m.call, &args)
	if queries == nil || m.source != m.view.Table {
		return nil
	}
	var numbers []int64
	err := r.runAs(ctx, m.call, pg.LimitTime, func(batch *pgx.Batch) {
		sql := "SELECT ARRAY(" + strings.Join(queries, " UNION ALL ") + " LIMIT " + strconv.Itoa(rareMatches+1) + ")"
		batch.Queue(sql, args...).QueryRow(func(row pgx.Row) error { return row.Scan(&numbers) })
	})
	for _, m := range matches {
		if err == nil && len(numbers) <= rareMatches {
			m.keepTo("number = ANY(" + m.args.Bind(numbers, "bigint[]") + ")")
		}
	}
	return err
}

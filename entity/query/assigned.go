package query

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
)

// Someone who sees records by a responsibility may have a hundred of a million, or a tenth of them.
// The planner knows that of no single user, and under several statements it would walk the whole
// table, or collect every assignment. So a page in the order of numbers is merged from the
// assignments. Any other reads just the assigned records if they are few, and else walks the first
// records in its order, which fills a page if they are many. A filter by tag is read in the same way.
const (
	fewAssigned  = 5000
	someAssigned = 30_000
	// walkedPerRecord is how many records a walk tries for each that its page holds.
	walkedPerRecord = 30
)

func (p *plan) walkLength() int { return walkedPerRecord * (max(p.limit, op.DefaultLimit) + 1) }

// byAssignments reports whether it has filled the page. For what is left to do, it narrows both matches.
func (r *Reader) byAssignments(ctx context.Context, p *plan, matching *match, count bool, page *found) (done bool, err error) {
	if p.assigned == nil || p.source != p.view.Table {
		return false, nil
	}
	switch inNumberOrder := p.order[0].field == p.view.Columns[model.SlotNumber] && !p.order[0].nullable; {
	case len(p.words) > 0 || count && !inNumberOrder:
	case inNumberOrder:
		err = r.mergeAssignments(ctx, p, page)
		if done = page.last != nil || !p.filtered; !done && err == nil { // It may have run out, and not given up.
			_, done, err = r.assignedNumbers(ctx, p.match, p.walkLength()/2)
		}
	default:
		if err = r.narrowByAssignments(ctx, fewAssigned, p.match); err != nil || p.source != p.view.Table {
			return false, err
		}
		err = r.run(ctx, p.call, func(batch *pgx.Batch) {
			args, length := slices.Clone(p.args), p.walkLength()
			// As a query of its own, access is tested for each record, and not by first collecting every assignment.
			from := "(SELECT * FROM " + p.from(p.where, length, &args) + p.ending(length) + ") r WHERE (SELECT " + p.visible + ")"
			p.queue(batch, from, args, page)
		})
		done = page.last != nil
	}
	if err != nil || done && !count {
		return done, err
	}
	return done, r.narrowByAssignments(ctx, someAssigned, p.match, matching)
}

// mergeAssignments reads a page in the order of numbers. With a filter, for which an index may do
// better, it gives up early, and the page is then right only if another follows it.
func (r *Reader) mergeAssignments(ctx context.Context, p *plan, page *found) error {
	key, args := p.order[0], slices.Clone(p.args)
	key.sql = "number"
	ending := " ORDER BY " + key.orderBy()
	if p.after != nil {
		ending = " AND " + rangesAfter([]orderKey{key}, p.after, &args)[0] + ending
	}
	numbers := "SELECT DISTINCT number FROM ((" + strings.Join(p.assigned(&args), ending+") UNION ALL (") + ending + ")) ways ORDER BY " + key.orderBy()
	if p.filtered {
		numbers += " LIMIT " + strconv.Itoa(p.walkLength())
	}
	merged := *p
	key.sql = "c.number"
	merged.order = []orderKey{key}
	from := "(" + numbers + ") c, LATERAL (SELECT * FROM " + p.view.Table + " r WHERE r.number = c.number AND " + p.condition() + " OFFSET 0) r"
	return r.runAs(ctx, p.call, pg.LimitTime, func(batch *pgx.Batch) { merged.queue(batch, from, args, page) })
}

// narrowByAssignments makes the assigned records the source, if they are no more than most. It takes
// copies of one match, whose arguments are their own.
func (r *Reader) narrowByAssignments(ctx context.Context, most int, matches ...*match) error {
	m := matches[0]
	if m.assigned == nil || m.source != m.view.Table {
		return nil
	} else if len(m.words) > 0 { // Each record would be searched by itself.
		most = min(most, rareMatches)
	}
	numbers, all, err := r.assignedNumbers(ctx, m, most)
	for _, m := range matches {
		if all {
			m.keepTo("number = ANY((SELECT " + m.args.Bind(numbers, "bigint[]") + ")::bigint[])")
		}
	}
	return err
}

// assignedNumbers reports whether it gives them all, which it does if they are no more than most.
func (r *Reader) assignedNumbers(ctx context.Context, m *match, most int) (numbers []int64, all bool, err error) {
	err = r.runAs(ctx, m.call, pg.LimitTime, func(batch *pgx.Batch) {
		var args pg.Args
		sql := "SELECT ARRAY(" + strings.Join(m.assigned(&args), " UNION ALL ") + " LIMIT " + strconv.Itoa(most+1) + ")"
		batch.Queue(sql, args...).QueryRow(func(row pgx.Row) error { return row.Scan(&numbers) })
	})
	return numbers, err == nil && len(numbers) <= most, err
}

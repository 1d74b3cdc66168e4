package boards

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// maxOffenders is how many items a finding names.
const maxOffenders = 20

// present keeps the items that are not removed.
const present = "r.archived_at IS NULL AND "

// inspection looks for the items that a change of their board would leave inconsistent.
type inspection struct {
	*board
	// old is a board with nothing in it if this one is new or restored.
	old      *board
	call     *op.Call
	batch    pgx.Batch
	findings []entitywire.Finding
}

func check(ctx context.Context, db pg.Querier, call *op.Call, old, next *model.Definition) ([]entitywire.Finding, error) {
	in := &inspection{board: newBoard(next), old: &board{Definition: &model.Definition{}, process: boardwire.Process{Inactive: true}}, call: call}
	if old != nil {
		in.old = newBoard(old)
	}
	in.batch.Queue(pg.PlanFreely, "0")
	if in.structure(); !in.process.Inactive {
		in.rules()
	}
	in.batch.Queue(pg.PlanByKey)
	err := db.SendBatch(ctx, &in.batch).Close()
	return in.findings, err
}

// find reports the items that meet a condition, if they are more than allowed.
func (in *inspection) find(member, code, message string, allowed int, condition func(*pg.Args) string) {
	var args pg.Args
	sql := "SELECT r.id, r.number, count(*) OVER () FROM " + in.Table + " r WHERE " + condition(&args) + fmt.Sprint(" ORDER BY r.number LIMIT ", maxOffenders)
	in.batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		finding := entitywire.Finding{Definition: in.Key, Field: member, Code: code, Message: message, Blocking: true}
		var offender entitywire.Offender
		var number int64
		_, err := pgx.ForEachRow(rows, []any{&offender.ID, &number, &finding.Count}, func() error {
			offender.Number = fmt.Sprint(in.Declared.NumberPrefix, number)
			finding.Records = append(finding.Records, offender)
			return nil
		})
		if finding.Count > allowed {
			in.findings = append(in.findings, finding)
		}
		return err
	})
}

// structure finds what would make no sense, even on a board that is inactive.
func (in *inspection) structure() {
	unanchored := "TRUE"
	for _, f := range in.old.Anchors {
		if unanchored += " AND " + f.SQL("r") + " IS NULL"; in.ColumnByID(f.ID) == nil {
			in.find("Targets", ErrTarget.Name, "Items are for records of "+f.Target+".", 0, func(*pg.Args) string { return f.SQL("r") + " IS NOT NULL" })
		}
	}
	if in.old.process.SelfContained && !in.process.SelfContained {
		in.find("SelfContained", ErrTarget.Name, "Items have no target.", 0, func(*pg.Args) string { return present + unanchored })
	}
	for i, s := range in.process.Statuses {
		if in.old.statuses[s.Key] != nil && in.old.isTerminal(s.Key) != in.isTerminal(s.Key) {
			in.find(fmt.Sprintf("Statuses[%d].Kind", i), ErrBadBoard.Name, "Items in "+s.Key+" would be closed or reopened without a move.", 0,
				func(args *pg.Args) string { return present + in.inStatus(s.Key)(args) })
		}
	}
	for _, relation := range in.old.process.Relations {
		if !slices.Contains(in.process.Relations, relation) {
			in.find("Relations", ErrBadLink.Name, "Items are linked by "+relation+".", 0, func(args *pg.Args) string {
				having := " = " + args.Bind(in.ID, "text") + " AND relation = " + args.Bind(relation, "text")
				return "r.id IN (SELECT from_id FROM purlin.board_links WHERE from_board" + having + " UNION SELECT to_id FROM purlin.board_links WHERE to_board" + having + " AND from_board <> to_board)"
			})
		}
	}
}

// rules holds the items against what is new. An import may have passed a limit, and time an invariant,
// and neither stands in the way of other changes.
func (in *inspection) rules() {
	for i, s := range in.process.Statuses {
		if was := in.old.statuses[s.Key]; s.Limit > 0 && (in.old.process.Inactive || was == nil || was.Limit == 0 || was.Limit > s.Limit) {
			in.find(fmt.Sprintf("Statuses[%d].Limit", i), ErrLimit.Name, fmt.Sprintf("The status %s has more than %d items.", s.Key, s.Limit), s.Limit,
				func(args *pg.Args) string { return present + in.inStatus(s.Key)(args) })
		}
	}
	if in.process.ChildrenBlockClosing && (in.old.process.Inactive || !in.old.process.ChildrenBlockClosing) {
		in.find("ChildrenBlockClosing", ErrOpenChildren.Name, "Closed items have open children.", 0, func(*pg.Args) string {
			return present + in.closed.SQL("r") + " IS NOT NULL AND EXISTS (" + in.openChildrenSQL("r.id") + ")"
		})
	}
	for i, c := range in.constraints {
		known := !in.old.process.Inactive && slices.ContainsFunc(in.old.constraints, func(was constraint) bool {
			return was.On == c.On && was.Status == c.Status && was.Target == c.Target && was.Check == c.Check
		})
		if c.On == boardwire.Invariant && !c.Personal && (!c.Volatile || !known) {
			in.find(fmt.Sprintf("Constraints[%d]", i), c.Code, "The invariant "+c.Code+" does not hold.", 0, func(args *pg.Args) string { return in.breaking(c, args) })
		}
	}
}

func (in *inspection) breaking(c constraint, args *pg.Args) string {
	sql := present + in.closed.SQL("r") + " IS NULL"
	if c.Status != "" {
		sql = present + in.inStatus(c.Status)(args)
	}
	if c.anchor != nil {
		sql += " AND " + c.anchor.SQL("r") + " IS NOT NULL"
	}
	for _, f := range in.Anchors {
		if c.Status != "" && in.isTerminal(c.Status) {
			sql += " AND " + model.StandIn{Definition: in.Definition, Anchor: f}.LatestSQL("r")
		}
	}
	return sql + " AND " + c.SQL(in.Env(in.call, nil, nil), "r", args) + " IS NOT TRUE"
}

package schema

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
)

// A change catches up until a round finds so few saved records, or gives the rest to the switch.
const (
	fewRecords = 100
	maxRounds  = 8
)

// look is one round of checks.
type look struct {
	// ids holds the records to look at, or is nil for all.
	ids []uuid.UUID
	// If saves go on, a record that is saved after settled may have stale shadows. The next look judges it.
	savesGoOn bool
	settled   int64
}

// among writes the condition that an id is one to look at.
func (l look) among(id string) (condition string, args []any) {
	if l.ids == nil {
		return "true", nil
	}
	return id + " = ANY($1::uuid[])", []any{pg.IDs(l.ids)}
}

// plan queues the settings for a query of this look. Shadows have no statistics, which must not turn a look at a few records into a scan.
func (l look) plan(batch *pgx.Batch) {
	if l.ids == nil {
		batch.Queue(pg.PlanFreely, "0")
	} else {
		batch.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)`)
	}
}

// prepare looks at every record, and fills the shadow columns.
func (m *migration) prepare(ctx context.Context, s *session) (err error) {
	m.planBlanks()
	for _, f := range slices.Concat(m.shadowed, m.blank) {
		if err := s.alter(ctx, "ALTER TABLE "+m.New.ShapeOf(f).Table+" ADD COLUMN "+shadowPrefix+f.Column+" "+f.SQLType()); err != nil {
			return err
		}
	}
	if m.seen, err = changelog.Settled(ctx, s); err != nil {
		return err
	}
	if err := m.inspect(ctx, s, look{savesGoOn: true, settled: m.seen}); err != nil {
		return err
	}
	return m.findDuplicates(ctx, s, withShadows)
}

// catchUp looks again at the records that were saved since the last look, and says how many they were.
func (m *migration) catchUp(ctx context.Context, db pg.Querier) (int, error) {
	settled, err := changelog.Settled(ctx, db)
	if err != nil {
		return 0, err
	}
	count, err := m.inspectSaved(ctx, db, look{savesGoOn: true, settled: settled})
	m.seen = settled
	return count, err
}

// inspectSaved leaves seen as it is, since the switch may yet roll back and run again.
func (m *migration) inspectSaved(ctx context.Context, db pg.Querier, l look) (int, error) {
	ids, err := changelog.RecordsSince(ctx, db, m.Old.ID, m.seen)
	if err != nil {
		return 0, err
	}
	if l.ids = append([]uuid.UUID{}, ids...); slices.ContainsFunc(m.checked, (*field.Field).IsResponsibility) {
		reassigned, err := reassignedSince(ctx, db, m.seen)
		if l.ids = append(l.ids, reassigned...); err != nil {
			return 0, err
		}
	}
	return len(l.ids), m.inspect(ctx, db, l)
}

// reassignedSince lists the records, of any definition, whose assignments changed after a place in the change log.
func reassignedSince(ctx context.Context, db pg.Querier, after int64) (ids []uuid.UUID, _ error) {
	for place := int64(math.MaxInt64); ; {
		entries, _, err := changelog.Audit(ctx, db, wire.AuditRequest{Kind: save.AssignmentKind}, place-1, fewRecords)
		if err != nil || len(entries) == 0 {
			return ids, err
		}
		for _, entry := range entries {
			if place, err = strconv.ParseInt(entry.Cursor, 10, 64); err != nil || place <= after {
				return ids, err
			}
			ids = append(ids, uuid.MustParse(entry.Context))
		}
	}
}

func (m *migration) inspect(ctx context.Context, db pg.Querier, l look) error {
	if m.needsScan() && (l.ids == nil || len(l.ids) > 0) {
		if err := m.scan(ctx, db, l.ids, withShadows); err != nil {
			return err
		}
	}
	for _, check := range []func(context.Context, pg.Querier, look) error{m.checkConstraints, m.findCycles, m.findLastNumbers} {
		if m.refusal() != nil { // The shadows may not be filled.
			return nil
		}
		if err := check(ctx, db, l); err != nil {
			return err
		}
	}
	return nil
}

// noteAll notes a problem of each record whose id and number the query gives.
func (m *migration) noteAll(ctx context.Context, db pg.Querier, l look, f *field.Field, problem *fault.Error, sql string, args ...any) error {
	var found []offender
	err := flush(ctx, db)(func(batch *pgx.Batch) {
		l.plan(batch)
		batch.Queue(`WITH found AS MATERIALIZED (`+sql+`) SELECT * FROM found ORDER BY number`, args...).Query(func(rows pgx.Rows) (err error) {
			found, err = pgx.CollectRows(rows, pgx.RowToStructByPos[offender])
			return err
		})
	})
	saved := map[uuid.UUID]bool{}
	if err == nil && len(found) > 0 && l.savesGoOn {
		var ids []uuid.UUID
		ids, err = changelog.RecordsSince(ctx, db, m.Old.ID, l.settled)
		for _, id := range ids {
			saved[id] = true
		}
	}
	for _, o := range found {
		if !saved[o.ID] {
			m.note(o.row(), f, problem, true)
		}
	}
	return err
}

// offender is as much of a record as a finding needs.
type offender struct {
	ID     uuid.UUID
	Number int64
}

func (o offender) row() model.Row {
	return model.Row{model.SlotID: value.OfID(o.ID), model.SlotNumber: value.OfInt(o.Number)}
}

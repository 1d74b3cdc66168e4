package usage

import (
	"context"
	"errors"
	"fmt"
	"time"

	"encoding/json/v2"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
)

const (
	// poll is about how soon a host learns of a count that another has made.
	poll = 3 * time.Second
	// rescanInterval is how often the tables themselves are counted, in case they were changed by hand.
	rescanInterval = 24 * time.Hour
	scanTimeout    = 30 * time.Minute
)

// tally is a count as it is stored.
type tally struct {
	// Records holds, by definition id, how many were active at the entry Cursor of the change log.
	Records   map[string]int64
	Cursor    int64
	ScannedAt time.Time
	Storage   map[string]int64
}

// Run keeps the count up to date until ctx ends. Without a limit it returns at once.
func (m *Module) Run(ctx context.Context) {
	for m.options.isOn() {
		// One host in each interval gets the turn. If it dies, the last count stands until the next.
		claim, err := m.pool.Exec(ctx, `UPDATE purlin.usage SET claimed_at = now() WHERE claimed_at NOT BETWEEN now() - $1::interval AND now() + $1::interval`, m.options.Interval)
		if err == nil {
			err = m.update(ctx, claim.RowsAffected() > 0)
		}
		if err != nil && ctx.Err() == nil {
			m.log.Warn("the usage was not counted, so the last count stands", "error", err)
		}
		if txn.Sleep(ctx, min(poll, m.options.Interval/2)) != nil {
			return
		}
	}
}

func (m *Module) stored(ctx context.Context) (latest tally, countedAt *time.Time, _ error) {
	var encoded []byte
	if err := m.pool.QueryRow(ctx, `SELECT tally, counted_at FROM purlin.usage`).Scan(&encoded, &countedAt); err != nil {
		return latest, nil, err
	} else if countedAt != nil {
		countedAt = new(countedAt.UTC())
	}
	err := json.Unmarshal(encoded, &latest)
	return latest, countedAt, err
}

// update takes in the latest count, after making one if it is told to.
func (m *Module) update(ctx context.Context, counts bool) error {
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if counts {
		if err := m.count(ctx); err != nil {
			return err
		}
	}
	latest, _, err := m.stored(ctx)
	if err != nil {
		return err
	}
	before := m.MayGrow()
	m.records.Store(sum(latest.Records))
	m.bytes.Store(sum(latest.Storage))
	if after := m.MayGrow(); after != nil && !errors.Is(after, before) {
		m.log.Warn("the workspace has reached a limit", "records", m.records.Load(), "bytes", m.bytes.Load())
	} else if after == nil && before != nil {
		m.log.Info("the workspace is below its limits again")
	}
	return nil
}

// count takes no lock. Each tally is whole in itself, and of two at once the one that began last stays.
func (m *Module) count(ctx context.Context) error {
	var began time.Time
	if err := m.pool.QueryRow(ctx, `SELECT now()`).Scan(&began); err != nil {
		return err
	}
	t, previous, err := m.stored(ctx)
	if err == nil {
		err = m.countRecords(ctx, &t, began)
	}
	if err == nil {
		t.Storage, err = m.weigh(ctx)
	}
	if err != nil {
		return err
	}
	encoded, _ := json.Marshal(t) // It holds only ids, numbers and a time.
	// The second condition lets it through after the database's clock was set back.
	_, err = m.pool.Exec(ctx, `UPDATE purlin.usage SET tally = $1, counted_at = $2 WHERE counted_at < $2 OR counted_at IS NOT DISTINCT FROM $3`, encoded, began, previous)
	return err
}

// growth sums what entries of the change log did to the number of active records. Only an archived record can be deleted.
const growth = `COALESCE(sum(CASE kind WHEN '` + model.LogPrefix + `Create' THEN 1 WHEN '` + model.LogPrefix + `Restore' THEN 1 WHEN '` + model.LogPrefix + `Archive' THEN -1 END), 0)`

// countRecords brings a tally up to date from the change log, so that its work grows with the saves
// since the last count, and not with the tables. It scans the tables that the log cannot answer for.
func (m *Module) countRecords(ctx context.Context, t *tally, now time.Time) error {
	cursor, err := changelog.Settled(ctx, m.pool)
	if err == nil {
		err = m.config.Confirm()
	}
	if err != nil {
		return err
	}
	if now.Sub(t.ScannedAt).Abs() > rescanInterval {
		t.Records, t.ScannedAt = nil, now
	} else if err := m.follow(ctx, t, cursor); err != nil {
		return err
	}
	known := t.Records
	t.Records, t.Cursor = map[string]int64{}, cursor
	for _, d := range model.Part.In(m.config.Current()).Of(model.Records) {
		active, isKnown := known[d.ID]
		if !isKnown {
			// One statement sees the table and the log at one moment, and so can take out what came after the cursor.
			var batch pgx.Batch
			batch.Queue(pg.PlanFreely, pg.Milliseconds(scanTimeout))
			batch.Queue(`
				SELECT (SELECT count(*) FROM `+d.Table+` WHERE archived_at IS NULL) -
				       (SELECT `+growth+` FROM purlin.changes WHERE id > $1 AND context = $2)`, cursor, d.ID,
			).QueryRow(func(row pgx.Row) error { return row.Scan(&active) })
			if err := m.pool.SendBatch(ctx, &batch).Close(); err != nil {
				return fmt.Errorf("count the records of %s: %w", d.Key, err)
			}
		}
		t.Records[d.ID] = active
	}
	return nil
}

// follow adds the entries up to a cursor. It forgets a definition into which history was imported,
// as a Create does not say there whether the record began archived.
func (m *Module) follow(ctx context.Context, t *tally, cursor int64) error {
	var id string
	var change int64
	var imported bool
	rows, _ := m.pool.Query(ctx, `
		SELECT context, `+growth+`, bool_or(source = $3) FROM purlin.changes WHERE id > $1 AND id <= $2 GROUP BY context`, t.Cursor, cursor, wire.SourceImport)
	_, err := pgx.ForEachRow(rows, []any{&id, &change, &imported}, func() error {
		if _, isKnown := t.Records[id]; isKnown && !imported {
			t.Records[id] += change
		} else {
			delete(t.Records, id)
		}
		return nil
	})
	return err
}

// weigh gives the bytes that Purlin's tables and their indexes take on disk, and those of the Stores.
func (m *Module) weigh(ctx context.Context) (map[string]int64, error) {
	parts := map[string]int64{"Records": 0}
	var name string
	var size int64
	rows, _ := m.pool.Query(ctx, `
		SELECT CASE WHEN relnamespace = 'purlin_records'::regnamespace THEN 'Records' WHEN relname = 'changes' THEN 'History' ELSE 'Other' END,
		       COALESCE(sum(pg_total_relation_size(oid)), 0)::bigint
		FROM pg_class WHERE relkind = 'r' AND relnamespace IN ('purlin'::regnamespace, 'purlin_records'::regnamespace) GROUP BY 1`)
	_, err := pgx.ForEachRow(rows, []any{&name, &size}, func() error { parts[name] = size; return nil })
	for name, weigh := range m.Stores {
		if err == nil {
			parts[name], err = weigh(ctx, m.pool)
		}
	}
	return parts, err
}

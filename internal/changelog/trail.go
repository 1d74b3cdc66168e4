package changelog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
)

// The trail of a resource is every entry about it, newest first. It is merged by time from three
// strands, each of which an index has in order, so a plain save pays for no index of the trail's own:
// its saves by version, the events about it by time, and the entries whose context it is by id.
//
// A query that sorts by id bounds its strand from both sides, and sorts by its index's whole key. With an equality
// instead, a plan made on a short log could walk the log by id for ever.
const (
	savesSQL = `SELECT ` + columns + ` FROM purlin.changes c
		WHERE record_id = $1 AND version > 0 AND version < $2 AND context = $3 AND c.id + 0 <= $4
		ORDER BY version DESC LIMIT $5`
	eventsSQL = `SELECT ` + columns + ` FROM purlin.changes c
		WHERE (record_id, at, c.id) < ($1, $2, $3) AND record_id >= $1 AND version = 0 AND c.id + 0 <= $4
		ORDER BY record_id DESC, at DESC, c.id DESC LIMIT $5`
	auditSQL = `SELECT ` + columns + ` FROM purlin.changes c
		WHERE (context, c.id) < ($1, $2) AND context >= $1 AND record_id IS NULL
		ORDER BY context DESC, c.id DESC LIMIT $3`
)

const markFormat = "%d.%d.%d.%d.%d"

// The times between which every entry is.
var earliest, latest = time.Time{}.UnixMicro(), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC).UnixMicro()

// Mark is a place in a trail.
type Mark struct {
	// top is the end of the log when the reading began. The others are bounds that no later entry of their strand reaches.
	top, version, at, event, audit int64
}

// Start returns the place before every entry that there is now.
func Start(ctx context.Context, db pg.Querier) (Mark, error) {
	var top int64
	err := db.QueryRow(ctx, `SELECT COALESCE(max(id), 0) FROM purlin.changes`).Scan(&top)
	return Mark{top, math.MaxInt32, latest, 0, top + 1}, err
}

func (m Mark) String() string {
	return fmt.Sprintf(markFormat, m.top, m.version, m.at, m.event, m.audit)
}

// ParseMark undoes String.
func ParseMark(text string) (m Mark, ok bool) {
	_, err := fmt.Sscanf(text, markFormat, &m.top, &m.version, &m.at, &m.event, &m.audit)
	return m, err == nil && m.String() == text && m.at >= earliest && m.at <= latest
}

// Pass moves the mark past an entry. Entries before it that were not passed may come again.
func (m *Mark) Pass(entry *wire.LogEntry) {
	if entry.RecordID == uuid.Nil {
		m.audit = Place(entry)
	} else if entry.Version > 0 {
		m.version = entry.Version
	}
	if at := entry.At.UnixMicro(); at < m.at || at == m.at && Place(entry) < m.event {
		m.at, m.event = at, Place(entry)
	}
}

// Trail returns up to limit entries after a mark, and whether more may follow. Among them may be
// those of anything else that has the resource's id.
func Trail(ctx context.Context, db pg.Querier, contextID string, id uuid.UUID, after Mark, limit int) (merged []wire.LogEntry, more bool, _ error) {
	var batch pgx.Batch
	strands := make([]strand, 3)
	batch.Queue(savesSQL, id, after.version, contextID, after.top, limit).Query(strands[0].reader(limit))
	batch.Queue(eventsSQL, id, time.UnixMicro(after.at), after.event, after.top, limit).Query(strands[1].reader(limit))
	batch.Queue(auditSQL, id.String(), after.audit, limit).Query(strands[2].reader(limit))
	if err := db.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, false, err
	}
	for {
		strands = slices.DeleteFunc(strands, func(s strand) bool { return len(s.entries) == 0 && !s.cut })
		if len(strands) == 0 || len(merged) == limit || slices.ContainsFunc(strands, func(s strand) bool { return len(s.entries) == 0 }) {
			return merged, len(strands) > 0, nil
		}
		slices.SortFunc(strands, func(a, b strand) int {
			return cmp.Or(b.entries[0].At.Compare(a.entries[0].At), cmp.Compare(Place(&b.entries[0]), Place(&a.entries[0])))
		})
		merged, strands[0].entries = append(merged, strands[0].entries[0]), strands[0].entries[1:]
	}
}

// strand is the next entries of one. cut is set if it may go on after them.
type strand struct {
	entries []wire.LogEntry
	cut     bool
}

func (s *strand) reader(limit int) func(pgx.Rows) error {
	return func(rows pgx.Rows) (err error) {
		s.entries, err = collect(rows, nil)
		s.cut = len(s.entries) == limit || rows.CommandTag().RowsAffected() > int64(len(s.entries))
		return err
	}
}

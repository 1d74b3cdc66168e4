package actors

import (
	"context"
	"errors"
	"maps"
	"slices"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// ErrUnreadable reports a build that would strand sagas or actors.
var ErrUnreadable = fault.Refused("actors.streams.unreadable", "The code cannot read what its actors, or its unfinished sagas, have stored.")

// How many sagas and how many samples are read at once.
const reviewedSagas, reviewedSamples = 200, 16

// review checks one build. It remembers what has passed, so the check under the configuration lock reads only what was written since.
type review struct {
	*Module
	call  *op.Call
	draft *config.Snapshot
	// These hold what has passed.
	versions map[uuid.UUID]int64
	samples  map[sample]bool
}

// unread is what one type has stored that a review has not seen.
type unread struct {
	sagas   []changelog.Position
	samples []sample
}

// Review is a functions.Reviewer.
func (m *Module) Review(call *op.Call, draft *config.Snapshot) func(context.Context, pg.Querier) error {
	return (&review{m, call, draft, map[uuid.UUID]int64{}, map[sample]bool{}}).check
}

func (r *review) check(ctx context.Context, db pg.Querier) error {
	byType, err := r.findUnread(ctx, db)
	if err != nil {
		return err
	}
	var problems fault.List
	for _, typ := range functions.ActorTypes(r.draft) {
		mistakes, err := r.checkType(ctx, db, typ, byType[typ.ID])
		if err != nil {
			return err
		}
		for _, mistake := range mistakes {
			problems.Add(typ.AtDeclaration(ErrUnreadable.Msgf("The code cannot read what %s has stored: %s.", typ.Key, mistake)))
		}
		delete(byType, typ.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(byType)) {
		if n := len(byType[id].sagas); n > 0 {
			problems.Add(ErrUnreadable.Msgf("The code no longer declares the saga %s, of which %d have not ended. Let them end, or cancel them.", id, n))
		}
	}
	if problems.Err() == nil {
		return nil
	}
	clear(r.versions)
	clear(r.samples)
	return problems.Err()
}

func (r *review) findUnread(ctx context.Context, db pg.Querier) (map[string]unread, error) {
	var batch pgx.Batch
	byType := map[string]unread{}
	batch.Queue(`SELECT type, id, version FROM purlin.streams WHERE status IN ('Running', 'Compensating')`).Query(func(rows pgx.Rows) error {
		var typeID string
		var at changelog.Position
		_, err := pgx.ForEachRow(rows, []any{&typeID, (*[16]byte)(&at.ID), &at.Version}, func() error {
			if u := byType[typeID]; r.versions[at.ID] != at.Version {
				r.versions[at.ID], byType[typeID] = at.Version, unread{append(u.sagas, changelog.Position{ID: at.ID}), u.samples}
			}
			return nil
		})
		return err
	})
	batch.Queue(`SELECT type, name, build_id FROM purlin.stream_samples ORDER BY type, name`).Query(func(rows pgx.Rows) error {
		var s sample
		_, err := pgx.ForEachRow(rows, []any{&s.typeID, &s.name, &s.build}, func() error {
			if u := byType[s.typeID]; !r.samples[s] {
				r.samples[s], byType[s.typeID] = true, unread{u.sagas, append(u.samples, s)}
			}
			return nil
		})
		return err
	})
	return byType, db.SendBatch(ctx, &batch).Close()
}

func (r *review) checkType(ctx context.Context, db pg.Querier, typ functions.ActorType, left unread) (mistakes []string, _ error) {
	var wasSaga bool
	err := db.QueryRow(ctx, `SELECT status IS NOT NULL FROM purlin.streams WHERE type = $1 ORDER BY id LIMIT 1`, typ.ID).Scan(&wasSaga)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	case wasSaga != typ.IsSaga():
		return []string{"an actor cannot become a saga, nor a saga an actor; give it another name"}, nil
	case left.sagas == nil && left.samples == nil:
		return nil, nil
	}
	result, err := r.code.Turn(typ, r.call, link.Turn{Phase: link.Verify}, nil, func(ctx context.Context, _ string, _ []byte) ([]byte, error) {
		page, err := left.next(ctx, db, typ.ID)
		if err != nil {
			return nil, err
		}
		return json.Marshal(page)
	})
	return slices.Compact(result.Unreadable), err
}

// next takes the next page off what is left.
func (u *unread) next(ctx context.Context, db pg.Querier, typeID string) (page []actorwire.EventData, err error) {
	for len(u.samples) > 0 && len(page) < reviewedSamples && err == nil {
		s, record := u.samples[0], actor.Record{Name: u.samples[0].name}
		err = db.QueryRow(ctx, `SELECT data FROM purlin.stream_samples WHERE type = $1 AND name = $2 AND build_id = $3`, s.typeID, s.name, s.build).
			Scan((*[]byte)(&record.Data))
		u.samples, page = u.samples[1:], append(page, actorwire.EventData{Record: record})
	}
	for len(u.sagas) > 0 && page == nil && err == nil {
		some := u.sagas[:min(len(u.sagas), reviewedSagas)]
		err = events.ReadStreams(ctx, db, contextOf(typeID), some, eventPage, func(entry *wire.LogEntry, event actorwire.EventData) {
			for u.sagas[0].ID != entry.RecordID {
				u.sagas = u.sagas[1:]
			}
			u.sagas[0].Version, page = event.Version, append(page, event)
		})
		if page == nil {
			u.sagas = u.sagas[len(some):]
		}
	}
	return page, err
}
